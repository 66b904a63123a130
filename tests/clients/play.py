"""Plays both games through the generated Python client: play.py URL BLOCKS_MODEL."""

import hashlib
import os
import sys
from io import BytesIO
from pathlib import Path

from tilewright_client import AuthenticatedClient, Client, models
from tilewright_client.api.blocks import (
    create_game_blocks,
    get_model_blocks,
    hint_blocks,
    move_blocks,
    upload_model_blocks,
)
from tilewright_client.api.players import create_player
from tilewright_client.api.twenty_48 import (
    best_move_twenty_48,
    create_game_twenty_48,
    move_twenty_48,
)
from tilewright_client.types import File


def new_player(url: str) -> AuthenticatedClient:
    """The generator's types ask for a token wherever one may be given."""
    player = create_player.sync(client=Client(url), body=models.PlayerNaming(name="Ada"))
    assert isinstance(player, models.PlayerCreated), player
    return AuthenticatedClient(url, token=player.token)


def play_2048(url: str) -> None:
    """Plays a small board to its end, and then one move too many."""
    client = Client(url)
    game = create_game_twenty_48.sync(client=new_player(url), body=models.Twenty48Creation(size=3))
    assert isinstance(game, models.Twenty48Created), game
    owner = AuthenticatedClient(url, token=game.token)
    state: models.Twenty48Created | models.Twenty48State = game
    while not state.over:
        query = models.Twenty48Query(board=state.board, bot="random", nodes=2**32)
        answer = best_move_twenty_48.sync(client=client, body=query)
        assert isinstance(answer, models.Twenty48Answer) and answer.move, answer
        request = models.Twenty48MoveRequest(move=answer.move, seq=state.seq)
        moved = move_twenty_48.sync(game.id, client=owner, body=request)
        assert isinstance(moved, models.Twenty48State) and moved.seq == state.seq + 1, moved
        state = moved

    request = models.Twenty48MoveRequest(move=models.Twenty48Move.LEFT)
    refusal = move_twenty_48.sync(game.id, client=owner, body=request)
    assert isinstance(refusal, models.Problem) and refusal.code == "game_over", refusal


def upload_and_download(url: str, content: bytes) -> str:
    """Gives the model's hash."""
    key = os.environ["TILEWRIGHT_API_KEY"]
    client = AuthenticatedClient(url, token=key, prefix="", auth_header_name="X-API-Key")
    uploaded = upload_model_blocks.sync(client=client, body=File(BytesIO(content)))
    assert isinstance(uploaded, models.Uploaded), uploaded
    assert uploaded.model == hashlib.sha256(content).hexdigest()
    downloaded = get_model_blocks.sync(uploaded.model, client=client)
    assert isinstance(downloaded, File) and downloaded.payload.read() == content, downloaded
    return uploaded.model


def play_blocks(url: str, model: str) -> None:
    """Places five pieces on the advice of that model."""
    game = create_game_blocks.sync(client=new_player(url), body=models.BlocksCreation())
    assert isinstance(game, models.BlocksCreated), game
    owner = AuthenticatedClient(url, token=game.token)
    for count in range(1, 6):
        hint = hint_blocks.sync(game.id, client=owner, model=model, depth=1)
        assert isinstance(hint, models.BlocksAnswer) and hint.move, hint
        move = models.BlocksPlacementOrTouch.from_dict(hint.move.to_dict())
        state = move_blocks.sync(game.id, client=owner, body=models.BlocksMoveRequest(move=move))
        assert isinstance(state, models.BlocksState) and state.move_count == count, state


def main() -> None:
    url, model = sys.argv[1:]
    play_2048(url)
    play_blocks(url, upload_and_download(url, Path(model).read_bytes()))
    print("the Python client played both games")


if __name__ == "__main__":
    main()
