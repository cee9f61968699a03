"""The first half of the gate: a photo from the assigned crew that passes the local checks."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import insert, select, update

from core import jobs, tasks
from core.cases import case as cases
from core.cases import reporters
from core.cases.case import Actor, Case, NotAllowed
from core.cases.clocks import Rung
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.reporters import Reporter
from core.cases.tables import ActorKind
from core.evidence.checks import Check, Findings
from core.evidence.tables import ProofState, Refusal, proofs
from core.jobs import JobKind
from core.messaging import attachments, outbox, questions
from core.messaging.attachments import Attached
from core.messaging.notices import YES_OR_NO, Lane, Notice, Trouble
from core.messaging.tables import attachments as attachment_table
from core.messaging.tables import inbox
from core.messaging.wire import Point
from core.people import crews, paging
from core.people.staff import StaffMember
from core.people.tables import Role, conversations, people
from core.storage.database import Transaction, View
from core.storage.schema import columns
from core.tasks import TaskKind
from core.town import Town

MODELS_HEAD_START = timedelta(seconds=15)
REFUSALS_BEFORE_A_PERSON = 2
_TAKES_PHOTOS = (*WITH_CREW, Status.VERIFYING)


class Proof(NamedTuple):
    id: int
    case_id: int
    conversation_id: int | None
    inspector_id: int | None
    arrived_at: datetime
    state: ProofState
    refusal: Refusal | None
    identical: bool
    verdict: dict[str, Any] | None
    checks: dict[str, str] | None
    lat: float | None
    lon: float | None
    person_id: int | None

    @property
    def can_be_overruled(self) -> bool:
        is_no_photo_of_theirs = self.refusal in (Refusal.UNREADABLE, Refusal.NOT_THEIR_JOB)
        return self.state is ProofState.REFUSED and not is_no_photo_of_theirs and not self.identical


_PROOFS = select(*columns(Proof._fields, proofs, conversations)).outerjoin_from(proofs, conversations)


def get(view: View, proof_id: int) -> Proof:
    return Proof._make(view.run(_PROOFS.where(proofs.c.id == proof_id)).one())


def of_case(view: View, case_id: int) -> list[Proof]:
    return [Proof._make(row) for row in view.run(_PROOFS.where(proofs.c.case_id == case_id).order_by(proofs.c.id))]


def change(tx: Transaction, proof_id: int, **changes: Any) -> None:
    tx.run(update(proofs).where(proofs.c.id == proof_id), **changes)


def photos(view: View, proof_id: int) -> list[Attached]:
    return attachments.matching(view, attachment_table.c.proof_id == proof_id)


def before_photos_for_model(view: View, case: Case, proof: Proof) -> list[Attached]:
    """From reporters who could vouch, since a crew could stage its own; and none from a restricted conversation."""
    independent = [each.person_id for each in reporters.of_case(view, case.id) if can_vouch(view, case, proof, each)]
    shareable = (
        select(inbox.c.id)
        .select_from(inbox.join(conversations).join(people))
        .where(inbox.c.id == attachment_table.c.message_id, inbox.c.received_at <= proof.arrived_at)
        .where(people.c.id.in_(independent), ~people.c.restricted)
    )
    return attachments.matching(view, attachment_table.c.case_id == proof.case_id, shareable.exists())


def can_vouch(view: View, case: Case, proof: Proof, reporter: Reporter) -> bool:
    """Whether this reporter's yes would be independent of the work."""
    in_department = any(crew.department == case.department for crew in crews.of_person(view, reporter.person_id))
    return reporter.joined_at <= proof.arrived_at and reporter.person_id != proof.person_id and not in_department


def submit(tx: Transaction, case: Case, conversation_id: int, photo_ids: Sequence[int], pin: Point | None) -> None:
    lat, lon = pin or (None, None)
    proof_id = add(tx, case, photo_ids, conversation_id=conversation_id, crew_id=case.crew_id, lat=lat, lon=lon)
    jobs.request(tx, JobKind.CHECK_PROOF, proof_id)


def settle(tx: Transaction, town: Town, proof: Proof, findings: Findings) -> None:
    """Act on what the local checks found in a crew's photos."""
    assert proof.conversation_id and proof.person_id
    case, actor = cases.lock(tx, proof.case_id), Actor(ActorKind.CREW, proof.conversation_id)
    findings.note(Check.CREW, None if takes_photos_from(tx, case, proof.person_id) else Refusal.NOT_THEIR_JOB)
    change(tx, proof.id, checks=findings.results, refusal=findings.refusal, identical=findings.identical)
    if not (refusal := findings.refusal):
        let_through(tx, town, case, proof, actor)
        outbox.post(tx, proof.conversation_id, Notice.PHOTO_TAKEN, Lane.REPLY, case_id=case.id)
        return

    change(tx, proof.id, state=ProofState.REFUSED)
    to_staff = False
    if refusal is not Refusal.NOT_THEIR_JOB:
        is_counted = case.status is not Status.VERIFYING  # a spare photo that fails does the case no harm
        case = cases.move(tx, case, Event.PHOTO_REFUSED, actor, refusal, refusals=case.refusals + is_counted)
        to_staff = is_counted and case.refusals >= REFUSALS_BEFORE_A_PERSON
    if to_staff and tasks.add(tx, TaskKind.PHOTOS_REFUSED, proof.conversation_id, case_id=case.id):
        told_at = paging.call_for_case(tx, town, case, Trouble.PHOTOS_REFUSED, Role.SUPERVISOR)
        cases.set_clock(tx, case, told_at + case.time_to_accept, Rung.MANAGER)
    outbox.post(
        tx, proof.conversation_id, Notice.PHOTO_REFUSED, Lane.REPLY, case_id=case.id, refusal=refusal, to_staff=to_staff
    )


def takes_photos_from(view: View, case: Case, person_id: int) -> bool:
    return case.status in _TAKES_PHOTOS and any(crew.id == case.crew_id for crew in crews.of_person(view, person_id))


def require_independence(view: View, member: StaffMember, case: Case) -> None:
    on_the_crew = any(crew.id == case.crew_id for crew in crews.of_person(view, member.person_id))
    if on_the_crew or any(proof.person_id == member.person_id for proof in of_case(view, case.id)):
        raise NotAllowed("You worked on this case, so somebody else must judge it.")


def add(tx: Transaction, case: Case, photo_ids: Sequence[int], **author: Any) -> int:
    added = insert(proofs).returning(proofs.c.id)
    proof_id: int = tx.run(added, case_id=case.id, state=ProofState.CHECKING, arrived_at=tx.now, **author).scalar_one()
    attachments.link(tx, photo_ids, proof_id=proof_id)
    return proof_id


def let_through(tx: Transaction, town: Town, case: Case, proof: Proof, actor: Actor, note: str | None = None) -> None:
    change(tx, proof.id, state=ProofState.PASSED)
    if case.proof_id and case.proof_id > proof.id:
        return  # a later photo passed its checks first
    case = cases.move(tx, case, Event.PHOTO_PASSED, actor, note, proof_id=proof.id)
    questions.withdraw(tx, case.id)
    tasks.finish_for_case(tx, case.id)

    model_may_decide = False
    if town.has_vision_model:
        jobs.request(tx, JobKind.JUDGE_PROOF, proof.id)
        model_may_decide = not case.needs_staff and bool(before_photos_for_model(tx, case, proof))
    # Scheduled now, not left to the model's job, so that reporters are asked however that job fares.
    delay = MODELS_HEAD_START if model_may_decide else timedelta()
    for reporter in reporters.of_case(tx, case.id):
        if can_vouch(tx, case, proof, reporter):
            ask_reporter(tx, case, reporter.conversation_id, Notice.IS_IT_FIXED, delay=delay)


def ask_reporter(tx: Transaction, case: Case, conversation_id: int, kind: Notice, **message: Any) -> None:
    """With the after photo, where their channel can carry it."""
    assert case.proof_id
    shown = min((each for each in photos(tx, case.proof_id) if each.stored_sha256), key=lambda each: bool(each.flaw))
    about: dict[str, Any] = {"case_id": case.id, "proof_id": case.proof_id, "photo": shown.stored_sha256}
    questions.ask(tx, conversation_id, kind, Lane.NOTICE, YES_OR_NO, **about, **message)
