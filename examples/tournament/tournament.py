"""Runs a Swiss tournament of Mangala. Start it again with the same arguments, and it goes on."""

import argparse
import os
import sqlite3
import sys
from datetime import timedelta
from pathlib import Path

import grpc

import swiss
from meydan.v1 import game_pb2, game_service_pb2, mangala_pb2, result_service_pb2
from players import scripted_players
from schedule import BYE, most_rounds
from scorebook import Scorebook
from service import STREAM_TIMEOUT, Service, pause_if_retryable

BOTS = {
    "easy": game_pb2.BOT_LEVEL_EASY,
    "medium": game_pb2.BOT_LEVEL_MEDIUM,
    "hard": game_pb2.BOT_LEVEL_HARD,
    "expert": game_pb2.BOT_LEVEL_EXPERT,
}
SCORES = {
    game_pb2.VERDICT_FIRST_WON: (1.0, 0.0),
    game_pb2.VERDICT_SECOND_WON: (0.0, 1.0),
    game_pb2.VERDICT_DRAW: (0.5, 0.5),
    game_pb2.VERDICT_VOID: (0.0, 0.0),
}
SETS = 5
NO_MARS = 48
SCHOOL_RULES = mangala_pb2.MangalaRules(
    sets=SETS, play_all_sets=True, leftover=mangala_pb2.LEFTOVER_EMPTY_SIDE, mars_threshold=NO_MARS
)


class Tournament:
    def __init__(
        self, service: Service, book: Scorebook, entrants: list[str], rounds: int, minutes: float
    ) -> None:
        self.service = service
        self.book = book
        self.entrants = entrants
        self.rounds = rounds
        self.clock = game_pb2.TimeControl(timeout_loses_set=True)
        self.clock.bank.FromTimedelta(timedelta(minutes=minutes))

    def run(self) -> None:
        # Before any game, so that no result is missed.
        request = result_service_pb2.CreateSubscriptionRequest(subscription=self.book.name)
        request.ack_timeout.FromSeconds(5)
        self.service.call(self.service.results.CreateSubscription, request)
        try:
            for number in range(1, self.rounds + 1):
                self.play_round(number)
        except swiss.DeadEndError:
            # After any other failure a restart goes on, and needs the results that came meanwhile.
            self.unsubscribe()
            raise
        self.unsubscribe()

    def unsubscribe(self) -> None:
        request = result_service_pb2.DeleteSubscriptionRequest(subscription=self.book.name)
        self.service.call(self.service.results.DeleteSubscription, request)

    def play_round(self, number: int) -> None:
        group = f"{self.book.name}-round-{number}"
        earlier = [board for board in self.book.boards() if board.round < number]
        finished = {board.first for board in self.book.boards() if board.round == number}
        if len(finished) * 2 >= len(self.entrants):
            # A whole round stands as it was played, whatever pairs it would be given now.
            return
        awaited: dict[str, tuple[int, int]] = {}
        for table, (first, second) in enumerate(
            swiss.pair(len(self.entrants), self.rounds, earlier), start=1
        ):
            if second == BYE:
                self.book.record(swiss.Board(number, first, second, scores=(1, 0), sets=(0, 0)))
            elif first not in finished:
                # The same id each time, so that a restart finds the game rather than makes another.
                awaited[f"{group}-board-{table}"] = (first, second)
        if not awaited:
            return
        print(f"Round {number}: meydan watch --group {group}", flush=True)
        for game_id, pair in awaited.items():
            self.create(game_id, group, pair)
        with scripted_players(self.service, group):
            while awaited:
                try:
                    self.take_results(number, awaited)
                except grpc.RpcError as error:
                    pause_if_retryable(error)

    def create(self, game_id: str, group: str, pair: tuple[int, int]) -> None:
        request = game_service_pb2.CreateGameRequest(
            game_id=game_id,
            group=group,
            seats=[seat_of(self.entrants[number - 1]) for number in pair],
            mangala=mangala_pb2.MangalaSetup(rules=SCHOOL_RULES),
            clock=self.clock,
            allow_spectators=True,
        )
        self.service.call(self.service.games.CreateGame, request)

    def take_results(self, number: int, awaited: dict[str, tuple[int, int]]) -> None:
        service, name = self.service, self.book.name
        request = result_service_pb2.StreamResultsRequest(subscription=name)
        stream = service.results.StreamResults(request, STREAM_TIMEOUT, service.metadata)
        try:
            for message in stream:
                for result in message.results:
                    # A result can come twice, and other backends' games come too.
                    if pair := awaited.pop(result.game.game_id, None):
                        self.record(number, pair, result.outcome)
                # Only now that they are in the scorebook.
                ids = [result.ack_id for result in message.results]
                service.call(
                    service.results.AckResults,
                    result_service_pb2.AckResultsRequest(subscription=name, ack_ids=ids),
                )
                if not awaited:
                    return
        finally:
            stream.cancel()

    def record(self, number: int, pair: tuple[int, int], outcome: game_pb2.Outcome) -> None:
        sets = (outcome.first_points, outcome.second_points)
        self.book.record(swiss.Board(number, *pair, scores=SCORES[outcome.verdict], sets=sets))
        first, second = (self.entrants[entrant - 1] for entrant in pair)
        print(f"  {first} {sets[0]:g}-{sets[1]:g} {second}", flush=True)

    def print_standings(self) -> None:
        print("rank  score  Buchholz  sets  entrant")
        for rank, each in enumerate(swiss.standings(len(self.entrants), self.book.boards()), start=1):
            entrant = self.entrants[each.number - 1]
            print(f"{rank:>4} {each.score:>6g} {each.buchholz:>9g} {each.sets:>5g}  {entrant}")


def seat_of(entrant: str) -> game_pb2.Seat:
    if entrant.startswith("bot:"):
        return game_pb2.Seat(bot=BOTS[entrant.removeprefix("bot:")])
    return game_pb2.Seat(player_id=entrant)


def parse_entrant(text: str) -> str:
    if text.startswith("bot:") and text.removeprefix("bot:") not in BOTS:
        raise argparse.ArgumentTypeError(f"{text!r} is none of bot:easy, bot:medium, bot:hard and bot:expert")
    if not text.isprintable() or not 1 <= len(text.encode()) <= 128:
        raise argparse.ArgumentTypeError(f"{text!r} must be 1 to 128 bytes of printable text")
    return text


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "entrants", nargs="+", type=parse_entrant, help="strongest first: a player's id, or bot:LEVEL"
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--minutes", type=float, default=5, help="each player's time for a set")
    parser.add_argument("--database", type=Path, default=Path("tournament.db"))
    parser.add_argument("--target", default="127.0.0.1:50051")
    options = parser.parse_args()
    people = [entrant for entrant in options.entrants if not entrant.startswith("bot:")]
    if len(set(people)) < len(people):
        parser.error("a player can enter only once")
    entrants = len(options.entrants)
    if entrants < 2:
        parser.error("a tournament needs at least two entrants")
    if not 1 <= options.rounds <= (most := most_rounds(entrants)):
        parser.error(f"--rounds must be from 1 to {most}, the length of a round robin of {entrants}")
    if not 1 / 60 <= options.minutes <= 24 * 60:
        parser.error("--minutes must come to between a second and a day")
    return options


def main() -> None:
    options = parse_arguments()
    settings = {"entrants": options.entrants, "rounds": options.rounds, "minutes": options.minutes}
    try:
        book = Scorebook(options.database, settings)
    except (ValueError, sqlite3.Error) as error:
        sys.exit(f"--database: {error}")
    with grpc.insecure_channel(options.target) as channel:
        service = Service(channel, os.environ.get("MEYDAN_TOKEN", ""))
        tournament = Tournament(service, book, options.entrants, options.rounds, options.minutes)
        try:
            tournament.run()
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")
        except swiss.DeadEndError as error:
            tournament.print_standings()
            sys.exit(f"--database: after the rounds in this file, {error}")
    tournament.print_standings()


if __name__ == "__main__":
    main()
