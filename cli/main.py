"""The command and its subcommands. Each imports what it needs when it runs, so that `--help` is instant."""

import io
import sys

import click

from cli import check_photo, crews, data, pretend, running, staff
from cli.simulate import simulate
from cli.understand import understand


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="civicline")
def civicline() -> None:
    """A civic messaging gateway: a text becomes a verified repair, or a number to call.

    Settings come from the environment or a .env file. To see it work with none, run `civicline demo`.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


for command in (
    pretend.demo,
    pretend.chat,
    simulate,
    running.serve,
    running.worker,
    data.import_,
    data.export,
    crews.crews,
    staff.staff,
    understand,
    check_photo.check_photo,
):
    civicline.add_command(command)
