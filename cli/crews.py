"""The commands for what a roster file cannot say: who joins with a code, and who leaves."""

from typing import TYPE_CHECKING

import click

from cli.startup import open_runtime

if TYPE_CHECKING:
    from core.people.crews import Crew
    from core.storage.database import View


@click.group()
def crews() -> None:
    """Invite, list and remove crew members. Crews themselves come from `import crews`."""


@crews.command()
@click.argument("crew")
def invite(crew: str) -> None:
    """Print a one-time code. Whoever sends it to the gateway, on any channel, joins CREW."""
    from core.people import invitations

    with open_runtime() as runtime, runtime.database.write() as tx:
        code = invitations.issue(tx, _named(tx, crew).id)
    click.echo(code)
    click.echo(f"The new member sends: JOIN {code}. It works once, within {invitations.LIFETIME.days} days.", err=True)


@crews.command("list")
def list_() -> None:
    """List each crew's members, with the id that `remove` takes."""
    from core.people import crews

    with open_runtime() as runtime, runtime.database.read() as view:
        for member in crews.members(view):
            state = "reachable" if member.is_reachable else "cannot be reached"
            click.echo(
                "\t".join([member.crew, str(member.conversation_id), member.channel, member.phone or "-", state])
            )


@crews.command()
@click.argument("crew")
@click.argument("member", type=click.IntRange(1, 10**18))
def remove(crew: str, member: int) -> None:
    """Take a member off CREW. One who is in the roster file returns with its next import."""
    from core.people import crews

    with open_runtime() as runtime, runtime.database.write() as tx:
        if not crews.remove_member(tx, _named(tx, crew).id, member):
            raise click.ClickException(f"{crew} has no member {member}. See `civicline crews list`.")
    click.echo(f"Removed member {member} from {crew}.", err=True)


def _named(view: "View", name: str) -> "Crew":
    from core.people import crews

    for crew in crews.everyone(view):
        if crew.name.casefold() == name.strip().casefold():
            return crew
    raise click.ClickException(f"There is no crew called {name}. See `civicline export crews`.")
