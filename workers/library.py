"""The text model and the street list: built once, versioned in the database, and reloaded by every process."""

import logging
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256

from bot.knowledge import Knowledge
from bot.places import library as places
from bot.understanding import training
from bot.understanding.reader import Reader
from core import jobs
from core.cases import categories, lessons
from core.jobs import JobKind
from core.storage import artifacts
from core.storage.database import Database, View

log = logging.getLogger(__name__)

TEXT_MODEL = "text model"

Lessons = list[tuple[str, str]]


class Library:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._examples_version = training.fingerprint()
        self._loading = threading.Lock()
        self._knowledge: Knowledge | None = None
        self._versions: dict[str, str] = {}
        self._categories: set[str] = set()

    def current(self, view: View | None = None) -> Knowledge:
        """Two small queries when nothing has changed. Never call it inside a transaction: it may have to write."""
        if view is None:
            with self._database.read() as own_view:
                return self.current(own_view)
        versions, in_use = artifacts.versions(view), set(categories.in_use(view))
        with self._loading:
            if not self._knowledge or (versions, in_use) != (self._versions, self._categories):
                self._knowledge = self._load(versions, in_use)
            return self._knowledge

    def learn(self, train: Callable[[Lessons], bytes] | None = None) -> tuple[str, bytes]:
        """The model for today's lessons and its version, trained now unless it is stored."""
        with self._database.read() as view:
            taught = lessons.for_training(view)
            version = self._version_for(taught)
            model = artifacts.load(view, TEXT_MODEL, version)
        if model is None:
            log.info("training the text model, with %d of the town's own lessons", len(taught))
            model = (train or training.train)(taught)
            with self._database.write() as tx:
                artifacts.save(tx, TEXT_MODEL, version, model)
                if self._version_for(lessons.for_training(tx)) != version:
                    jobs.request(tx, JobKind.RETRAIN, 0)  # more came meanwhile, and we may have replaced their model
        return version, model

    def _version_for(self, taught: Lessons) -> str:
        return f"{self._examples_version}:{sha256(ascii(taught).encode()).hexdigest()[:16]}"

    def _load(self, versions: dict[str, str], in_use: set[str]) -> Knowledge:
        gazetteer = self._knowledge.gazetteer if self._knowledge else None
        if not self._knowledge or versions.get(places.ARTIFACT) != self._versions.get(places.ARTIFACT):
            gazetteer = None
            if loaded := places.load(self._database):
                versions[places.ARTIFACT], gazetteer = loaded
        with self._database.read() as view:
            model = artifacts.load(view, TEXT_MODEL, version := versions.get(TEXT_MODEL, ""))
        if model is None or not version.startswith(self._examples_version):
            if self._knowledge and model:
                # Another release is starting beside this one. Retraining for ours would only undo its work.
                self._versions = versions
                return self._knowledge
            versions[TEXT_MODEL], model = self.learn()
        self._versions, self._categories = versions, in_use
        return Knowledge(Reader(model, gazetteer, in_use), gazetteer)


def train_elsewhere(taught: Lessons) -> bytes:
    """In a process of its own, since seconds of training would slow every reply in this one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(training.train, taught).result()
