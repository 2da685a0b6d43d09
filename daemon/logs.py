"""Log lines on standard error, as text or as JSON."""

import json
import logging
from datetime import UTC, datetime

from .settings import Settings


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
