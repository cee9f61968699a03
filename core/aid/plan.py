"""Whom to call, in what order."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import zip_longest

from core.aid.directory import Programme
from core.aid.needs import Need, Trait

STEPS_IN_A_TEXT = 3
MOST_ASKS_IN_A_CALL = 2
_CLOSED_PENALTY = 3  # ranks lost by a line that will not answer now, so that an open one leads

Step = list[str]  # the ids of the programmes to ask about in one call


def rank(directory: Iterable[Programme], needs: Sequence[Need], traits: Collection[Trait], now: datetime) -> list[Step]:
    """Each need's best call comes before any need's second best."""
    suitable = [each for each in directory if not each.only_for or not each.only_for.isdisjoint(traits)]

    def best_first(need: Need) -> list[Programme]:
        def standing(programme: Programme) -> tuple[int, bool]:
            return programme.needs[need] + _CLOSED_PENALTY * programme.is_closed(now), not programme.only_for

        return sorted((programme for programme in suitable if need in programme.needs), key=standing)

    calls: dict[str, Step] = {}
    for peers in zip_longest(*map(best_first, needs)):
        for programme in filter(None, peers):
            step = calls.setdefault(programme.phone, [])
            if programme.id not in step and len(step) < max(MOST_ASKS_IN_A_CALL, len(needs)):
                step.append(programme.id)
    return list(calls.values())
