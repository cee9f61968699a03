"""The Flask application."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask

from web import errors, pages, sessions, webhooks
from web.console import routes
from web.server import LARGEST_BODY
from web.upload import page as upload_page
from workers.runtime import Runtime


def create_app(runtime: Runtime) -> Flask:
    """Hooks belong on the blueprints that serve pages. One on the app would run for every webhook too."""
    app = Flask(__name__)
    app.extensions["civicline"] = runtime
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    sessions.install(app, runtime)
    pages.install(app, runtime.town)
    errors.install(app)
    app.register_blueprint(webhooks.blueprint)
    app.register_blueprint(upload_page.blueprint)
    routes.install(app)
    if prefix := urlsplit(runtime.town.public_url or "").path:
        app.wsgi_app = _mounted_at(prefix, app.wsgi_app)  # type: ignore[method-assign, assignment]
    return app


def _mounted_at(prefix: str, application: WSGIApplication) -> WSGIApplication:
    """Links carry the public URL's path, whether or not the proxy strips it from requests."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["SCRIPT_NAME"] = prefix
        if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix) or "/"
        return application(environ, start_response)

    return serve
