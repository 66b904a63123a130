use uuid::Uuid;

use crate::store::*;

/// Makes two tests of each function that takes a `&Location`.
macro_rules! on_each_database {
    ($($test:ident,)+) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn in_sqlite() {
                let folder = tempfile::TempDir::new().unwrap();
                $test(&Location::Sqlite(folder.path().join("games.db"))).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn in_postgres() {
                let database = crate::store::tests::postgres::Postgres::fresh();
                $test(&database.url().parse().unwrap()).await;
            }
        }
    )+};
}
pub(super) use on_each_database;

pub async fn open(location: &Location) -> Store {
    Store::open(location, false, 1).await.unwrap()
}

pub async fn load(store: &Store, id: Uuid) -> Option<StoredGame> {
    store.games.load("test", id, LogOffset::default()).await.unwrap()
}

pub fn game() -> StoredGame {
    let origin = Origin {
        id: Uuid::new_v4(),
        game: "test".into(),
        created_ms: 1000,
        opening: "{}".into(),
        seed: vec![7; 32],
        imported: 0,
        house: None,
        owner: None,
        challenge: None,
        role: None,
    };
    StoredGame { origin, head: Head::default(), log: Vec::new() }
}

/// Stores a game, and then commits its head.
pub async fn finish(store: &Store, game: &StoredGame) {
    create(store, &StoredGame { head: Head::default(), ..game.clone() }, None).await;
    let (id, head) = (game.origin.id, Head { revision: 1, ..game.head.clone() });
    let commit = GameCommit { id, from: LogOffset::default(), entries: Vec::new(), head };
    assert_eq!(store.games.commit(commit).await.unwrap(), Written::Done);
}

pub async fn create(store: &Store, game: &StoredGame, claim: Option<IdempotencyKey>) -> Written {
    store.games.create(game.clone(), claim).await.unwrap()
}
