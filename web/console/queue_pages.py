"""The queue of things that need a person."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from core import tasks
from core.messaging import inbox, outbox
from core.people import conversations
from core.storage.database import Transaction
from core.tasks import Task, TaskKind
from web.console import queue
from web.context import runtime
from web.sessions import signed_in_member

blueprint = Blueprint("queue", __name__, url_prefix="/tasks")


@blueprint.get("")
def index() -> str:
    with runtime().database.read() as view:
        items = queue.items(view)
    return render_template("console/queue.html", items=items)


@blueprint.post("/<id:task_id>/done")
def done(task_id: int) -> ResponseReturnValue:
    with runtime().database.write() as tx:
        task = tasks.finish(tx, task_id, signed_in_member().id)
    return _back_to_queue(task, "Marked as done.")


@blueprint.post("/<id:task_id>/try-again")
def try_again(task_id: int) -> ResponseReturnValue:
    with runtime().database.write() as tx:
        if task := tasks.finish(tx, task_id, signed_in_member().id):
            _revive_message(tx, task)
    return _back_to_queue(task, "Trying again. If it fails, it will be back in this list.")


def _revive_message(tx: Transaction, task: Task) -> None:
    if task.kind not in queue.CAN_BE_TRIED_AGAIN or not task.message_id or not task.conversation_id:
        abort(400)  # which rolls back, so the task stays open
    if task.kind is TaskKind.MESSAGE_SET_ASIDE:
        inbox.try_again(tx, task.message_id)
    else:
        conversations.set_unreachable(tx, task.conversation_id, False)
        outbox.try_again(tx, task.message_id)


def _back_to_queue(finished: Task | None, news: str) -> ResponseReturnValue:
    flash(news if finished else "Somebody has already dealt with that.", "done")
    return redirect(url_for(".index"), 303)
