"""A client for a Tilewright server. Its states and answers are those of the engines in process."""

from ._challenges import Challenge, Race, RaceGame, RemoteChallenge, Standing
from ._client import Client, Player
from ._errors import InvalidRequest, ServerError
from ._games import RemoteGame

__all__ = [
    "Challenge",
    "Client",
    "InvalidRequest",
    "Player",
    "Race",
    "RaceGame",
    "RemoteChallenge",
    "RemoteGame",
    "ServerError",
    "Standing",
]
