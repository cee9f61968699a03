"""One fault, one work order, however many people report it."""

import pytest

from tests.programs import at_once
from tests.streets import at, import_streets
from workers.drain import drain


def test_three_reporters_share_one_order_and_are_each_told_in_their_language(mapped_town):
    town, (lat, lon) = mapped_town, at("Elm St", 2)
    crew, residents = town.hire("traffic"), [town.phone("whatsapp") for _ in range(3)]
    residents[0].send("traffic signal stuck on red by the blue van", pin=(lat, lon))
    assert "Same one?" in residents[1].send("traffic light not working at all", pin=(lat + 0.0001, lon))
    residents[1].send("1")
    residents[2].send("el semáforo está apagado", pin=(lat, lon + 0.0001))
    residents[2].send("sí, el mismo")
    assert (len(town.cases()), len(crew.inbox)) == (1, 1)

    crew.send("done", town.photo())
    residents[1].send("yes")
    assert town.case(1001).status == "resolved"
    assert ["resolved" in resident.inbox[-1] for resident in residents] == [True, True, False]
    assert "resuelto" in residents[2].inbox[-1]
    for resident in residents[1:]:
        heard = " ".join(resident.inbox)
        assert not any(detail in heard for detail in ("blue van", residents[0].handle[-7:]))


@pytest.mark.parametrize("answer", ["2", "different", "no"])
def test_a_different_one_is_a_case_of_its_own(mapped_town, answer):
    town, neighbour = mapped_town, mapped_town.phone()
    town.report("250 Elm St")
    neighbour.send("pothole at 252 elm st")
    assert "#1002" in neighbour.send(answer)
    assert town.case(1002).may_duplicate is None


def test_with_no_answer_in_ten_minutes_it_is_filed_as_a_possible_duplicate(mapped_town):
    town, neighbour = mapped_town, mapped_town.phone()
    town.report("250 Elm St")
    neighbour.send("pothole at 252 elm st")
    town.wait(9 * 60)
    assert len(town.cases()) == 1
    town.wait(61)
    assert town.case(1002).may_duplicate == 1001
    assert "#1002" in neighbour.inbox[-1]
    neighbour.send("1")
    assert len(town.cases()) == 2


@pytest.mark.parametrize("text", ["pothole at 550 Elm St", "graffiti on the wall at 250 Elm St"])
def test_another_place_or_kind_is_not_asked_about(mapped_town, text):
    mapped_town.report("250 Elm St")
    assert "Report #1002" in mapped_town.phone().send(text)


def test_without_coordinates_only_the_same_typed_address_is_a_duplicate(town):
    town.report("12 Oak St")
    assert "Report #1002" in town.phone().send("pothole at 14 Oak St")
    assert "#1001" in town.phone().send("pothole at 12 OAK ST.")


@pytest.mark.parametrize(
    "text", ["loud party every night at 250 Elm St", "sewage backing up in my basement at 250 Elm St"]
)
def test_a_private_report_is_never_shown_to_a_neighbour(mapped_town, text):
    mapped_town.phone().send(text)
    assert "#1001" not in mapped_town.phone().send(text)
    assert mapped_town.case(1002).may_duplicate == 1001


def test_repeating_ones_own_report_adds_to_it(town):
    resident, _ = town.report()
    town.wait(86400)
    assert "added that to #1001" in resident.send("the pothole at 12 Oak St is getting bigger")
    assert len(town.cases()) == 1


def test_a_case_that_ends_before_the_answer_is_not_joined(town):
    first, _ = town.report()
    neighbour = town.phone()
    neighbour.send("pothole at 12 Oak St")
    first.send("never mind, cancel my report")
    assert "Report #1002" in neighbour.send("1")


@pytest.mark.parametrize("leaver", [0, 1])
@pytest.mark.parametrize("text", ["please cancel my report", "no sorry, I meant 90 Elm St"])
def test_one_reporter_cannot_close_or_move_what_another_reported_too(town, leaver, text):
    crew, residents = town.hire(), [town.report()[0], town.phone()]
    residents[1].send("pothole at 12 Oak St"), residents[1].send("1")
    residents[leaver].send(text)
    assert (town.case(1001).status, town.case(1001).address) == ("assigned", "12 Oak St")
    assert [case.address for case in town.cases()[1:]] == ["90 Elm St"] * ("Elm" in text)
    crew.send("done 1001", town.photo())
    assert ["Is it fixed?" in resident.inbox[-1] for resident in residents] == [leaver != 0, leaver != 1]


def test_a_follower_who_joins_after_the_photo_cannot_vouch_for_it(town):
    crew, latecomer = town.hire(), town.phone()
    town.report()
    crew.send("done", town.photo())
    latecomer.send("pothole at 12 Oak St"), latecomer.send("1"), latecomer.send("yes #1001")
    assert town.case(1001).status == "verifying"


def test_two_workers_never_open_one_fault_twice(make_town, database_settings, tmp_path):
    workers = [make_town(civicline_data_dir=tmp_path / "data", **database_settings) for _ in range(2)]
    town = workers[0]
    import_streets(town, tmp_path)
    for worker in workers:
        worker.runtime.library.current()
    for block in range(8):
        for _ in range(2):  # consecutive conversations are in different shards
            town.phone().post(f"pothole at {block}50 Elm St")
        shards = [(2 * block + 1) % 4, (2 * block + 2) % 4]
        at_once(*(lambda w=worker, s=shard: drain(w.runtime, s) for worker, shard in zip(workers, shards, strict=True)))
        assert len(town.cases()) == block + 1
    town.settle()
    assert sum("Same one?" in sent.text for sent in town.providers.sent) == 8
