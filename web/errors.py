"""Error pages. They read nothing from the database, which may be what failed."""

from flask import Flask, Response, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, SecurityError

from core.messaging.attachments import LARGEST_FILE
from web.pages import add_security_headers
from web.sessions import WEBHOOKS

_EXPIRED = ("That form has expired", "Nothing was changed. Go back, reload the page and try again.")
_UNREADABLE = ("That did not work", "We could not make sense of the request. Go back and try again.")
_EXPLANATIONS = {
    403: ("That is for supervisors", "Your role does not allow it. Ask a supervisor or an admin."),
    404: ("There is nothing here", "Check the address or the case number."),
    413: ("That is too large", f"A photo can be up to {LARGEST_FILE // 1_000_000} MB."),
    500: ("Something went wrong", "The fault is ours, and it has been logged. Try again in a moment."),
}


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _explain)


def _explain(error: HTTPException) -> Response | HTTPException:
    # A provider reads only the status, and no link can be built for a host name that we refuse.
    if request.path.startswith(WEBHOOKS) or isinstance(error, SecurityError):
        return error
    heading, advice = _EXPIRED if isinstance(error, CSRFError) else _EXPLANATIONS.get(error.code or 0, _UNREADABLE)
    page = render_template("error.html", heading=heading, advice=advice)
    return add_security_headers(make_response(page, error.code, error.get_headers()))
