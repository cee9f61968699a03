"""A made-up town on a grid: named streets run east, numbered avenues run north, and a block is about 110 m."""

from bot.places.library import import_files
from bot.places.vocabulary import shipped_vocabulary
from core.places.files import read_places

STREETS = ("Oak St", "Elm St", "Alder St", "Juniper St", "Light St", "Quarry Rd", "N Harbor Rd", "S Harbor Rd")
AVENUES = ("1st Ave", "2nd Ave", "3rd Ave", "4th Ave", "5th Ave", "6th Ave", "7th Ave", "8th Ave")
FAR_AWAY = (19.43, -99.13)


def at(street, block):
    """The middle of a street's block: 0 holds the numbers below 100."""
    return round(40 + 0.004 * STREETS.index(street), 6), round(-75 + 0.0013 * (block + 0.5), 6)


def import_streets(town, folder):
    blocks = [(street, 100 * block, 100 * block + 99, *at(street, block)) for street in STREETS for block in range(9)]
    corners = [
        (f"{street} & {avenue}", at(street, 0)[0], -75 + 0.0013 * number)
        for street in STREETS
        for number, avenue in enumerate(AVENUES, 1)
        if (street, avenue) != ("Quarry Rd", "3rd Ave")
    ]
    landmarks = [("Lincoln Elementary School", "school", *at("Juniper St", 7))]
    tables = {
        "blocks.csv": [("street", "from_number", "to_number", "lat", "lon"), *blocks],
        "corners.csv": [("name", "lat", "lon"), *corners],
        "neighbourhoods.csv": [
            ("neighborhood", "lat", "lon"),
            ("South End", *at("Oak St", 4)),
            ("North End", *at("Quarry Rd", 4)),
        ],
        "landmarks.csv": [("name", "kind", "lat", "lon"), *landmarks],
    }
    for name, rows in tables.items():
        (folder / name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    is_kind = shipped_vocabulary().is_landmark_kind
    import_files(town.database, [read_places(folder / name, is_kind, lambda count: None) for name in tables])
