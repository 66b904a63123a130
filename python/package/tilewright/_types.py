"""What the states, answers and requests of both games have in common."""

from dataclasses import dataclass, field
from typing import Generic, TypedDict, TypeVar

from ._drawing import Drawable, Drawing
from ._json import Writable

MoveT = TypeVar("MoveT")
ChoiceT = TypeVar("ChoiceT")


@dataclass(frozen=True, kw_only=True)
class BotInfo:
    """A bot, and what its values mean."""

    name: str
    description: str
    needs: str
    unit: str
    values: str


@dataclass(frozen=True, kw_only=True)
class BaseState(Drawable):
    """A game as it stands. The fields from `id` on are None unless a server has the game."""

    score: int
    move_count: int
    over: bool
    id: str | None = field(default=None, repr=False)
    seq: int | None = field(default=None, repr=False)
    player: str | None = field(default=None, repr=False)
    title: str | None = field(default=None, repr=False)
    bot: str | None = field(default=None, repr=False)
    ranked: bool | None = field(default=None, repr=False)
    challenge: str | None = field(default=None, repr=False)

    def _frame(self) -> Drawing:
        """A drawing whose size is the same all through a game."""
        return self._drawing()

    def _caption(self) -> str:
        return f"score {self.score:,}, move {self.move_count:,}{', over' if self.over else ''}"


@dataclass(frozen=True, kw_only=True)
class BaseAnalysis(Writable, Generic[MoveT, ChoiceT]):
    """A bot's ranking of the legal moves. A game's `play` takes it as its best move."""

    move: MoveT | None
    """The best move, or None if there is none."""
    bot: str
    unit: str
    """What the values measure."""
    depth: int
    complete: bool
    """False if a server's limit ended the search before its budget did."""
    nodes: int
    elapsed_ms: float
    moves: tuple[ChoiceT, ...]
    """Every legal move, best first."""

    def _as_json(self) -> object:
        return self.move


class Search(TypedDict, total=False):
    """A bot, and at most one budget. The default is the strongest bot, for a few milliseconds."""

    bot: str | None
    depth: int | None
    nodes: int | None
    time_ms: int | None


StateT = TypeVar("StateT", bound=BaseState)
AnalysisT = TypeVar("AnalysisT")
