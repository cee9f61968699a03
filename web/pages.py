"""What every page for a browser has in common: its defences, and the helpers that its template may use."""

from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

import phonenumbers
from flask import Blueprint, Flask, Response, request
from flask_wtf.csrf import CSRFProtect, generate_csrf
from jinja2 import StrictUndefined
from werkzeug.routing import IntegerConverter

from core.town import Town

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
}

_csrf = CSRFProtect()


class _RowId(IntegerConverter):
    regex = r"[0-9]{1,18}"  # more would overflow the column


def install(app: Flask, town: Town) -> None:
    app.url_map.converters["id"] = _RowId
    # `_csrf.init_app` would set these, but it also puts a hook on every request.
    app.config.update(
        WTF_CSRF_METHODS={"POST", "PUT", "PATCH", "DELETE"},
        WTF_CSRF_FIELD_NAME="csrf_token",
        WTF_CSRF_HEADERS=[],
        WTF_CSRF_TIME_LIMIT=None,  # a form lasts as long as its session
        WTF_CSRF_SSL_STRICT=False,  # it compares the Referer with the Host, which a proxy may have rewritten
    )
    templates = app.jinja_env
    templates.undefined = StrictUndefined
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.globals.update(town=town, csrf_token=generate_csrf, is_demo=False)
    templates.tests.update(past=_is_past)
    templates.filters.update(
        when=partial(_when, town.zone), clock=partial(_clock, town.zone), age=_age, phone=partial(_phone, town.country)
    )


def defend(blueprint: Blueprint) -> None:
    blueprint.before_request(_check_csrf_token)
    blueprint.after_request(add_security_headers)


def add_security_headers(response: Response) -> Response:
    response.headers.update(SECURITY_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _check_csrf_token() -> None:
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        _csrf.protect()


def _when(zone: ZoneInfo, moment: datetime) -> str:
    local = moment.astimezone(zone)
    year = "" if local.year == datetime.now(zone).year else f" {local.year}"
    return f"{local.day} {local:%b}{year}, {local:%H:%M}"


def _clock(zone: ZoneInfo, moment: datetime) -> str:
    return f"{moment.astimezone(zone):%H:%M}"


def _is_past(moment: datetime | None) -> bool:
    return moment is not None and moment < datetime.now(UTC)


def _age(moment: datetime) -> str:
    minutes = int((datetime.now(UTC) - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{minutes} min ago"
    return f"{minutes // 60} h ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"


def _phone(country: str, number: str) -> str:
    """As it would be dialled from the town."""
    try:
        parsed = phonenumbers.parse(number)
    except phonenumbers.NumberParseException:
        return number  # a short code, or a sender's name
    is_local = parsed.country_code == phonenumbers.country_code_for_region(country)
    formats = phonenumbers.PhoneNumberFormat
    return phonenumbers.format_number(parsed, formats.NATIONAL if is_local else formats.INTERNATIONAL)
