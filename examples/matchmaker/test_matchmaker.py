"""Runs the matchmaker against a real server. MEYDAN names the binary."""

import os
import re
import subprocess
import unittest
from pathlib import Path

import grpc

from matchmaker import Matchmaker
from meydan.v1 import game_service_pb2

BINARY = os.environ.get("MEYDAN", Path(__file__).parents[2] / "target/debug/meydan")


class Lost(grpc.RpcError):
    def code(self):
        return grpc.StatusCode.UNAVAILABLE


class LosesFirstReply(grpc.UnaryUnaryClientInterceptor):
    """The first create reaches the server, and its caller never learns that."""

    creates = 0

    def intercept_unary_unary(self, continuation, details, request):
        reply = continuation(details, request)
        self.creates += details.method.endswith("/CreateGame")
        if details.method.endswith("/CreateGame") and self.creates == 1:
            reply.result()
            raise Lost
        return reply


class MatchmakerTest(unittest.TestCase):
    def setUp(self):
        command = [BINARY, "serve", "--in-memory", "--listen", "127.0.0.1:0"]
        server = self.enterContext(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        self.addCleanup(server.kill)
        listening = next(line for line in server.stderr if "listening" in line)
        self.channel = self.enterContext(grpc.insecure_channel(re.search(r"address=(\S+)", listening)[1]))

    def games_of(self, matchmaker, player):
        listed = matchmaker.games.ListGames(game_service_pb2.ListGamesRequest(player_id=player)).games
        return [each.game for each in listed]

    def test_a_retried_create_makes_one_rated_game_with_a_waive_limit(self):
        network = LosesFirstReply()
        matchmaker = Matchmaker(grpc.intercept_channel(self.channel, network), "kos", 60)
        matchmaker.join(["ayşe", "ayşe", "bora", "can"])
        [game] = self.games_of(matchmaker, "ayşe")
        self.assertEqual(network.creates, 2)
        self.assertEqual((list(matchmaker.running), list(matchmaker.queue)), ([game.game_id], ["can"]))
        self.assertTrue(game.rated and game.kos.rules.waive_limit)

    def test_after_a_no_show_the_other_player_is_paired_again(self):
        matchmaker = Matchmaker(self.channel, "mangala", 0.1)
        matchmaker.join(["ayşe", "bora", "can"])
        matchmaker.follow_results()
        pairs = [[seat.player_id for seat in game.seats] for game in self.games_of(matchmaker, "bora")]
        self.assertEqual(pairs, [["bora", "can"], ["ayşe", "bora"]])
        self.assertEqual(list(matchmaker.queue), ["can"])
