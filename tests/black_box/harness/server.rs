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

/// A server on a free loopback port. Dropping it kills it.
pub struct Server {
    pub process: Child,
    /// `HOST:PORT`
    pub address: String,
    pub http: reqwest::Client,
    url: String,
    folder: TempDir,
}

impl Server {
    /// With a SQLite file of its own.
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        Self::in_folder(TempDir::new().unwrap(), flags)
    }

    /// Uses `games.db` in that folder.
    pub fn in_folder(folder: TempDir, flags: &[&str]) -> Self {
        Self::new(format!("sqlite://{}", folder.path().join("games.db").display()), folder, flags)
    }

    /// A node of the cluster on that database.
    pub fn on(url: &str, flags: &[&str]) -> Self {
        Self::new(url.into(), TempDir::new().unwrap(), flags)
    }

    fn new(url: String, folder: TempDir, flags: &[&str]) -> Self {
        let (process, address) = launch(SERVE, (&url, &folder), flags);
        let http = reqwest::Client::builder().no_proxy().timeout(super::PATIENCE).build().unwrap();
        Self { process, address, http, url, folder }
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("games.db")
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        kill(&mut self.process);
    }

    /// Kills the process, and starts another on the same database.
    pub fn crash_and_restart(&mut self) {
        self.crash_and_restart_with(&[]);
    }

    pub fn crash_and_restart_with(&mut self, flags: &[&str]) {
        self.kill();
        (self.process, self.address) = launch(SERVE, (&self.url, &self.folder), flags);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A `tilewright worker`. Dropping it kills it.
pub struct Worker {
    process: Child,
    _folder: TempDir,
}

impl Worker {
    pub fn on(url: &str, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let (process, _) = launch((&["worker"], "working for "), (url, &folder), flags);
        Self { process, _folder: folder }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        kill(&mut self.process);
    }
}

fn kill(process: &mut Child) {
    process.kill().unwrap();
    process.wait().unwrap();
}

/// A command, and how it begins the line that says it is ready.
type Role = (&'static [&'static str], &'static str);

const SERVE: Role = (&["serve", "--listen", "127.0.0.1:0"], "listening on http://");

/// Gives the process, and the rest of that line.
fn launch(
    (role, greeting): Role,
    (url, folder): (&str, &TempDir),
    flags: &[&str],
) -> (Child, String) {
    let mut command = tilewright();
    command.args(role).args(["--database", url]).args(flags).env("XDG_DATA_HOME", folder.path());
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    (process, line.trim_end().strip_prefix(greeting).expect("it says that it is ready").to_owned())
}
