use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::{MIDGAME, Server, eventually};

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// The JSON, or else the text as a string.
    pub body: Value,
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await.unwrap();
        Self { status, headers, body: serde_json::from_str(&text).unwrap_or(text.into()) }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    /// Asserts a problem with that status and code, whose detail has those words.
    #[track_caller]
    pub fn problem(self, status: u16, code: &str, words: &str) -> Value {
        let body = self.body;
        assert_eq!(
            (self.status, &body["status"], &body["code"]),
            (status, &json!(status), &json!(code)),
            "{body}"
        );
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert!(body["detail"].as_str().unwrap().contains(words), "{body}");
        body
    }

    /// Asserts that a game was made.
    #[track_caller]
    pub fn game(self) -> Game {
        assert_eq!(self.status, 201, "{}", self.body);
        let mut first_state = self.body;
        let token = first_state
            .as_object_mut()
            .unwrap()
            .remove("token")
            .unwrap()
            .as_str()
            .unwrap()
            .to_owned();
        Game { path: self.headers["location"].to_str().unwrap().to_owned(), token, first_state }
    }
}

/// One field of each row of a list.
pub fn column(list: &Value, name: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

pub struct Game {
    pub path: String,
    pub token: String,
    pub first_state: Value,
}

impl Server {
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("http://{}{path}", self.address))
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    /// Sends no `Content-Type`, which the server must not need.
    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).body(body.to_string())).await
    }

    pub async fn best_move(&self, query: Value) -> Reply {
        self.post("/v1/2048/best-move", query).await
    }

    pub async fn create(&self, fields: Value) -> Game {
        self.post("/v1/2048/games", fields).await.game()
    }

    pub async fn state(&self, game: &Game) -> Value {
        Reply::to(self.as_owner(Method::GET, game, "")).await.ok()
    }

    pub async fn replay(&self, game: &Game) -> Value {
        Reply::to(self.as_owner(Method::GET, game, "/replay")).await.ok()
    }

    /// A request below a game's path, with its token.
    pub fn as_owner(&self, method: Method, game: &Game, tail: &str) -> RequestBuilder {
        self.request(method, &format!("{}{tail}", game.path)).bearer_auth(&game.token)
    }

    pub async fn play(&self, game: &Game, fields: Value) -> Reply {
        Reply::to(self.as_owner(Method::POST, game, "/moves").json(&fields)).await
    }

    pub async fn undo(&self, game: &Game, fields: Value) -> Reply {
        Reply::to(self.as_owner(Method::POST, game, "/undo").json(&fields)).await
    }

    pub async fn amend(&self, game: &Game, fields: Value) -> Reply {
        Reply::to(self.as_owner(Method::PATCH, game, "").json(&fields)).await
    }

    pub async fn hint(&self, game: &Game, query: &str) -> Reply {
        Reply::to(self.as_owner(Method::GET, game, &format!("/hint?{query}"))).await
    }

    pub async fn delete(&self, game: &Game) {
        assert_eq!(Reply::to(self.as_owner(Method::DELETE, game, "")).await.status, 204);
    }

    /// The first legal move in 2048, and the placement that the simplest bot likes in blocks.
    pub async fn some_move(&self, state: &Value) -> Value {
        if let Some(moves) = state.get("legal_moves") {
            return moves[0].clone();
        }
        let query = json!({ "rules": state["rules"], "field": state["field"], "piece": state["piece"], "bot": "dt10", "depth": 1 });
        self.post("/v1/blocks/best-move", query).await.ok()["move"].take()
    }

    /// Plays such moves until the game is over or has had `most` more moves.
    pub async fn play_on(&self, game: &Game, most: usize) -> Value {
        let mut state = self.state(game).await;
        for _ in 0..most {
            if state["over"] == false {
                state = self.play(game, json!({ "move": self.some_move(&state).await })).await.ok();
            }
        }
        state
    }

    pub async fn state_when(&self, game: &Game, holds: impl Fn(&Value) -> bool) -> Value {
        eventually("the game gets there", async || Some(self.state(game).await).filter(&holds))
            .await
    }

    /// The value on the line that starts so, or 0 if there is none yet.
    pub async fn metric(&self, name: &str) -> u64 {
        let text = self.get("/metrics").await.ok();
        let value = text.as_str().unwrap().lines().find_map(|line| line.strip_prefix(name));
        value.map_or(0, |value| value.trim().parse().unwrap())
    }

    /// Starts a search that would take years. It lasts as long as the connection.
    pub async fn endless_search(&self) -> TcpStream {
        let mut connection = TcpStream::connect(&self.address).await.unwrap();
        let target = format!("/v1/2048/best-move?board={MIDGAME}&depth=64");
        let request = format!("GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n");
        connection.write_all(request.as_bytes()).await.unwrap();
        connection
    }

    /// Waits until that many searches are running or waiting.
    pub async fn until_searches(&self, count: u64) {
        eventually("the searches are counted", async || {
            let load = self.get("/readyz").await.ok();
            (load["running"].as_u64()? + load["waiting"].as_u64()? == count).then_some(())
        })
        .await;
    }
}
