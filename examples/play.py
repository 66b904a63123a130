"""Plays a game through the API by the server's own advice: play.py [2048|blocks]."""

import argparse
import json
import sys
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

Json = dict[str, Any]


def post(url: str, body: Json, token: str = "") -> Json:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with urlopen(Request(url, json.dumps(body).encode(), headers)) as answer:
        fields: Json = json.load(answer)
    return fields


def position(state: Json) -> Json:
    """The fields of a state that best-move takes."""
    if "board" in state:
        return {"board": state["board"]}
    names = ["rules", "field", "piece", "queue", "hold", "level", "combo", "back_to_back"]
    return {name: state[name] for name in names}


def play(api: str, max_moves: int) -> Json:
    state = post(f"{api}/games", {"player": "play.py"})
    moves, token = f"{api}/games/{state['id']}/moves", state["token"]
    while not state["over"] and state["move_count"] < max_moves:
        best = post(f"{api}/best-move", position(state))["move"]
        # With seq, sending the same move again after a lost answer would be safe.
        state = post(moves, {"move": best, "seq": state["seq"]}, token)
    return state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", choices=["2048", "blocks"], default="2048")
    parser.add_argument("--server", default="http://localhost:2048")
    parser.add_argument("--max-moves", type=int, default=2000)
    arguments = parser.parse_args()
    try:
        end = play(f"{arguments.server}/v1/{arguments.game}", arguments.max_moves)
    except HTTPError as refusal:
        sys.exit(f"the server refused: {json.load(refusal)['detail']}")
    except URLError as error:
        sys.exit(f"cannot reach {arguments.server}: {error.reason}")
    print(f"game {end['id']}: {end['score']} points in {end['move_count']} moves")


if __name__ == "__main__":
    main()
