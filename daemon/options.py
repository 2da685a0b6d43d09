"""The options that several commands share. Each defaults to None, which leaves the setting alone."""

from pathlib import Path
from typing import Annotated

from typer import Option

ConfigOption = Annotated[
    Path | None,
    Option("--config", metavar="FILE", help="Settings file. By default ./config.toml, if there is one."),
]
BrokersOption = Annotated[
    str | None, Option("--brokers", metavar="HOST:PORT", help="Kafka brokers, separated by commas.")
]
PrefixOption = Annotated[
    str | None, Option("--prefix", metavar="NAME", help="What the names of topics and groups start with.")
]
ModelsOption = Annotated[
    Path | None,
    Option(
        "--models", metavar="DIR", help="A folder made by `hopperd train`. By default the shipped models."
    ),
]
ExtractorsOption = Annotated[
    list[str] | None,
    Option("--extractor", metavar="NAME", help="Use only this extractor. Repeat it for several."),
]
ProfileOption = Annotated[
    str | None,
    Option("--profile", metavar="NAME", help="default, or fast: the tagger alone, without a parser."),
]
VoteOption = Annotated[
    str | None, Option("--vote", metavar="POLICY", help="How votes combine: weighted, union or majority.")
]
MetricsPortOption = Annotated[
    int | None, Option("--metrics-port", metavar="PORT", help="Where to serve metrics. 0 picks a free port.")
]
