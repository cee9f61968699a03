"""The local checks. They can refuse a photo, but they never pass a repair."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from core.cases.case import Case
from core.evidence import copies, used_photos
from core.evidence.tables import Refusal
from core.evidence.used_photos import Used
from core.messaging.attachments import Attached, Media, features_key
from core.messaging.wire import Point
from core.places.geometry import metres_between
from core.storage.database import View

if TYPE_CHECKING:
    from core.evidence.fingerprints import Fingerprints

SAME_SITE_METRES = 500  # generous: a case may be placed at the middle of a block or a park
CLOCK_ERROR = timedelta(hours=2)  # a camera that missed the change to summer time is no liar
MOST_LOOKALIKES = 20


class Check(StrEnum):
    CREW = "crew"
    DECODES = "decodes"
    NEW = "new"
    CLEAR = "clear"
    TIME = "time"
    POSITION = "position"
    PIN = "pin"


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"  # which is never held against the crew


@dataclass(slots=True)
class Findings:
    results: dict[Check, Result] = field(default_factory=lambda: dict.fromkeys(Check, Result.UNKNOWN))
    refusals: dict[Check, Refusal] = field(default_factory=dict)
    identical: bool = False

    def note(self, check: Check, refusal: Refusal | None) -> None:
        self.results[check] = Result.FAILED if refusal else Result.PASSED
        if refusal:
            self.refusals[check] = refusal

    @property
    def refusal(self) -> Refusal | None:
        """The crew is told one thing to put right: the first, in the order of the checks."""
        return next((self.refusals[check] for check in Check if check in self.refusals), None)


@dataclass(frozen=True, slots=True)
class Examiner:
    media: Media
    fingerprints: "Fingerprints"
    zone: ZoneInfo

    def examine(self, view: View, case: Case, proof_id: int, photos: Sequence[Attached], pin: Point | None) -> Findings:
        """Every check but the sender's place on the crew, which must be made under the case's lock."""
        findings, readable = Findings(), [photo for photo in photos if photo.stored_sha256]
        findings.note(Check.DECODES, None if readable else Refusal.UNREADABLE)
        if pin and case.point:
            findings.note(Check.PIN, Refusal.PIN_ELSEWHERE if _is_elsewhere(pin, case.point) else None)
        if not readable:
            return findings

        original = used_photos.identical_to(view, proof_id, readable)
        findings.identical = original is not None
        original = original or next(
            filter(None, (self._original(view, case, proof_id, each) for each in readable)), None
        )
        is_residents = original and original.case_id == case.id
        findings.note(Check.NEW, original and (Refusal.RESIDENTS_PHOTO if is_residents else Refusal.USED_BEFORE))
        flaws = [photo.flaw for photo in readable]
        findings.note(Check.CLEAR, Refusal(flaws[0]) if flaws[0] and all(flaws) else None)
        if times := [self._when(photo.taken_at) for photo in readable if photo.taken_at]:
            fits = all(case.opened_at - CLOCK_ERROR <= time <= view.now + CLOCK_ERROR for time in times)
            findings.note(Check.TIME, None if fits else Refusal.WRONG_TIME)
        if (site := case.point) and (points := [photo.point for photo in readable if photo.point]):
            is_elsewhere = any(_is_elsewhere(point, site) for point in points)
            findings.note(Check.POSITION, Refusal.TAKEN_ELSEWHERE if is_elsewhere else None)
        return findings

    def _original(self, view: View, case: Case, proof_id: int, photo: Attached) -> Used | None:
        """The photo that this one is a copy of."""
        assert photo.stored_sha256
        features = self.media.get(features_key(photo.stored_sha256))
        resembling = self.fingerprints.resembling(view, copies.variants(features))
        lookalikes = used_photos.among(view, proof_id, resembling[: 10 * MOST_LOOKALIKES])[:MOST_LOOKALIKES]
        for other in dict.fromkeys([*lookalikes, *used_photos.likely_sources(view, proof_id, case)]):
            # Among very many photos a fingerprint can match by chance, so pixels have the last word where we have them.
            is_copy = other in lookalikes
            with suppress(FileNotFoundError):
                is_copy = copies.is_copy(features, self.media.get(features_key(other.stored_sha256)))
            if is_copy:
                return other
        return None

    def _when(self, written: str) -> datetime:
        taken_at = datetime.fromisoformat(written)
        return taken_at if taken_at.tzinfo else taken_at.replace(tzinfo=self.zone)


def _is_elsewhere(point: Point, site: Point) -> bool:
    return metres_between(point, site) > SAME_SITE_METRES
