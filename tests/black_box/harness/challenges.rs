use serde_json::{Value, json};

use super::{Player, Reply, Server};

pub struct Challenge {
    pub path: String,
    /// The route that joins it.
    pub games: String,
    pub id: Value,
}

impl Server {
    pub async fn new_challenge(&self, game: &str, fields: Value) -> Challenge {
        let Reply { status, headers, body } =
            self.post(&format!("/v1/{game}/challenges"), fields).await;
        assert_eq!(status, 201, "{body}");
        let path = headers["location"].to_str().unwrap().into();
        Challenge { path, games: format!("/v1/{game}/games"), id: body["id"].clone() }
    }

    pub async fn join(&self, challenge: &Challenge, player: &Player) -> Reply {
        self.post_as(player, &challenge.games, json!({ "challenge": challenge.id })).await
    }

    /// Joins with no player's token.
    pub async fn enter(&self, challenge: &Challenge, mut fields: Value) -> Reply {
        fields["challenge"] = challenge.id.clone();
        self.post(&challenge.games, fields).await
    }

    pub async fn standings(&self, challenge: &Challenge) -> Value {
        self.get(&challenge.path).await.ok()["standings"].take()
    }
}
