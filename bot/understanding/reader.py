"""Read one text: find its place, score its clauses, and decide what it says."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from bot.understanding import numbers
from bot.understanding.clauses import ClauseSplitter
from bot.understanding.examples import DANGER, FAULT, INTENT, NEED
from bot.understanding.features import featurise
from bot.understanding.lexicon import shipped_lexicon
from bot.understanding.model import ENERGY, FAMILIAR, Floats, Model
from bot.understanding.places import Place, PlaceFinder, most_precise, positions_outside
from bot.understanding.reading import Intent, Reading
from bot.understanding.replies import Answers, Commands
from bot.understanding.words import Span, quote, split
from core.aid.needs import Danger, Need, Trait

MOST_PRESSING_FIRST: Final = (
    Need.SHELTER,
    Need.WATER,
    Need.FOOD,
    Need.MEDICAL,
    Need.HOUSING,
    Need.UTILITIES,
    Need.LEGAL,
    Need.CHILDCARE,
    Need.MONEY,
)

# The margins at which a head is believed. A part of a text must be clearer than the whole, as it lacks its context.
_DANGER: Final = -0.2
_DANGER_IN_PART: Final = 0.45
_FAULT: Final = 0.0
_FAULT_IN_PART: Final = 0.5
_NEED: Final = -0.25
_NEED_IN_PART: Final = 0.2
_INTENT: Final = -0.2
_SURE_LEAD: Final = 0.9  # of the best category over the next

_WINDOW: Final = 10  # words: danger is also sought in every stretch this long, for texts with no punctuation
_SHORTEST_PART: Final = 2
_HALF_EMPHASIS: Final = 20  # the word that counts half as much as the first towards the category
_LANGUAGE_LEAD: Final = 12.0  # log-likelihood over the next language
_HARMLESS: Final = "harmless"


@dataclass(frozen=True, slots=True)
class _Scores:
    """Margins on every head. Spans here count only the words that are left once places are taken out."""

    by_word: Floats
    totals: Floats  # of the whole text
    whole: list[float]
    clauses: list[list[float]]
    best_part: list[float]  # each head's highest over the clauses and windows


class Reader:
    """Holds nothing that reading changes, so one instance serves every thread."""

    def __init__(self, model: bytes) -> None:
        lexicon = shipped_lexicon()
        self._model = Model.from_bytes(model)
        self._places = PlaceFinder(lexicon, self._model.common_words)
        self._clauses = ClauseSplitter(lexicon)
        self._commands = Commands(lexicon)
        self._answers = Answers(lexicon)
        self._cues = lexicon.book("cues")
        self._alarms = lexicon.book("alarms")
        self._traits = lexicon.book("traits")
        self._private = lexicon.book("private")
        self._neutral = lexicon.words("language", "neutral")

        self._fault, self._any_danger = self._model.heads.index(FAULT), self._model.heads.index(DANGER)
        self._categories = self._columns(FAULT)
        self._dangers = {Danger(name): column for name, column in self._columns(DANGER).items()}
        self._intents = {Intent(name): column for name, column in self._columns(INTENT).items()}
        self._needs = {need: self._columns(NEED)[need] for need in MOST_PRESSING_FIRST}

    def _columns(self, kind: str) -> dict[str, int]:
        heads = enumerate(self._model.heads)
        return {head.partition("/")[2]: column for column, head in heads if head.startswith(f"{kind}/")}

    def read(self, text: str) -> Reading:
        shown = numbers.hide_contacts(text)
        words = split(shown)
        all_keys = [word.key for word in words]
        places = self._places.find(words)
        place = most_precise(places)
        outside = positions_outside(len(words), places)
        keys = [all_keys[at] for at in outside]
        clauses = self._clauses.split(words, places)
        passages = [Span(bisect_left(outside, first), bisect_left(outside, stop)) for first, stop in clauses]
        scores = self._score(keys, passages)

        command, named_language = self._commands.find(all_keys)
        is_prose = command is None and not all(map(str.isdecimal, keys))
        danger = self._danger(all_keys, scores if is_prose else None)
        needs = self._needs_in(scores) if is_prose else ()
        fault = is_prose and (scores.whole[self._fault] > _FAULT or scores.best_part[self._fault] > _FAULT_IN_PART)
        intent = self._intent(scores) if is_prose and not (danger or needs) else None

        kept = self._clauses_for_crew(all_keys, clauses, places, scores, needs, danger)
        ranked = self._rank_categories(scores, [passages[at] for at in kept])
        agrees = None if danger else self._answers.agrees(text, all_keys, intent is Intent.NOT_FIXED)
        return Reading(
            language=named_language or self._language(keys, scores),
            danger=danger,
            command=command,
            intent=intent,
            fault=fault,
            categories=tuple(name for _, name in ranked[:3]) if text.strip() else (),
            sure=fault and ranked[0][0] - ranked[1][0] >= _SURE_LEAD,
            fault_words=self._clauses.excerpt(shown, words, [clauses[at] for at in kept]) if words else "",
            place=quote(shown, words, place.span) if place and not command else None,
            needs=needs,
            traits=frozenset(Trait(tag) for match in self._traits.find(keys) for tag in match.tags if tag != _HARMLESS),
            agrees=agrees,
            number=numbers.whole_number(text),
            refs=numbers.refs(text),
            bare_refs=numbers.bare_refs(words[at] for at in outside),
        )

    def _score(self, keys: Sequence[str], clauses: Sequence[Span]) -> _Scores:
        by_word = self._model.weigh(*featurise(keys or [""], self._cues.find(keys)))
        running = np.zeros((len(by_word) + 1, by_word.shape[1]), np.float32)
        by_word.cumsum(axis=0, out=running[1:])
        count = len(keys)
        windows = [Span(at, min(at + _WINDOW, count)) for at in range(0, count - _WINDOW // 2, _WINDOW // 2)]
        spans = [Span(0, count), *clauses, *windows]
        firsts, stops = np.array(spans).T
        margins = self._model.margins(running[stops] - running[firsts])
        parts = [at for at, span in enumerate(spans) if at == 0 or span.size >= _SHORTEST_PART]
        whole, *by_clause = margins[: 1 + len(clauses)].tolist()
        return _Scores(by_word, running[-1], whole, by_clause, margins[parts].max(axis=0).tolist())

    def _danger(self, keys: Sequence[str], scores: _Scores | None) -> Danger | None:
        alarms = {tag for match in self._alarms.find(keys) for tag in match.tags}
        for kind in (Danger.SELF_HARM, Danger.ABUSE, Danger.EMERGENCY):
            if kind in alarms:
                return kind
        if scores is None:
            return None
        if scores.whole[self._any_danger] > _DANGER or scores.best_part[self._any_danger] > _DANGER_IN_PART:
            return max(self._dangers, key=lambda kind: scores.best_part[self._dangers[kind]])
        return None

    def _needs_in(self, scores: _Scores) -> tuple[Need, ...]:
        return tuple(
            need
            for need, column in self._needs.items()
            if scores.whole[column] > _NEED or scores.best_part[column] > _NEED_IN_PART
        )

    def _intent(self, scores: _Scores) -> Intent | None:
        margin, intent = max((scores.whole[column], intent) for intent, column in self._intents.items())
        return intent if margin > _INTENT else None

    def _clauses_for_crew(
        self,
        keys: Sequence[str],
        clauses: Sequence[Span],
        places: Sequence[Place],
        scores: _Scores,
        needs: Sequence[Need],
        danger: Danger | None,
    ) -> list[int]:
        """Which clauses a crew may see. Beside a private trouble, only those plainly about the fault or its place."""
        private = [match.span for match in self._private.find(keys) if _HARMLESS not in match.tags]
        troubles = [self._needs[need] for need in needs]
        if danger and danger.is_restricted:
            troubles.append(self._dangers[danger])
            private += (match.span for match in self._alarms.find(keys) if danger in match.tags)
        kept = []
        for at, (clause, margins) in enumerate(zip(clauses, scores.clauses, strict=True)):
            if any(map(clause.overlaps, private)) or any(margins[column] > _NEED for column in troubles):
                continue
            is_about_fault = margins[self._fault] > _FAULT or any(clause.overlaps(place.span) for place in places)
            if is_about_fault or not (needs or danger):
                kept.append(at)
        return kept

    def _rank_categories(self, scores: _Scores, passages: Sequence[Span]) -> list[tuple[float, str]]:
        """People name the fault first and its surroundings after, so early words count for more."""
        rows = [at for passage in passages for at in range(*passage)]
        by_word = scores.by_word[rows] if rows else scores.by_word
        emphasis = _HALF_EMPHASIS / (_HALF_EMPHASIS + np.arange(len(by_word), dtype=np.float32))
        totals = np.asarray(emphasis @ by_word, np.float32)
        totals[ENERGY] = emphasis**2 @ by_word[:, ENERGY]
        margins = self._model.margins(totals[None])[0].tolist()
        return sorted(((margins[column], name) for name, column in self._categories.items()), reverse=True)

    def _language(self, keys: Sequence[str], scores: _Scores) -> str | None:
        if all(key in self._neutral or not key.isalpha() for key in keys) or 2 * scores.totals[FAMILIAR] < len(keys):
            return None
        likelihoods = scores.totals[len(self._model.heads) : FAMILIAR].tolist()
        (best, language), (second, _) = sorted(zip(likelihoods, self._model.languages, strict=True), reverse=True)[:2]
        return language if best - second >= _LANGUAGE_LEAD else None
