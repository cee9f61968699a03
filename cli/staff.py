"""The commands that manage staff accounts."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from cli.startup import open_runtime

password_stdin = click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")


@click.group()
def staff() -> None:
    """Manage the people who sign in to the console and are paged."""


@staff.command()
@click.argument("username")
@click.option("--role", type=click.Choice(["admin", "supervisor", "caseworker"]), required=True)
@click.option("--phone", required=True, help="Where pages go.")
@click.option("--channel", type=click.Choice(["sms", "whatsapp"]), default="sms", show_default=True)
@click.option("--duty", default="never", show_default=True, help='"always", or hours such as "Mon-Fri 08:00-17:00".')
@password_stdin
def add(username: str, role: str, phone: str, channel: str, duty: str, password_stdin: bool) -> None:
    """Add a staff member. The password is asked for; there is no default."""
    from core.hours import Hours
    from core.messaging.wire import Channel
    from core.people import staff
    from core.people.tables import Role
    from core.phones import parse_phone

    with open_runtime() as runtime:
        with _refusing_bad_input("--phone: "):
            phone = parse_phone(phone, runtime.town.country)
        with _refusing_bad_input("--duty: "):
            Hours.parse(duty)
        with _refusing_bad_input():
            password_hash = staff.hash_password(_ask_password(password_stdin))
            with runtime.database.write() as tx:
                member = staff.add(tx, username, Role(role), phone, Channel(channel), duty, password_hash)
    click.echo(f"Added {member.username} as {role}. On duty: {duty} ({runtime.town.zone}).", err=True)


@staff.command("list")
def list_() -> None:
    """List the staff, their roles and their duty hours."""
    from core.people import staff

    with open_runtime() as runtime, runtime.database.read() as view:
        for member in staff.everyone(view):
            click.echo(f"{member.username}\t{member.role}\t{member.duty}")


@staff.command()
@click.argument("username")
@password_stdin
def password(username: str, password_stdin: bool) -> None:
    """Set a new password, which also signs the person out everywhere."""
    from core.people import staff

    with open_runtime() as runtime, _refusing_bad_input():
        password_hash = staff.hash_password(_ask_password(password_stdin))
        with runtime.database.write() as tx:
            staff.set_password(tx, username, password_hash)
    click.echo(f"Changed the password of {username}.", err=True)


@staff.command()
@click.argument("username")
def remove(username: str) -> None:
    """End a staff member's access and pages. Their name stays in the history of cases."""
    from core.people import staff

    with open_runtime() as runtime, _refusing_bad_input(), runtime.database.write() as tx:
        staff.remove(tx, username)
    click.echo(f"Removed {username}.", err=True)


def _ask_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


@contextmanager
def _refusing_bad_input(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise click.ClickException(f"{prefix}{error}") from None
