"""Putting the console together. Whatever is registered on `console` is behind the sign-in."""

from typing import Any

from flask import Blueprint, Flask

from web import pages
from web.console import access, case_actions, case_pages, conversation_pages, forms, labels, queue, queue_pages
from web.context import runtime
from web.sessions import signed_in_member

console = Blueprint("console", __name__)
console.before_request(access.demand_sign_in)
pages.defend(console)
for section in (case_pages, case_actions, queue_pages, conversation_pages):
    console.register_blueprint(section.blueprint)


def install(app: Flask) -> None:
    app.jinja_env.globals.update(labels=labels, forms=forms)
    app.register_blueprint(access.blueprint)
    app.register_blueprint(console)


@console.context_processor
def _navigation() -> dict[str, Any]:
    # A function, so that only a template that draws the navigation pays for the count.
    def backlog() -> queue.Backlog:
        with runtime().database.read() as view:
            return queue.backlog(view)

    return {"member": signed_in_member, "backlog": backlog}
