"""The upload page. The signed link is its only credential: it sets no cookie, so there is no request to forge."""

from contextlib import suppress

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from bot.wording.facts import Facts
from core.cases import categories
from core.cases.case import Case
from core.messaging.attachments import LARGEST_FILE
from core.messaging.wire import Channel, Point
from core.storage.database import View
from locales.catalogs import catalog, languages
from web import pages
from web.console import contacts
from web.context import runtime
from web.upload import receiving
from web.upload.words import LABELS, Problem, Refused
from workers.links import Upload

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # A file field opens the phone's own camera app, which needs no permission from the page.
    "Permissions-Policy": "geolocation=(self), camera=(), microphone=()",
    "Referrer-Policy": "no-referrer",
}

blueprint = Blueprint("upload", __name__, url_prefix="/upload/<token>")


@blueprint.after_request
def _defend(response: Response) -> Response:
    pages.add_security_headers(response).headers.update(HEADERS)
    return response


@blueprint.route("/", methods=["GET", "POST"])
def form(token: str) -> ResponseReturnValue:
    if not (link := runtime().links.upload_in(token)):
        return _page(None, problem=Problem.BAD_LINK)
    job = None
    try:
        with runtime().database.read() as view:
            job = receiving.open_job(view, link)
        if request.method != "POST":
            return _page(link, job)
        receiving.receive(runtime(), link, _photo(), _pin())
    except Refused as refused:
        return _page(link, None if refused.problem.is_final else job, refused.problem)
    return redirect(url_for(".sent", token=token), 303)


@blueprint.get("/sent")
def sent(token: str) -> ResponseReturnValue:
    """It asks nothing of the job, which that very photo may have resolved by now."""
    link = runtime().links.upload_in(token)
    return _page(link, problem=None if link else Problem.BAD_LINK)


def _photo() -> bytes:
    try:
        upload = request.files.get("photo")
    except RequestEntityTooLarge:
        raise Refused(Problem.TOO_LARGE) from None
    return upload.read() if upload else b""


def _pin() -> Point | None:
    written = [request.form.get(name, "") for name in Point._fields]
    if not any(written):
        return None
    with suppress(ValueError):
        lat, lon = map(float, written)
        if abs(lat) <= 90 and abs(lon) <= 180:
            return Point(lat, lon) if lat or lon else None  # a phone with no fix gives zeros
    raise Refused(Problem.BAD_LOCATION)


def _page(link: Upload | None, job: Case | None = None, problem: Problem | None = None) -> tuple[str, int]:
    """With a job, the form. With neither a job nor a problem, the receipt."""
    with runtime().database.read() as view:
        language = _language(view, link)
        facts = job and Facts(runtime().town, language, Channel.SMS, view.now, {}, job, {}, categories.known(view))
    page = render_template(
        "upload.html",
        language=language,
        translate=catalog(language).gettext,
        words=LABELS,
        job=facts,
        problem=problem,
        too_large=Problem.TOO_LARGE,
        largest_file=LARGEST_FILE,
    )
    return page, problem.status if problem else 200


def _language(view: View, link: Upload | None) -> str:
    """That of their texts. A bad link names nobody, so there the browser's will do."""
    usual = runtime().town.language
    if not link:
        return request.accept_languages.best_match(languages(), usual)
    contact = contacts.by_ids(view, [link.conversation_id]).get(link.conversation_id)
    return (contact and contact.language) or usual
