"""The optional geocoder, for what the town's own list lacks."""

import pytest
import responses

from tests.streets import FAR_AWAY, at

SERVER = "http://127.0.0.1:9/nominatim"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("clients.nominatim.SECONDS_BETWEEN_REQUESTS", 0)
    with responses.RequestsMock(assert_all_requests_are_fired=False) as server:
        yield server


@pytest.fixture
def town(make_town, server, providers):
    server.add_passthru(providers.url)
    return make_town(nominatim_url=SERVER)


def result(road, point):
    address = {"house_number": "14", "road": road}
    return {"lat": str(point[0]), "lon": str(point[1]), "display_name": road, "address": address}


def test_it_places_what_the_list_lacks_and_hears_only_the_place(mapped_town, server):
    server.get(f"{SERVER}/search", json=[result("Zanzibar Boulevard", at("Elm St", 2))])
    mapped_town.report("250 Oak St")
    assert not server.calls
    assert "14 Zanzibar Boulevard" in mapped_town.phone().send("deep pothole at 14 Zanzibar Blvd")
    assert mapped_town.case(1002).point == at("Elm St", 2)
    assert [call.request.params["q"] for call in server.calls] == ["14 zanzibar blvd"]


def test_several_answers_are_a_choice_and_those_from_afar_are_none(mapped_town, server):
    found = [("Zanzibar Court", at("Elm St", 2)), ("Zanzibar Plaza", FAR_AWAY), ("Zanzibar Way", at("Oak St", 5))]
    server.get(f"{SERVER}/search", json=[result(*each) for each in found])
    resident = mapped_town.phone()
    assert "1 14 Zanzibar Court\n2 14 Zanzibar Way\n3 None" in resident.send("pothole at 14 Zanzibar Blvd")
    assert "Zanzibar Way" in resident.send("2")


def test_when_it_is_down_the_resident_is_asked(mapped_town, server):
    server.get(f"{SERVER}/search", status=503)
    assert "nearest corner" in mapped_town.phone().send("pothole at 14 Zanzibar Blvd")


def test_with_no_bounds_it_only_names_pins(town, server):
    server.get(f"{SERVER}/reverse", json=result("Mill Road", (40.1, -75.2)))
    town.report("12 Oak St")
    town.phone("telegram").send("there is a deep pothole", pin=(40.1, -75.2))
    assert [case.address for case in town.cases()] == ["12 Oak St", "14 Mill Road"]
    assert len(server.calls) == 1
