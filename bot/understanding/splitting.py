"""Decide whether a text reports one fault or several. A wrong split sends a needless crew, so in doubt it is one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Final

from bot.understanding.lexicon import Lexicon
from bot.understanding.locating import Site, best
from bot.understanding.phrases import Match, tags_of
from bot.understanding.places import Precision
from bot.understanding.words import Span

MOST_FAULTS: Final = 3
_LONGEST_LIST: Final = 24  # words: in a longer text, what sounds like a second fault is usually an aside
_SAME_BLOCK: Final = 100  # house numbers

CategoryOf = Callable[[Sequence[int]], str | None]  # of some clauses, or None when it is not sure


@dataclass(slots=True)
class Part:
    """The clauses about one fault."""

    clauses: list[int] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    states_fault: bool = False  # false for the second part of "potholes at 12 Oak St and 90 Elm St"

    def absorb(self, other: "Part") -> None:
        self.clauses += other.clauses
        self.sites += other.sites
        self.tags |= other.tags
        self.states_fault |= other.states_fault


class FaultSplitter:
    def __init__(self, lexicon: Lexicon) -> None:
        self._book = lexicon.book("splitting")
        self._links = (
            lexicon.words("clauses", "joiners")
            | lexicon.words("places", "prepositions")
            | lexicon.words("places", "articles")
            | lexicon.words("splitting", "repeats")
        )

    def split(
        self,
        keys: Sequence[str],
        clauses: dict[int, Span],
        faulty: set[int],
        sites: Sequence[Site],
        category_of: CategoryOf,
    ) -> list[Part]:
        """At least one part. `clauses` are those that a crew may see, and `faulty` those that sound like a fault."""
        if len(clauses) < 2:
            return [Part(list(clauses), list(sites), states_fault=True)]
        parts: list[Part] = []
        for candidate in self._candidates(keys, clauses, faulty, sites):
            if not parts or (len(parts) < MOST_FAULTS and _is_separate(keys, parts, candidate, category_of)):
                parts.append(candidate)
            else:
                parts[-1].absorb(candidate)
        return parts

    def _candidates(
        self, keys: Sequence[str], clauses: dict[int, Span], faulty: set[int], sites: Sequence[Site]
    ) -> list[Part]:
        """A new one starts with each further fault, and with each further place that stands alone."""
        matches = [match for match in self._book.find(keys) if not _is_in_place(match, sites)]
        candidates = [Part()]
        for at, clause in clauses.items():
            own = [site for site in sites if site.span.overlaps(clause)]
            tags = tags_of(match for match in matches if clause.first <= match.span.first < clause.stop)
            is_only_place = bool(own) and self._links.issuperset(
                (*keys[clause.first : own[0].span.first], *keys[own[0].span.stop : clause.stop])
            )
            states_fault = not is_only_place and (at in faulty or names_fault(tags))
            if (states_fault and candidates[-1].states_fault) or (is_only_place and candidates[-1].sites):
                candidates.append(Part())
            candidates[-1].absorb(Part([at], own, tags, states_fault))
        return candidates


def _is_in_place(match: Match, sites: Sequence[Site]) -> bool:
    return any(site.span.first <= match.span.first and match.span.stop <= site.span.stop for site in sites)


def names_fault(tags: Iterable[str]) -> bool:
    return not {"independent", "chained"}.isdisjoint(tags)


def _is_separate(keys: Sequence[str], parts: Sequence[Part], candidate: Part, category_of: CategoryOf) -> bool:
    last = parts[-1]
    stated = [part for part in parts if part.states_fault]
    if not stated or "asides" in candidate.tags:
        return False
    are_named, is_short = names_fault(last.tags) and names_fault(candidate.tags), len(keys) <= _LONGEST_LIST
    here, there = best(last.sites), best(candidate.sites)
    if here and there and "stretches" not in last.tags and _are_apart(keys, here, there):
        return is_short or are_named
    if not candidate.states_fault:
        return False
    if here and there and here.where.typed.casefold() != there.where.typed.casefold():
        is_clear = min(here.precision, there.precision) > Precision.NAME and (is_short or are_named)
    else:
        is_clear = is_short and are_named and "independent" in last.tags | candidate.tags
    if not is_clear:
        return False
    category, earlier = category_of(candidate.clauses), [category_of(part.clauses) for part in stated]
    return category not in earlier and None not in (category, earlier[-1])


def _are_apart(keys: Sequence[str], here: Site, there: Site) -> bool:
    """Two corners, or two addresses that are not neighbours. An address and a corner may be one spot said twice."""
    if here.precision is not there.precision or here.precision < Precision.CORNER:
        return False
    (number, *street), (other_number, *other_street) = keys[slice(*here.span)], keys[slice(*there.span)]
    if number.isdecimal() and other_number.isdecimal() and street[:1] == other_street[:1]:
        return abs(int(number) - int(other_number)) >= _SAME_BLOCK
    return (number, street) != (other_number, other_street)
