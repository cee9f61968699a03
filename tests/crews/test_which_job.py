"""A photo filed under the wrong job would be shown to the wrong resident as their repair."""

import pytest
from sqlalchemy import select

from core.messaging.tables import attachments


@pytest.fixture
def crew(town):
    crew = town.hire()
    town.phone().send("pothole at 14 Elm St"), town.phone().send("pothole at 90 Oak Ave")
    return crew


def statuses(town):
    return [case.status for case in town.cases()]


def test_a_caption_can_name_the_job_by_its_place(town, crew):
    crew.send("done 1001")
    crew.send("done at 90 oak avenue", town.photo())
    assert statuses(town) == ["awaiting_evidence", "verifying"]


def test_a_caption_that_names_another_place_is_asked_about(town, crew):
    crew.send("done 1001")
    assert "Which job" in crew.send("done at 77 Maple St", town.photo())
    assert statuses(town) == ["awaiting_evidence", "assigned"]


def test_photos_are_kept_until_the_crew_says_which_of_two_finished_jobs_they_show(town, crew):
    crew.send("done 1001"), crew.send("done 1002")
    assert "Which job" in crew.send("", town.photo())
    crew.send("", town.photo()), crew.send("1001 done")
    assert statuses(town) == ["verifying", "awaiting_evidence"]
    assert [row.proof_id for row in town.rows(select(attachments))] == [town.case(1001).proof_id] * 2


def test_a_report_of_their_own_does_not_lock_a_crew_out_of_its_jobs(town, crew):
    crew.send("the streetlight is out")
    assert "Which job" in crew.send("done")
    assert "Report #1003" in crew.send("7 Birch St")


def test_second_thoughts_about_a_job_being_checked_reach_staff(town, crew):
    crew.send("done 1001", town.photo())
    assert "passed your note" in crew.send("1001 not finished")
    assert "note" in [task.kind for task in town.tasks()]
