"""Logging to standard error, without the secrets that links carry."""

import logging
import re

_SECRET = re.compile(r"(/(?:m|s|i|l|u|in|join|away|address|mailbox|watch)/)[^\s/'\"]+")


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub(r"\1…", super().format(record))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    # These two warn whenever a request or a tick has to wait its turn, which is no fault.
    for name in ("waitress.queue", "apscheduler.scheduler"):
        logging.getLogger(name).setLevel(logging.ERROR)
