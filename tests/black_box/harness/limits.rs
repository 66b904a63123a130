//! Meeting a server's limits.

use reqwest::RequestBuilder;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{PATIENCE, Reply, Server};

pub const KEY: &str = "a-key-for-these-tests";

/// Repeats a request until it is refused.
pub async fn exhaust(request: impl Fn() -> RequestBuilder) -> Reply {
    for _ in 0..5000 {
        let reply = Reply::to(request()).await;
        if reply.status == 429 {
            return reply;
        }
    }
    panic!("nothing was refused");
}

/// Sends some text on a new connection, and gives all that comes back before the server closes it.
pub async fn until_closed(server: &Server, text: &str) -> String {
    let (mut connection, mut answer) =
        (TcpStream::connect(&server.address).await.unwrap(), String::new());
    connection.write_all(text.as_bytes()).await.unwrap();
    tokio::time::timeout(PATIENCE, connection.read_to_string(&mut answer)).await.unwrap().unwrap();
    answer
}
