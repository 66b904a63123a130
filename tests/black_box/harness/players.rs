use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::{Reply, Server};

pub struct Player {
    pub path: String,
    pub token: String,
}

impl Server {
    pub async fn new_player(&self, name: &str) -> Player {
        let Reply { status, headers, body } =
            self.post("/v1/players", json!({ "name": name })).await;
        assert_eq!(status, 201, "{body}");
        let path = headers["location"].to_str().unwrap().into();
        Player { path, token: body["token"].as_str().unwrap().into() }
    }

    pub fn as_player(&self, player: &Player, method: Method, path: &str) -> RequestBuilder {
        self.request(method, path).bearer_auth(&player.token)
    }

    pub async fn get_as(&self, player: &Player, path: &str) -> Reply {
        Reply::to(self.as_player(player, Method::GET, path)).await
    }

    pub async fn post_as(&self, player: &Player, path: &str, body: Value) -> Reply {
        Reply::to(self.as_player(player, Method::POST, path).json(&body)).await
    }
}
