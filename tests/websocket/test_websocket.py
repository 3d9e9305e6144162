"""The WebSockets, as a client that knows nothing of Meydan meets them."""

import json
import queue
import ssl
import unittest
import uuid

import grpc
from servers import ORIGIN, Servers
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from meydan.v1 import game_service_pb2 as messages
from meydan.v1.game_service_pb2_grpc import GameServiceStub

WAIT = 60
PLAY = "GameService/PlayGame"
SEATS = ("ayşe", "bora")


def receive(socket):
    return json.loads(socket.recv(WAIT))


def ending_of(socket):
    try:
        while True:
            socket.recv(WAIT)
    except ConnectionClosed as closed:
        return closed.rcvd.code, closed.rcvd.reason


class WebSockets(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.servers = cls.enterClassContext(Servers())
        cls.servers.start()
        cls.tokens = {name: cls.servers.token("--player", name) for name in SEATS}
        cls.as_backend = [("authorization", f"Bearer {cls.servers.token('--backend')}")]
        channel = cls.enterClassContext(grpc.insecure_channel(f"127.0.0.1:{cls.servers.nginx}"))
        cls.games = GameServiceStub(channel)

    def create(self, **fields):
        seats = [{"player_id": name} for name in SEATS]
        request = messages.CreateGameRequest(game_id=uuid.uuid4().hex, seats=seats, mangala={}, **fields)
        return self.games.CreateGame(request, WAIT, self.as_backend).game.game_id

    def open(self, method, first=None, player="ayşe", port=None, **options):
        port = port or self.servers.plain
        options.setdefault("subprotocols", ["meydan.json", f"bearer.{self.tokens[player]}"])
        scheme = "ws"
        if port == self.servers.tls:
            scheme, options["ssl"] = (
                "wss",
                ssl.create_default_context(cafile=self.servers.folder / "cert.pem"),
            )
        url = f"{scheme}://127.0.0.1:{port}/meydan.v1.{method}"
        socket = self.enterContext(connect(url, proxy=None, **options))
        if first is not None:
            socket.send(json.dumps(first))
        return socket

    def play_out(self, game, port):
        sockets = {name: self.open(PLAY, {"watch": {"gameId": game}}, name, port) for name in SEATS}
        states = {name: receive(socket)["update"]["state"] for name, socket in sockets.items()}
        while turn := states["ayşe"].get("turn"):
            mover = turn["playerId"]
            sockets[mover].send(json.dumps({"makeMove": {"move": turn["legalMoves"][0]["move"]}}))
            for name, socket in sockets.items():
                while "state" not in (message := receive(socket))["update"]:
                    pass
                states[name] = message["update"]["state"]
                answers = [{"version": states[name]["version"]}] if name == mover else None
                self.assertEqual(message.get("answers"), answers)
        for socket in sockets.values():
            self.assertEqual(ending_of(socket), (1000, ""))
        return states["ayşe"]

    def test_a_game_is_played_in_json_directly_over_tls_and_through_nginx(self):
        for port in (self.servers.plain, self.servers.tls, self.servers.nginx):
            self.assertIn("outcome", self.play_out(self.create(), port))
        for port in (self.servers.plain, self.servers.tls):
            self.assertIn("PlayGame", self.servers.log(port))
            self.assertNotIn(self.tokens["ayşe"].rsplit(".")[-1], self.servers.log(port))

    def test_protobuf_and_a_token_in_its_header_work_too(self):
        header = {"Authorization": f"Bearer {self.tokens['ayşe']}"}
        socket = self.open(PLAY, subprotocols=["other", "meydan.proto"], additional_headers=header)
        self.assertEqual(socket.subprotocol, "meydan.proto")
        watch = messages.PlayGameRequest(watch={"game_id": self.create()}).SerializeToString()
        socket.send([watch[:5], watch[5:]])
        socket.recv(WAIT)
        self.assertTrue(socket.ping().wait(WAIT))
        socket.send(b"")
        socket.send(messages.PlayGameRequest(resign={"request_id": "r"}).SerializeToString())
        response = messages.PlayGameResponse.FromString(socket.recv(WAIT))
        self.assertEqual(list(response.answers), [messages.Answer(request_id="r", version=2)])

    def test_a_game_is_watched_followed_and_reviewed(self):
        game = self.create(group="round", allow_spectators=True)
        watch = self.open("GameService/WatchGame", {"game_id": game, "after_version": "0"})
        follow = self.open("GameService/FollowGames", {"group": "round"})
        while not (games := receive(follow).get("games")):
            pass
        self.assertEqual(games[0]["game"]["gameId"], game)
        self.assertTrue(watch.ping().wait(WAIT))
        end = self.play_out(game, self.servers.other)

        events = [event for message in watch for event in json.loads(message).get("events", [])]
        self.assertEqual([event["version"] for event in events], list(range(1, end["version"] + 1)))
        while [listed["state"] for listed in receive(follow).get("games", [])] != [end]:
            pass
        follow.send("{}")
        self.assertEqual(ending_of(follow), (4003, "INVALID_FIELD: request: this RPC takes only one"))

        kos = {"seats": [{"player_id": name} for name in SEATS], "game_id": "reviewed", "kos": {}}
        self.games.CreateGame(messages.CreateGameRequest(**kos), WAIT, self.as_backend)
        self.games.Resign(messages.ResignRequest(game_id="reviewed", player_id="bora"), WAIT, self.as_backend)
        review = [
            json.loads(each) for each in self.open("AnalysisService/ReviewGame", {"gameId": "reviewed"})
        ]
        self.assertEqual(len(review[-1]["seats"]), 2)

    def test_only_a_page_of_an_allowed_origin_gets_a_socket(self):
        self.assertIn("update", receive(self.open(PLAY, {"watch": {"gameId": self.create()}}, origin=ORIGIN)))
        own = f"http://127.0.0.1:{self.servers.other}"
        for origin in ("https://elsewhere.example", f"{ORIGIN}.example", "null", own):
            for port in (self.servers.plain, self.servers.other, self.servers.nginx):
                with self.subTest(origin), self.assertRaisesRegex(InvalidStatus, "403"):
                    self.open(PLAY, port=port, origin=origin)

    def test_a_wrong_path_or_subprotocol_is_told_in_the_response(self):
        for method, subprotocols, status, word in [
            ("GameService/MakeMove", ["meydan.json"], 404, b"PlayGame"),
            (PLAY, ["graphql-ws"], 400, b"meydan.json"),
            (PLAY, None, 400, b"meydan.json"),
        ]:
            with self.assertRaises(InvalidStatus) as refused:
                self.open(method, subprotocols=subprotocols)
            self.assertEqual(refused.exception.response.status_code, status)
            self.assertIn(word, refused.exception.response.body)

    def test_a_failure_is_a_close_with_its_code_and_reason(self):
        for message, code, text in [
            ('{"watch": {"gameId": "none"}}', 4005, "^GAME_NOT_FOUND: "),
            ('{"watch": {"gaemId": "g"}}', 4003, "^INVALID_FIELD: watch.*gaemId"),
            ('{"watch": {"afterVersion": -1}}', 4003, "^INVALID_FIELD: watch.afterVersion: "),
            (json.dumps({"ş" * 200: 1}), 4003, "^INVALID_FIELD: "),
            ("{", 4003, "^INVALID_FIELD: request: EOF"),
            ("[" * 10_000, 4003, "^INVALID_FIELD: request: invalid type: a list"),
            (b"{}", 4003, "^INVALID_FIELD: request: must be a text message"),
            (" " * 70_000, 4003, "^INVALID_FIELD: request: must be at most 65536 bytes"),
        ]:
            socket = self.open(PLAY, port=self.servers.nginx)
            socket.send(message)
            ending = ending_of(socket)
            self.assertEqual(ending[0], code)
            self.assertRegex(ending[1], text)

        in_url = self.open(f"{PLAY}?token={self.tokens['ayşe']}", subprotocols=["meydan.json"])
        self.assertRegex(str(ending_of(in_url)), "4016, 'BAD_TOKEN: ")

    def test_through_nginx_a_silent_client_turns_absent_on_either_transport(self):
        game = self.create(presence={})
        socket = self.open(PLAY, {"watch": {"gameId": game, "heartbeat": "1s"}}, port=self.servers.nginx)
        requests = queue.SimpleQueue()
        self.addCleanup(requests.put, None)
        requests.put(messages.PlayGameRequest(watch={"game_id": game, "heartbeat": {"seconds": 1}}))
        requests.put(messages.PlayGameRequest(offer_draw={}))
        as_bora = [("authorization", f"Bearer {self.tokens['bora']}")]
        answers = []
        with self.assertRaisesRegex(grpc.RpcError, "missed three heartbeats"):
            for response in self.games.PlayGame(iter(requests.get, None), WAIT, as_bora):
                answers.extend(response.answers)
        self.assertEqual(answers, [messages.Answer(version=2)])
        self.assertEqual(ending_of(socket), (4014, "UNAVAILABLE: the client has missed three heartbeats"))
        for update in self.games.WatchGame(messages.WatchGameRequest(game_id=game), WAIT, self.as_backend):
            if len(update.presence.absent) == 2:
                break
