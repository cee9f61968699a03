"""An outbox row becomes a text, with buttons where the channel has them and digits where not."""

from typing import NamedTuple

from babel import Locale

from bot.replies import SOMETHING_ELSE, Reply
from bot.wording import labels
from bot.wording.crew_texts import job_label
from bot.wording.facts import Facts, quote
from bot.wording.texts import TEXTS
from core.messaging.questions import Question, button_payload
from core.messaging.splitting import utf16_length
from core.messaging.wire import Abilities, Button
from locales.catalogs import N_


class Rendered(NamedTuple):
    text: str
    buttons: tuple[Button, ...] = ()
    contact_button: str | None = None


def render(kind: str, facts: Facts, question: Question | None, abilities: Abilities) -> Rendered:
    wording = TEXTS[kind]
    text = facts.fill(wording) if isinstance(wording, str) else wording(facts)
    if facts.details.get("again"):  # we did not understand their last answer
        text += " " + facts.fill(N_("Emergency: call %(emergency)s."))
    if facts.details.get("offers_sms"):
        text += "\n" + facts.fill(N_("WhatsApp lets us write for only a day. To get later news by SMS, reply SMS."))
    if kind == Reply.SHARE_NUMBER:
        return Rendered(text, contact_button=facts.fill(N_("Share my number")))
    if not question or not question.options:
        return Rendered(text)

    options = [option_label(kind, facts, option) for option in question.options]
    if len(options) in abilities.button_counts and max(map(utf16_length, options)) <= abilities.button_length:
        buttons = (Button(label, button_payload(question, number)) for number, label in enumerate(options, 1))
        return Rendered(text, tuple(buttons))
    return Rendered("\n".join([text, *(f"{number} {label}" for number, label in enumerate(options, 1))]))


def option_label(kind: str, facts: Facts, option: str) -> str:
    match kind:
        case Reply.WHICH_JOB | Reply.JOB_LIST | Reply.WHICH_REPORT:
            return job_label(facts, int(option))
        case Reply.WHICH_LANGUAGE:
            return (Locale.parse(option).get_display_name() or option).capitalize()
        case Reply.WHICH_CATEGORY:
            return labels.as_heading(facts.name_of(option))
        case Reply.WHICH_PLACE:
            return facts.fill(N_("None of these")) if option == SOMETHING_ELSE else quote(option)
        case _:
            return facts.fill(labels.ANSWER[option])
