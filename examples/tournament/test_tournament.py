"""Runs the tournament against a real server. MEYDAN names the binary."""

import itertools
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import grpc

import schedule
import swiss
from meydan.v1 import game_service_pb2, result_service_pb2
from meydan.v1.game_service_pb2_grpc import GameServiceStub
from meydan.v1.result_service_pb2_grpc import ResultServiceStub
from scorebook import Scorebook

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

    def test_a_round_robin_finishes_and_one_more_round_is_refused(self):
        def run(rounds):
            command = self.command(["--rounds", rounds, "ayşe", "bora", "can"])
            return subprocess.run(command, capture_output=True, text=True, timeout=120)

        self.assertIn("--rounds must be from 1 to 3", run("4").stderr)
        self.assertFalse(self.database.exists())
        self.assertRegex(run("3").stdout, r"(?s)Round 3.*rank  score")

    def test_a_file_that_leaves_only_rematches_is_named_as_the_cause_and_nothing_is_played(self):
        entrants = ENTRANTS[:6]
        book = Scorebook(self.database, {"entrants": entrants, "rounds": 4, "minutes": 5})
        self.addCleanup(book.database.close)
        # 1, 2 and 3 have each met 4, 5 and 6, which leaves two groups of three.
        for number, first in itertools.product((1, 2, 3), repeat=2):
            book.record(swiss.Board(number, first, 4 + (first + number) % 3, (1, 0), (5, 0)))
        command = self.command(["--rounds", "4", *entrants])
        ended = subprocess.run(command, capture_output=True, text=True, timeout=120)

        self.assertIn("4 rounds without a rematch", ended.stderr)
        self.assertEqual(len(book.boards()), 9)
        results = ResultServiceStub(self.enterContext(grpc.insecure_channel(self.target)))
        left = results.ListSubscriptions(result_service_pb2.ListSubscriptionsRequest())
        self.assertEqual(list(left.subscriptions), [])


class SwissTest(unittest.TestCase):
    def assert_finishes(self, entrants, rounds, seed):
        """Plays random results. Each round must seat everyone once, and repeat no pair and no bye."""
        chance, played = random.Random(seed), []
        for number in range(1, rounds + 1):
            boards = swiss.pair(entrants, rounds, played)
            seated = [entrant for board in boards for entrant in board]
            self.assertCountEqual(seated, [*range(1, entrants + 1), *[schedule.BYE] * (entrants % 2)])
            after_restart = swiss.pair(entrants, rounds, chance.sample(played, len(played)))
            self.assertEqual(after_restart, boards)
            for first, second in boards:
                self.assertNotEqual(first, schedule.BYE)
                scores = chance.choice([(1, 0), (0, 1)] * 3 + [(0.5, 0.5), (0, 0)])
                scores = (1, 0) if second == schedule.BYE else scores
                played.append(swiss.Board(number, first, second, scores, sets=(0, 0)))
        self.assertEqual(len({frozenset((board.first, board.second)) for board in played}), len(played))

    def test_every_plan_that_a_round_robin_allows_finishes_without_a_rematch(self):
        for entrants in range(2, 11):
            for rounds in range(1, entrants + entrants % 2):
                for seed in range(3):
                    with self.subTest(entrants=entrants, rounds=rounds, seed=seed):
                        self.assert_finishes(entrants, rounds, seed)

    def test_a_round_robin_finishes_however_soon_the_search_gives_up(self):
        for attempts in (0, 1):
            for entrants in range(5, 13):
                with self.subTest(attempts=attempts, entrants=entrants):
                    with mock.patch.object(schedule, "ATTEMPTS", attempts):
                        self.assert_finishes(entrants, schedule.most_rounds(entrants), seed=0)

    def test_winners_meet_and_a_void_game_scores_nothing(self):
        self.assertEqual(swiss.pair(6, 3, []), [(1, 4), (5, 2), (3, 6)])
        played = [
            swiss.Board(1, 1, 4, (1, 0), (3, 2)),
            swiss.Board(1, 5, 2, (1, 0), (5, 0)),
            swiss.Board(1, 3, 6, (0, 0), (0, 0)),
        ]
        self.assertEqual(set(swiss.pair(6, 3, played)[0]), {1, 5})
        self.assertEqual([each.number for each in swiss.standings(6, played)], [5, 1, 4, 2, 3, 6])
