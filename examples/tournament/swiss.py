"""Pairings and standings. FIDE's Dutch system comes from py4swiss."""

from collections import Counter
from dataclasses import dataclass

from py4swiss.engines import DutchEngine
from py4swiss.engines.common import PairingError
from py4swiss.trf import ParsedTrf
from py4swiss.trf.codes import PlayerCode
from py4swiss.trf.results import ColorToken, ResultToken, RoundResult
from py4swiss.trf.sections import PlayerSection, XSection

import schedule
from schedule import BYE, Pair, Round, Schedule


class DeadEndError(Exception):
    """The rounds so far were paired elsewhere, without looking ahead."""


@dataclass(frozen=True)
class Board:
    """Entrants go by their starting numbers, from 1. `second` may be BYE."""

    round: int
    first: int
    second: int
    # 1, 0.5 or 0 each. A void game gives neither any.
    scores: tuple[float, float]
    sets: tuple[float, float]


@dataclass(frozen=True)
class Standing:
    score: float
    # The sum of the opponents' scores.
    buchholz: float
    sets: float
    number: int


def pair(entrants: int, rounds: int, played: list[Board]) -> list[tuple[int, int]]:
    """The next round's boards, the top one first. The same history gives the same pairs.

    The Dutch system looks only at the next round, so it can leave a later one with nothing but rematches.
    Its pairs stand if the tournament can finish after them. Otherwise the round comes from a schedule
    that does finish.
    """
    history = _history(played)
    dutch = _pair_by_dutch_system(entrants, rounds, played)
    if dutch and schedule.can_finish(entrants, rounds, [*history, Round(map(Pair, dutch))]):
        return dutch
    candidates = [each for found in schedule.schedules(entrants, rounds, history) for each in found]
    if not candidates:
        raise DeadEndError(f"no way was found to play {rounds} rounds without a rematch")
    return _pair_by_closest_scores(entrants, candidates, played)


def _history(played: list[Board]) -> Schedule:
    return [
        Round(Pair((board.first, board.second)) for board in played if board.round == number)
        for number in sorted({board.round for board in played})
    ]


def _pair_by_dutch_system(entrants: int, rounds: int, played: list[Board]) -> list[tuple[int, int]] | None:
    """None if its rules on who moves first allow no pairing."""
    players = [
        PlayerSection(
            code=PlayerCode.PLAYER,
            starting_number=number,
            rank=number,
            points_times_ten=round(10 * _score(number, played)),
            results=[_round_result(number, board) for board in _boards_of(number, played)],
        )
        for number in range(1, entrants + 1)
    ]
    # The Dutch system would let the players of a void game meet again.
    met = {(board.first, board.second) for board in played if board.second != BYE}
    settings = XSection(number_of_rounds=rounds, forbidden_pairs=met)
    report = ParsedTrf(player_sections=players, x_section=settings)
    report.validate_contents()
    try:
        return [(pairing.white, pairing.black) for pairing in DutchEngine.generate_pairings(report)]
    except PairingError:
        return None


def _pair_by_closest_scores(
    entrants: int, candidates: list[Round], played: list[Board]
) -> list[tuple[int, int]]:
    scores = [_score(number, played) for number in range(entrants + 1)]
    first_moves = Counter(board.first for board in played if board.second != BYE)

    def mismatch(candidate: Round) -> float:
        return sum((scores[one] - scores[other]) ** 2 for one, other in candidate)

    def seated(pair: Pair) -> tuple[int, int]:
        first, second = sorted(pair, key=lambda number: (number == BYE, first_moves[number], number))
        return first, second

    def place(board: tuple[int, int]) -> tuple[bool, float, int]:
        first, second = board
        return second == BYE, -max(scores[first], scores[second]), first

    return sorted(map(seated, min(candidates, key=mismatch)), key=place)


def standings(entrants: int, played: list[Board]) -> list[Standing]:
    """Best first. The starting number breaks a tie that nothing else does."""

    def standing(number: int) -> Standing:
        boards = _boards_of(number, played)
        opponents = [_opponent(number, board) for board in boards if board.second != BYE]
        buchholz = sum(_score(opponent, played) for opponent in opponents)
        sets = sum(board.sets[board.second == number] for board in boards)
        return Standing(_score(number, played), buchholz, sets, number)

    everyone = map(standing, range(1, entrants + 1))
    return sorted(everyone, key=lambda each: (-each.score, -each.buchholz, -each.sets))


def _boards_of(number: int, played: list[Board]) -> list[Board]:
    own = (board for board in played if number in (board.first, board.second))
    return sorted(own, key=lambda board: board.round)


def _score(number: int, played: list[Board]) -> float:
    return sum(board.scores[board.second == number] for board in _boards_of(number, played))


def _opponent(number: int, board: Board) -> int:
    return board.second if number == board.first else board.first


def _round_result(number: int, board: Board) -> RoundResult:
    if board.second == BYE:
        return RoundResult(
            id=BYE, color=ColorToken.BYE_OR_NOT_PAIRED, result=ResultToken.PAIRING_ALLOCATED_BYE
        )
    by_score = {1: ResultToken.WIN, 0.5: ResultToken.DRAW, 0: ResultToken.LOSS}
    is_void = board.scores == (0, 0)
    result = ResultToken.FORFEIT_LOSS if is_void else by_score[board.scores[board.second == number]]
    color = ColorToken.WHITE if number == board.first else ColorToken.BLACK
    return RoundResult(id=_opponent(number, board), color=color, result=result)
