//! The columns that every commit rewrites.

use super::records::Head;
use crate::store::db::statement::Statement;

/// In the order of [`Statement::bind_head`].
pub const HEAD_COLUMNS: [&str; 13] = [
    "revision",
    "seq",
    "updated_ms",
    "player",
    "bot",
    "bot_terms",
    "driver",
    "preset",
    "is_assisted",
    "is_over",
    "score",
    "move_count",
    "state",
];

impl Statement<'_> {
    pub fn bind_head(self, head: &Head) -> Self {
        self.bind(head.revision)
            .bind(head.seq)
            .bind(head.updated_ms)
            .bind(&head.player)
            .bind(&head.bot)
            .bind(&head.bot_terms)
            .bind(head.driver)
            .bind(&head.preset)
            .bind(head.is_assisted)
            .bind(head.is_over)
            .bind(head.score)
            .bind(head.move_count)
            .bind(&head.state)
    }
}
