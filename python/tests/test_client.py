"""The client, against a real server whose answers and connections are lost."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice
from pathlib import Path
from typing import Any

import pytest
from harness import Relay, Server
from tilewright import Client, ServerError, blocks, twenty48


def test_a_lost_answer_repeats_no_action(relay: Relay, relayed: Client) -> None:
    game, plain = relayed.twenty48.new_game(seed=1), twenty48.Game(seed=1)
    for act in [lambda own: own.play("down"), lambda own: own.play("left"), lambda own: own.undo()]:
        relay.losses = 2
        assert act(game).board == act(plain).board
        assert relay.losses == 0
    assert game.refresh().seq == 3


def test_a_lost_answer_takes_no_second_seat(relay: Relay, relayed: Client) -> None:
    challenge = relayed.blocks.new_challenge(seats=3)
    relay.losses = 2
    game = challenge.join(player="Ada")
    assert [row.id for row in challenge.read().standings] == [game.id]
    relay.losses = 1
    game.delete()


def test_what_cannot_be_repeated_is_not(relay: Relay, relayed: Client) -> None:
    relay.losses = 2
    with pytest.raises(ConnectionError):
        relayed.twenty48.new_challenge()
    assert relay.losses == 1
    game = relayed.twenty48.new_game()
    relay.losses = 1
    with pytest.raises(ConnectionError):
        game.update(title="Lunch")
    assert game.refresh().seq == 1


def test_a_stale_game_catches_up(client: Client) -> None:
    game = client.twenty48.new_game(board="2,0/0,0")
    other = client.twenty48.game(game.id, game.token)
    other.play("down")
    with pytest.raises(ServerError) as refusal:
        game.play("right")
    assert (refusal.value.code, game.state) == ("stale_seq", other.state)
    with pytest.raises(ServerError, match="token"):
        client.twenty48.game(game.id).undo()


def test_a_player_owns_games_and_enters_the_daily_challenge(server: Server, client: Client) -> None:
    player = client.sign_up("Ada")
    daily = client.twenty48.challenge()
    assert client.twenty48.challenge(daily.read().created_at.date()).id == daily.id
    game = daily.join()
    with Client(server.url, token=player.token) as elsewhere:
        assert elsewhere.twenty48.game(game.id).play(game.state.legal_moves[0]).player == "Ada"
    assert (daily.read().own.id, daily.read().own.move_count) == (game.id, 1)


def test_a_token_that_is_no_players_makes_no_game(server: Server) -> None:
    with Client(server.url, token="0" * 64) as client, pytest.raises(ServerError, match="token"):
        client.twenty48.new_game()


def test_hints_and_replays(client: Client) -> None:
    local = blocks.Game(seed=1)
    local.play(local.best_move(depth=1))
    game = client.blocks.import_replay(local.replay())
    assert (
        game.best_move(depth=1, with_fields=True).moves
        == local.best_move(depth=1, with_fields=True).moves
    )
    assert game.update(title="Lunch").title == "Lunch"
    game = client.twenty48.new_game()
    assert game.state.ranked
    game.best_move(depth=1)
    assert not game.state.ranked


def test_a_search_has_its_time_on_top_of_the_timeout(server: Server) -> None:
    with Client(server.url, timeout=2, retry_seconds=0) as client:
        assert client.blocks.best_move(piece="T", queue="IOSZJLTIOSZJL", time_ms=2500).move


def test_any_number_of_best_moves(client: Client) -> None:
    batch = twenty48.Batch(1100, seed=1)
    answers = client.twenty48.best_moves(batch.boards, format="exponents", depth=1)
    assert [own.move for own in answers] == [
        twenty48.DIRECTIONS[own] for own in batch.label(depth=1).best
    ]
    state = blocks.Game(seed=1).state
    assert (
        client.blocks.best_moves([state], depth=1)[0].moves
        == blocks.best_move(state, depth=1).moves
    )
    with pytest.raises(ValueError, match="6 is not a power of two"):
        client.twenty48.best_moves(["2,2/0,0", "2,6/0,0"])


def test_a_stream_reconnects_and_repeats_no_state(
    relay: Relay, relayed: Client, client: Client
) -> None:
    game = client.twenty48.new_game(size=2, seed=1)
    states = relayed.twenty48.game(game.id).watch()
    assert next(states) == game.state
    while not game.over:
        relay.cut()
        assert game.play(game.state.legal_moves[0]) == next(states)
    assert list(states) == []


def test_a_stream_and_a_game_outlive_a_restart(tmp_path: Path) -> None:
    server = Server(tmp_path)
    restart = threading.Timer(0.2, server.start)
    with Client(server.url) as client:
        game = client.blocks.new_game()
        with closing(client.blocks.game(game.id).watch()) as states:
            next(states)
            server.kill()
            restart.start()
            try:
                assert game.play(blocks.best_move(game.state)) == next(states)
            finally:
                restart.join()
                server.kill()


def test_a_deleted_games_stream_says_so(client: Client) -> None:
    game = client.twenty48.new_game()
    states = game.watch()
    next(states)
    game.delete()
    for stream in states, game.watch():
        with pytest.raises(ServerError) as refusal:
            next(stream)
        assert refusal.value.code == "not_found"


def test_the_house_game_goes_on(client: Client) -> None:
    with closing(client.blocks.watch(bot="dt10", pace_ms=5)) as states:
        first, second, third = (state.move_count for state in islice(states, 3))
    assert first < second < third


def test_a_race_is_followed_to_its_end(relay: Relay, relayed: Client, client: Client) -> None:
    closes_at = datetime(2099, 1, 1, tzinfo=UTC)
    challenge = client.twenty48.new_challenge(rows=2, cols=3, seats=2, closes_at=closes_at)
    person, races = challenge.join(player="Ada"), relayed.twenty48.challenge(challenge.id).watch()
    assert next(races).challenge.closes_at == closes_at
    challenge.join(bot="auto", pace_ms=0)
    relay.cut()
    next(race for race in races if race.games)
    person.play(person.state.legal_moves[0])
    race = next(race for race in races if race.games[person.id].move_count == 1)
    assert race.games[person.id].position.board == person.state.board
    while not person.over:
        person.play(person.state.legal_moves[0])
    *_, last = races
    assert last.challenge == challenge.read()
    assert not last.challenge.open


def test_no_secret_is_shown(server: Server, caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.DEBUG), Client(server.url) as client:
        player, game = client.sign_up(), client.twenty48.new_game()
        with closing(game.watch()) as states:
            shown = f"{client!r} {player!r} {game!r} {next(states)!r}"
        with pytest.raises(ValueError, match="token") as refusal:
            client.twenty48.game(game.id, f"{game.token}\n")
    assert caplog.text
    assert not any(
        own in f"{shown}{caplog.text}{refusal.value}" for own in (player.token, game.token)
    )


def test_an_absent_server_is_reported_without_retries() -> None:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with Client(f"127.0.0.1:{unused.getsockname()[1]}", retry_seconds=1e9) as client:
            for ask in client.twenty48.bots, lambda: next(client.twenty48.watch()):
                with pytest.raises(ConnectionError, match="no answer from http://127.0.0.1"):
                    ask()


@pytest.fixture
def scripted() -> Iterator[tuple[Client, list[Any]]]:
    """A client, and the list of the statuses and bodies that it will be answered with."""
    script: list[Any] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = script.pop(0)
            self.send_response(status)
            for header in {
                "Retry-After": 0,
                "Location": "/",
                "Content-Length": len(body),
                "Connection": "close",
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        with Client(f"127.0.0.1:{server.server_port}") as client:
            yield client, script
        server.shutdown()


def test_only_a_refusal_lets_an_unrepeatable_request_go_again(scripted: Any) -> None:
    client, script = scripted
    script += [(429, '{"code": "rate_limited", "detail": ""}'), (502, "<html>"), (201, "{}")]
    with pytest.raises(ServerError, match="status 502"):
        client.sign_up()
    assert len(script) == 1


def test_an_unfinished_query_of_a_batch_is_sent_again(scripted: Any) -> None:
    client, script = scripted
    late = '{"status": 503, "code": "overloaded", "detail": ""}'
    done = '{"move": null, "bot": "%s", "unit": "", "depth": 1, "complete": true, "nodes": 0, '
    done += '"elapsed_ms": 0, "target": 4, "moves": []}'
    results = [f"{late},{done % 'b'},{late}", f"{late},{late}", done % "a", done % "c"]
    script += [(200, f'{{"results": [{own}]}}') for own in results]
    assert [own.bot for own in client.twenty48.best_moves(["2,2/0,0"] * 3)] == ["a", "b", "c"]


def test_a_stream_follows_no_redirect(scripted: Any) -> None:
    client, script = scripted
    script += [(307, ""), (404, "")]
    with pytest.raises(ServerError, match="status 307"):
        next(client.twenty48.watch())
