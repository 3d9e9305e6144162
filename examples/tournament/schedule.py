"""Finds ways to play a tournament's remaining rounds, so that no two entrants meet twice."""

import random
from collections.abc import Iterator

# With an odd number of entrants, this number is one more opponent, whom nobody meets twice either.
BYE = 0
# How often the search starts afresh before it gives up.
ATTEMPTS = 50

Pair = frozenset[int]
Round = frozenset[Pair]
Schedule = list[Round]


def most_rounds(entrants: int) -> int:
    """The length of a round robin."""
    return len(_numbers(entrants)) - 1


def can_finish(entrants: int, rounds: int, history: Schedule) -> bool:
    """The search is bounded, so it can miss a schedule. It is never wrong to say yes."""
    return next(_search(entrants, rounds, history), None) is not None


def schedules(entrants: int, rounds: int, history: Schedule) -> list[Schedule]:
    """Some schedules for the remaining rounds. A schedule's rounds can be played in any order.

    There is at least one, if each round so far either passed `can_finish` or came from this function.
    """
    if found := list(_search(entrants, rounds, history)):
        return found
    if not history:
        return [_round_robin(entrants)[:rounds]]
    *earlier, last = history
    followed = (schedule for schedule in schedules(entrants, rounds, earlier) if last in schedule)
    return [[each for each in schedule if each != last] for schedule in followed]


def _numbers(entrants: int) -> range:
    return range(BYE if entrants % 2 else 1, entrants + 1)


def _round_robin(entrants: int) -> Schedule:
    """The circle method: one entrant stays put while the others rotate."""
    fixed, *circle = _numbers(entrants)
    orders = ([fixed, *circle[turn:], *circle[:turn]] for turn in range(len(circle)))
    return [Round(map(Pair, zip(order, reversed(order), strict=True))) for order in orders]


def _search(entrants: int, rounds: int, history: Schedule) -> Iterator[Schedule]:
    # Seeded, so that a restarted tournament finds the same schedules.
    chance = random.Random(0)
    for _ in range(ATTEMPTS):
        schedule: Schedule = []
        while len(history + schedule) < rounds and (drawn := _draw(entrants, history + schedule, chance)):
            schedule.append(drawn)
        if len(history + schedule) == rounds:
            yield schedule


def _draw(entrants: int, history: Schedule, chance: random.Random) -> Round | None:
    """A random round without a rematch, or None if the draw leaves someone with no opponent."""
    unpaired = set(_numbers(entrants))
    unmet = {number: unpaired - {number} for number in unpaired}
    for pair in Round().union(*history):
        for number in pair:
            unmet[number] -= pair
    pairs = []
    while unpaired:
        # Whoever has the fewest possible opponents goes first, which avoids most dead ends.
        _, number = min((len(unmet[each] & unpaired), each) for each in unpaired)
        opponents = sorted(unmet[number] & unpaired)
        if not opponents:
            return None
        pairs.append(Pair((number, chance.choice(opponents))))
        unpaired -= pairs[-1]
    return Round(pairs)
