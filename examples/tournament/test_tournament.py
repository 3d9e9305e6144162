"""Runs the tournament against a real server. MEYDAN names the binary."""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import grpc

import swiss
from meydan.v1 import game_service_pb2
from meydan.v1.game_service_pb2_grpc import GameServiceStub

BINARY = os.environ.get("MEYDAN", Path(__file__).parents[2] / "target/debug/meydan")
ENTRANTS = ["bot:medium", "ayşe", "bora", "bot:easy", "can", "defne", "bot:easy"]


class TournamentTest(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.database = folder / "tournament.db"
        command = [BINARY, "serve", "--in-memory", "--listen", "127.0.0.1:0", "--bot-delay", "0s"]
        server = self.enterContext(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        self.addCleanup(server.kill)
        listening = next(line for line in server.stderr if "listening" in line)
        self.target = re.search(r"address=(\S+)", listening)[1]

    def command(self, entrants=ENTRANTS):
        script = Path(__file__).with_name("tournament.py")
        return [sys.executable, script, "--target", self.target, "--database", self.database, *entrants]

    def test_it_reaches_its_standings_though_it_is_killed_in_every_round(self):
        for last_words in ["Round 1", "Round 2", "  ", "Round 3"]:
            with subprocess.Popen(self.command(), stdout=subprocess.PIPE, text=True) as doomed:
                any(line.startswith(last_words) for line in doomed.stdout)
                doomed.kill()
        output = subprocess.run(
            self.command(), capture_output=True, text=True, timeout=120, check=True
        ).stdout

        rows = [line.split() for line in output.split("entrant\n")[1].splitlines()]
        self.assertCountEqual([row[4] for row in rows], ENTRANTS)
        # Each of three rounds has three boards of five sets, and a bye.
        self.assertEqual(sum(float(row[1]) for row in rows), 3 * 4)
        self.assertEqual(sum(float(row[3]) for row in rows), 3 * 3 * 5)

        database = sqlite3.connect(self.database)
        self.addCleanup(database.close)
        pairs = [frozenset(pair) for pair in database.execute("SELECT first, second FROM boards")]
        self.assertEqual(len(set(pairs)), 12)
        [(name,)] = database.execute("SELECT name FROM tournament")
        games = GameServiceStub(self.enterContext(grpc.insecure_channel(self.target)))
        for number in (1, 2, 3):
            listed = games.ListGames(game_service_pb2.ListGamesRequest(group=f"{name}-round-{number}")).games
            self.assertEqual([seat.timeouts for each in listed for seat in each.state.seats], [0] * 6)

        other = subprocess.run(self.command(ENTRANTS[1:]), capture_output=True, text=True, timeout=120)
        self.assertIn("holds another tournament", other.stderr)


class SwissTest(unittest.TestCase):
    def test_winners_meet_and_a_void_game_scores_nothing(self):
        self.assertEqual(swiss.pair(6, 3, []), [(1, 4), (5, 2), (3, 6)])
        played = [
            swiss.Board(1, 1, 4, (1, 0), (3, 2)),
            swiss.Board(1, 5, 2, (1, 0), (5, 0)),
            swiss.Board(1, 3, 6, (0, 0), (0, 0)),
        ]
        self.assertEqual(set(swiss.pair(6, 3, played)[0]), {1, 5})
        self.assertEqual([each.number for each in swiss.standings(6, played)], [5, 1, 4, 2, 3, 6])
