"""`hopperd demo`: the whole daemon on a throwaway broker."""

from typing import Annotated, Literal

from typer import Argument, Exit, Option

from ..input_options import (
    DateOrderOption,
    EncodingOption,
    FieldsOption,
    InputFormatOption,
    KeepIdsOption,
    read_options,
)
from ..options import (
    ConfigOption,
    ExtractorsOption,
    MetricsPortOption,
    ModelsOption,
    ProfileOption,
    VoteOption,
)


def demo(
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="News to replay. By default a bundled sample.")
    ] = None,
    stay: Annotated[bool, Option("--stay", help="Keep running, with the page, until Ctrl-C.")] = False,
    format: Annotated[
        Literal["jsonl", "csv", "text"] | None, Option(help="By default text on a terminal, else jsonl.")
    ] = None,
    models: ModelsOption = None,
    profile: ProfileOption = None,
    extractors: ExtractorsOption = None,
    vote: VoteOption = None,
    metrics_port: MetricsPortOption = None,
    web_port: Annotated[
        int | None, Option(metavar="PORT", help="Where --stay serves the page. 0 picks a free port.")
    ] = None,
    fields: FieldsOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = "utf-8",
    date_order: DateOrderOption = None,
    keep_ids: KeepIdsOption = False,
    config: ConfigOption = None,
) -> None:
    """Stream news through the whole daemon on a throwaway local broker, and print the events."""
    from ..configuration import load_settings
    from ..demonstration import SAMPLE, demonstrate

    extraction = {"models": models, "profile": profile, "extractors": extractors, "vote": vote}
    settings = load_settings(config, metrics_port=metrics_port, web_port=web_port, extraction=extraction)
    limit = settings.extraction.max_text_bytes
    options = read_options(limit, fields, input_format, encoding, date_order, keep_ids)
    if not demonstrate(settings, files or [str(SAMPLE)], options, format, stay=stay):
        raise Exit(1)
