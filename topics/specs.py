"""hopperd's topics, without their prefix, and how each is configured when it is created."""

from dataclasses import dataclass

from .settings import ClusterSettings

RAW = "raw"
BACKFILL = "backfill"
PARSED = "parsed"
VOTES = "votes"
EVENTS = "events"
HOPPERS = "hoppers"
REPORTS = "reports"
INCIDENTS = "incidents"
DEAD = "dead"
STATE = "voter-state"
PROGRESS = "voter-progress"
INCIDENT_STATE = "incidents-state"

INPUTS = (RAW, BACKFILL)
"""In order of priority."""
RESULTS = (EVENTS, HOPPERS)
"""A retraction removes a document from each of these."""

PREPROCESS = "preprocess"
"""The consumer group that reads the inputs."""
LINKER = "incidents"
"""The consumer group that reads `reports`."""

HOUR_MS = 3_600_000


@dataclass(frozen=True)
class TopicSpec:
    name: str
    compacted: bool = False
    churns: bool = False
    """Most records are soon replaced. Kafka compacts only closed segments, so these are closed often."""

    def configs(self, settings: ClusterSettings, replicas: int) -> dict[str, str]:
        configs: dict[str, object] = {
            "cleanup.policy": "compact" if self.compacted else "delete",
            "compression.type": "producer",  # not a broker's default codec, which a reader may lack
            "max.message.bytes": settings.max_record_bytes,
            "min.insync.replicas": max(1, replicas - 1),
            # Versions are ordered by these times, so no client's clock may set them.
            "message.timestamp.type": "LogAppendTime",
        }
        if not self.compacted:
            configs["retention.ms"] = int(settings.retention_days * 24 * HOUR_MS)
        if self.churns:
            configs |= {"segment.ms": 4 * HOUR_MS, "segment.bytes": 100 * 2**20}
        return {name: str(value) for name, value in configs.items()}


TOPICS = (
    TopicSpec(RAW),
    TopicSpec(BACKFILL),
    TopicSpec(PARSED),
    TopicSpec(VOTES),
    TopicSpec(EVENTS, compacted=True),
    TopicSpec(HOPPERS, compacted=True),
    TopicSpec(REPORTS),
    TopicSpec(INCIDENTS, compacted=True, churns=True),
    TopicSpec(DEAD),
    TopicSpec(STATE, compacted=True, churns=True),
    TopicSpec(PROGRESS, compacted=True, churns=True),
    TopicSpec(INCIDENT_STATE, compacted=True, churns=True),
)
