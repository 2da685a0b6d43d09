"""Log lines on standard error, as text or as JSON."""

import json
import logging
from datetime import UTC, datetime

from .settings import Settings

REPEAT_SECONDS = 10


class QuietRepeats(logging.Filter):
    """With the broker away, the Kafka clients would say so many times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._said_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith("aiokafka"):
            return True
        line = record.pathname, record.lineno
        if 0 <= record.created - self._said_at.get(line, 0) < REPEAT_SECONDS:
            return False
        self._said_at[line] = record.created
        return True


class JsonFormatter(logging.Formatter):
    def __init__(self, process: str) -> None:
        super().__init__()
        self._process = process

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": self._process,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def start_logging(settings: Settings, process: str) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(QuietRepeats())
    if settings.log_format == "json":
        handler.setFormatter(JsonFormatter(process))
    else:
        handler.setFormatter(logging.Formatter(f"%(asctime)s %(levelname)s [{process}] %(message)s"))
    # The level is hopperd's own: at lower ones the Kafka clients log their requests, logins included.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("hopperd").setLevel(settings.log_level.upper())
    logging.getLogger("kafka").propagate = False  # its errors reach the callers, which explain them
    for routine in ("mode", "aiokafka.consumer.group_coordinator"):  # late timers, and every rebalance
        logging.getLogger(routine).setLevel(logging.ERROR)
    logging.captureWarnings(True)
