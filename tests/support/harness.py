"""Runs real `hopperd` processes against a broker, and watches what they write."""

import json
import os
import re
import secrets
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from importlib.resources import files
from itertools import islice
from pathlib import Path

from hopperd.daemon.configuration import load_settings
from hopperd.daemon.local_broker import LocalBroker
from hopperd.topics.cluster import Cluster
from hopperd.topics.progress import ProgressReader, wait_until_finished
from hopperd.topics.sources import Entry, Reader, ReadOptions
from hopperd.topics.specs import DEAD, EVENTS, HOPPERS, INCIDENTS, INPUTS, RAW, TOPICS
from kafka import OffsetAndMetadata
from kafka.errors import NoError
from prometheus_client.parser import text_string_to_metric_families

HOPPERD = Path(sys.executable).with_name("hopperd")
PATIENCE_SECONDS = 180
"""Only a failing test waits this long."""
TWO_EXTRACTORS = ["tagger", "lti1"]

NEWS = [
    json.loads(line) for line in files("hopperd.daemon").joinpath("sample.jsonl").read_text().splitlines()
]


def story(id, ending="", **fields):
    return {"id": id, "text": f"Police arrested two men in Port Ansel on Monday. {ending}".strip(), **fields}


def read_texts(path, count, words=None):
    """The first `count` articles of a file, whole or cut to their first `words`."""
    entries = (item for item in Reader([path], ReadOptions()) if isinstance(item, Entry))
    opening = re.compile(rf"(\s*\S+){{1,{words or ''}}}")
    return [opening.match(entry.document.text)[0] for entry in islice(entries, count)]


def wait_for(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still {value!r} after {seconds} s")
        time.sleep(0.2)
    return value


@contextmanager
def broker_for_tests(folder):
    """Its address, and the broker itself if it is ours to stop."""
    if address := os.environ.get("HOPPERD_TEST_BROKERS"):
        yield address, None
    else:
        with LocalBroker(folder) as broker:
            yield broker.address, broker


def http_get(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


class Running:
    """One `hopperd run`."""

    def __init__(self, process, log_file):
        self.process = process
        self._log_file = log_file

    @property
    def log(self):
        return self._log_file.read_text()

    def _logged(self, pattern):
        assert self.process.poll() is None, self.log
        return re.findall(pattern, self.log)

    @cached_property
    def url(self):
        return wait_for(lambda: self._logged(r"Serving metrics at (\S+)/metrics"))[0]

    def pid(self, stage):
        """Of the stage's worker that started last."""
        return int(wait_for(lambda: self._logged(rf"Started {stage}-\d+ as process (\d+)"))[-1])

    def worker_pids(self):
        return {name: int(pid) for name, pid in self._logged(r"Started (\S+) as process (\d+)")}

    def kill(self, stage):
        """`kill -9`, and wait until the supervisor has started another."""
        pid = self.pid(stage)
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: self.pid(stage) != pid)

    @contextmanager
    def paused(self, stage):
        pid = self.pid(stage)
        os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)

    def ready(self):
        wait_for(lambda: http_get(f"{self.url}/readyz")[0] == 200)
        return self

    def metric(self, name, **labels):
        families = text_string_to_metric_families(http_get(f"{self.url}/metrics")[1])
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)


class Site:
    def __init__(self, brokers, folder, **settings):
        self.folder = folder
        self.switches = folder / "switches"
        """Files here turn faults on: see injection/sitecustomize.py."""
        self.switches.mkdir(parents=True)
        self.env = {}
        self._stack = ExitStack()
        self._runs = 0
        self._seen = defaultdict(lambda: defaultdict(list))
        self._values = {
            "brokers": brokers,
            "prefix": f"test-{secrets.token_hex(4)}",
            "partitions": 3,
            "state_dir": "state",
            "metrics_port": 0,
        }
        self.configure(**{"extractors": TWO_EXTRACTORS} | settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()
        if os.environ.get("HOPPERD_TEST_BROKERS") == self._values["brokers"]:
            with closing(self.cluster.admin()) as admin:
                admin.delete_topics([self.settings.topic(spec.name) for spec in TOPICS], raise_errors=False)

    def configure(self, **settings):
        for name, value in settings.items():
            self._values[f"extraction.{name}" if name in ("extractors", "models", "profile") else name] = (
                value
            )
        given = {name: value for name, value in self._values.items() if value is not None}
        self.config = self.folder / "config.toml"
        self.config.write_text(
            "".join(f"{name} = {json.dumps(given[name], default=str)}\n" for name in given)
        )
        self.settings = load_settings(self.config)
        self.cluster = Cluster(self.settings)

    def _process_options(self):
        injection = {
            "PYTHONPATH": Path(__file__).with_name("injection"),
            "HOPPERD_TEST_SWITCHES": self.switches,
        }
        return {"cwd": self.folder, "env": os.environ | injection | self.env, "text": True}

    def command(self, *arguments, seconds=PATIENCE_SECONDS, **options):
        return subprocess.run(
            [HOPPERD, *arguments], capture_output=True, timeout=seconds, **self._process_options(), **options
        )

    def start(self, *arguments):
        self._runs += 1
        log_file = self.folder / f"run-{self._runs}.log"
        with log_file.open("w") as log:
            process = subprocess.Popen([HOPPERD, "run", *arguments], stderr=log, **self._process_options())
        running = Running(process, log_file)
        self._stack.callback(lambda: print(running.log[-20_000:], file=sys.stderr))
        self._stack.callback(running.stop)
        return running

    def extract(self, file, topic, *options):
        done = self.command("extract", file, "--topic", topic, *options, seconds=10 * PATIENCE_SECONDS)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.removesuffix("\n").split("\n")]

    def create_topic(self, name, configs=None, partitions=None):
        shape = {"num_partitions": partitions or self.settings.partitions, "configs": configs or {}}
        with closing(self.cluster.admin()) as admin:
            admin.create_topics({self.settings.topic(name): shape}, wait_for_metadata=True)

    @cached_property
    def producer(self):
        self.cluster.ensure_topics()
        return self._stack.enter_context(closing(self.cluster.producer()))

    def send(self, *documents, topic=RAW, key=..., **options):
        """Dictionaries are keyed by their id, unless `key` is given. Bytes and None go as they are."""
        sends = []
        for document in documents:
            id = document["id"] if key is ... else key
            value = json.dumps(document).encode() if isinstance(document, dict) else document
            sends.append(self.producer.send(self.settings.topic(topic), value, id and id.encode(), **options))
        return [send.get(PATIENCE_SECONDS) for send in sends]

    def rewind(self, stage, topic):
        """Have a stopped stage read all of a topic again. Kafka allows it once the group is empty."""
        with closing(ProgressReader(self.cluster)) as reader:
            starts = {at: OffsetAndMetadata(0, "", -1) for at in reader.ends(topic)}
        with closing(self.cluster.admin()) as admin:
            group = self.settings.group(stage)
            wait_for(lambda: set(admin.alter_group_offsets(group, starts).values()) == {NoError})

    def finish(self, seconds=PATIENCE_SECONDS):
        deadline = time.monotonic() + seconds

        def check(_):
            assert time.monotonic() < deadline, "the daemon did not finish its input"

        wait_until_finished(self.cluster, check, INPUTS)

    @cached_property
    def _consumer(self):
        self.cluster.ensure_topics()
        consumer = self._stack.enter_context(closing(self.cluster.consumer()))
        consumer.assign(self.cluster.partitions(consumer, EVENTS, HOPPERS, INCIDENTS, DEAD))
        return consumer

    def seen(self, topic):
        """Every record written to an output topic so far, by key and in order. A tombstone is None."""
        ends = self._consumer.end_offsets(list(self._consumer.assignment()))
        while any(self._consumer.position(at) < end for at, end in ends.items()):
            for at, records in self._consumer.poll(timeout_ms=200).items():
                for record in records:
                    key = record.key and record.key.decode()
                    self._seen[at.topic][key].append(record.value and json.loads(record.value))
        return dict(self._seen[self.settings.topic(topic)])

    def latest(self, topic=EVENTS):
        return {id: records[-1] for id, records in self.seen(topic).items()}

    def wait_for_results(self, *ids, complete=True):
        def are_out():
            latest = self.latest()
            return all(latest.get(id) and latest[id]["complete"] == complete for id in ids) and latest

        return wait_for(are_out)
