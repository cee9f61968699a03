import re
import subprocess
import sys
from pathlib import Path

import pytest

from workers.settings import Settings

ROOT = Path(__file__).parents[2]
TWILIO = {
    "TWILIO_ACCOUNT_SID": "AC1",
    "TWILIO_AUTH_TOKEN": "hush-hush",
    "TWILIO_SMS_FROM": "+14105550100",
    "CIVICLINE_PUBLIC_URL": "https://line.example.org",
}


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        *[(TWILIO | {name: ""}, name) for name in TWILIO],
        (TWILIO | {"TWILIO_SMS_FROM": "410-555-0100"}, "TWILIO_SMS_FROM"),
        (TWILIO | {"CIVICLINE_PUBLIC_URL": "line.example.org"}, "CIVICLINE_PUBLIC_URL"),
        ({"TELEGRAM_WEBHOOK_SECRET": "hush-hush"}, "TELEGRAM_BOT_TOKEN"),
        ({"TELEGRAM_BOT_TOKEN": "hush-hush"}, "TELEGRAM_BOT_TOKEN"),
        *[
            ({"REDIS_URL": "redis://:hush-hush@localhost"}, name)
            for name in ("DATABASE_URL", "SECRET_KEY", "MEDIA_URL")
        ],
        ({"DATABASE_URL": "mysql://root:hush-hush@localhost"}, "DATABASE_URL"),
        ({"DATABASE_URL": "postgresql://root:hush-hush@127.0.0.1:1/none"}, "DATABASE_URL"),
        ({"CIVICLINE_SECRET_KEY": "hush-hush"}, "CIVICLINE_SECRET_KEY"),
        ({"CIVICLINE_MEDIA_URL": "/srv/media"}, "CIVICLINE_MEDIA_URL"),
        ({"CIVICLINE_TIMEZONE": "Eastern"}, "CIVICLINE_TIMEZONE"),
        ({"CIVICLINE_COUNTRY": "USA"}, "CIVICLINE_COUNTRY"),
        ({"CIVICLINE_COUNTRY": "NO"}, "CIVICLINE_EMERGENCY_NUMBER"),
        ({"CIVICLINE_LANGUAGE": "xx"}, "CIVICLINE_LANGUAGE"),
        ({"CIVICLINE_SMS_RATE": "0"}, "CIVICLINE_SMS_RATE"),
    ],
)
def test_a_wrong_or_half_set_setting_stops_the_start_by_name(civicline, settings, named):
    result = civicline("export", "cases", **settings)
    assert result.exit_code == 1
    assert named in result.stderr
    assert "hush-hush" not in result.output


def test_the_example_file_names_every_setting_and_works_as_it_is(civicline):
    example = (ROOT / ".env.example").read_text()
    assert set(re.findall(r"^#? ?([A-Z_]+)=", example, re.MULTILINE)) == set(map(str.upper, Settings.model_fields))
    Path(".env").write_text(example)
    assert civicline("export", "cases").exit_code == 0


def test_settings_are_read_from_a_file_as_notepad_saves_it(civicline):
    Path(".env").write_bytes("CIVICLINE_COUNTRY=GB\r\n".encode("utf-8-sig"))
    assert civicline("export", "directory").stdout == ""


def test_help_loads_no_heavy_library():
    check = "import sys, cli.main; sys.exit(bool({'sqlalchemy', 'flask', 'pydantic', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_data_folder_is_the_owners_alone(town):
    folder = town.runtime.settings.civicline_data_dir
    key = town.runtime.secret_key
    assert (folder / "secret_key").read_text().strip() == key
    assert [path.stat().st_mode & 0o077 for path in (folder, folder / "civicline.db", folder / "secret_key")] == [0] * 3
