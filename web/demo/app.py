"""The demo's web application: the console, and a page with two pretend phones."""

from typing import Any

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    current_app,
    get_template_attribute,
    render_template,
    request,
    url_for,
)

from core.cases.moves import Status
from core.messaging.wire import Point
from web import pages
from web.app import create_app
from web.console import case_file, queue, timeline
from web.demo import guide, town_map
from web.demo.autoplay import Autoplay
from web.demo.sample_photos import SCENES
from web.demo.samples import Sample
from web.demo.scenarios import SCENARIOS
from web.demo.town import PretendTown
from web.sessions import Account

LOOPBACK = "127.0.0.1"
OWNERS = ("resident", "crew")
LONGEST_TEXT = 1600  # the most that an SMS can be
STEPS_DONE = {
    Status.NEW: 1,
    Status.ASSIGNED: 2,
    Status.ACCEPTED: 2,
    Status.ON_HOLD: 2,
    Status.AWAITING_EVIDENCE: 2,
    Status.VERIFYING: 3,
    Status.RESOLVED: 4,
    Status.CLOSED: 1,
}

blueprint = Blueprint("demo", __name__, url_prefix="/demo")
pages.defend(blueprint)


def create_demo_app(town: PretendTown) -> Flask:
    """The only way in without a password. It takes a pretend town, which cannot be opened on real settings."""
    app = create_app(town.runtime)
    app.extensions["civicline demo"] = town
    app.extensions["civicline autoplay"] = Autoplay(town)
    # Or any website could point its own name at this machine and be let in.
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    # Cookies ignore ports, so a shared name would sign the visitor out of a real gateway on this machine.
    app.config["SESSION_COOKIE_NAME"] = f"civicline_demo_{town.id}"
    app.login_manager.request_loader(lambda _: Account(town.supervisor))  # type: ignore[attr-defined]
    app.jinja_env.globals.update(is_demo=True, photo_url=_photo_url)
    app.register_blueprint(blueprint)
    app.view_functions["console.cases.home"] = stage
    return app


@blueprint.get("")
def stage() -> str:
    return render_template("demo/stage.html", town_id=_town().id, map=town_map, longest_text=LONGEST_TEXT)


@blueprint.get("/state")
def state() -> dict[str, Any]:
    """The HTML of each part of the page that changes, by the id of its element."""
    town, playing, caption = _town(), _autoplay().playing, _autoplay().caption
    with town.runtime.database.read() as view:
        advice, case, job = guide.advise(view, town), guide.case_in_focus(view), guide.job_in_hand(view)
        regions = {
            "hint": _draw("hint", caption or advice.hint),
            "scenarios": _draw("scenarios", SCENARIOS, playing),
            "pages": _draw("pages", town.phones["staff"].thread(view) if queue.backlog(view).dangers else []),
            "track": _draw("track", case, STEPS_DONE[case.status] if case else 0),
            "case": _draw("evidence", case and case_file.read(view, case)),
            "history": _draw("history", timeline.happenings(view, case.id) if case else []),
        }
        for owner in OWNERS:
            samples = [town.samples.fresh(scene, repaired=owner == "crew") for scene in SCENES]
            if owner == "crew" and job:
                repair = town.samples.repair_of(view, job)
                samples = [repair if sample.scene == repair.scene else sample for sample in samples]
            offered = [] if playing else advice.suggestions[owner]
            regions |= {
                f"{owner}-number": _draw("number", town.phones[owner]),
                f"{owner}-thread": _draw("thread", owner, town.phones[owner].thread(view)),
                f"{owner}-suggestions": _draw("suggestions", offered, advice.hint.owner == owner),
                f"{owner}-samples": _draw("samples", samples),
            }
    return {"town": town.id, "regions": regions}


@blueprint.post("/phones/<any(resident, crew):owner>")
def send(owner: str) -> Response:
    text, upload = request.form.get("text", "").strip()[:LONGEST_TEXT], request.files.get("photo")
    photo, pin = upload.read() if upload else None, _pin()
    if not text and photo is None and not pin:
        abort(400)
    _autoplay().stop()
    _town().send(owner, text, photo, pin)
    return Response(status=204)


@blueprint.post("/scenarios")
def play() -> Response:
    """With no scenario, it stops the one that is playing."""
    if name := request.form.get("scenario"):
        _autoplay().start(SCENARIOS.get(name) or abort(400))
    else:
        _autoplay().stop()
    return Response(status=204)


@blueprint.get("/samples/<scene>-<any(fault, repair):stage>-<id:seed>.jpg")
def sample(scene: str, stage: str, seed: int) -> Response:
    if scene not in SCENES:
        abort(404)
    content = _town().samples.file(Sample(scene, stage == "repair", seed))
    return Response(content, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def _town() -> PretendTown:
    town: PretendTown = current_app.extensions["civicline demo"]
    return town


def _autoplay() -> Autoplay:
    autoplay: Autoplay = current_app.extensions["civicline autoplay"]
    return autoplay


def _draw(region: str, *shown: object) -> str:
    return str(get_template_attribute("demo/regions.html", region)(*shown))


def _photo_url(photo: Sample | str) -> str:
    if isinstance(photo, str):
        return url_for("console.cases.photo", stored_sha256=photo)
    stage = "repair" if photo.repaired else "fault"
    # The town is named so that a browser does not reuse an earlier demo's copy, which this one would not know.
    return url_for("demo.sample", scene=photo.scene, stage=stage, seed=photo.seed, town=_town().id)


def _pin() -> Point | None:
    lat, lon = (request.form.get(name, type=float) for name in Point._fields)
    if lat is None or lon is None:
        return None
    return Point(lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 else abort(400)
