"""How a view reaches the running gateway."""

from flask import current_app

from workers.runtime import Runtime


def runtime() -> Runtime:
    found: Runtime = current_app.extensions["civicline"]
    return found
