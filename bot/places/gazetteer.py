"""A town's places, ready to be found in a text or near a pin."""

from collections import Counter
from typing import Final, NamedTuple

from bot.places.areas import Areas
from bot.places.choices import MOST_OPTIONS, Find, Option, Shape, likeliest, without_overlap
from bot.places.corrections import Correction
from bot.places.index import Index
from bot.places.landmarks import Landmarks, areas_at
from bot.places.layout import Layout
from bot.places.pins import Pins
from bot.places.scan import Scan
from bot.places.sentence import Dictionary, Sentence
from bot.places.vocabulary import shipped_vocabulary
from core.messaging.wire import Point
from core.places.geocoder import Place
from core.places.geometry import Box, metres_between

_AREA_METRES: Final = 3000
_WORDS_AROUND: Final = 12  # how far from a place a neighbourhood may be named and still break its tie


class Mention(NamedTuple):
    start: int  # in characters
    end: int
    options: tuple[Place, ...]  # one is sure, several are a choice with the best first, and none means ask
    street: str | None = None  # with no options, the street that was named, for `refine` to complete


class Gazetteer:
    """Does no I/O and changes nothing but its caches, so threads may share one."""

    def __init__(self, blob: bytes) -> None:
        self._index = index = Index.from_bytes(blob)
        self._vocabulary = shipped_vocabulary()
        self._dictionary = Dictionary(index, self._vocabulary)
        self._layout = Layout(index)
        self._landmarks = Landmarks(index, self._vocabulary)
        self._pins = Pins(index, self._layout)
        self._areas_by_point = Areas(index)

    @property
    def has_streets(self) -> bool:
        return bool(self._index.streets)

    @property
    def bounds(self) -> Box | None:
        """Around the boundary or, with none, around every known place."""
        return self._pins.bounds

    def find_all(self, text: str, is_answer: bool = False) -> list[Mention]:
        """In text order and without overlap. Bare names count more readily in an answer to "where is it?"."""
        scan = self._scan(text, is_answer)
        return [self._mention(scan.sentence, find) for find in self._finds(scan)]

    def refine(self, earlier: Place | str, text: str) -> Mention | None:
        """The place that a text makes of an earlier one, or of a mention's street. None if it names no other."""
        label = earlier if isinstance(earlier, str) else earlier.label
        known = max(self._finds(self._scan(label, True)), key=lambda find: find.stop - find.first, default=None)
        scan = self._scan(text, True)
        find = Correction(self._index, known, scan).best(self._finds(scan))
        return self._mention(scan.sentence, find) if find else None

    def address_at(self, point: Point) -> str | None:
        """The nearest address, corner or landmark within 150 m."""
        return self._pins.address_at(point)

    def is_far_outside(self, point: Point) -> bool:
        """More than 2 km outside the boundary or, with none, from every known place."""
        return self._pins.is_far_outside(point)

    def landmark_near(self, point: Point, kind: str, metres: float) -> str | None:
        """The nearest of a kind such as "school", "hospital" or "park"."""
        return self._pins.landmark_near(point, kind, metres)

    def area_named(self, name: str) -> str | None:
        """The key of the neighbourhood or postcode of exactly this name."""
        sentence = Sentence(name, self._dictionary, True)
        names = sentence.names(0) if sentence.size else ()
        return next(
            (key for key, stop, cost in names if stop == sentence.size and not cost and key in self._index.areas), None
        )

    def areas_around(self, point: Point) -> list[str]:
        """The keys of the neighbourhood and the postcode whose middles are nearest."""
        return self._areas_by_point.nearest(point)

    def _scan(self, text: str, is_answer: bool) -> Scan:
        return Scan(self._index, self._layout, Sentence(text, self._dictionary, is_answer))

    def _finds(self, scan: Scan) -> list[Find]:
        sentence = scan.sentence
        finds = [*scan.finds(), *self._landmarks.finds(sentence), *self._areas(sentence)]
        return without_overlap(finds or list(self._landmarks.of_a_kind(sentence)))

    def _areas(self, sentence: Sentence) -> list[Find]:
        """Too vague to be places, but their words say nothing about the fault."""
        return [
            Find(first, stop, Shape.AREA, [])
            for first, term in enumerate(sentence.terms)
            if term.readings and not term.number and sentence.is_introduced(first)
            for stop, _ in areas_at(self._index, sentence, first)
            if not sentence.is_ordinary(first, stop) or sentence.is_capitalised(stop - 1)
        ]

    def _mention(self, sentence: Sentence, find: Find) -> Mention:
        options = likeliest(find.options)
        if len(options) > 1:
            options = self._in_named_area(sentence, find, options)
        places = self._places(options) if len(options) <= MOST_OPTIONS else ()
        street = self._street_label(find) if find.namings and not places else None
        return Mention(sentence.words[find.first].start, sentence.words[find.stop - 1].end, places, street)

    def _in_named_area(self, sentence: Sentence, find: Find, options: list[Option]) -> list[Option]:
        before = range(max(0, find.first - _WORDS_AROUND), find.first)
        for at in (*range(find.stop, min(sentence.size, find.stop + _WORDS_AROUND)), *before):
            for stop, centre in areas_at(self._index, sentence, at):
                if stop - at == 1 and sentence.keys[at].isalpha() and sentence.terms[at].is_ordinary:
                    continue
                distances = [metres_between(centre, option.point) for option in options]
                if (least := min(distances)) <= _AREA_METRES:
                    return [option for option, metres in zip(options, distances, strict=True) if metres <= 2 * least]
        return options

    def _places(self, options: list[Option]) -> tuple[Place, ...]:
        """Options of one name, such as the two ends of a crescent, are told apart by the nearest house."""
        counts = Counter(option.label for option in options)
        places = []
        for _, label, point in options:
            if counts[label] > 1 and (hint := self._hint(label, point)):
                label = f"{label} ({hint})"
            places.append(Place(label, round(point.lat, 6), round(point.lon, 6)))
        return tuple(places)

    def _hint(self, label: str, point: Point) -> str | None:
        house = self._pins.nearest_house(point)
        return house[1] if house and house[1] != label else self._pins.nearest_landmark(point)

    def _street_label(self, find: Find) -> str:
        """For "Main St", where there are N Main St and S Main St, the words that they share: either may be meant."""
        labels = [self._index.streets[street].label.split() for street in find.namings[0].best]
        shared = [word for word in labels[0] if all(word in label for label in labels)]
        return " ".join(shared or labels[0])
