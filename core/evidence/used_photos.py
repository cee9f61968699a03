"""The photos that a proof must not be a copy of: every before photo, and every photo that has passed."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, or_, select

from core.cases.case import Case
from core.cases.duplicates import WITHIN_METRES
from core.cases.tables import cases
from core.evidence.tables import ProofState, proofs
from core.messaging.attachments import Attached
from core.messaging.tables import attachments
from core.places.geometry import box_about
from core.storage.database import View

LATEST = 10


class Used(NamedTuple):
    stored_sha256: str
    case_id: int | None  # set for a before photo


# An earlier proof that is still being checked counts as used, so two checks at once cannot both pass one photo.
_IS_USED_PROOF = or_(
    proofs.c.state == ProofState.PASSED, (proofs.c.state == ProofState.CHECKING) & (proofs.c.id < bindparam("proof_id"))
)
_USED = (
    select(attachments.c.stored_sha256, attachments.c.case_id)
    .outerjoin(proofs)
    .where(attachments.c.stored_sha256.is_not(None), or_(attachments.c.case_id.is_not(None), _IS_USED_PROOF))
    .order_by(attachments.c.id.desc())
)


def identical_to(view: View, proof_id: int, photos: Sequence[Attached]) -> Used | None:
    """Our stored copy counts too, since that is the file that a work order carries."""
    digests = [photo.original_sha256 for photo in photos]
    same_file = or_(attachments.c.original_sha256.in_(digests), attachments.c.stored_sha256.in_(digests))
    return next(iter(_used(view, proof_id, same_file, 1)), None)


def among(view: View, proof_id: int, attachment_ids: Sequence[int]) -> list[Used]:
    return _used(view, proof_id, attachments.c.id.in_(attachment_ids)) if attachment_ids else []


def likely_sources(view: View, proof_id: int, case: Case) -> list[Used]:
    """What a crew would have to hand: this case's photos, its own latest, and the latest from this spot."""
    crews_latest = select(proofs.c.id).where(proofs.c.crew_id == case.crew_id, _IS_USED_PROOF)
    crews_latest = crews_latest.order_by(proofs.c.id.desc()).limit(LATEST).correlate(None)
    return [
        *_used(view, proof_id, _of_cases([case.id]), 3 * LATEST),
        *_used(view, proof_id, attachments.c.proof_id.in_(crews_latest), LATEST),
        *(_used(view, proof_id, _of_cases(nearby), LATEST) if (nearby := _cases_at_the_spot(view, case)) else ()),
    ]


def _cases_at_the_spot(view: View, case: Case) -> Sequence[int]:
    at_spot = cases.c.address_key == (case.address_key or "")
    if case.point:
        box = box_about(case.point, WITHIN_METRES)
        at_spot = and_(cases.c.lat.between(box.south, box.north), cases.c.lon.between(box.west, box.east))
    return sorted(view.run(select(cases.c.id).where(at_spot, cases.c.id != case.id)).scalars())[-10 * LATEST :]


def _of_cases(case_ids: Sequence[int]) -> ColumnElement[bool]:
    their_proofs = select(proofs.c.id).where(proofs.c.case_id.in_(case_ids)).correlate(None)
    return or_(attachments.c.case_id.in_(case_ids), attachments.c.proof_id.in_(their_proofs))


def _used(view: View, proof_id: int, condition: ColumnElement[bool], most: int | None = None) -> list[Used]:
    return [Used._make(row) for row in view.run(_USED.where(condition).limit(most), proof_id=proof_id)]
