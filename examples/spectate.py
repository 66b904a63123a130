"""Prints the house bot's game of 2048: spectate.py [HOST:PORT]. It needs `websockets`."""

import json
import sys

from websockets.sync.client import connect

address: str = sys.argv[1] if len(sys.argv) > 1 else "localhost:2048"
with connect(f"ws://{address}/v1/2048/watch") as socket:
    for frame in socket:
        if game := json.loads(frame).get("game"):
            print(game["score"], game["board"], flush=True)
