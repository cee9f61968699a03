"""Taking a photo from the holder of an upload link, and handing it to the evidence gate."""

import threading

from core.cases import case as cases
from core.cases.case import Case
from core.evidence import pictures, proofs
from core.evidence.pictures import Picture
from core.evidence.tables import ProofState
from core.messaging import attachments
from core.messaging.attachments import LARGEST_FILE
from core.messaging.wire import Point
from core.people import conversations
from core.storage.database import View
from web.upload.words import Problem, Refused
from workers.links import Upload
from workers.runtime import Runtime

MOST_ATTEMPTS = 30
MOST_DECODED_AT_ONCE = 2  # each can take hundreds of megabytes
LONGEST_WAIT_SECONDS = 3  # a waiting upload holds a thread that a webhook may need

_decoders = threading.BoundedSemaphore(MOST_DECODED_AT_ONCE)


def open_job(view: View, link: Upload) -> Case:
    """The link's job, if its holder may still send a photo of it."""
    case = cases.by_ids(view, [link.case_id]).get(link.case_id)
    if not case or not proofs.takes_photos_from(view, case, conversations.person_at(view, link.conversation_id)):
        raise Refused(Problem.NOT_THEIR_JOB)
    if len(proofs.of_case(view, case.id)) >= MOST_ATTEMPTS:
        raise Refused(Problem.TOO_MANY)
    return case


def receive(runtime: Runtime, link: Upload, content: bytes, pin: Point | None) -> None:
    picture = _decode(content)
    kept = attachments.keep(runtime.media, picture)
    with runtime.database.write() as tx:
        cases.lock(tx, link.case_id)
        case = open_job(tx, link)  # staff may have moved it while the photo was being decoded
        if not _is_already_in_hand(tx, case, picture):
            proofs.submit(tx, case, link.conversation_id, [attachments.add_upload(tx, kept)], pin)


def _decode(content: bytes) -> Picture:
    if not content:
        raise Refused(Problem.NO_FILE)
    if len(content) > LARGEST_FILE:
        raise Refused(Problem.TOO_LARGE)
    if not _decoders.acquire(timeout=LONGEST_WAIT_SECONDS):
        raise Refused(Problem.BUSY)
    try:
        return pictures.prepare(content)
    except pictures.NotAPicture:
        raise Refused(Problem.NOT_A_PICTURE) from None
    except pictures.PictureTooLarge:
        raise Refused(Problem.TOO_LARGE) from None
    finally:
        _decoders.release()


def _is_already_in_hand(view: View, case: Case, picture: Picture) -> bool:
    """On a slow line people tap twice, and the second copy would be refused as a reused photo."""
    attempts = proofs.of_case(view, case.id)
    standing = [proof for proof in attempts if proof.state is ProofState.CHECKING or proof.id == case.proof_id]
    return any(photo.original_sha256 == picture.sha256 for proof in standing for photo in proofs.photos(view, proof.id))
