"""Blocking Kafka clients for commands and the supervisor, and the creation of hopperd's topics."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.errors import InvalidReplicationFactorError, KafkaError, TopicAlreadyExistsError

from .errors import HopperdError
from .settings import ClusterSettings
from .specs import TOPICS, TopicSpec

CONNECT_TIMEOUT_MS = 8000
USUAL_REPLICAS = 3
REST_SECONDS = 0.2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cluster:
    """Every method takes topic names without the prefix. Close the clients that it returns."""

    settings: ClusterSettings

    def admin(self, **options: Any) -> KafkaAdminClient:
        return self._connect(KafkaAdminClient, options)

    def producer(self, **options: Any) -> KafkaProducer:
        """Keys and values are bytes. A send succeeds only once every in-sync replica has it."""
        usual = {"acks": -1, "max_request_size": self.settings.max_record_bytes}
        return self._connect(KafkaProducer, usual | {"allow_auto_create_topics": False} | options)

    def consumer(self, **options: Any) -> KafkaConsumer:
        """A consumer outside any group."""
        usual = {"enable_auto_commit": False, "auto_offset_reset": "earliest"}
        return self._connect(KafkaConsumer, usual | {"allow_auto_create_topics": False} | options)

    def _connect(self, client: Callable[..., Any], options: Mapping[str, Any]) -> Any:
        usual = {"client_id": "hopperd", "bootstrap_timeout_ms": CONNECT_TIMEOUT_MS}
        usual |= {"reconnect_backoff_max_ms": 2000} | self.settings.connection()
        # kafka-python raises a bare time-out. Why each attempt failed is only in its log.
        attempts = BufferingHandler(capacity=1000)
        attempts.setLevel(logging.WARNING)
        bootstrap_log = logging.getLogger("kafka.net.manager")
        bootstrap_log.addHandler(attempts)
        try:
            return client(**(usual | dict(options)))
        except KafkaError as error:
            logged = [record.args for record in attempts.buffer if isinstance(record.args, tuple)]
            causes = [cause for arguments in logged for cause in arguments if isinstance(cause, Exception)]
            raise HopperdError(
                f"Cannot connect to Kafka at {','.join(self.settings.brokers)} ({(causes or [error])[0]}): "
                "start a broker there, correct --brokers or the TLS and SASL settings, "
                "or try `hopperd demo`, which brings its own."
            ) from error
        finally:
            bootstrap_log.removeHandler(attempts)

    @contextmanager
    def explaining(self, action: str) -> Iterator[None]:
        """Turn a Kafka error into one line for the user."""
        try:
            yield
        except KafkaError as error:
            raise HopperdError(
                f"Kafka at {','.join(self.settings.brokers)} could not {action} ({type(error).__name__}): "
                "check the cluster, the topic settings and this user's permissions."
            ) from error

    def ensure_topics(self) -> int:
        """Create the topics that are missing, and return the partition count that all of them share."""
        settings = self.settings
        with closing(self.admin()) as admin, self.explaining(f"create the topics {settings.topic('*')}"):
            existing = self._partition_counts(admin)
            partitions = next(iter(existing.values()), settings.partitions)
            if partitions != settings.partitions:
                log.info("Using %d partitions, as %s does", partitions, next(iter(existing)))
            missing = [spec for spec in TOPICS if settings.topic(spec.name) not in existing]
            for spec in missing:
                self._create(admin, spec, partitions)
            admin.wait_for_topics([settings.topic(spec.name) for spec in missing], timeout_ms=60_000)
            return next(iter(self._partition_counts(admin).values()), partitions)

    def _create(self, admin: KafkaAdminClient, spec: TopicSpec, partitions: int) -> None:
        wanted = self.settings.replication_factor
        for replicas in [wanted] if wanted else range(USUAL_REPLICAS, 0, -1):
            shape = {"num_partitions": partitions, "replication_factor": replicas}
            configs = spec.configs(self.settings, replicas)
            try:
                admin.create_topics({self.settings.topic(spec.name): shape | {"configs": configs}})
            except InvalidReplicationFactorError:
                continue
            except TopicAlreadyExistsError:  # another hopperd is starting too
                pass
            return
        raise HopperdError(
            f"The cluster has too few brokers for a replication_factor of {wanted or 1}: lower it."
        )

    def _partition_counts(self, admin: KafkaAdminClient) -> dict[str, int]:
        ours = {self.settings.topic(spec.name) for spec in TOPICS}
        # Asking for a missing topic by name may create it, so list them all.
        counts = {t["name"]: len(t["partitions"]) for t in admin.describe_topics() if t["name"] in ours}
        if len(set(counts.values())) > 1:
            listed = ", ".join(f"{name} has {count}" for name, count in sorted(counts.items()))
            raise HopperdError(
                f"The topics have unequal partition counts ({listed}), so a document's records would not "
                "meet: give them one count, or choose another prefix."
            )
        return counts

    def partitions(self, consumer: KafkaConsumer, *names: str) -> list[TopicPartition]:
        partitions = []
        for topic in map(self.settings.topic, names):
            numbers = consumer.partitions_for_topic(topic)
            if not numbers:
                raise HopperdError(
                    f"There is no topic {topic} at {','.join(self.settings.brokers)}: "
                    "start `hopperd run`, which creates it, or correct the prefix."
                )
            partitions += [TopicPartition(topic, number) for number in sorted(numbers)]
        return partitions

    def read(self, name: str, *, from_beginning: bool = True, until_end: bool = True) -> Iterator[Any]:
        """A topic's `ConsumerRecord`s. `until_end` stops at what the topic held when reading began."""
        with closing(self.consumer()) as consumer, self.explaining(f"read {self.settings.topic(name)}"):
            partitions = self.partitions(consumer, name)
            ends = consumer.end_offsets(partitions)
            starts = consumer.beginning_offsets(partitions) if from_beginning else ends
            yield from read_between(consumer, starts, ends if until_end else None)


def read_between(
    consumer: KafkaConsumer, starts: Mapping[TopicPartition, int], ends: Mapping[TopicPartition, int] | None
) -> Iterator[Any]:
    """The records from `starts` up to `ends`, or for ever."""

    def unfinished(partitions: Iterable[TopicPartition]) -> list[TopicPartition]:
        return [each for each in partitions if ends is None or consumer.position(each) < ends[each]]

    if not starts:
        return
    consumer.assign(list(starts))
    for partition, offset in starts.items():
        consumer.seek(partition, offset)
    while unfinished(starts):
        if ends is None:
            yield from new_records(consumer)
        else:
            for partition, records in consumer.poll(timeout_ms=500).items():
                yield from (record for record in records if record.offset < ends[partition])


def new_records(consumer: KafkaConsumer) -> list[Any]:
    """What has arrived, or nothing after a rest: a waiting poll spins if the broker holds no fetch."""
    records = [record for batch in consumer.poll(timeout_ms=0).values() for record in batch]
    if not records:
        time.sleep(REST_SECONDS)
    return records
