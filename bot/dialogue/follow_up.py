"""More about a report that is already a case: a correction, an addition, an edit or a withdrawal."""

from collections.abc import Sequence
from datetime import timedelta

from bot.dialogue import filing, report
from bot.dialogue.state import Draft, FollowUp, Undirected
from bot.dialogue.turn import Turn
from bot.dialogue.whereabouts import AGREE_WITHIN_METRES, is_at, may_be_at, revise
from bot.places import wording
from bot.replies import Reply
from bot.understanding.reading import Intent, Where
from core.cases import amendments, lifecycle
from core.cases import case as cases
from core.cases.case import Actor, Case
from core.cases.location import Source
from core.cases.tables import ActorKind
from core.messaging import attachments, inbox
from core.messaging.notices import Notice
from core.messaging.questions import Question
from core.messaging.tables import attachments as attachment_table
from core.places.geocoder import Place
from core.places.geometry import metres_between

ADDS_WITHIN = timedelta(minutes=30)
CORRECTS_WITHIN = timedelta(days=2)
EQUALLY_RECENT = timedelta(hours=1)
MOST_OFFERED = 4
LONGEST_BARE_CORRECTION = 3  # words: "sorry, my mistake"


def heed(turn: Turn) -> bool:
    """False if the message is about none of their open cases."""
    reading = turn.reading
    is_whole_report = reading.sure and bool(reading.where) and not (reading.corrects or reading.withdraws)
    if reading.another or len(reading.faults) > 1 or (is_whole_report and not reading.refs):
        return False  # if it repeats a report of theirs, the duplicate search will see that
    named = [case for case in turn.named_among(turn.own_cases) if not case.ended_at]
    if len(named) == 1 and (question := turn.open_question(Reply.WHICH_REPORT)) and reading.number is not None:
        on_report_chosen(turn, question, str(named[0].id))
        return True
    if not named and (turn.state.drafts or reading.refs):
        return False

    if reading.withdraws:
        return _withdraw(turn, named)
    if to_correct := [case for case in named or _latest(turn, CORRECTS_WITHIN) if _corrects(turn, case, bool(named))]:
        return _direct(turn, FollowUp.CORRECT, to_correct)
    return _direct(turn, FollowUp.ADD, [case for case in named or _latest(turn, ADDS_WITHIN) if _adds(turn, case)])


def heed_edit(turn: Turn) -> bool:
    """False unless the message that was edited went into one of their cases."""
    original = inbox.original_of(turn.tx, turn.message)
    own = next((each for each in turn.own_reports if original in each.message_ids), None)
    if not own or own.case.ended_at:
        return own is not None
    turn.because(f"An edit of a message that went into #{own.case.id}.")
    draft = _as_correction(turn, own.case, turn.reading.where)
    draft.words = turn.reading.fault_words if len(own.message_ids) == 1 else ""
    is_same_place = not draft.where.typed or is_at(own.case, turn.reading.where)
    if draft.category or not is_same_place:
        _put_first(turn, draft)
    else:
        _add(turn, own.case, quietly=True)
    return True


def on_report_chosen(turn: Turn, question: Question, case_id: str) -> None:
    turn.close(question.id, case_id)
    kept, turn.state.undirected = turn.state.undirected, None
    if kept:
        # From here on this turn stands for the message that we asked about.
        lat, lon = kept.pin or (None, None)
        turn.message, turn.reading = turn.message._replace(text=kept.text, lat=lat, lon=lon), kept.reading
        turn.attached = attachments.matching(turn.tx, attachment_table.c.id.in_(kept.photo_ids))
        _direct(turn, kept.action, [case for case in turn.own_cases if str(case.id) == case_id])


def is_fresh(turn: Turn) -> bool:
    """They have only just reported something, so "hello??" asks whether we have it."""
    return bool(_latest(turn, ADDS_WITHIN))


def _withdraw(turn: Turn, named: Sequence[Case]) -> bool:
    """A "never mind" may be about something else, and a withdrawal cannot be undone, so in doubt we ask."""
    if named:
        return _direct(turn, FollowUp.WITHDRAW, named)
    where, faults_in = turn.reading.where, turn.knowledge.reader.subjects.faults_in
    subjects = faults_in(turn.message.text, where.typed if where else None)
    still_open = [case for case in turn.own_cases if not case.ended_at]
    fitting = [
        case
        for case in still_open
        if not where or may_be_at(case, where)
        if not subjects or subjects & faults_in(f"{case.category} {case.description}".replace("_", " "), case.address)
    ]
    if fitting and (where or subjects or not turn.state.digressed_last):
        return _direct(turn, FollowUp.WITHDRAW, fitting)
    if still_open:
        _ask_which(turn, FollowUp.WITHDRAW, still_open)
    return bool(still_open)


def _latest(turn: Turn, within: timedelta) -> list[Case]:
    """Their last open report, and any made at much the same time."""
    recent = [each for each in turn.own_reports if not each.case.ended_at and turn.tx.now - each.made_at <= within]
    return [each.case for each in recent if recent[0].made_at - each.made_at <= EQUALLY_RECENT]


def _corrects(turn: Turn, case: Case, is_named: bool) -> bool:
    reading = turn.reading
    if reading.sure and reading.where and reading.faults[0].categories[0] != case.category:
        return is_named or is_at(case, reading.where)  # another kind in another place is another report
    if reading.corrects:
        return _says_what_to_change(turn, case)
    address, text = case.address or "", turn.message.text
    if reading.where and (is_named or not case.has_place):
        return True
    if wording.with_direction(address, text) and wording.share_a_word(address, text):  # unlike "heading north"
        return True
    if not turn.pin or reading.faults or case not in _latest(turn, ADDS_WITHIN if case.has_place else CORRECTS_WITHIN):
        return False
    return not case.point or metres_between(turn.pin, case.point) <= AGREE_WITHIN_METRES


def _says_what_to_change(turn: Turn, case: Case) -> bool:
    """Otherwise it is one more detail, as in "actually it is about 2 feet wide"."""
    reading, text = turn.reading, turn.message.text
    if reading.where or turn.pin or len(text.split()) <= LONGEST_BARE_CORRECTION:
        return True
    if reading.sure:
        return reading.faults[0].categories[0] != case.category
    is_revised = revise(turn.knowledge.gazetteer, case.address, text, None) is not None
    return is_revised or turn.knowledge.reader.subjects.is_about_a_place(text)


def _adds(turn: Turn, case: Case) -> bool:
    reading = turn.reading
    if turn.pin or reading.where or reading.needs:
        return False
    if reading.faults:
        return case.category in (None, *reading.faults[0].categories[: 1 if reading.sure else None])
    is_remark = reading.intent in (None, Intent.DONE) and reading.agrees is None and reading.number is None
    return bool(turn.photo_ids) or (is_remark and any(map(str.isalpha, turn.message.text)))


def _direct(turn: Turn, action: FollowUp, candidates: Sequence[Case]) -> bool:
    is_only_a_remark = action is FollowUp.ADD and not _has_news_for_the_crew(turn)
    if not candidates:
        return False
    if len(candidates) > 1 and not is_only_a_remark:
        _ask_which(turn, action, candidates)
        return True

    case = candidates[0]
    turn.because(f"Taken to {action} #{case.id}." if action is not FollowUp.ADD else f"Taken as more about #{case.id}.")
    if action is FollowUp.WITHDRAW:
        case = lifecycle.withdraw(turn.tx, case.id, turn.conversation.id)
        turn.say(Notice.WITHDRAWN, case)
    elif action is FollowUp.CORRECT:
        where = turn.reading.where or (None if turn.reading.corrects else _where_it_is(case))
        is_about_the_place = turn.reading.where or not turn.reading.sure
        if is_about_the_place and not turn.pin:
            where = revise(turn.knowledge.gazetteer, case.address, turn.message.text, turn.reading.where)
        _put_first(turn, _as_correction(turn, case, where))
    else:
        _add(turn, case)
    return True


def _ask_which(turn: Turn, action: FollowUp, candidates: Sequence[Case]) -> None:
    kept = {"text": turn.message.text, "reading": turn.reading, "photo_ids": turn.photo_ids, "pin": turn.pin}
    turn.state.undirected = Undirected.model_validate({"action": action, **kept})
    if earlier := turn.open_question(Reply.WHICH_REPORT):
        turn.close(earlier.id)
    if turn.may_reply_idly():
        offered = [case.id for case in reversed(candidates[:MOST_OFFERED])]
        turn.ask(Reply.WHICH_REPORT, list(map(str, offered)), cases=offered, to_withdraw=action is FollowUp.WITHDRAW)


def _as_correction(turn: Turn, case: Case, where: Where | None) -> Draft:
    draft = Draft(message_ids=(turn.message.id, turn.message.id), corrects=case.id)
    draft.where.hear(where)
    report.take_attachments(turn, draft)
    if turn.reading.sure and (fault := turn.reading.faults[0]).categories[0] != case.category:
        draft.category, draft.words = fault.categories[0], fault.words
    return draft


def _where_it_is(case: Case) -> Where | None:
    """So that a pin which follows the words makes the same case as one that came before them."""
    if not case.address or case.located_by in (Source.PIN, Source.PHOTO):
        return None
    return Where(case.address, (Place(case.address, *case.point),) if case.point else ())


def _put_first(turn: Turn, draft: Draft) -> None:
    turn.state.drafts = [draft, *(other for other in turn.state.drafts if other.corrects != draft.corrects)]
    filing.advance(turn)


def _has_news_for_the_crew(turn: Turn) -> bool:
    return bool(turn.reading.faults or turn.reading.risks or turn.photo_ids)


def _add(turn: Turn, case: Case, quietly: bool = False) -> None:
    """Only words that read as being about a fault reach the crew. The rest might be anything, so staff get it."""
    reading, case = turn.reading, cases.lock(turn.tx, case.id)
    if _has_news_for_the_crew(turn):
        words = reading.fault_words if reading.faults or reading.risks else ""
        ids = (turn.message.id, turn.message.id)
        added = lifecycle.Report(words, None, None, ids, turn.photo_ids, risks=reading.risks)
        case, reply = amendments.add_to(turn.tx, case, turn.conversation.id, added), Reply.ADDED
    else:
        amendments.leave_note(turn.tx, case, Actor(ActorKind.RESIDENT, turn.conversation.id), reading.fault_words)
        reply = Reply.NOTE_PASSED_ON
    if not quietly:
        turn.say_idly(reply, case)
