"""The connection to one server."""

from dataclasses import dataclass, field
from typing import Self

from .. import blocks, twenty48
from .._json import decode, encode
from ._games import Endpoint
from ._routes import BlocksRoutes, Twenty48Routes
from ._transport import Transport


@dataclass(frozen=True, kw_only=True)
class Player:
    """An identity that owns games, and whose first attempt at a challenge counts."""

    id: str
    name: str | None
    token: str = field(repr=False)
    """Keep it: the server does not show it again."""


class Client:
    """A server's games, as `client.twenty48` and `client.blocks`.

    With a player's `token`, new games belong to that player. A request that fails for a passing
    reason is sent again for up to `retry_seconds`, and a stream reconnects for as long.
    """

    def __init__(
        self,
        url: str = "http://localhost:2048",
        *,
        token: str | None = None,
        api_key: str | None = None,
        timeout: float = 30.0,
        retry_seconds: float = 30.0,
    ) -> None:
        self._transport = transport = Transport(url, token, api_key, timeout, retry_seconds)
        self.twenty48 = Twenty48Routes(
            Endpoint(transport, "2048", twenty48.State, twenty48.Analysis, twenty48.Position)
        )
        self.blocks = BlocksRoutes(
            Endpoint(transport, "blocks", blocks.State, blocks.Analysis, blocks.Position)
        )

    def sign_up(self, name: str | None = None) -> Player:
        """Makes a new player, as whom this client then acts."""
        answer = self._transport.send(
            "POST", "players", encode({"name": name}), is_repeatable=False
        )
        player = decode(answer, Player)
        self._transport.token = player.token
        return player

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({str(self._transport.url)!r})"
