"""`civicline simulate`: whole repairs, played by pretend residents and crews through the real pipeline."""

import logging
from typing import TYPE_CHECKING

import click

from cli.startup import stop_cleanly_on_sigterm
from web.demo.scenarios import SCENARIOS
from web.demo.script import Remark, Says, Scenario, StaffApprove

if TYPE_CHECKING:
    from cli.screens import Screens
    from web.demo.town import PretendTown


@click.command()
@click.argument("scenario", type=click.Choice(list(SCENARIOS)), required=False)
def simulate(scenario: str | None) -> None:
    """Watch five repairs in a fictional town, or the one named. Fails if one does not end as it should."""
    from cli.screens import Screens
    from web.demo.town import pretend_town
    from workers.logs import configure_logging

    configure_logging(logging.WARNING)
    stop_cleanly_on_sigterm()
    click.echo("Building a fictional town...", err=True)
    names = [scenario] if scenario else list(SCENARIOS)
    with pretend_town() as town:
        screens = Screens(town)
        failed = [name for name in names if not _play(town, screens, SCENARIOS[name])]
    click.echo(f"\n{len(names) - len(failed)} of {len(names)} ended in a verified repair.")
    if failed:
        raise click.ClickException(f"Did not go as written: {', '.join(failed)}.")


def _play(town: "PretendTown", screens: "Screens", scenario: Scenario) -> bool:
    from web.demo.performance import OffScript, Performance

    click.secho(f"\n{scenario.title}\n{'=' * len(scenario.title)}", bold=True)
    performance = Performance(town, scenario)
    phones = [*performance.residents.values(), town.phones["crew"], town.phones["staff"]]
    try:
        for step in scenario.steps:
            if isinstance(step, Says):
                said = filter(None, [performance.worded(step), step.photo and f"[{step.photo.value}]"])
                click.echo(f"{step.who}> {' '.join(said)}")
            performance.take(step)
            if isinstance(step, Remark | StaffApprove):
                click.secho(f"* {step.text}", fg="green")
            screens.show_arrivals(phones, first=step.who if isinstance(step, Says) else "resident")
    except OffScript as surprise:
        click.secho(f"Failed: {surprise}", fg="red", bold=True)
        return False
    click.secho(performance.ending(), bold=True)
    return True
