"""The Flask application."""

from flask import Flask

from web import webhooks
from workers.runtime import Runtime


def create_app(runtime: Runtime) -> Flask:
    app = Flask(__name__)
    app.extensions["civicline"] = runtime
    app.register_blueprint(webhooks.blueprint)
    return app
