"""The commands that run a fictional town. They read no settings, so they cannot reach anybody real."""

import logging
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from cli.startup import stop_cleanly_on_sigterm

if TYPE_CHECKING:
    from flask import Flask
    from waitress.server import BaseWSGIServer, MultiSocketServer

DEMO_PORT = 8311
ANY_FREE_PORT = 0


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help=f"By default {DEMO_PORT}, or a free one if that is taken.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def demo(port: int | None, no_browser: bool) -> None:
    """Try it in a browser: a fictional town with pretend phones. Needs no account or key."""
    import webbrowser

    from web.demo.app import LOOPBACK, create_demo_app
    from web.demo.town import pretend_town
    from workers.logs import configure_logging

    configure_logging(logging.WARNING)
    stop_cleanly_on_sigterm()
    click.echo("Building a fictional town...", err=True)
    with suppress(KeyboardInterrupt), pretend_town() as town:
        server = _listen(create_demo_app(town), LOOPBACK, port)
        address = f"http://{LOOPBACK}:{server.effective_port}/"  # type: ignore[union-attr]
        click.echo(f"The demo is at {address}")
        click.echo("Press Ctrl-C to stop. Nothing is kept.", err=True)
        if not no_browser:
            # On a thread, since opening some browsers does not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.run()


@click.command()
def chat() -> None:
    """Try it in the terminal: text a fictional town as a resident, then as its crew."""
    from cli.terminal_phone import TerminalPhone
    from web.demo.town import pretend_town
    from workers.logs import configure_logging

    configure_logging(logging.WARNING)
    stop_cleanly_on_sigterm()
    with suppress(KeyboardInterrupt), pretend_town() as town:
        TerminalPhone(town).run()


def _listen(app: "Flask", host: str, port: int | None) -> "BaseWSGIServer | MultiSocketServer":
    from web.server import listen

    try:
        return listen(app, host, DEMO_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise click.ClickException(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        return _listen(app, host, ANY_FREE_PORT)
