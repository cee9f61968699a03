"""Which drawn photo to offer next. The evidence gate refuses any that it has seen, so each is offered until sent."""

import threading
from hashlib import sha256
from typing import NamedTuple

from core.cases.case import Case
from core.messaging import attachments
from core.messaging.tables import attachments as attachment_table
from core.storage.database import View
from web.demo.sample_photos import draw_sample

_SCENE_OF_CATEGORY = {
    "road": "pothole",
    "streetlight": "streetlight",
    "power": "streetlight",
    "graffiti": "graffiti",
    "drainage": "drain",
    "sewer": "drain",
    "water": "burst",
}
_ANY_STREET = "waste"


class Sample(NamedTuple):
    scene: str
    repaired: bool
    seed: int


class Samples:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[Sample, bytes] = {}
        self._by_digest: dict[str | None, Sample] = {}
        self._sent: set[Sample] = set()

    def file(self, sample: Sample) -> bytes:
        with self._lock:
            if sample not in self._files:
                self._files[sample] = content = draw_sample(*sample)
                self._by_digest[sha256(content).hexdigest()] = sample
            return self._files[sample]

    def note_sent(self, content: bytes) -> None:
        if sample := self._by_digest.get(sha256(content).hexdigest()):
            self._sent.add(sample)

    def fresh(self, scene: str, repaired: bool) -> Sample:
        """On a street that nobody has photographed yet."""
        seeds = [sample.seed for sample in self._sent.copy() if sample.scene == scene]
        return Sample(scene, repaired, max(seeds, default=-1) + 1)

    def repair_of(self, view: View, case: Case) -> Sample:
        """The street in the resident's photo, if that was one of these and its repair has not been sent yet."""
        for photo in attachments.matching(view, attachment_table.c.case_id == case.id):
            before = self._by_digest.get(photo.original_sha256)
            if before and (after := before._replace(repaired=True)) not in self._sent:
                return after
        return self.fresh(_SCENE_OF_CATEGORY.get(case.category or "", _ANY_STREET), repaired=True)
