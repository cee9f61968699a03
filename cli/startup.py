"""Opening the gateway for a command, with whatever stops that said plainly."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from workers.runtime import Runtime


@contextmanager
def open_runtime() -> Iterator["Runtime"]:
    from sqlalchemy.exc import DBAPIError

    from core.storage.migrate import NewerDatabase
    from workers.runtime import Runtime
    from workers.settings import Settings, SettingsError

    try:
        runtime = Runtime(Settings.load())
    except (SettingsError, NewerDatabase) as error:
        raise click.ClickException(str(error)) from None
    except DBAPIError as error:
        raise click.ClickException(
            f"Cannot open the database (DATABASE_URL, CIVICLINE_DATA_DIR): {error.orig}"
        ) from None
    except OSError as error:
        raise click.ClickException(f"Cannot use CIVICLINE_DATA_DIR: {error}") from None
    with runtime:
        yield runtime


def stop_cleanly_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
