"""Two made-up towns. Riverton is a grid with American names; Villaclara has Spanish ones and only addresses."""

from core.messaging.wire import Point
from core.places.records import Kind, Record

STEP = 0.002  # degrees between streets: 222 m north, 170 m east
STREETS = ("ELM ST", "OAK ST", "PINE ST", "LIGHT ST", "WATER ST", "MAIN ST", "GREENMOUNT ST", "SAINT PAUL ST")
AVENUES = ("1ST AVE", "2ND AVE", "3RD AVE", "8TH AVE", "PARK AVE", "MARTIN LUTHER KING JR BLVD", "TWENTY FIFTH AVE")


def at(north, east):
    return Point(round(40 + north * STEP, 6), round(-80 + east * STEP, 6))


def _blocks(name, points, first=100, **details):
    return [
        Record(Kind.BLOCK, name, *point, first + 100 * step, first + 100 * step + 99, **details)
        for step, point in enumerate(points)
    ]


def riverton():
    records = []
    for row, street in enumerate(STREETS):
        records += _blocks(street, [at(row, column + 0.5) for column in range(6)])
        records += [Record(Kind.CORNER, f"{street} & {name}", *at(row, column)) for column, name in enumerate(AVENUES)]
    for column, avenue in enumerate(AVENUES):
        records += _blocks(avenue, [at(row + 0.5, column) for row in range(7)])
    records += _blocks("E MARKET ST", [at(10, 5 + step) for step in range(4)], postcode="15001")
    records += _blocks("W MARKET ST", [at(10, -5 - step) for step in range(4)], postcode="15002")
    records += _blocks("COLD SPRING LANE", [at(12, step) for step in range(4)], first=1200)
    records += _blocks("MCALLISTER ROAD", [at(14, step) for step in range(4)])
    records += _blocks("WREN CT", [at(16, 0)], first=1)
    return [
        *records,
        Record(Kind.CORNER, "COLD SPRING LANE & 1ST AVE & RAMP", *at(12, -0.5)),
        Record(Kind.LANDMARK, "Patterson Park", *at(-3, 0), category="park"),
        Record(Kind.LANDMARK, "Harriet Tubman E", *at(-3, 3), category="Elementary School"),
        Record(Kind.LANDMARK, "Mercy Hospital of Riverton, Inc.", *at(-3, 6), category="hospital"),
        Record(Kind.LANDMARK, "St Anne", *at(-6, 0), category="church"),
        Record(Kind.LANDMARK, "Grace Chapel", *at(-6, 3), category="place_of_worship"),
        Record(Kind.NEIGHBOURHOOD, "Tanner Flats", *at(11, -6)),
    ]


def villaclara():
    across = ("CALLE MAYOR", "Calle Benito Juárez", "Avenida de la Constitución", "Lindenstraße")
    records = []
    for number in range(1, 61):
        along = number / 10
        records += [Record(Kind.ADDRESS, name, *at(2 * row, along), number, number) for row, name in enumerate(across)]
        records.append(Record(Kind.ADDRESS, "Calle Peñasco", *at(along / 2, 3), number, number))
    return [*records, Record(Kind.LANDMARK, "Escuela Primaria Sor Juana", *at(-3, 0))]
