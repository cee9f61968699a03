"""How a crew member or one of the staff comes to get their work messages at a new address."""

from bot.dialogue.turn import Turn
from bot.replies import Reply
from core.cases import dispatch
from core.people import conversations, crews, invitations


def by_code(turn: Turn) -> bool:
    """False if the message is no invitation code."""
    if not (code := invitations.code_in(turn.message.text)):
        return False
    if crew_id := invitations.redeem(turn.tx, code):
        crews.add_member(turn.tx, crew_id, turn.conversation.person_id, turn.conversation.id, invited=True)
        turn.say(Reply.JOINED_CREW, crew_name=crews.get(turn.tx, crew_id).name)
        _bring_up_to_date(turn, [crew_id])
    elif len(turn.message.text.split()) > 1 or "-" in turn.message.text:
        turn.say_idly(Reply.BAD_CODE)
    return bool(crew_id or turn.said)


def by_number(turn: Turn, phone: str) -> None:
    """Telegram hides numbers, so somebody who is listed by theirs shares it once."""
    conversation = turn.conversation
    conversation.person_id = conversations.link_phone(turn.tx, conversation.id, phone)
    if conversations.move_duties(turn.tx, conversation.person_id, conversation.id):
        turn.say(Reply.JOINED)
        _bring_up_to_date(turn, [crew.id for crew in crews.of_person(turn.tx, conversation.person_id)])
    else:
        turn.say_idly(Reply.NOT_ON_ROSTER)


def _bring_up_to_date(turn: Turn, crew_ids: list[int]) -> None:
    for crew_id in crew_ids:
        turn.conversation.is_crew = True
        dispatch.repeat_orders(turn.tx, crew_id, turn.conversation.id)
    dispatch.route_waiting(turn.tx, turn.town)
