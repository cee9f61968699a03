"""Turn the imported records into the index."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, pairwise
from typing import Final

import numpy as np

from bot.places.index import Coordinates, Index, Integers, Landmark, Street, pair_key
from bot.places.names import ParsedStreet, StreetName, parse_street, standard_words, well_cased
from bot.places.spelling import index_slips
from bot.places.vocabulary import Vocabulary, shipped_vocabulary
from bot.understanding.words import keys_of
from core.messaging.wire import Point
from core.places.geometry import metres_across, middle
from core.places.records import CORNER_JOINER, Kind, Record

_SHORT_STREET_METRES: Final = 250
_SHORT_STREET_NUMBERS: Final = 200


@dataclass(slots=True)
class _Road:
    """All that the records say about one street."""

    position: int
    parsed: ParsedStreet
    blocks: set[tuple[int, int, float, float]] = field(default_factory=set)
    points: set[Point] = field(default_factory=set)  # corners, and points along its line


def build_index(records: Iterable[Record]) -> bytes:
    """The same records give the same index, in whatever order their files come."""
    by_kind: dict[Kind, list[Record]] = {kind: [] for kind in Kind}
    for record in records:
        by_kind[record.kind].append(record)
    return _Builder(shipped_vocabulary(), by_kind).index().to_bytes()


class _Builder:
    def __init__(self, vocabulary: Vocabulary, records: dict[Kind, list[Record]]) -> None:
        self._vocabulary = vocabulary
        self._records = records
        self._roads: dict[StreetName, _Road] = {}
        self._words = {word for word in vocabulary.street_kinds if len(word) > 4}
        self._stems: set[str] = set()

    def index(self) -> Index:
        records = self._records
        corners = self._gather_roads()
        roads = list(self._roads.values())
        street_keys, short_keys = self._street_keys()
        landmarks = [self._landmark(record) for record in sorted(set(records[Kind.LANDMARK]))]
        areas = self._areas()
        words = sorted(self._words)
        # Where most streets end in a suffix, as Elm St does, the number goes first; elsewhere it mostly follows.
        number_follows = 4 * sum(road.parsed.has_suffix for road in roads) < len(roads)
        blocks = [sorted(road.blocks) for road in roads]
        table = np.array(list(chain.from_iterable(blocks)), np.float64).reshape(-1, 4)
        return Index(
            streets=[_street(road, number_follows) for road in roads],
            street_keys=street_keys,
            short_keys=short_keys,
            areas=areas,
            stems=sorted(self._stems),
            landmarks=landmarks,
            ordinary=sorted(self._vocabulary.ordinary),
            words=words,
            slips=index_slips(words),
            first_block=_integers(accumulate(map(len, blocks), initial=0)),
            lows=table[:, 0].astype(np.int64),
            highs=table[:, 1].astype(np.int64),
            reaches=_integers(reach for street in blocks for reach in accumulate((block[1] for block in street), max)),
            block_points=table[:, 2:].copy(),
            corner_keys=_integers(pair_key(*pair) for pair, _ in corners),
            corner_streets=_integers(street for pair, _ in corners for street in pair).reshape(-1, 2),
            corner_points=_coordinates(point for _, point in corners),
            line_points=_coordinates(sorted({record.point for record in records[Kind.STREET]})),
            boundary=_coordinates(_edges(records[Kind.BOUNDARY])),
        )

    def _gather_roads(self) -> list[tuple[tuple[int, int], Point]]:
        """Returns each pair of streets that meet, in the order of their keys."""
        records = self._records
        numbered = [*records[Kind.BLOCK], *records[Kind.ADDRESS]]
        names = {record.name for record in chain(numbered, records[Kind.STREET])}
        names.update(name for record in records[Kind.CORNER] for name in record.name.split(CORNER_JOINER))
        roads = {}
        for name in sorted(names, key=lambda name: (name.isupper(), name)):  # a label with small letters is best
            if parsed := parse_street(name, self._vocabulary):
                roads[name] = self._roads.setdefault(parsed.name, _Road(len(self._roads), parsed))
        for record in numbered:
            if road := roads.get(record.name):
                road.blocks.add((record.low, record.high, record.lat, record.lon))
        for record in records[Kind.STREET]:
            if road := roads.get(record.name):
                road.points.add(record.point)
        corners = set()
        for record in records[Kind.CORNER]:
            meeting = [roads[name] for name in record.name.split(CORNER_JOINER) if name in roads]
            for road in meeting:
                road.points.add(record.point)
            for a, b in combinations(sorted(meeting, key=lambda road: (-len(road.blocks), road.position)), 2):
                if a is not b:
                    corners.add(((a.position, b.position), record.point))
        return sorted(corners, key=lambda corner: (pair_key(*corner[0]), corner[1]))

    def _street_keys(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        full, short = defaultdict(list), defaultdict(list)
        for name, road in self._roads.items():
            full[self._key(name.words)].append(road.position)
            if road.parsed.spelt_direction:
                full[self._key((road.parsed.spelt_direction, *name.words))].append(road.position)
            for words in self._shortenings(name.words, road.parsed.has_suffix):
                short[self._key(words)].append(road.position)
        return full, short

    def _shortenings(self, words: tuple[str, ...], has_suffix: bool) -> list[tuple[str, ...]]:
        """Without initials and small words; without a title too; and for a person, the last name alone."""
        vocabulary = self._vocabulary
        kept = tuple(word for word in words if len(word) > 1 and word not in vocabulary.optional)
        forms = {kept}
        if len(kept) > 2 and kept[0] in vocabulary.street_kinds:
            forms.add(kept[1:])
        may_be_a_person = len(words) > 2 or not has_suffix  # Calle Benito Juárez, but not Pebble Brook Rd
        if may_be_a_person and len(kept) > 1 and len(kept[-1]) > 4 and kept[-1] not in vocabulary.ordinary:
            forms.add(kept[-1:])
        return sorted(forms - {words, ()})

    def _landmark(self, record: Record) -> Landmark:
        vocabulary = self._vocabulary
        words = self._standard_words(record.name)
        self._words.update(words)
        kind = vocabulary.landmark_kind(record.category or record.name) or record.category.casefold()
        return Landmark(well_cased(record.name, vocabulary), kind, words, record.lat, record.lon)

    def _areas(self) -> dict[str, list[float]]:
        """Those that are listed, and those that blocks and addresses say they lie in."""
        members = defaultdict(list)
        for record in chain(self._records[Kind.BLOCK], self._records[Kind.ADDRESS]):
            for name in (record.neighbourhood, record.postcode):
                if len(name) > 2:
                    members[name].append(record)
        for record in self._records[Kind.NEIGHBOURHOOD]:
            members[record.name] = [record]
        return {
            self._key(words): np.median(_coordinates(record.point for record in members[name]), axis=0).tolist()
            for name in sorted(members)
            if (words := self._standard_words(name))
        }

    def _standard_words(self, name: str) -> list[str]:
        return standard_words(keys_of(name), self._vocabulary)

    def _key(self, words: Sequence[str]) -> str:
        *stems, key = accumulate(words)
        self._stems.update(stems)
        self._words.update(words, stems, [key])
        return key


def _street(road: _Road, number_follows: bool) -> Street:
    spot = list(middle(points)) if (points := _points_if_short(road)) else None
    name, label, has_suffix, _ = road.parsed
    return Street(label, name.direction, name.kind, has_suffix, spot, number_follows)


def _points_if_short(road: _Road) -> list[Point]:
    if road.blocks and max(block[1] for block in road.blocks) - min(road.blocks)[0] > _SHORT_STREET_NUMBERS:
        return []
    points = [*road.points, *(Point(*block[2:]) for block in road.blocks)]
    # One corner alone says nothing of a street's length: it may be where a long road leaves the town.
    is_measured = road.blocks or len(points) > 1
    return points if is_measured and metres_across(points) <= _SHORT_STREET_METRES else []


def _edges(records: Iterable[Record]) -> Iterator[Point]:
    rings = defaultdict(list)
    for record in records:
        rings[record.name].append(record.point)
    for ring in rings.values():
        edges = list(pairwise([*ring, ring[0]]))
        # Every ring must run the same way round, or two that overlap would cancel out.
        is_clockwise = sum((end.lon - start.lon) * (end.lat + start.lat) for start, end in edges) > 0
        for edge in edges:
            yield from edge if is_clockwise else reversed(edge)


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int64)


def _coordinates(points: Iterable[Point]) -> Coordinates:
    return np.fromiter(chain.from_iterable(points), np.float64).reshape(-1, 2)
