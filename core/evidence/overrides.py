"""What a supervisor may do about the first half of the gate, each time with a logged reason."""

from core.cases import case as cases
from core.cases.case import Actor, Case, NotAllowed
from core.cases.moves import WITH_CREW, Event
from core.cases.tables import ActorKind
from core.evidence import proofs, used_photos
from core.people.staff import StaffMember
from core.storage.database import Transaction, View
from core.town import Town


def overrule(tx: Transaction, town: Town, member: StaffMember, proof_id: int, reason: str) -> None:
    """A check was wrong about a photo. It still needs its yes."""
    case = cases.lock(tx, proofs.get(tx, proof_id).case_id)
    proof = proofs.get(tx, proof_id)
    _require_supervisor(tx, member, case, reason)
    if not proof.can_be_overruled or used_photos.identical_to(tx, proof.id, proofs.photos(tx, proof.id)):
        raise NotAllowed("That photo cannot be let through: it is no picture, or the very same file as another.")
    if case.status not in WITH_CREW:
        raise NotAllowed(f"#{case.id} is not waiting for a photo.")
    actor = Actor(ActorKind.STAFF, member.id)
    cases.record(tx, case, Event.CHECK_OVERRULED, actor, reason)
    proofs.let_through(tx, town, case, proof, actor)


def attach_inspection(
    tx: Transaction, town: Town, member: StaffMember, case_id: int, photo_id: int, reason: str
) -> None:
    """A supervisor's own photo stands in for the crew's."""
    case = cases.lock(tx, case_id)
    _require_supervisor(tx, member, case, reason)
    proof = proofs.get(tx, proofs.add(tx, case, [photo_id], inspector_id=member.id))
    if used_photos.identical_to(tx, proof.id, proofs.photos(tx, proof.id)):
        raise NotAllowed("That very file has been used before. Attach a new photo.")
    proofs.let_through(tx, town, case, proof, Actor(ActorKind.STAFF, member.id), f"Inspection photo: {reason}")


def _require_supervisor(view: View, member: StaffMember, case: Case, reason: str) -> None:
    if not member.supervises:
        raise NotAllowed("Only a supervisor or an admin can do that.")
    if not reason:
        raise NotAllowed("Give a reason. It is kept in the case's history.")
    proofs.require_independence(view, member, case)
