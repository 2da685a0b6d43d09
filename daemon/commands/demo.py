"""`hopperd demo`: the whole daemon on a throwaway broker."""

from typing import Annotated, Literal

from typer import Argument, Exit, Option

from ..options import ConfigOption, ExtractorsOption, MetricsPortOption, ModelsOption, VoteOption


def demo(
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="News to replay. By default a bundled sample.")
    ] = None,
    stay: Annotated[bool, Option("--stay", help="Keep running afterwards, until Ctrl-C.")] = False,
    format: Annotated[
        Literal["jsonl", "csv", "text"] | None, Option(help="By default text on a terminal, else jsonl.")
    ] = None,
    models: ModelsOption = None,
    extractors: ExtractorsOption = None,
    vote: VoteOption = None,
    metrics_port: MetricsPortOption = None,
    config: ConfigOption = None,
) -> None:
    """Stream news through the whole daemon on a throwaway local broker, and print the events."""
    from ..configuration import load_settings
    from ..demonstration import SAMPLE, demonstrate

    extraction = {"models": models, "extractors": extractors, "vote": vote}
    settings = load_settings(config, metrics_port=metrics_port, extraction=extraction)
    if not demonstrate(settings, files or [str(SAMPLE)], format, stay=stay):
        raise Exit(1)
