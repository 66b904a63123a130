//! A challenge's stream.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Game, Postgres, Server, Socket};

/// What a spectator knows, by each game's id.
struct Spectator {
    socket: Socket,
    standings: BTreeMap<String, Value>,
    games: BTreeMap<String, Value>,
    last_type: Value,
}

fn id_of(game: &Game) -> &str {
    game.first_state["id"].as_str().unwrap()
}

impl Spectator {
    async fn of(server: &Server, path: &str) -> Self {
        let socket = server.socket(&format!("{path}/stream")).await;
        Self { socket, standings: BTreeMap::new(), games: BTreeMap::new(), last_type: Value::Null }
    }

    async fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            let frame = self.socket.frame().await;
            let rows = |list: &Value| {
                let keyed = |row: &Value| (row["id"].as_str().unwrap().to_owned(), row.clone());
                list.as_array().unwrap().iter().map(keyed).collect::<Vec<_>>()
            };
            if frame["type"] != "update" {
                self.standings.clear();
                self.games.clear();
            }
            self.standings.extend(rows(&frame.get("challenge").unwrap_or(&frame)["standings"]));
            self.games.extend(rows(&frame["games"]));
            self.last_type = frame["type"].clone();
        }
    }

    async fn until_moves(&mut self, game: &Game, count: u64) {
        self.until(|own| {
            own.standings.get(id_of(game)).is_some_and(|row| row["move_count"] == count)
        })
        .await;
    }
}

async fn race(players: &Server, stands: &Server) {
    for (game, rules, field, lag) in [
        ("2048", json!({ "seats": 3 }), "board", 0),
        ("blocks", json!({ "seats": 3, "rules": { "max_pieces": 12 } }), "field", 1),
    ] {
        let challenge = players.new_challenge(game, rules).await;
        let mut spectator = Spectator::of(stands, &challenge.path).await;
        let fast = players.enter(&challenge, json!({ "player": "Ada" })).await.game();
        let mut states = vec![fast.first_state.clone()];
        for _ in 0..8 {
            states.push(players.play_on(&fast, 1).await);
        }
        let bot = players.enter(&challenge, json!({ "bot": "random", "pace_ms": 0 })).await.game();
        spectator.until_moves(&fast, 8).await;
        spectator
            .until(|own| own.standings.get(id_of(&bot)).is_some_and(|row| row["over"] == true))
            .await;
        assert!(spectator.games.is_empty(), "a seat is still free");

        let slow = players.enter(&challenge, json!({})).await.game();
        for moves in 1..=4 {
            players.play_on(&slow, 1).await;
            spectator.until_moves(&slow, moves).await;
            // The horizon is read just before the standings, so it may follow a frame later.
            spectator.until(|own| own.games[id_of(&fast)]["move_count"] == moves - lag).await;
            assert!(spectator.games.values().all(|shown| shown["move_count"] == moves - lag));
            let (shown, state) = (&spectator.games[id_of(&fast)], &states[(moves - lag) as usize]);
            assert_eq!(
                (&shown["position"][field], &shown["score"]),
                (&state[field], &state["score"])
            );
        }
        assert_eq!((spectator.games.len(), &spectator.last_type), (3, &json!("update")));
        let mut late = Spectator::of(stands, &challenge.path).await;
        late.until(|own| own.last_type == "snapshot").await;
        assert_eq!((&late.standings, &late.games), (&spectator.standings, &spectator.games));

        let end = players.play_on(&fast, 10_000).await;
        players.delete(&slow).await;
        spectator.until(|own| own.last_type == "over").await;
        assert_eq!(spectator.games[id_of(&fast)]["position"][field], end[field]);
        assert_eq!(spectator.socket.close_code().await, 1000);
    }
}

#[tokio::test]
async fn spectators_see_every_game_as_far_as_the_slowest_person_has_come() {
    let server = Server::start();
    race(&server, &server).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn spectators_see_a_race_on_another_node() {
    let database = Postgres::fresh();
    race(&Server::on(&database.url(), &[]), &Server::on(&database.url(), &[])).await;
}

#[tokio::test]
async fn a_race_between_bots_is_shown_as_it_goes() {
    let server = Server::start();
    let challenge = server.new_challenge("2048", json!({ "size": 16, "seats": 2 })).await;
    for bot in ["random", "empties"] {
        server.enter(&challenge, json!({ "bot": bot, "depth": 1, "pace_ms": 10 })).await.game();
    }
    let mut spectator = Spectator::of(&server, &challenge.path).await;
    let is_under_way = |shown: &&Value| shown["move_count"].as_u64() > Some(5);
    spectator.until(|own| own.games.values().filter(is_under_way).count() == 2).await;
    spectator.socket.send("{}").await;
    while spectator.socket.frame().await["type"] != "error" {}
}
