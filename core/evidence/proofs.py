"""The first half of the gate: a photo from the assigned crew that passes the local checks."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import insert, select, update

from core import jobs, tasks
from core.cases import case as cases
from core.cases import reporters
from core.cases.case import Actor, Case, NotAllowed
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.reporters import Reporter
from core.cases.tables import ActorKind
from core.evidence import checks
from core.evidence.checks import Finding
from core.evidence.tables import ProofState, Refusal, proofs
from core.jobs import JobKind
from core.messaging import attachments, outbox, questions
from core.messaging.attachments import Attached
from core.messaging.notices import YES_OR_NO, Lane, Notice
from core.messaging.tables import attachments as attachment_table
from core.messaging.tables import inbox
from core.people import crews
from core.people.staff import StaffMember
from core.people.tables import conversations, people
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
    person_id: int | None

    @property
    def can_be_overruled(self) -> bool:
        looked_like_a_copy = self.refusal in (Refusal.RESIDENTS_PHOTO, Refusal.USED_BEFORE)
        return self.state is ProofState.REFUSED and looked_like_a_copy and not self.identical


_PROOFS = select(*columns(Proof._fields, proofs, conversations)).outerjoin_from(proofs, conversations)


def get(view: View, proof_id: int) -> Proof:
    return Proof._make(view.run(_PROOFS.where(proofs.c.id == proof_id)).one())


def of_case(view: View, case_id: int) -> list[Proof]:
    return [Proof._make(row) for row in view.run(_PROOFS.where(proofs.c.case_id == case_id).order_by(proofs.c.id))]


def change(tx: Transaction, proof_id: int, **changes: Any) -> None:
    tx.run(update(proofs).where(proofs.c.id == proof_id), **changes)


def photos(view: View, proof_id: int) -> list[Attached]:
    return attachments.matching(view, attachment_table.c.proof_id == proof_id)


def before_photos_for_model(view: View, proof: Proof) -> list[Attached]:
    """Those that were there before the proof, less any from a restricted conversation."""
    shareable = (
        select(inbox.c.id)
        .select_from(inbox.join(conversations).join(people))
        .where(inbox.c.id == attachment_table.c.message_id)
        .where(inbox.c.received_at <= proof.arrived_at, ~people.c.restricted)
    )
    return attachments.matching(view, attachment_table.c.case_id == proof.case_id, shareable.exists())


def can_vouch(view: View, case: Case, proof: Proof, reporter: Reporter) -> bool:
    """Whether this reporter's yes would be independent of the work."""
    in_department = any(crew.department == case.department for crew in crews.of_person(view, reporter.person_id))
    return reporter.joined_at <= proof.arrived_at and reporter.person_id != proof.person_id and not in_department


def claim_done(tx: Transaction, case_id: int, conversation_id: int) -> Case:
    """The crew's word is recorded, and closes nothing."""
    case = cases.lock(tx, case_id)
    if case.status in WITH_CREW:
        case = cases.move(tx, case, Event.CLAIMED_DONE, Actor(ActorKind.CREW, conversation_id))
        if not case.has_photo_proof:
            tasks.add(tx, TaskKind.DONE_WITHOUT_PHOTO, conversation_id, case_id=case.id)
    return case


def submit(tx: Transaction, case_id: int, conversation_id: int, photo_ids: Sequence[int]) -> None:
    jobs.request(tx, JobKind.CHECK_PROOF, _add(tx, case_id, photo_ids, conversation_id=conversation_id))


def settle(tx: Transaction, town: Town, proof: Proof, finding: Finding | None) -> None:
    """Act on what the local checks found in a crew's photos."""
    assert proof.conversation_id and proof.person_id
    case, actor = cases.lock(tx, proof.case_id), Actor(ActorKind.CREW, proof.conversation_id)
    is_theirs = any(crew.id == case.crew_id for crew in crews.of_person(tx, proof.person_id))
    if not is_theirs or case.status not in _TAKES_PHOTOS:
        finding = Finding(Refusal.NOT_THEIR_JOB)
    if not finding:
        _let_through(tx, town, case, proof, actor)
        outbox.post(tx, proof.conversation_id, Notice.PHOTO_TAKEN, Lane.REPLY, case_id=case.id)
        return

    change(tx, proof.id, state=ProofState.REFUSED, refusal=finding.refusal, identical=finding.identical)
    if finding.refusal is not Refusal.NOT_THEIR_JOB:
        case = cases.move(tx, case, Event.PHOTO_REFUSED, actor, finding.refusal, refusals=case.refusals + 1)
        if case.refusals >= REFUSALS_BEFORE_A_PERSON and case.status is not Status.VERIFYING:
            tasks.add(tx, TaskKind.PHOTOS_REFUSED, proof.conversation_id, case_id=case.id)
    outbox.post(tx, proof.conversation_id, Notice.PHOTO_REFUSED, Lane.REPLY, case_id=case.id, refusal=finding.refusal)


def overrule(tx: Transaction, town: Town, member: StaffMember, proof_id: int, reason: str) -> None:
    """A supervisor finds that a photo which looked like a copy is none. It still needs its yes."""
    case = cases.lock(tx, get(tx, proof_id).case_id)
    proof = get(tx, proof_id)
    _require_supervisor(tx, member, case, reason)
    if not proof.can_be_overruled:
        raise NotAllowed("Only a photo that was refused for looking like another can be let through.")
    if case.status not in WITH_CREW:
        raise NotAllowed(f"#{case.id} is not waiting for a photo.")
    actor = Actor(ActorKind.STAFF, member.id)
    cases.record(tx, case, Event.CHECK_OVERRULED, actor, reason)
    _let_through(tx, town, case, proof, actor)


def attach_inspection(
    tx: Transaction, town: Town, member: StaffMember, case_id: int, photo_id: int, reason: str
) -> None:
    """A supervisor's own photo stands in for the crew's."""
    case = cases.lock(tx, case_id)
    _require_supervisor(tx, member, case, reason)
    proof = get(tx, _add(tx, case_id, [photo_id], inspector_id=member.id))
    finding = checks.examine(tx, case_id, proof.id, photos(tx, proof.id))
    if finding and finding.identical:
        raise NotAllowed("That very file has been used before. Attach a new photo.")
    _let_through(tx, town, case, proof, Actor(ActorKind.STAFF, member.id), f"Inspection photo: {reason}")


def require_independence(view: View, member: StaffMember, case: Case) -> None:
    on_the_crew = any(crew.id == case.crew_id for crew in crews.of_person(view, member.person_id))
    if on_the_crew or any(proof.person_id == member.person_id for proof in of_case(view, case.id)):
        raise NotAllowed("You worked on this case, so somebody else must judge it.")


def _require_supervisor(view: View, member: StaffMember, case: Case, reason: str) -> None:
    if not member.supervises:
        raise NotAllowed("Only a supervisor or an admin can do that.")
    if not reason:
        raise NotAllowed("Give a reason. It is kept in the case's history.")
    require_independence(view, member, case)


def _add(tx: Transaction, case_id: int, photo_ids: Sequence[int], **author: int) -> int:
    added = insert(proofs).returning(proofs.c.id)
    proof_id: int = tx.run(added, case_id=case_id, state=ProofState.CHECKING, arrived_at=tx.now, **author).scalar_one()
    attachments.link(tx, photo_ids, proof_id=proof_id)
    return proof_id


def _let_through(tx: Transaction, town: Town, case: Case, proof: Proof, actor: Actor, note: str | None = None) -> None:
    change(tx, proof.id, state=ProofState.PASSED)
    if case.proof_id and case.proof_id > proof.id:
        return  # a later photo passed its checks first
    case = cases.move(tx, case, Event.PHOTO_PASSED, actor, note, proof_id=proof.id)
    questions.withdraw(tx, case.id)

    model_may_decide = False
    if town.has_vision_model:
        jobs.request(tx, JobKind.JUDGE_PROOF, proof.id)
        model_may_decide = not case.escalated and bool(before_photos_for_model(tx, proof))
    # Scheduled now, not left to the model's job, so that reporters are asked however that job fares.
    delay = MODELS_HEAD_START if model_may_decide else timedelta()
    for reporter in reporters.of_case(tx, case.id):
        if can_vouch(tx, case, proof, reporter):
            about = {"case_id": case.id, "proof_id": proof.id}
            questions.ask(
                tx, reporter.conversation_id, Notice.IS_IT_FIXED, Lane.NOTICE, YES_OR_NO, delay=delay, **about
            )
