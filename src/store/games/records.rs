//! Rows, as the rest of the server sees them. The migrations describe each column.

use sqlx::FromRow;
use uuid::Uuid;

/// What never changes about a game.
#[derive(Clone, Debug, PartialEq, FromRow)]
pub struct Origin {
    pub id: Uuid,
    pub game: String,
    pub created_ms: i64,
    pub opening: String,
    pub seed: Vec<u8>,
    pub imported: i64,
    pub house: Option<String>,
    pub owner: Option<Uuid>,
    pub challenge: Option<Uuid>,
    pub role: Option<Role>,
}

/// What a game is in its challenge.
#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Role {
    Person,
    Bot,
    /// A player's later attempt, which does not count.
    Practice,
}

/// Where a game stands after its latest commit.
#[derive(Clone, Debug, Default, PartialEq, FromRow)]
pub struct Head {
    pub revision: i64,
    pub seq: i64,
    pub updated_ms: i64,
    pub player: Option<String>,
    pub bot: Option<String>,
    pub bot_terms: Option<String>,
    pub driver: Option<Uuid>,
    pub preset: Option<String>,
    pub is_assisted: bool,
    pub is_over: bool,
    pub score: i64,
    pub move_count: i64,
    pub state: String,
    pub moved_ms: Option<i64>,
    pub stopped_bot: Option<String>,
    pub title: Option<String>,
}

#[derive(Clone, Debug, PartialEq, FromRow)]
pub struct StoredGame {
    #[sqlx(flatten)]
    pub origin: Origin,
    #[sqlx(flatten)]
    pub head: Head,
    #[sqlx(skip)]
    pub log: Vec<u8>,
}

/// How far into a game's log a commit ended. The default is the start.
#[derive(Clone, Copy, Default)]
pub struct LogOffset {
    pub seq: i64,
    pub bytes: usize,
}

impl LogOffset {
    /// A commit appends to the page of its first entry, so a 30,000-move game is about 120 rows.
    pub fn page(self) -> i64 {
        self.seq / 256
    }
}

/// An idempotency key, with the request that used it.
#[derive(Clone, Debug)]
pub struct IdempotencyKey {
    pub key_hash: [u8; 32],
    pub request_hash: [u8; 32],
    /// Keys first used before this have lapsed.
    pub oldest_ms: i64,
}

/// What an idempotency key made.
#[derive(Debug, PartialEq, FromRow)]
pub struct Creation {
    pub id: Uuid,
    pub is_same_request: bool,
}

/// A game that a bot has yet to finish.
#[derive(Debug, PartialEq, FromRow)]
pub struct BotGame {
    pub id: Uuid,
    pub driver: Option<Uuid>,
    pub bot_terms: Option<String>,
}

/// One table of the leaderboard.
#[derive(Debug, FromRow)]
pub struct Table {
    pub preset: String,
    pub bot: Option<String>,
    pub is_assisted: bool,
    #[sqlx(skip)]
    pub leaders: Vec<Leader>,
}

#[derive(Debug, FromRow)]
pub struct Leader {
    pub id: Uuid,
    pub player: Option<String>,
    pub score: i64,
    pub move_count: i64,
    pub created_ms: i64,
    pub finished_ms: i64,
}

/// Appends to the log and replaces the head, if the stored head is one revision before it.
pub struct GameCommit {
    pub id: Uuid,
    pub from: LogOffset,
    pub entries: Vec<u8>,
    pub head: Head,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Done,
    /// Another write came first: the key or the seat is taken, the head has moved or the game is gone.
    /// Nothing was changed, and the rest of the group is unharmed.
    Conflict,
}

impl Written {
    pub fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::Conflict }
    }
}
