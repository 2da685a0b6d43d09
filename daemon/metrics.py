"""The metrics that the stages record. The supervisor serves their sum, with its own: see `monitor.py`."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from prometheus_client import Counter, Gauge, Histogram

from ..extractors.ontology import Ontology
from ..topics.annotations import Mention
from ..topics.records import EventsRecord
from ..topics.specs import INPUTS, PREPROCESS
from .stages import VOTER

if TYPE_CHECKING:
    from ..extractors.incidents.linker import Changes

NO_REALIS = "none"
OWN_REASONS = {
    PREPROCESS: ("not_json", "bad_field", "no_text", "too_large", "not_english", "no_id"),
    VOTER: ("votes_missing", "models_differ"),
}

DOCUMENTS = Counter("hopperd_documents_total", "Documents that a stage finished.", ["stage"])
ERRORS = Counter("hopperd_errors_total", "Documents that a stage failed on.", ["stage"])
DURATION = Histogram(
    "hopperd_document_duration_seconds",
    "A stage's time on one document.",
    ["stage"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120),
)
DEAD_LETTERS = Counter("hopperd_dead_letters_total", "Dead letters.", ["stage", "reason"])

WORDS = Counter("hopperd_words_total", "Tokens parsed.")
UNFINISHED_WORDS = Gauge(
    "hopperd_unfinished_words",
    "Words that a preprocess worker has sent on and the voter has not finished.",
    ["worker"],
    multiprocess_mode="mostrecent",
)

WINDOWS = Gauge(
    "hopperd_windows", "Voting windows, open or parked.", ["worker", "state"], multiprocess_mode="mostrecent"
)
RESULTS = Counter("hopperd_results_total", "Results published: complete, partial or late.", ["outcome"])
RETRACTIONS = Counter("hopperd_retractions_total", "Documents retracted.")
LATENCY = Histogram(
    "hopperd_latency_seconds",
    "From a document's arrival in Kafka to its first result.",
    ["topic"],
    buckets=(0.25, 0.5, 1, 2.5, 5, 10, 20, 30, 60, 120, 300, 1800, 7200),
)
EVENTS = Counter("hopperd_events_total", "Events published.", ["type", "realis"])
EVENTS_BY_VOTES = Counter(
    "hopperd_events_by_votes_total", "Events by how many extractors found them.", ["votes"]
)
PROPOSED = Counter("hopperd_proposed_mentions_total", "Mentions in an extractor's votes.", ["extractor"])
ACCEPTED = Counter("hopperd_accepted_mentions_total", "Events that an extractor voted for.", ["extractor"])
MISSING_VOTES = Counter("hopperd_missing_votes_total", "Results without an extractor's vote.", ["extractor"])

INCIDENT_CHANGES = Counter(
    "hopperd_incident_changes_total", "Incidents opened, updated or removed.", ["type", "change"]
)
OPEN_INCIDENTS = Gauge(
    "hopperd_open_incidents", "Incidents that take new members.", ["worker"], multiprocess_mode="mostrecent"
)


def start_at_zero(stage: str) -> None:
    """Prometheus sees no increase in a series that first appears with a count."""
    for metric in (DOCUMENTS, ERRORS, DURATION):
        metric.labels(stage)
    for reason in ("error", "crash", "timeout", "record_too_large", *OWN_REASONS.get(stage, ())):
        DEAD_LETTERS.labels(stage, reason)


def start_results_at_zero(extractors: Sequence[str], ontology: Ontology) -> None:
    for outcome in ("complete", "partial", "late"):
        RESULTS.labels(outcome)
    for topic in INPUTS:
        LATENCY.labels(topic)
    for number, extractor in enumerate(extractors, 1):
        EVENTS_BY_VOTES.labels(number)
        for metric in (PROPOSED, ACCEPTED, MISSING_VOTES):
            metric.labels(extractor)
    for event_type in ontology.types:
        for realis in ontology.realis or [NO_REALIS]:
            EVENTS.labels(event_type, realis)


def start_incidents_at_zero(ontology: Ontology) -> None:
    for event_type in ontology.types:
        for change in ("opened", "updated", "removed"):
            INCIDENT_CHANGES.labels(event_type, change)


def count_linking(event_type: str, changes: "Changes") -> None:
    opened, removed = changes.opened, len(changes.removed)
    for change, count in (
        ("opened", opened),
        ("updated", len(changes.updated) - opened),
        ("removed", removed),
    ):
        if count:
            INCIDENT_CHANGES.labels(event_type, change).inc(count)


@contextmanager
def working_on_document(stage: str) -> Iterator[None]:
    with DURATION.labels(stage).time():
        yield
    DOCUMENTS.labels(stage).inc()


def count_result(record: EventsRecord, votes: Mapping[str, list[Mention]], *, late: bool) -> None:
    RESULTS.labels("late" if late else "complete" if record.complete else "partial").inc()
    if late:  # the partial result counted this document's events
        return
    for extractor in record.missing:
        MISSING_VOTES.labels(extractor).inc()
    for extractor, mentions in votes.items():
        PROPOSED.labels(extractor).inc(len(mentions))
    events = record.events
    _add(EVENTS, ((event.type, event.realis or NO_REALIS) for event in events))
    _add(EVENTS_BY_VOTES, ((len(event.votes),) for event in events))
    _add(ACCEPTED, ((extractor,) for event in events for extractor in event.votes))


def _add(metric: Counter, labels: Iterable[tuple[object, ...]]) -> None:
    for values, count in collections.Counter(labels).items():
        metric.labels(*values).inc(count)
