//! A database's pools of connections.

use super::connection::DbPool;

pub const READERS: u32 = 4;

#[derive(Clone)]
pub struct Db {
    pub readers: DbPool,
    pub writers: DbPool,
    /// For group commits, which must not wait behind a large file. In SQLite it is `writers` again.
    pub groups: DbPool,
}

impl Db {
    pub fn pools(&self) -> [&DbPool; 3] {
        [&self.readers, &self.writers, &self.groups]
    }

    pub async fn close(&self) {
        for pool in self.pools() {
            pool.close().await;
        }
    }
}
