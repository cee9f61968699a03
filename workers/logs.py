"""Logs hold ids, never text, numbers or tokens."""

import logging
import traceback
from typing import Any


class WordlessFormatter(logging.Formatter):
    """An exception's message may quote what caused it, so a traceback shows only types and lines of code."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another formatter may have left its own version there
        return super().format(record)

    def formatException(self, ei: Any) -> str:  # noqa: N802
        error = ei[1]
        parts: list[str] = []
        while error and len(parts) < 5:
            parts.append("".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__)
            error = error.__cause__
        return "\nwhich led to\n".join(reversed(parts))


def configure_logging(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WordlessFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for ours in ("cli", "web", "workers"):
        logging.getLogger(ours).setLevel(level)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is how group commit works
