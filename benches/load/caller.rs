//! An HTTP client that does next to nothing, since it shares its cores with the server.

use serde::Deserialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::CONNECTIONS;
use crate::harness::Server;

pub struct Caller {
    connection: TcpStream,
    answer: Vec<u8>,
}

#[derive(Deserialize)]
pub struct Created {
    pub id: String,
    pub token: String,
}

impl Caller {
    pub async fn new(server: &Server) -> Self {
        let connection = TcpStream::connect(&server.address).await.unwrap();
        connection.set_nodelay(true).unwrap();
        Self { connection, answer: Vec::with_capacity(4096) }
    }

    pub async fn crowd(server: &Server) -> Vec<Self> {
        let mut callers = Vec::new();
        for _ in 0..CONNECTIONS {
            callers.push(Self::new(server).await);
        }
        callers
    }

    /// Gives the body of the answer, which must be a success.
    pub async fn call(&mut self, request: &str) -> &[u8] {
        self.connection.write_all(request.as_bytes()).await.unwrap();
        self.answer.clear();
        loop {
            assert_ne!(self.connection.read_buf(&mut self.answer).await.unwrap(), 0);
            let mut headers = [httparse::EMPTY_HEADER; 16];
            let mut head = httparse::Response::new(&mut headers);
            let httparse::Status::Complete(start) = head.parse(&self.answer).unwrap() else {
                continue;
            };
            let length = head.headers.iter().find(|own| own.name == "content-length").unwrap();
            let length: usize = str::from_utf8(length.value).unwrap().parse().unwrap();
            if self.answer.len() == start + length {
                assert!(head.code < Some(300), "{}", String::from_utf8_lossy(&self.answer));
                return &self.answer[start..];
            }
        }
    }

    pub async fn post(&mut self, path: &str, token: &str, body: &str) -> &[u8] {
        self.call(&format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
        .await
    }
}
