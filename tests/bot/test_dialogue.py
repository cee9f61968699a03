"""What the transcripts do not show: limits, and things that must not happen."""

import random

from sqlalchemy import select

from core.cases.tables import case_events
from core.messaging.tables import inbox


def test_texts_that_get_nowhere_are_answered_ten_times_in_a_row_at_most(town):
    robot = town.phone()
    for count in range(14):
        robot.send(f"qwzx vbnm {'x' * count}")
    assert len(robot.inbox) == 10
    assert [task.kind for task in town.tasks()] == ["not_understood"]
    assert "211" in robot.send("I need food")
    assert "911" in robot.send("my house is on fire")
    assert "#1001" in robot.send("there is a pothole at 12 Oak St")
    assert robot.send("MENU")


def test_a_stranger_learns_nothing_from_a_case_number(town):
    town.report("12 Secret St")
    stranger = town.phone()
    for text in ("#1001", "status 1001", "any news on #1001?", "#1001 is still broken"):
        assert "Secret" not in stranger.send(text)


def test_a_crew_is_not_given_the_reporters_number(town):
    crew = town.hire()
    town.phone().send("pothole at 12 Oak St, call me on 410-555-0199")
    assert "0199" not in crew.inbox[0]


def test_work_goes_to_the_least_busy_crew_of_the_department(town):
    first, second, parks = town.hire(), town.hire(), town.hire("parks")
    for street in ("Oak", "Elm", "Ash", "Fir"):
        town.report(f"12 {street} St")
    assert [len(crew.inbox) for crew in (first, second, parks)] == [2, 2, 0]


def test_no_run_of_ordinary_messages_makes_a_turn_fail(town):
    texts = [
        *["", "1", "2", "3", "4", "yes", "no", "ok", "hello", "STATUS", "MORE", "PLAN", "LANGUAGE", "PERSON", "JOIN"],
        *["done", "done 1001", "1001", "#1002", "yes #1001", "still broken", "I need food", "12 Oak St", "🚧"],
        *[
            "pothole",
            "pothole at 9 Elm St",
            "something is wrong out here",
            "loud party at 3 Ash St",
            "my house is on fire",
        ],
    ]
    rng = random.Random(1)
    phones = [town.hire(), town.hire("enforcement"), town.phone(), town.phone("telegram")]
    phones[2].send("pothole at 1 Oak St"), phones[3].send("pothole at 200 Fir St")
    for _ in range(400):
        photo = rng.choice([None] * 3 + [b"junk", town.photo])
        pin = rng.choice([None] * 12 + [(39.3, -76.6)])
        rng.choice(phones).send(rng.choice(texts), photo() if callable(photo) else photo, pin)
        town.wait(rng.choice([0, 0, 0, 700, 30_000]))
    assert town.rows(select(inbox.c.text).where(inbox.c.failures > 0)) == []
    assert "undelivered" not in [task.kind for task in town.tasks()]
    assert {event for (event,) in town.rows(select(case_events.c.event))} >= {"photo_passed", "photo_refused"}
