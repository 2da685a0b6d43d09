"""`hopperd extract`: the daemon's results, without a broker."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from ...extractors.runs import RUNS
from ...topics.errors import HopperdError
from ..input_options import (
    FILES_HELP,
    DateOrderOption,
    EncodingOption,
    FieldsOption,
    InputFormatOption,
    KeepIdsOption,
    read_options,
)
from ..options import ConfigOption, ExtractorsOption, ModelsOption, ProfileOption, VoteOption


def extract(
    files: Annotated[list[str], Argument(metavar="FILE...", help=FILES_HELP)],
    format: Annotated[
        Literal["jsonl", "csv", "tbf", "eal", "text", "html"] | None,
        Option(case_sensitive=False, help="By default text on a terminal, and jsonl in a pipe."),
    ] = None,
    topic: Annotated[
        Literal["events", "hoppers", "incidents"],
        Option(case_sensitive=False, help="Which records to write."),
    ] = "events",
    out: Annotated[
        Path | None, Option(metavar="PATH", help="The folder for --format eal, or the file for html.")
    ] = None,
    profile: ProfileOption = None,
    extractors: ExtractorsOption = None,
    vote: VoteOption = None,
    models: ModelsOption = None,
    types: Annotated[
        list[str] | None,
        Option("--types", metavar="TYPES", help="Keep only these, separated by commas. tac2016 is TAC's 18."),
    ] = None,
    min_confidence: Annotated[
        float | None, Option(metavar="0..1", help="Keep only events of at least this confidence.")
    ] = None,
    run: Annotated[
        str | None, Option(metavar="NAME", help=f"A configuration from the papers: {', '.join(RUNS)}.")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Processes for a large input. By default one a core.")
    ] = None,
    fields: FieldsOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = "utf-8",
    date_order: DateOrderOption = None,
    keep_ids: KeepIdsOption = False,
    config: ConfigOption = None,
) -> None:
    """Find the events in files, without a broker. Exits with 1 if any record was bad."""
    # Before NumPy loads: the parallelism is across documents, and idle threads would only spin.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(variable, "1")

    from ...topics.sources import Reader
    from ..configuration import load_settings
    from ..extracting import extract_files
    from ..extraction_workers import usable_cores
    from ..tally import say

    if format == "eal" and not out:
        raise HopperdError("--format eal writes a folder: name it with --out DIR.")
    if format == "html" and not out and sys.stdout.isatty():
        raise HopperdError(
            "--format html writes a web page: name it with --out FILE, or redirect the output."
        )
    if out and format not in ("eal", "html"):
        raise HopperdError("--out goes with --format eal or html: other formats go to standard output.")
    if out and any(out.resolve() == Path(file).resolve() for file in files):
        raise HopperdError(f"--out {out} would overwrite the input: choose another name.")
    if topic == "incidents" and format in ("tbf", "eal", "html"):
        raise HopperdError(f"Incidents have no {format} form: use --format jsonl, csv or text.")
    flags = {
        "run": run,
        "profile": profile,
        "extractors": extractors,
        "vote": vote,
        "models": models,
        "types": ",".join(types) if types else None,
        "min_confidence": min_confidence,
    }
    settings = load_settings(config, extraction=flags)
    limit = settings.extraction.max_text_bytes
    options = read_options(limit, fields, input_format, encoding, date_order, keep_ids)
    tally = extract_files(
        Reader(files, options),
        settings,
        format=format,
        topic=topic,
        out=out,
        workers=workers or usable_cores(),
    )
    if tally.done != 1 or tally.bad or tally.left_out or out:
        say(tally.summary())
    if tally.bad:
        raise Exit(1)
