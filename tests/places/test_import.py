import json

import pytest
from click.testing import CliRunner
from sqlalchemy import delete

from bot.places import library
from cli.main import civicline
from core.places.records import Kind, PlaceFile, Record
from core.storage.artifacts import artifacts
from tests.places.towns import at
from workers.runtime import Runtime
from workers.settings import Settings

BLOCKS = "street,from_number,to_number,lat,lon\nELM ST,100,199,40.0,-80.0\nELM ST,200,299,40.0,-79.998\n"
CORNERS = "name,lat,lon\nELM ST & 3RD AVE,40.0,-79.999\n"


class Importer:
    def __init__(self, folder, database):
        self.folder, self.database = folder, database

    def __call__(self, *options, **files):
        """Each keyword is a file's name, and its value the file's text or GeoJSON."""
        for name, content in files.items():
            (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return CliRunner().invoke(civicline, ["import", "places", *options, *files])

    @property
    def gazetteer(self):
        return library.load(self.database)[1]

    @property
    def version(self):
        with self.database.read() as view:
            return library.current_version(view)

    def finds(self, text):
        return [place.label for mention in self.gazetteer.find_all(text) for place in mention.options]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CIVICLINE_DATA_DIR", str(tmp_path / "data"))
    with Runtime(Settings.load()) as runtime:
        yield Importer(tmp_path, runtime.database)


def feature(shape, coordinates, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": shape, "coordinates": coordinates}}


def collection(*features):
    return {"type": "FeatureCollection", "features": features}


def position(north, east):
    return at(north, east)[::-1]


def square(low, high):
    return [[position(*corner) for corner in ((low, low), (low, high), (high, high), (high, low), (low, low))]]


@pytest.mark.parametrize(
    ("content", "summary"),
    [
        (BLOCKS, "Blocks: 2."),
        (CORNERS, "Corners: 1."),
        ("street 1,street 2,latitude,longitude\nElm St,3rd Ave,40,-80\n", "Corners: 1."),
        ("kind,name,address,lat,lon\npark,Elm & Oak Park,,40,-80\n", "Landmarks: 1."),
        ("name,type,lat,lon\nTubman,School,40,-80\n", "Landmarks: 1."),
        ("name,type,lat,lon\nTanner Flats,Residential,40,-80\n", "Neighbourhoods: 1."),
        ("LON,LAT,NUMBER,STREET,UNIT,CITY,POSTCODE\n-80,40,12A,Elm St,,,15001\n", "Addresses: 1."),
    ],
)
def test_the_columns_tell_the_kind(run, content, summary):
    assert run(file=content).stderr == f"file: {summary}\nPlaces imported.\n"


def test_a_european_spreadsheet(run):
    run(file="Calles\n\nStreet;From;To;Latitude;Longitude\nCalle Mayor;1.200;1.299;40,5;\u22123,25\n")
    assert run.gazetteer.find_all("calle mayor 1250")[0].options == (("Calle Mayor 1250", 40.5, -3.25),)


def test_unusable_rows_are_skipped_and_counted(run):
    rows = ("-80,40,12,Elm St", "-80,40,,Elm St", "-80,40,s/n,Elm St", "NaN,,14,Elm St", "0,0,16,Elm St", "-80,40,18,")
    result = run(file="\n".join(("LON,LAT,NUMBER,STREET", *rows)))
    assert "Addresses: 1. Skipped for want of a name, a number or coordinates: 5." in result.stderr
    assert run.finds("12 elm st") == ["12 Elm St"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (BLOCKS + "OAK ST,ten,99,40,-80\n", 'bad, row 4, column from_number: "ten" is not a house number'),
        (BLOCKS + "OAK ST,1,99,north,-80\n", 'bad, row 4, column lat: "north" is not a number of degrees'),
        (BLOCKS + "OAK ST,1,99,-80,40\n", "row 4, columns lat and lon: the latitude is -80 and the longitude 40; lat"),
        (BLOCKS + "OAK ST,1,99,591234.5,1420000\n", "looks projected"),
        ("street,lat,lon\nOAK ST,40,-80\n", "cannot tell what the rows are"),
        ("name,lat\nOak Park,40\n", "no column is named lon"),
        ("name,lat,lon\nOak Park,,\n", "no place in the file"),
        ('{"type": "FeatureCollection",\n"features": [', "bad, line 2, column 14: not JSON"),
        ({"streets": []}, "this is not GeoJSON"),
        (feature("Point", [37, -122], name="Oak Park"), "bad, feature 1: the latitude is -122"),
        (feature("Point", [1420000, 591234], name="Oak Park"), "looks projected"),
        (feature("Polygon", [1, 2]), "the coordinates are not those of a Polygon"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_written(run, content, problem):
    result = run(good=CORNERS, bad=content)
    assert result.exit_code == 1 and problem in result.stderr
    assert run.version is None and library.load(run.database) is None


def test_a_swap_that_could_be_a_place_is_caught_by_the_other_files(run):
    run(first="name,lat,lon\nStadtpark,48.1,11.5\n")
    assert "look swapped" in run(second="name,lat,lon\nRathaus,11.5,48.1\n").stderr


def test_imports_add_up_and_a_newer_file_replaces_its_older_self(run):
    run(blocks=BLOCKS)
    run(corners=CORNERS)
    version = run.version
    assert run.finds("120 elm st, and at elm n 3rd") == ["120 Elm St", "Elm St & 3rd Ave"]
    assert "Nothing has changed." in run(blocks=BLOCKS).stderr and run.version == version
    run(blocks=BLOCKS.replace("ELM", "OAK"))
    assert run.version != version
    assert run.finds("120 elm st, 130 oak st, and at elm n 3rd") == ["130 Oak St", "Elm St & 3rd Ave"]


def test_afresh_forgets_the_other_files(run):
    run(blocks=BLOCKS)
    run("--afresh", corners=CORNERS)
    assert run.finds("120 elm st, and at elm n 3rd") == ["Elm St & 3rd Ave"]


def test_geojson_of_points_lines_and_polygons(run):
    town = collection(
        feature("LineString", [position(0, 0), position(0, 6)], name="Elm Street"),
        feature("MultiLineString", [[position(-2, 3), position(2, 3)]], NAME="3rd Ave"),
        feature("LineString", [position(0.02, 5), position(3, 5)], name="Mill Rd"),
        feature("LineString", [position(1, 0), position(1, 2)], name="Oak St"),
        feature("LineString", [position(5, 0), position(5, 2)]),
        feature("Point", position(1, 1), **{"addr:housenumber": 12, "addr:street": "Oak St"}),
        feature("Point", [*position(4, 4), 210.5], name="Tubman Elementary"),
        feature("Polygon", square(7, 8), name="Patterson Green", leisure="park"),
        feature("Polygon", square(0, 9), name="Tanner Flats"),
        {"type": "Feature", "properties": None, "geometry": None},
    )
    assert "Neighbourhoods: 1. Skipped for want of a name, a number or coordinates: 2." in run(town=town).stderr
    assert run.gazetteer.find_all("elm n 3rd")[0].options == (("Elm St & 3rd Ave", *at(0, 3)),)
    assert run.finds("at elm and mill rd; 12 oak st; oak st and 3rd") == ["Elm St & Mill Rd", "12 Oak St"]
    assert run.gazetteer.landmark_near(at(4, 4), "school", 10) == "Tubman Elementary"
    assert run.gazetteer.landmark_near(at(7.5, 7.5), "park", 10) == "Patterson Green"


def test_geojson_with_a_feature_on_each_line(run):
    lines = [json.dumps(feature("Point", position(0, 0), number=number, street="ELM ST")) for number in ("12", "")]
    assert "Addresses: 1. Skipped" in run(addresses="\n".join(lines)).stderr
    assert run.finds("12 elm st") == ["12 Elm St"]


def test_a_lone_polygon_is_the_boundary_until_another_replaces_it(run):
    run(limits=feature("Polygon", square(0, 100), name="Riverton"))
    assert not run.gazetteer.is_far_outside(at(50, 50))
    run("--boundary", wards=collection(feature("Polygon", square(0, 5)), feature("Polygon", square(90, 95))))
    assert [run.gazetteer.is_far_outside(at(step, step)) for step in (2, 50, 92)] == [False, True, False]


def test_a_missing_or_outdated_index_is_built_again_from_the_table(any_town):
    database = any_town.runtime.database
    library.import_files(database, [PlaceFile("blocks", [Record(Kind.BLOCK, "ELM ST", 40, -80, 1, 99)])])
    version, gazetteer = library.load(database)
    with database.write() as tx:
        tx.run(delete(artifacts).where(artifacts.c.name == library.ARTIFACT))
    rebuilt_version, rebuilt = library.load(database)
    assert rebuilt_version == version
    assert rebuilt.find_all("12 elm st") == gazetteer.find_all("12 elm st") != []
