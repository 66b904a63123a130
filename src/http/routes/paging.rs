//! Lists of games come in pages, newest first. A cursor is the number of a page's last game.

use serde::Deserialize;
use tilewright_core::{Bounded, Invalid, quoted};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
pub struct Page {
    /// The most games to give (default 20).
    #[schema(inline)]
    limit: Option<Bounded<1, 100>>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

impl Page {
    /// The page's games are numbered below this.
    pub fn before(&self) -> Result<i64, Invalid> {
        let Some(cursor) = &self.cursor else { return Ok(i64::MAX) };
        cursor.parse().ok().filter(|&number: &i64| number > 0).ok_or_else(|| {
            Invalid::request(format!("cursor: {} is not the `next` of any page", quoted(cursor)))
        })
    }

    /// One more than is asked for tells whether another page follows.
    pub fn rows_to_read(&self) -> i64 {
        self.size() as i64 + 1
    }

    /// Leaves the page's own rows, and gives the cursor of the next page.
    pub fn cut<Row>(&self, rows: &mut Vec<Row>, number: impl Fn(&Row) -> i64) -> Option<String> {
        let next = (rows.len() > self.size()).then(|| number(&rows[self.size() - 1]).to_string());
        rows.truncate(self.size());
        next
    }

    fn size(&self) -> usize {
        self.limit.map_or(20, Bounded::get) as usize
    }
}
