from core.messaging import inbox
from core.messaging.tables import outbox
from core.messaging.wire import Delivery, Receipt, Unreachable
from core.tasks import TaskKind
from tests.web.visitor import signed_in


def test_danger_is_on_top_and_announced_on_other_pages(any_town):
    visitor = signed_in(any_town, "caseworker")
    any_town.phone().send("PERSON")
    any_town.phone().send("My neighbor collapsed and is not breathing")
    text = visitor.open("/tasks").text
    assert text.index("is not breathing") < text.index("Asked for a person")
    assert "Needs a person 2" in text
    assert "Somebody may be in danger" in visitor.open("/cases").text


def test_a_task_is_done_once(town):
    town.phone().send("PERSON")
    visitor = signed_in(town, "caseworker")
    page = visitor.open("/tasks")
    assert "Nobody is waiting" in visitor.submit(page, "/done").text
    assert "already dealt with" in visitor.submit(page, "/done").text


def test_only_a_failed_message_can_be_tried_again(town):
    town.phone().send("PERSON")
    visitor = signed_in(town)
    assert not visitor.open("/tasks").form("/try-again")
    assert visitor.post(f"/tasks/{town.tasks()[0].id}/try-again", csrf_token=visitor.token()).status == 400
    assert [task.kind for task in town.tasks()] == [TaskKind.PERSON_WANTED]


def test_a_message_that_was_set_aside_is_handled_when_tried_again(town):
    town.phone().post("There is a deep pothole at 12 Oak St")
    with town.database.write() as tx:
        [message] = inbox.next_batch(tx, 1)
        inbox.fail(tx, message._replace(failures=inbox.MOST_TRIES), "KeyError")
    visitor = signed_in(town)
    page = visitor.open("/tasks")
    assert "could not be handled “There is a deep pothole" in page.text
    visitor.submit(page, "/try-again")
    town.settle()
    assert [case.address for case in town.cases()] == ["12 Oak St"]
    assert not town.tasks()


def test_an_undelivered_message_is_sent_again_even_to_an_address_thought_unreachable(town):
    crew = town.hire()
    _, number = town.report()
    [order] = town.rows(outbox.select().filter_by(kind="work_order"))
    town.runtime.intake.accept([Receipt(order.provider_id, Delivery.FAILED, failure=Unreachable("twilio 30005"))])
    visitor = signed_in(town)
    assert "To the crew: Work order · Not delivered: twilio 30005" in visitor.open(f"/cases/{number}").text
    assert "cannot be reached" in visitor.open(f"/conversations/{order.conversation_id}").text
    visitor.submit(visitor.open("/tasks"), "/try-again")
    town.settle()
    assert crew.inbox == [order.text] * 2


def test_the_link_in_a_page_leads_to_the_words_and_the_number_to_call(any_town):
    pager, resident = any_town.phone(), any_town.phone()
    visitor = signed_in(any_town, "caseworker", phone=pager)
    reply = resident.send("My neighbor collapsed and is not breathing")
    page = visitor.open("/conversations/" + pager.inbox[-1].rpartition("/conversations/")[2])
    assert f"tel:{resident.handle}" in page.all("a", "href")
    assert "is not breathing" in page.text and reply in page.text
    assert "Restricted" not in page.text


def test_restricted_words_are_shown_only_on_their_own_page_under_a_notice(town):
    town.phone().send("I want to kill myself")
    visitor = signed_in(town)
    assert "kill myself" not in visitor.open("/tasks").text
    page = visitor.open(f"/conversations/{town.tasks()[0].conversation_id}")
    assert "Restricted record" in page.text and "kill myself" in page.text


def test_a_long_conversation_is_paged_without_losing_a_message(town):
    resident = town.phone("telegram")
    for count in range(60):
        resident.send(f"I need food for {count} people")
    visitor, conversation_id = signed_in(town), town.rows(outbox.select())[0].conversation_id
    pages = [visitor.open(f"/conversations/{conversation_id}")]
    while older := pages[-1].all("a", "href", rel="next"):
        pages.append(visitor.open(older[0]))
    everything = " ".join(page.text for page in pages)
    assert len(pages) > 1 and "No phone number" in everything
    assert [everything.count(f"for {count} people") for count in range(60)] == [1] * 60
