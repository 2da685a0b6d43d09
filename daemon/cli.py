"""The `hopperd` command. Each subcommand imports its heavy libraries only when it runs."""

import sys

import typer

from ..topics.errors import HopperdError

app = typer.Typer(
    help="Turn a stream of English news into structured events.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app()
    except HopperdError as error:
        print(f"hopperd: {error}", file=sys.stderr)
        sys.exit(1)
