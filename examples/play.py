"""Plays a game on a server, by the server's own advice: play.py [2048|blocks]."""

import argparse
import sys
from typing import Any

from tilewright import Client, ServerError

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("game", nargs="?", choices=["2048", "blocks"], default="2048")
parser.add_argument("--server", default="http://localhost:2048")
parser.add_argument("--max-moves", type=int, default=2000)
arguments = parser.parse_args()

try:
    with Client(arguments.server) as client:
        routes: Any = client.twenty48 if arguments.game == "2048" else client.blocks
        game = routes.new_game(player="play.py")
        while not game.over and game.move_count < arguments.max_moves:
            game.play(routes.best_move(game.state))
except (ServerError, ConnectionError) as error:
    sys.exit(str(error))
print(f"game {game.id}: {game.score} points in {game.move_count} moves")
