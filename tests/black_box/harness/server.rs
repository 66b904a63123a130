use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// The binary, untouched by the settings of whoever runs the tests.
pub fn tilewright() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("TILEWRIGHT_"))
    {
        command.env_remove(name);
    }
    command.env("RUST_LOG", "off");
    command
}

/// A server on a free loopback port, with a database of its own. Dropping it kills it.
pub struct Server {
    pub process: Child,
    /// `HOST:PORT`
    pub address: String,
    pub http: reqwest::Client,
    folder: TempDir,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        Self::in_folder(TempDir::new().unwrap(), flags)
    }

    /// Uses `games.db` in that folder.
    pub fn in_folder(folder: TempDir, flags: &[&str]) -> Self {
        let (process, address) = launch(&folder, flags);
        let http = reqwest::Client::builder().no_proxy().timeout(super::PATIENCE).build().unwrap();
        Self { process, address, http, folder }
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("games.db")
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Kills the process, and starts another on the same database.
    pub fn crash_and_restart(&mut self) {
        self.crash_and_restart_with(&[]);
    }

    pub fn crash_and_restart_with(&mut self, flags: &[&str]) {
        self.kill();
        (self.process, self.address) = launch(&self.folder, flags);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn launch(folder: &TempDir, flags: &[&str]) -> (Child, String) {
    let database = format!("sqlite://{}", folder.path().join("games.db").display());
    let mut command = tilewright();
    command.args(["serve", "--listen", "127.0.0.1:0", "--database", &database]).args(flags);
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let address = line
        .trim_end()
        .strip_prefix("listening on http://")
        .expect("the server says where it listens");
    (process, address.to_owned())
}
