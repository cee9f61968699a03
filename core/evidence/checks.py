"""The local checks. They can refuse a photo, but they never pass a repair."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import BindParameter, bindparam, or_, select

from core.evidence.pictures import first_lookalike
from core.evidence.tables import ProofState, Refusal, proofs
from core.messaging.attachments import Attached
from core.messaging.tables import attachments
from core.storage.database import View


class Finding(NamedTuple):
    refusal: Refusal
    identical: bool = False


# An earlier proof that is still being checked counts as used, so two checks at once cannot both pass one photo.
_USED_AS_PROOF = or_(
    proofs.c.state == ProofState.PASSED, (proofs.c.state == ProofState.CHECKING) & (proofs.c.id < bindparam("proof_id"))
)
_USED = (
    select(attachments.c.fingerprint, attachments.c.case_id)
    .outerjoin(proofs)
    .where(attachments.c.fingerprint.is_not(None), or_(attachments.c.case_id.is_not(None), _USED_AS_PROOF))
)
_DIGESTS: BindParameter[str] = bindparam("digests", expanding=True)
# The stored copy too, since that is the file that a work order carries.
_SAME_FILE = _USED.where(or_(attachments.c.original_sha256.in_(_DIGESTS), attachments.c.stored_sha256.in_(_DIGESTS)))


def examine(view: View, case_id: int, proof_id: int, photos: Sequence[Attached]) -> Finding | None:
    """None when nothing speaks against these photos."""
    fingerprints = [photo.fingerprint for photo in photos if photo.fingerprint is not None]
    if not fingerprints:
        return Finding(Refusal.UNREADABLE)

    def copy_of(source_case_id: int | None, identical: bool) -> Finding:
        return Finding(Refusal.RESIDENTS_PHOTO if source_case_id == case_id else Refusal.USED_BEFORE, identical)

    digests = [photo.original_sha256 for photo in photos if photo.original_sha256]
    if twin := view.run(_SAME_FILE, proof_id=proof_id, digests=digests).first():
        return copy_of(twin.case_id, identical=True)
    used = view.run(_USED, proof_id=proof_id).all()
    known = [photo.fingerprint for photo in used]
    for fingerprint in fingerprints:
        if (index := first_lookalike(fingerprint, known)) is not None:
            return copy_of(used[index].case_id, identical=False)
    return None
