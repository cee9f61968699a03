"""The second half of the gate: an independent yes, from a model, a reporter or staff. Only this module resolves."""

from datetime import timedelta
from enum import Enum, auto

from core import tasks
from core.cases import case as cases
from core.cases import news, reporters
from core.cases.case import Actor, Case, NotAllowed
from core.cases.clocks import Rung
from core.cases.moves import Event, Status, VerifiedBy
from core.cases.reporters import Reporter
from core.cases.tables import ActorKind
from core.evidence import proofs
from core.evidence.verdict import Action, Shot, Verdict
from core.messaging import outbox, questions
from core.messaging.notices import Lane, Notice, Trouble
from core.messaging.tables import Sending
from core.people import paging
from core.people.staff import StaffMember
from core.people.tables import Role
from core.storage.database import Transaction, View
from core.tasks import TaskKind
from core.town import Town

DISPUTE_PERIOD = timedelta(days=14)
_MODEL = Actor(ActorKind.MODEL)


class Effect(Enum):
    """What a reporter's answer did."""

    RESOLVED = auto()
    SENT_BACK = auto()
    LEFT_TO_STAFF = auto()
    NONE = auto()


def hear_model(tx: Transaction, town: Town, proof_id: int, verdict: Verdict, saw_before_photo: bool) -> None:
    case = cases.lock(tx, proofs.get(tx, proof_id).case_id)
    if not is_being_judged(case, proof_id):
        return
    proofs.change(tx, proof_id, verdict=verdict.model_dump(mode="json"))
    may_decide = saw_before_photo and not case.escalated
    wants_retake = may_decide and verdict.action is Action.REQUEST_EVIDENCE

    if verdict.action is Action.ESCALATE or (wants_retake and case.retakes):
        cases.amend(tx, case, Event.ESCALATED, _MODEL, verdict.reason, escalated=True)
    elif wants_retake:
        case = cases.move(tx, case, Event.RETAKE_REQUESTED, _MODEL, verdict.reason, proof_id=None, retakes=1)
        questions.withdraw(tx, case.id)
        news.tell_crew(tx, case, Notice.RETAKE, shot=verdict.show or Shot.WIDER_VIEW)
    elif may_decide and verdict.is_yes(town.min_confidence) and _is_uncontested(tx, case):
        _resolve(tx, case, _MODEL, VerifiedBy.MODEL, verdict.reason)
    else:
        cases.record(tx, case, Event.MODEL_ADVISED, _MODEL, verdict.reason)
    ask_reporters_now(tx, case.id)


def ask_reporters_now(tx: Transaction, case_id: int) -> None:
    """The model has had its turn, or has failed."""
    outbox.release(tx, Sending.SCHEDULED, case_id=case_id, kind=Notice.IS_IT_FIXED.value)


def hear_yes(tx: Transaction, case_id: int, proof_id: int, conversation_id: int) -> Effect:
    case, actor = cases.lock(tx, case_id), Actor(ActorKind.RESIDENT, conversation_id)
    if not (reporter := reporters.find(tx, case_id, conversation_id)) or case.proof_id != proof_id:
        return Effect.NONE
    reporters.set_objection(tx, case_id, reporter.conversation_id, False)
    is_independent = proofs.can_vouch(tx, case, proofs.get(tx, proof_id), reporter)
    if case.status is Status.VERIFYING and is_independent and _is_uncontested(tx, case):
        _resolve(tx, case, actor, VerifiedBy.REPORTER, by_reporter=reporter)
        return Effect.RESOLVED
    cases.record(tx, case, Event.CONFIRMED, actor)
    return Effect.LEFT_TO_STAFF if case.status is Status.VERIFYING else Effect.NONE


def hear_no(tx: Transaction, town: Town, case_id: int, conversation_id: int, words: str | None) -> Effect:
    """A no is about the street, not about a photo, so it counts whichever proof is current."""
    case, actor = cases.lock(tx, case_id), Actor(ActorKind.RESIDENT, conversation_id)
    if not (reporter := reporters.find(tx, case_id, conversation_id)):
        return Effect.NONE
    reporters.set_objection(tx, case_id, reporter.conversation_id, True)
    if not can_be_disputed(tx, case, conversation_id):
        return Effect.NONE
    if case.status is Status.VERIFYING:
        _send_back(tx, case, actor, words)
        return Effect.SENT_BACK

    last_asked = questions.last_sent_about(tx, conversation_id, case_id, tx.now)
    if (
        case.verified_by is VerifiedBy.STAFF
        and last_asked
        and last_asked.kind == Notice.IS_IT_FIXED
        and last_asked.answer != "yes"
    ):
        # It crossed with staff's yes, which outweighs it. They can dispute once they have heard of that.
        cases.record(tx, case, Event.DISPUTED, actor, words)
        tasks.add(tx, TaskKind.DISPUTE, conversation_id, case_id=case_id)
        return Effect.LEFT_TO_STAFF
    if not case.disputes:
        _send_back(tx, case, actor, words, disputes=1)
        return Effect.SENT_BACK
    # Sending the crew round again would be a loop, so somebody goes to look.
    case = _reopen(tx, case, actor, words, disputes=case.disputes + 1)
    tasks.add(tx, TaskKind.DISPUTE, conversation_id, case_id=case_id)
    told_at = paging.call_for_case(tx, town, case, Trouble.DISPUTED, Role.SUPERVISOR)
    cases.set_clock(tx, case, told_at + case.time_to_accept, Rung.MANAGER)
    return Effect.LEFT_TO_STAFF


def approve(tx: Transaction, member: StaffMember, case_id: int, proof_id: int, note: str | None = None) -> None:
    case = _lock_for_decision(tx, case_id, proof_id)
    proofs.require_independence(tx, member, case)
    _resolve(tx, case, Actor(ActorKind.STAFF, member.id), VerifiedBy.STAFF, note)


def refuse(tx: Transaction, member: StaffMember, case_id: int, proof_id: int, reason: str) -> None:
    if not reason:
        raise NotAllowed("Say what is wrong. The crew will be given your reason.")
    _send_back(tx, _lock_for_decision(tx, case_id, proof_id), Actor(ActorKind.STAFF, member.id), reason)


def is_being_judged(case: Case, proof_id: int) -> bool:
    return case.status is Status.VERIFYING and case.proof_id == proof_id


def can_be_disputed(view: View, case: Case, conversation_id: int) -> bool:
    """The days run from when the news went to them, since it may have been held."""
    if case.status is not Status.RESOLVED or not case.ended_at:
        return case.status is Status.VERIFYING
    news = questions.last_sent_about(view, conversation_id, case.id, view.now)
    return view.now - max(case.ended_at, news.sent_at if news and news.sent_at else case.ended_at) <= DISPUTE_PERIOD


def _lock_for_decision(tx: Transaction, case_id: int, proof_id: int) -> Case:
    case = cases.lock(tx, case_id)
    if case.proof_id != proof_id:
        raise NotAllowed(f"#{case_id} has changed since you opened it. Look at it again.")
    return case


def _is_uncontested(tx: Transaction, case: Case) -> bool:
    """Whether a yes other than staff's can resolve it."""
    return not case.needs_staff and not any(reporter.objects for reporter in reporters.of_case(tx, case.id))


def _resolve(
    tx: Transaction,
    case: Case,
    actor: Actor,
    by: VerifiedBy,
    note: str | None = None,
    by_reporter: Reporter | None = None,
) -> None:
    case = cases.move(tx, case, Event.VERIFIED, actor, note, verified_by=by)
    questions.withdraw(tx, case.id)
    tasks.finish_for_case(tx, case.id)
    news.tell_crew(tx, case, Notice.JOB_DONE, Lane.NOTICE)
    for reporter in reporters.of_case(tx, case.id):
        if by_reporter and actor.id and reporter.person_id == by_reporter.person_id:
            outbox.post(tx, actor.id, Notice.FIXED_THANKS, Lane.REPLY, case_id=case.id)
        else:
            proofs.ask_reporter(tx, case, reporter.conversation_id, Notice.FIXED)


def _send_back(tx: Transaction, case: Case, actor: Actor, words: str | None, **changes: int) -> None:
    news.tell_crew(tx, _reopen(tx, case, actor, words, **changes), Notice.SENT_BACK, by=actor.kind, words=words)


def _reopen(tx: Transaction, case: Case, actor: Actor, words: str | None, **changes: int) -> Case:
    """It keeps its age and its due date. The photo is void, and counts as used."""
    questions.withdraw(tx, case.id)
    tasks.finish_for_case(tx, case.id)
    return cases.move(tx, case, Event.SENT_BACK, actor, words, proof_id=None, verified_by=None, **changes)
