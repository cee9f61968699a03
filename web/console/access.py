"""Signing in and out, and who may do what."""

import logging
import re

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user, logout_user

from core.messaging.inbox import storable
from core.people import staff
from web import pages
from web.context import runtime
from web.sessions import Account, is_signed_in, signed_in_member

log = logging.getLogger(__name__)

# Browsers read "//host" and "/\host" as other sites, and skip tabs and line breaks to get there.
_OWN_PATH = re.compile(r"/(?!/)[\w/.:?=&%-]*", re.ASCII)

blueprint = Blueprint("access", __name__)
pages.defend(blueprint)


def demand_sign_in() -> ResponseReturnValue | None:
    if is_signed_in():
        return None
    wanted = request.full_path.removesuffix("?") if request.method == "GET" else None
    return redirect(url_for("access.sign_in", next=wanted), 303)


def demand_supervisor() -> None:
    if not signed_in_member().supervises:
        abort(403)


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return _onward() if is_signed_in() else _form()
    username, password = (storable(request.form.get(name, "")) for name in ("username", "password"))
    if not (member := staff.sign_in(runtime().database, username, password)):
        log.warning("a sign-in was refused")
        return _form(username, was_refused=True), 422
    session.clear()  # nothing from before the sign-in carries over, the CSRF token included
    login_user(Account(member))
    log.info("staff member %d signed in", member.id)
    return _onward()


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    session.clear()
    return redirect(url_for(".sign_in"), 303)


def _form(username: str = "", was_refused: bool = False) -> str:
    with runtime().database.read() as view:
        has_staff = bool(staff.everyone(view))
    return render_template(
        "console/sign_in.html",
        username=username,
        was_refused=was_refused,
        has_staff=has_staff,
        most_tries=staff.MOST_FAILED_SIGN_INS,
        lockout_minutes=staff.LOCKOUT.seconds // 60,
    )


def _onward() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    return redirect(request.script_root + (wanted if _OWN_PATH.fullmatch(wanted) else "/"), 303)
