"""Pairs a queue of players into games on Meydan, and requeues whoever is stood up."""

import argparse
import os
import random
import sys
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import TypeVar

import grpc
from google.protobuf.duration_pb2 import Duration

from meydan.v1 import game_pb2, game_service_pb2, kos_pb2, mangala_pb2, result_service_pb2
from meydan.v1.game_service_pb2_grpc import GameServiceStub
from meydan.v1.result_service_pb2_grpc import ResultServiceStub

SUBSCRIPTION = "matchmaker"
CALL_TIMEOUT = 5.0
ATTEMPTS = 10
# After these the call may or may not have happened, or is simply worth another try.
RETRYABLE = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
)

T = TypeVar("T")


def retrying(call: Callable[[], T]) -> T:
    for attempt in range(ATTEMPTS - 1):
        try:
            return call()
        except grpc.RpcError as error:
            if error.code() not in RETRYABLE:
                raise
            time.sleep(min(0.1 * 2**attempt, 5) * random.uniform(0.5, 1.5))
    return call()


def duration(seconds: float) -> Duration:
    span = Duration()
    span.FromTimedelta(timedelta(seconds=seconds))
    return span


class Matchmaker:
    def __init__(self, channel: grpc.Channel, kind: str, turn_seconds: float, token: str = "") -> None:
        self.games = GameServiceStub(channel)
        self.results = ResultServiceStub(channel)
        self.kind = kind
        self.turn_seconds = turn_seconds
        self.metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self.queue: deque[str] = deque()
        # A real matchmaker keeps these, and the queue, in its own database.
        self.running: dict[str, tuple[str, str]] = {}
        request = result_service_pb2.CreateSubscriptionRequest(subscription=SUBSCRIPTION)
        retrying(lambda: self.results.CreateSubscription(request, CALL_TIMEOUT, self.metadata))

    def join(self, players: Iterable[str]) -> None:
        for player in players:
            if player not in self.queue and not any(player in pair for pair in self.running.values()):
                self.queue.append(player)
        while len(self.queue) >= 2:
            self.start(self.queue.popleft(), self.queue.popleft())

    def start(self, first: str, second: str) -> None:
        # The id is chosen once, so every retry names the same game and can't make a second one.
        match_id = f"match-{uuid.uuid4()}"
        request = game_service_pb2.CreateGameRequest(
            game_id=match_id,
            seats=[game_pb2.Seat(player_id=first), game_pb2.Seat(player_id=second)],
            rated=True,
            clock=game_pb2.TimeControl(
                turn_time=duration(self.turn_seconds),
                first_turn_grace=duration(self.turn_seconds),
                forfeit_after=3,
                abort_on_no_show=True,
            ),
        )
        if self.kind == "kos":
            request.kos.CopyFrom(kos_pb2.KosSetup())
        else:
            request.mangala.CopyFrom(mangala_pb2.MangalaSetup())
        retrying(lambda: self.games.CreateGame(request, CALL_TIMEOUT, self.metadata))
        self.running[match_id] = (first, second)
        print(f"{match_id}: {first!r} against {second!r}", flush=True)

    def handle(self, result: result_service_pb2.GameResult) -> None:
        # A result can come twice, and other backends' games come too.
        players = self.running.pop(result.game.game_id, None)
        if players is None:
            return
        print(f"{result.game.game_id}: {game_pb2.EndReason.Name(result.outcome.reason)}", flush=True)
        if result.outcome.reason == game_pb2.END_REASON_NO_SHOW:
            stood_up = players[2 - result.outcome.seat]
            print(f"{stood_up!r} is back in the queue", flush=True)
            self.queue.appendleft(stood_up)
            self.join([])

    def follow_results(self) -> None:
        """Handles results until none of its games is running."""
        request = result_service_pb2.StreamResultsRequest(subscription=SUBSCRIPTION)
        stream = self.results.StreamResults(request, metadata=self.metadata)
        try:
            for message in stream:
                for result in message.results:
                    self.handle(result)
                ids = [result.ack_id for result in message.results]
                ack = result_service_pb2.AckResultsRequest(subscription=SUBSCRIPTION, ack_ids=ids)
                self.results.AckResults(ack, CALL_TIMEOUT, self.metadata)
                if not self.running:
                    return
        finally:
            stream.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+", help="the queue")
    parser.add_argument("--target", default="127.0.0.1:50051")
    parser.add_argument("--kind", choices=["mangala", "kos"], default="mangala")
    parser.add_argument("--turn-seconds", type=float, default=30)
    options = parser.parse_args()
    try:
        with grpc.insecure_channel(options.target) as channel:
            token = os.environ.get("MEYDAN_TOKEN", "")
            matchmaker = Matchmaker(channel, options.kind, options.turn_seconds, token)
            matchmaker.join(options.players)
            while matchmaker.running:
                retrying(matchmaker.follow_results)
            # This example is done for good. A real matchmaker keeps its subscription across restarts.
            retired = result_service_pb2.DeleteSubscriptionRequest(subscription=SUBSCRIPTION)
            matchmaker.results.DeleteSubscription(retired, CALL_TIMEOUT, matchmaker.metadata)
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
    print(f"still waiting: {list(matchmaker.queue)}")


if __name__ == "__main__":
    main()
