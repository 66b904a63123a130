use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::{Game, PATIENCE, Server};

pub struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Server {
    /// The socket, or the problem that refused the handshake.
    pub async fn try_socket(&self, path: &str, origin: Option<&str>) -> Result<Socket, Value> {
        self.socket_with(path, origin.map_or(("accept", "*/*"), |origin| ("origin", origin))).await
    }

    pub async fn socket_with(
        &self,
        path: &str,
        (name, value): (&'static str, &str),
    ) -> Result<Socket, Value> {
        let mut request = format!("ws://{}{path}", self.address).into_client_request().unwrap();
        request.headers_mut().insert(name, value.parse().unwrap());
        match tokio_tungstenite::connect_async(request).await {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(Error::Http(refusal)) => {
                Err(serde_json::from_slice(refusal.body().as_ref().unwrap()).unwrap())
            }
            Err(other) => panic!("{other}"),
        }
    }

    pub async fn socket(&self, path: &str) -> Socket {
        self.try_socket(path, None).await.unwrap()
    }

    /// A game's stream, and the state in its first snapshot.
    pub async fn stream(&self, game: &Game) -> (Socket, Value) {
        let mut socket = self.socket(&format!("{}/stream", game.path)).await;
        let snapshot = socket.expect("snapshot").await;
        (socket, snapshot)
    }
}

impl Socket {
    pub async fn send(&mut self, message: impl Into<Message>) {
        self.0.send(message.into()).await.unwrap();
    }

    /// The next frame, or the close code.
    pub async fn read(&mut self) -> Result<Value, u16> {
        loop {
            match tokio::time::timeout(PATIENCE, self.0.next())
                .await
                .expect("no frame came")
                .unwrap()
                .unwrap()
            {
                Message::Text(text) => return Ok(serde_json::from_str(&text).unwrap()),
                Message::Close(frame) => return Err(frame.unwrap().code.into()),
                _ => {}
            }
        }
    }

    /// The next frame that is not a heartbeat.
    pub async fn frame(&mut self) -> Value {
        loop {
            let frame = self.read().await.unwrap();
            if frame["type"] != "heartbeat" {
                return frame;
            }
        }
    }

    /// The state or the problem in the next frame, which must be of that type.
    pub async fn expect(&mut self, kind: &str) -> Value {
        let mut frame = self.frame().await;
        assert_eq!(frame["type"], kind, "{frame}");
        frame[if kind == "error" { "problem" } else { "game" }].take()
    }

    pub async fn close_code(&mut self) -> u16 {
        loop {
            if let Err(code) = self.read().await {
                return code;
            }
        }
    }
}
