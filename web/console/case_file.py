"""Everything that is known about one case, and what staff can do with it now."""

from dataclasses import dataclass
from typing import NamedTuple

from core.cases import reporters
from core.cases.case import Case
from core.cases.moves import MOVES, WITH_CREW, Event, VerifiedBy
from core.evidence import proofs
from core.evidence.proofs import Proof
from core.messaging import attachments
from core.messaging.attachments import Attached
from core.messaging.tables import attachments as attachment_table
from core.people import crews
from core.people.crews import Crew
from core.storage.database import View
from web.console import contacts
from web.console.contacts import Contact


class Attempt(NamedTuple):
    proof: Proof
    photos: list[str]


@dataclass(frozen=True, slots=True)
class CaseFile:
    case: Case
    crew: Crew | None
    reporters: list[Contact]
    is_disputed: bool
    before: list[str]
    current: Attempt | None
    others: list[Attempt]  # newest first

    def allows(self, event: str) -> bool:
        return (self.case.status, Event(event)) in MOVES

    def can_overrule(self, attempt: Attempt) -> bool:
        return attempt.proof.can_be_overruled and self.case.status in WITH_CREW

    def model_resolved(self, attempt: Attempt) -> bool:
        return attempt is self.current and self.case.verified_by is VerifiedBy.MODEL


def read(view: View, case: Case) -> CaseFile:
    attempts = [Attempt(proof, _stored(proofs.photos(view, proof.id))) for proof in proofs.of_case(view, case.id)]
    reported_by = reporters.of_case(view, case.id)
    return CaseFile(
        case=case,
        crew=next((crew for crew in crews.everyone(view) if crew.id == case.crew_id), None),
        reporters=list(contacts.by_ids(view, [reporter.conversation_id for reporter in reported_by]).values()),
        is_disputed=any(reporter.objects for reporter in reported_by),
        before=_stored(attachments.matching(view, attachment_table.c.case_id == case.id)),
        current=next((attempt for attempt in attempts if attempt.proof.id == case.proof_id), None),
        others=[attempt for attempt in reversed(attempts) if attempt.proof.id != case.proof_id],
    )


def _stored(photos: list[Attached]) -> list[str]:
    return [photo.stored_sha256 for photo in photos if photo.stored_sha256]
