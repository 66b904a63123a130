"""HTTP requests, which are sent again where that is safe."""

import os
import secrets
from collections.abc import Mapping
from urllib.parse import quote

import httpx

from .._json import encode
from ._errors import refusal
from ._retries import Backoff, changed_nothing, may_pass

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_DAY_MS = 86_400_000


def segment(name: str) -> str:
    """An id as one part of a path, whatever it holds."""
    if not name.strip("."):
        raise ValueError(f"{name!r} is not an id")
    return quote(name, safe="")


def url_fields(fields: Mapping[str, object]) -> dict[str, str]:
    given = {name: value for name, value in fields.items() if value is not None}
    return {name: own if isinstance(own, str) else encode(own) for name, own in given.items()}


def _checked_secret(name: str, secret: str) -> str:
    # The HTTP library's own error would repeat the secret.
    if not (secret.isascii() and secret.isprintable()) or secret != secret.strip():
        raise ValueError(f"{name}: it must be printable ASCII, with no space at either end")
    return secret


class Transport:
    def __init__(
        self, url: str, token: str | None, api_key: str | None, timeout: float, retry_seconds: float
    ) -> None:
        try:
            self.url = httpx.URL(url if "://" in url else f"http://{url}")
        except httpx.InvalidURL as error:
            raise ValueError(f"url: {error}") from None
        if self.url.scheme not in ("http", "https") or not self.url.host or self.url.userinfo:
            raise ValueError("url: expected one like http://localhost:2048, with no password")
        self.token, self._api_key = token, api_key
        self.timeout, self._retry_seconds = timeout, retry_seconds
        self.has_answered = False
        self._checked_token: str | None = None
        self._http, self._process = httpx.Client(), os.getpid()

    def close(self) -> None:
        self._http.close()

    def backoff(self) -> Backoff:
        return Backoff(self._retry_seconds)

    def address(self, path: str, query: Mapping[str, object]) -> httpx.URL:
        whole = httpx.URL(f"{str(self.url).rstrip('/')}/v1/{path}")
        return whole.copy_merge_params(url_fields(query))

    def headers(self, token: str | None) -> dict[str, str]:
        """With a game's own token, or else the player's."""
        headers, token = {}, token or self.token
        if token:
            headers["Authorization"] = f"Bearer {_checked_secret('token', token)}"
        if self._api_key:
            headers["X-API-Key"] = _checked_secret("api_key", self._api_key)
        return headers

    def unreachable(self, cause: Exception) -> ConnectionError:
        error = ConnectionError(f"no answer from {self.url}: {cause or type(cause).__name__}")
        error.__cause__ = cause
        return error

    def get(self, path: str, query: Mapping[str, object] = {}, token: str | None = None) -> bytes:
        return self.send("GET", path, query=query, token=token, time_ms=query.get("time_ms"))

    def create(self, path: str, body: str | bytes) -> bytes:
        """For a route that takes an idempotency key, so that every try names the same game."""
        # The server passes over a token that is not of a player's form, and the game has no owner.
        if self.token and self.token != self._checked_token:
            self.get("players/me")
            self._checked_token = self.token
        return self.send("POST", path, body, key=secrets.token_urlsafe(24))

    def send(
        self,
        method: str,
        path: str,
        body: str | bytes | None = None,
        *,
        query: Mapping[str, object] = {},
        token: str | None = None,
        key: str | None = None,
        is_repeatable: bool = True,
        time_ms: object = None,
    ) -> bytes:
        """A request that is not repeatable is sent again only if it cannot have had any effect.

        A search has its `time_ms` on top of the timeout.
        """
        # After a fork, two processes would read each other's answers from the same connections.
        if self._process != os.getpid():
            self._http, self._process = httpx.Client(), os.getpid()
        headers = self.headers(token) | ({"Idempotency-Key": key} if key else {})
        url, backoff = self.address(path, query), self.backoff()
        searching = min(max(time_ms, 0), _DAY_MS) / 1000 if isinstance(time_ms, int) else 0
        timeout = httpx.Timeout(self.timeout, read=self.timeout + searching)
        while True:
            try:
                answer = self._http.request(
                    method, url, content=body, headers=headers, timeout=timeout
                )
            except httpx.TransportError as cause:
                # A server that has never been reached is likelier to be absent than restarting.
                if not (self.has_answered if isinstance(cause, _NEVER_SENT) else is_repeatable):
                    raise self.unreachable(cause) from cause
                backoff.wait(self.unreachable(cause))
                continue
            self.has_answered = True
            if answer.is_success:
                return answer.content
            error = refusal(answer.status_code, answer.content, answer.headers.get("Retry-After"))
            if not (changed_nothing(error) or (is_repeatable and may_pass(error))):
                raise error
            backoff.wait(error)
