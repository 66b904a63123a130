//! The columns that every commit rewrites.

use super::records::Head;
use crate::store::db::statement::Statement;

/// In the order of [`Statement::bind_head`].
pub const HEAD_COLUMNS: [&str; 16] = [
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
    "moved_ms",
    "stopped_bot",
    "title",
];

/// `$1, $2, …`, up to that number.
pub fn parameters(count: usize) -> String {
    (1..=count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ")
}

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
            .bind(head.moved_ms)
            .bind(&head.stopped_bot)
            .bind(&head.title)
    }
}
