//! A line to a test's database that can be cut.

use sqlx::ConnectOptions;
use tokio::io::{self, copy, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::Postgres;

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Open,
    /// Every connection is closed.
    Down,
    /// Statements arrive, and no answer comes back. A connection stays so even when the line is open again.
    Deaf,
}

pub struct Relay {
    pub url: String,
    line: watch::Sender<Line>,
}

impl Relay {
    pub fn to(Postgres { options }: &Postgres) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let own = options.clone().host("127.0.0.1").port(listener.local_addr().unwrap().port());
        let (line, database) =
            (watch::Sender::new(Line::Open), (options.get_host().to_owned(), options.get_port()));
        let (mut until_dropped, state) = (line.subscribe(), line.subscribe());
        listener.set_nonblocking(true).unwrap();
        let accept = async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(carry(client, database.clone(), state.clone()));
            }
        };
        // A thread of its own, since the test's blocks while a server starts.
        std::thread::spawn(move || {
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.spawn(accept);
            let _ = runtime.block_on(until_dropped.wait_for(|_| false));
        });
        Self { url: own.to_url_lossy().into(), line }
    }

    pub fn set(&self, line: Line) {
        self.line.send_replace(line);
    }
}

async fn carry(
    mut client: TcpStream,
    database: (String, u16),
    mut line: watch::Receiver<Line>,
) -> io::Result<()> {
    let mut server = TcpStream::connect(database).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let is_deaf = tokio::select! {
        biased;
        cut = line.wait_for(|&line| line != Line::Open) => cut.is_ok_and(|line| *line == Line::Deaf),
        _ = copy_bidirectional(&mut client, &mut server) => false,
    };
    if is_deaf {
        copy(&mut client, &mut server).await?;
    }
    Ok(())
}
