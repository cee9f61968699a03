"""Everything that is known about one case, and what staff can do with it now."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import exists, select

from core.cases import case as cases
from core.cases import reporters, telling
from core.cases.case import Case
from core.cases.clocks import CLOCKS, Owner, Rung
from core.cases.moves import MOVES, WITH_CREW, Event, Status, VerifiedBy
from core.cases.priority import explain
from core.cases.reporters import Reporter
from core.cases.telling import Told
from core.evidence import proofs
from core.evidence.proofs import Proof
from core.messaging import attachments
from core.messaging.attachments import Attached
from core.messaging.tables import attachments as attachment_table
from core.messaging.tables import inbox
from core.people import crews
from core.people.crews import Crew
from core.people.tables import conversations, crew_members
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
    crew_is_out_of_reach: bool
    reporters: list[Contact]
    told: dict[int, Told]  # by conversation, once the case has ended
    may_repeat: Case | None
    is_disputed: bool
    before: list[str]
    crews_before: list[str]
    current: Attempt | None
    others: list[Attempt]  # newest first

    @property
    def priority_reasons(self) -> list[str]:
        return explain(self.case.reasons)

    @property
    def awaits_inspection(self) -> bool:
        """A second dispute reopens the case with no word to the crew, and leaves the next step to a supervisor."""
        return self.case.is_disputed_again and self.case.rung == Rung.MANAGER

    @property
    def owner(self) -> Owner:
        """Of an unfinished case: its status's owner, unless that owner can do no more."""
        case = self.case
        only_staff_can_resolve = case.status is Status.VERIFYING and case.needs_staff
        only_staff_can_close = case.status is Status.AWAITING_EVIDENCE and not case.needs_photo
        if only_staff_can_resolve or only_staff_can_close or self.awaits_inspection or self.crew_is_out_of_reach:
            return Owner.STAFF
        return CLOCKS[case.status].owner

    @property
    def told_next(self) -> Rung:
        """Staff get no reminder of their own, so theirs goes to a supervisor."""
        return Rung(max(self.case.rung, Rung.SUPERVISOR if self.owner is Owner.STAFF else Rung.OWNER))

    @property
    def why_only_staff(self) -> list[str]:
        reasons = {
            "the vision model asked for a person": self.case.escalated,
            "its category needs a sign-off": self.case.needs_sign_off,
            "an earlier repair was disputed": self.case.disputes,
        }
        return [reason for reason, applies in reasons.items() if applies]

    def allows(self, event: str) -> bool:
        return (self.case.status, Event(event)) in MOVES

    def can_overrule(self, attempt: Attempt) -> bool:
        return attempt.proof.can_be_overruled and self.case.status in WITH_CREW

    def model_resolved(self, attempt: Attempt) -> bool:
        return attempt is self.current and self.case.verified_by is VerifiedBy.MODEL


def read(view: View, case: Case) -> CaseFile:
    attempts = [Attempt(proof, _stored(proofs.photos(view, proof.id))) for proof in proofs.of_case(view, case.id)]
    reported_by = reporters.of_case(view, case.id)
    crew = crews.get(view, case.crew_id) if case.crew_id else None
    before, crews_before = _before_photos(view, case, reported_by)
    return CaseFile(
        case=case,
        crew=crew,
        crew_is_out_of_reach=crew is not None and case.status in WITH_CREW and not crews.can_be_reached(view, crew.id),
        reporters=list(contacts.by_ids(view, [reporter.conversation_id for reporter in reported_by]).values()),
        told=telling.of_reporters(view, case.id),
        may_repeat=cases.get(view, case.may_duplicate) if case.may_duplicate else None,
        is_disputed=any(reporter.objects for reporter in reported_by),
        before=before,
        crews_before=crews_before,
        current=next((attempt for attempt in attempts if attempt.proof.id == case.proof_id), None),
        others=[attempt for attempt in reversed(attempts) if attempt.proof.id != case.proof_id],
    )


def _before_photos(view: View, case: Case, reported_by: list[Reporter]) -> tuple[list[str], list[str]]:
    """The residents', and the crew's own. A crew member who reported the fault did so as a resident."""
    from_crew = (
        select(inbox.c.id)
        .join_from(inbox, conversations)
        .where(inbox.c.id == attachment_table.c.message_id)
        .where(exists().where(crew_members.c.person_id == conversations.c.person_id))
        .where(conversations.c.person_id.not_in([reporter.person_id for reporter in reported_by]))
        .exists()
    )
    of_case = attachment_table.c.case_id == case.id
    residents, crew = (_stored(attachments.matching(view, of_case, whose)) for whose in (~from_crew, from_crew))
    return residents, crew


def _stored(photos: list[Attached]) -> list[str]:
    return [photo.stored_sha256 for photo in photos if photo.stored_sha256]
