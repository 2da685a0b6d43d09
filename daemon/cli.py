"""The `hopperd` command. Each subcommand imports its heavy libraries only when it runs."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from ..topics.errors import HopperdError
from . import commands

app = typer.Typer(
    help="Turn a stream of English news into structured events.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for name in (module.name for module in iter_modules(commands.__path__)):
    app.command()(getattr(import_module(f"{commands.__name__}.{name}"), name))


@app.callback()
def hopperd() -> None:
    pass


def main() -> None:
    try:
        app()
    except HopperdError as error:
        print(f"hopperd: {error}", file=sys.stderr)
        sys.exit(1)
