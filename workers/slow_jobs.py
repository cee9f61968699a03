"""The slow lane's jobs. Each does its waiting outside any transaction, and returns what to commit."""

import logging
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from bot.dialogue import filing
from bot.dialogue.state import State
from bot.dialogue.talk import Talk, resumed
from core.cases import amendments, dispatch, escalation
from core.cases import case as cases
from core.evidence import gate, pictures, proofs
from core.evidence.checks import Check, Findings
from core.evidence.tables import Refusal
from core.jobs import JobKind
from core.messaging import attachments, inbox
from core.messaging.attachments import Attached, media_key
from core.messaging.notices import Lane
from core.messaging.tables import Fetch
from core.messaging.wire import Point, Rejected, TooLarge
from core.people import conversations
from core.places.geocoder import GeocoderFailed
from core.storage.database import Transaction
from core.town import Town
from workers.library import train_elsewhere
from workers.runtime import Runtime

log = logging.getLogger(__name__)

MOST_PHOTOS_FOR_THE_MODEL = 3

Commit = Callable[[Transaction], object]

# Threads are many so that slow providers starve nobody, but a picture being decoded can take 200 MB.
_decoding = threading.BoundedSemaphore(2)
_training = threading.Lock()


def _nothing(*_: object) -> None:
    """For a job that leaves no trace."""


def fetch_photo(runtime: Runtime, attachment_id: int) -> Commit:
    with runtime.database.read() as view:
        channel, ref = attachments.source(view, attachment_id)
    settle = partial(attachments.settle, attachment_id=attachment_id)
    try:
        content = runtime.adapters[channel].fetch(ref, attachments.LARGEST_FILE)
        with _decoding:
            picture = pictures.prepare(content)
    except (TooLarge, pictures.PictureTooLarge):
        return partial(settle, outcome=Fetch.TOO_LARGE)
    except pictures.NotAPicture:
        return partial(settle, outcome=Fetch.UNREADABLE)
    except Rejected:
        return partial(settle, outcome=Fetch.UNAVAILABLE)
    return partial(settle, outcome=Fetch.STORED, **attachments.keep(runtime.media, picture))


def check_proof(runtime: Runtime, proof_id: int) -> Commit:
    with runtime.database.read() as view:
        proof = proofs.get(view, proof_id)
        case, pin = cases.get(view, proof.case_id), Point.of(proof.lat, proof.lon)
        findings = runtime.examiner.examine(view, case, proof.id, proofs.photos(view, proof.id), pin)
    return lambda tx: proofs.settle(tx, runtime.town, proof, findings)


def judge_proof(runtime: Runtime, proof_id: int) -> Commit:
    with runtime.database.read() as view:
        proof = proofs.get(view, proof_id)
        case = cases.get(view, proof.case_id)
        before, after = proofs.before_photos_for_model(view, case, proof), proofs.photos(view, proof_id)
    if not runtime.vision or not gate.is_being_judged(case, proof_id):
        return _nothing

    def read(photos: Sequence[Attached]) -> list[bytes]:
        stored = [photo.stored_sha256 for photo in photos if photo.stored_sha256]
        return [runtime.media.get(media_key(name)) for name in stored[:MOST_PHOTOS_FOR_THE_MODEL]]

    verdict = runtime.vision.judge(case.category or "unknown", read(before), read(after))
    return lambda tx: gate.hear_model(tx, runtime.town, proof_id, verdict, saw_before_photo=bool(before))


def acknowledge_tap(runtime: Runtime, message_id: int) -> Commit:
    with runtime.database.read() as view:
        tap_id = inbox.tap_of(view, message_id)
    if runtime.telegram:
        runtime.telegram.acknowledge_tap(tap_id)
    return _nothing


def file_abandoned_drafts(runtime: Runtime, conversation_id: int) -> Commit:
    return _resuming(runtime, conversation_id, Lane.NOTICE, filing.file_abandoned)


def look_up_place(runtime: Runtime, conversation_id: int) -> Commit:
    with runtime.database.read() as view:
        typed = filing.to_look_up(State.model_validate(conversations.state_of(view, conversation_id) or {}))
    gazetteer, found = runtime.library.current().gazetteer, []
    try:
        if typed and gazetteer and runtime.geocoder:
            found = runtime.geocoder.search(typed, gazetteer.bounds)
    except GeocoderFailed as failure:  # the resident is waiting, and can be asked instead
        log.warning("looking up a place for conversation %d failed: %s", conversation_id, failure)
    return _resuming(runtime, conversation_id, Lane.REPLY, partial(filing.resume_with, typed=typed, found=found))


def look_up_point(runtime: Runtime, case_id: int) -> Commit:
    with runtime.database.read() as view:
        point = cases.get(view, case_id).point
    if point and runtime.geocoder and (address := runtime.geocoder.reverse(point)):
        return partial(amendments.name_the_point, case_id=case_id, point=point, address=address)
    return _nothing


def retrain(runtime: Runtime, _: int) -> Commit:
    with _training:
        runtime.library.learn(train_elsewhere)
    return _nothing


def _timer(step: Callable[[Transaction, Town, int], object]) -> Callable[[Runtime, int], Commit]:
    """A job with nothing to wait for but its time."""
    return lambda runtime, subject_id: lambda tx: step(tx, runtime.town, subject_id)


def _resuming(runtime: Runtime, conversation_id: int, lane: Lane, step: Callable[[Talk], None]) -> Commit:
    knowledge = runtime.library.current()

    def commit(tx: Transaction) -> None:
        with resumed(tx, runtime.town, knowledge, conversation_id, lane) as talk:
            step(talk)

    return commit


def _photo_is_lost(tx: Transaction, runtime: Runtime, attachment_id: int) -> None:
    attachments.settle(tx, attachment_id, Fetch.UNAVAILABLE)


def _ask_for_another_photo(tx: Transaction, runtime: Runtime, proof_id: int) -> None:
    findings = Findings()
    findings.note(Check.DECODES, Refusal.UNREADABLE)
    proofs.settle(tx, runtime.town, proofs.get(tx, proof_id), findings)


def _ask_reporters(tx: Transaction, runtime: Runtime, proof_id: int) -> None:
    gate.ask_reporters_now(tx, proofs.get(tx, proof_id).case_id)


class Recipe(NamedTuple):
    run: Callable[[Runtime, int], Commit]
    most_tries: int
    on_each_failure: Callable[[Transaction, Runtime, int], None] = _nothing
    on_giving_up: Callable[[Transaction, Runtime, int], None] = _nothing


RECIPES = {
    JobKind.FETCH_PHOTO: Recipe(fetch_photo, 5, on_giving_up=_photo_is_lost),
    JobKind.CHECK_PROOF: Recipe(check_proof, 5, on_giving_up=_ask_for_another_photo),
    JobKind.JUDGE_PROOF: Recipe(judge_proof, 10, on_each_failure=_ask_reporters),
    JobKind.ACKNOWLEDGE_TAP: Recipe(acknowledge_tap, 1),
    JobKind.FILE_ABANDONED_DRAFTS: Recipe(file_abandoned_drafts, 10),
    JobKind.LOOK_UP_PLACE: Recipe(look_up_place, 3),
    JobKind.LOOK_UP_POINT: Recipe(look_up_point, 5),
    JobKind.ROUTE_CASE: Recipe(_timer(dispatch.route_again), 10),
    JobKind.RING_CLOCK: Recipe(_timer(escalation.ring), 10),
    JobKind.REVIEW_REACH: Recipe(_timer(escalation.review_reach), 10),
    JobKind.RETRAIN: Recipe(retrain, 5),
}
