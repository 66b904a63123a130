//! A database of a test's own, on the server that `TEST_POSTGRES` names.

use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, PgConnection};

/// Dropping it drops the database.
pub struct Postgres {
    pub options: PgConnectOptions,
}

impl Postgres {
    pub fn fresh() -> Self {
        let name = format!("tilewright_test_{}", uuid::Uuid::new_v4().simple());
        administer(format!("CREATE DATABASE {name}"));
        Self { options: server().database(&name) }
    }

    pub fn url(&self) -> String {
        self.options.to_url_lossy().into()
    }

    /// Changes a setting for the sessions that start from now on.
    pub async fn set_default(&self, setting: &str, value: &str) {
        let name = self.options.get_database().unwrap();
        let alter = AssertSqlSafe(format!("ALTER DATABASE {name} SET {setting} = '{value}'"));
        server().connect().await.unwrap().execute(alter).await.unwrap();
    }

    pub async fn connect(&self) -> PgConnection {
        self.options.connect().await.unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        administer(format!("DROP DATABASE {} WITH (FORCE)", self.options.get_database().unwrap()));
    }
}

fn server() -> PgConnectOptions {
    let url = std::env::var("TEST_POSTGRES");
    url.expect("TEST_POSTGRES has a server's URL; `.ci/with-postgres COMMAND` starts one")
        .parse()
        .unwrap()
}

/// On a thread of its own, since `drop` cannot await.
fn administer(sql: String) {
    let run = move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime
            .block_on(async { server().connect().await?.execute(AssertSqlSafe(sql)).await })
            .unwrap();
    };
    assert!(std::thread::spawn(run).join().is_ok() || std::thread::panicking());
}
