"""Danger and needs, and which clauses to keep from a crew because of them."""

from collections.abc import Sequence
from typing import Final

from bot.understanding.examples import DANGER, FAULT, INTENT, NEED
from bot.understanding.lexicon import Lexicon
from bot.understanding.model import Model
from bot.understanding.phrases import HARMLESS, covers, tags_of
from bot.understanding.scores import Scores, columns
from bot.understanding.words import Span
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
_DANGER: Final = -0.25
_DANGER_IF_EXPLAINED: Final = 0.0  # when the text is plainly a fault, a need or an intent, which may be all that it is
_EXPLAINED: Final = 0.3
_DANGER_BESIDE_FAULT: Final = 0.3
_DANGER_IN_PART: Final = 0.7
_NEED: Final = -0.25
_NEED_IN_PART: Final = 0.2

_LONGEST_CRY: Final = 4  # words


class Troubles:
    def __init__(self, lexicon: Lexicon, model: Model) -> None:
        self._alarms = lexicon.book("alarms")
        self._cries = lexicon.book("cries")
        self._traits = lexicon.book("traits")
        self._private = lexicon.book("private")
        self._any_danger = model.heads.index(DANGER)
        self._dangers = {Danger(name): column for name, column in columns(model, DANGER).items()}
        self._needs = {need: columns(model, NEED)[need] for need in MOST_PRESSING_FIRST}
        self._explanations = [model.heads.index(FAULT), *self._needs.values(), *columns(model, INTENT).values()]

    def danger(self, keys: Sequence[str], scores: Scores | None) -> Danger | None:
        """The listed alarms come first, and need no scores."""
        alarms = tags_of(self._alarms.find(keys))
        if len(keys) <= _LONGEST_CRY and covers(cries := self._cries.find(keys), keys):
            alarms |= tags_of(cries)
        for kind in (Danger.SELF_HARM, Danger.ABUSE, Danger.EMERGENCY):
            if kind in alarms:
                return kind
        if scores is None:
            return None
        if scores.rest and scores.rest[self._any_danger] > _DANGER_BESIDE_FAULT:
            return self._likeliest(scores.rest)
        is_explained = any(scores.whole[column] > _EXPLAINED for column in self._explanations)
        least = _DANGER_IF_EXPLAINED if is_explained else _DANGER
        if scores.whole[self._any_danger] > least or scores.best_part[self._any_danger] > _DANGER_IN_PART:
            return self._likeliest(scores.best_part)
        return None

    def _likeliest(self, margins: Sequence[float]) -> Danger:
        return max(self._dangers, key=lambda kind: margins[self._dangers[kind]])

    def needs(self, scores: Scores) -> tuple[Need, ...]:
        return tuple(
            need
            for need, column in self._needs.items()
            if scores.whole[column] > _NEED or scores.best_part[column] > _NEED_IN_PART
        )

    def traits(self, keys: Sequence[str]) -> frozenset[Trait]:
        return frozenset(map(Trait, tags_of(self._traits.find(keys)) - {HARMLESS}))

    def private_clauses(
        self, keys: Sequence[str], clauses: Sequence[Span], scores: Scores, needs: Sequence[Need], danger: Danger | None
    ) -> set[int]:
        private = [match.span for match in self._private.find(keys) if HARMLESS not in match.tags]
        troubles = [self._needs[need] for need in needs]
        if danger and danger.is_restricted:
            troubles.append(self._dangers[danger])
            private += (match.span for match in self._alarms.find(keys) if danger in match.tags)
        return {
            at
            for at, (clause, margins) in enumerate(zip(clauses, scores.clauses, strict=True))
            if any(map(clause.overlaps, private)) or any(margins[column] > _NEED for column in troubles)
        }
