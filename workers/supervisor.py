"""`civicline worker`: a process for each queue, so that no kind of work waits behind another."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from core.storage.database import Queue
from workers.rq_jobs import serve_queue
from workers.settings import Settings

log = logging.getLogger(__name__)

RESTART_AFTER_SECONDS = 1


def supervise(settings: Settings) -> None:
    """Returns after SIGTERM or Ctrl-C, once each child has finished what it had in hand."""
    children = {queue: _start(settings, queue) for queue in Queue}
    try:
        while wait([child.sentinel for child in children.values()]):
            time.sleep(RESTART_AFTER_SECONDS)
            for queue, child in children.items():
                if not child.is_alive():
                    log.warning("the %s worker ended with code %s; starting another", queue, child.exitcode)
                    children[queue] = _start(settings, queue)
    finally:
        for child in children.values():
            child.terminate()
        for child in children.values():
            child.join()


def _start(settings: Settings, queue: Queue) -> BaseProcess:
    child = multiprocessing.Process(target=_live, args=(settings, queue), name=queue)
    child.start()
    return child


def _live(settings: Settings, queue: Queue) -> None:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        serve_queue(settings, queue)
    except Exception:
        log.exception("the %s worker failed", queue)
        raise SystemExit(1) from None


def _stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
