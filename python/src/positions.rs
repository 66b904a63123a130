//! Questions about a position or its rules that take no search.

use pyo3::prelude::*;
use serde_json::{Map, json};
use tilewright_2048::{Board, WrittenBoard};
use tilewright_blocks::{ActionSet, NumberedGame, PlacementsQuery, Query};
use tilewright_core::SearchLimits;
use tilewright_hosted::HostedGame;

use crate::convert::{MoveField, parse, refused, state_json, to_json, with_game};
use crate::listed::ListedGame;

#[pyfunction]
pub fn position(game: &str, fields: &str) -> PyResult<String> {
    with_game!(game, |G| {
        let (query,) = parse(fields)?;
        Ok(state_json(&G::from_query(query).map_err(refused)?, 0))
    })
}

/// Refuses an array that is too large for any request, before it is written out.
#[pyfunction]
pub fn limit_values(count: usize) -> PyResult<()> {
    tilewright_core::limit_values(0..count).map_err(refused)
}

fn board_of(tiles: Vec<Vec<u64>>) -> PyResult<Board> {
    WrittenBoard(tiles.into()).read(None).map_err(refused)
}

#[pyfunction]
pub fn picture(tiles: Vec<Vec<u64>>) -> PyResult<String> {
    Ok(tilewright_2048::picture(&board_of(tiles)?, |_, text| text))
}

#[pyfunction]
pub fn slide(tiles: Vec<Vec<u64>>, fields: &str) -> PyResult<Option<(Vec<Vec<u64>>, u64)>> {
    let (MoveField { action: direction },) = parse(fields)?;
    Ok(board_of(tiles)?.slide(direction).map(|(after, gained)| (after.values(), gained)))
}

#[pyfunction]
pub fn placements(fields: &str) -> PyResult<String> {
    let (query,): (PlacementsQuery,) = parse(fields)?;
    let position = Query::from(query).checked().map_err(refused)?;
    Ok(to_json(&position.placements(&SearchLimits::default()).placements))
}

#[pyfunction]
pub fn legal_placements(fields: &str) -> PyResult<String> {
    let (query,): (Query,) = parse(fields)?;
    let game = NumberedGame::new(query.checked().map_err(refused)?, ActionSet::Placements);
    let moves = game.moves().map(|(_, action)| action).collect();
    Ok(to_json(&game.position().describe_moves(moves)))
}

#[pyfunction]
pub fn presets() -> String {
    let presets = tilewright_blocks::presets().map(|(name, rules)| (name.into(), json!(rules)));
    to_json(&presets.collect::<Map<_, _>>())
}
