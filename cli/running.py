"""The commands that run a gateway."""

import logging
from contextlib import ExitStack, suppress

import click

from cli.startup import open_runtime, stop_cleanly_on_sigterm

log = logging.getLogger(__name__)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 listens on every interface.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, envvar="PORT")
def serve(host: str, port: int) -> None:
    """Serve the webhooks and the console; and the jobs too, unless REDIS_URL is set."""
    from core.people import staff
    from web.app import create_app
    from web.server import listen
    from workers.logs import configure_logging

    configure_logging()
    stop_cleanly_on_sigterm()
    with suppress(KeyboardInterrupt), open_runtime() as runtime, ExitStack() as running:
        try:
            server = listen(create_app(runtime), host, port)
        except (OSError, ValueError) as error:
            raise click.ClickException(f"Cannot listen on {host}:{port}: {error}") from None
        if redis_url := runtime.settings.redis_url:
            from workers.redis_bell import RedisBell

            runtime.database.wake = RedisBell(redis_url.get_secret_value()).ring
        else:
            from workers.embedded import EmbeddedWorkers

            running.enter_context(EmbeddedWorkers(runtime))
        with runtime.database.read() as view:
            if not staff.everyone(view):
                log.warning("there are no staff to sign in or be paged; add one with `civicline staff add`")
        log.info("serving on http://%s:%d; channels: %s", host, port, ", ".join(runtime.adapters) or "none set up")
        server.run()


@click.command()
def worker() -> None:
    """Run the jobs for a gateway that has a REDIS_URL. Start as many as you like."""
    from workers.logs import configure_logging
    from workers.supervisor import supervise

    configure_logging()
    stop_cleanly_on_sigterm()
    with open_runtime() as runtime:  # closed again before any process forks
        if not runtime.settings.redis_url:
            raise click.ClickException("REDIS_URL is not set. Without it, `civicline serve` runs the jobs itself.")
    with suppress(KeyboardInterrupt):
        supervise(runtime.settings)
