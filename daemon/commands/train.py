"""`hopperd train`: a model bundle for any ontology."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ...topics.errors import HopperdError
from ..options import ConfigOption


def train(
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...", help="Labelled files or folders.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the bundle goes.")],
    extractors: Annotated[
        list[str] | None,
        Option("--extractor", metavar="NAME", help="Train only this extractor. Repeat it for several."),
    ] = None,
    ontology: Annotated[
        Path | None,
        Option(metavar="DIR", help="Holds ontology.toml, seeds.toml or newsspike.toml. All are optional."),
    ] = None,
    entities: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A corpus that labels all entities.")
    ] = None,
    sentences: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Labelled sentences, one a record, that only the tagger learns from."),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Dated news from many outlets, for newsspike.")
    ] = None,
    brown_clusters: Annotated[
        Path | None, Option(metavar="FILE", help="Build the lexicon afresh, with these clusters.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="The tagger's encoder: a Hugging Face model or a folder.")
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="The tagger's passes over the corpus.")] = None,
    networks: Annotated[
        int, Option(min=1, help="How many networks the tagger averages. The fast profile runs the first.")
    ] = 1,
    distil: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Unlabelled text for a large teacher to label, for the tagger."),
    ] = None,
    teacher: Annotated[str | None, Option(metavar="NAME", help="The teacher's encoder.")] = None,
    threads: Annotated[int | None, Option(min=1, help="For the tagger. By default every core.")] = None,
    work: Annotated[
        Path | None, Option(metavar="DIR", help="Keep parses and checkpoints here, also after the run.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Train models on labelled documents. Run it again to resume after an interruption."""
    from rich.console import Console
    from rich.logging import RichHandler
    from rich.progress import Progress

    from ...extractors.scoring.tables import summary_table
    from ...extractors.training.job import TaggerRecipe
    from ...extractors.training.plan import Plan
    from ..configuration import load_settings

    usual = TaggerRecipe()
    plan = Plan(
        corpora=corpora,
        out=out,
        extractors=extractors or (),
        ontology=ontology,
        entities=entities or (),
        sentences=sentences or (),
        unlabelled=unlabelled or (),
        brown_clusters=brown_clusters,
        work=work,
        tagger=TaggerRecipe(
            encoder=encoder or usual.encoder,
            epochs=epochs or usual.epochs,
            distil=tuple(distil or ()),
            teacher=teacher or usual.teacher,
            threads=threads,
            networks=networks,
        ),
        settings=load_settings(config).extraction,
    )
    errors = Console(stderr=True)
    log = logging.getLogger("hopperd")
    log.addHandler(RichHandler(console=errors, show_time=False, show_level=False, show_path=False))
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        from ...extractors.training.run import train_bundle

        with Progress(console=errors) as progress:
            scores = train_bundle(plan, progress)
    except ModuleNotFoundError as error:
        raise HopperdError(
            f"Training needs {error.name}, which is not installed: install hopperd with its `train` extra."
        ) from error
    except OSError as error:
        raise HopperdError(
            f"Training stopped ({error}): put that right and run it again to resume."
        ) from error
    if scores:
        Console().print(summary_table(scores, "Held-out slice, which also set the thresholds and the vote"))
    errors.print(f"The models are in {out}. Use them with --models.", markup=False, highlight=False)
