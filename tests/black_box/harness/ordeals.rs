//! What must hold on every database: no answered move is lost, and no race has two winners.

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{Game, Server};

/// Moves until the server stops answering, and gives the last state that it answered with.
async fn play_until_cut_off(
    http: &reqwest::Client,
    url: String,
    game: &Game,
    mut state: Value,
    enough: &Notify,
) -> Value {
    for answered in 0.. {
        let fields = json!({ "move": state["legal_moves"][0], "seq": state["seq"] });
        let Ok(response) = http.post(&url).bearer_auth(&game.token).json(&fields).send().await
        else {
            break;
        };
        assert_eq!(response.status(), 200);
        let Ok(next) = response.json().await else { break };
        state = next;
        if answered == 30 {
            enough.notify_one();
        }
    }
    state
}

impl Server {
    /// Kills the server again and again while it is answering moves. Gives how many it answered.
    pub async fn crash_under_load(&mut self, rounds: usize, players: usize) -> u64 {
        let games = join_all((0..players).map(|_| self.create(json!({ "size": 12 })))).await;
        let mut answered_in_all = 0;
        for _ in 0..rounds {
            let states = join_all(games.iter().map(|game| self.state(game))).await;
            let (http, address, enough) = (self.http.clone(), self.address.clone(), Notify::new());
            let players = games.iter().zip(states).map(|(game, state)| {
                play_until_cut_off(
                    &http,
                    format!("http://{address}{}/moves", game.path),
                    game,
                    state,
                    &enough,
                )
            });
            let killer = async {
                enough.notified().await;
                self.kill();
            };
            let (answered, ()) = tokio::join!(join_all(players), killer);
            self.crash_and_restart();

            answered_in_all = 0;
            for (game, answered) in games.iter().zip(answered) {
                let (found, seq) = (self.state(game).await, answered["seq"].as_u64().unwrap());
                assert!(
                    found == answered || found["seq"] == seq + 1,
                    "answered {answered}, found {found}"
                );
                // Whether or not the move in flight was committed, its retry applies exactly once.
                let retry = json!({ "move": answered["legal_moves"][0], "seq": seq });
                assert_eq!(self.play(game, retry).await.ok()["seq"], seq + 1);
                answered_in_all += seq + 1;
            }
        }
        answered_in_all
    }
}

/// In several games at once, two clients send different moves at each `seq`, one to each server.
/// One wins, the other is shown the winner's state, and so is a spectator on each.
pub async fn race(servers: [&Server; 2], rounds: u64) {
    let one_game = async || {
        let game = servers[0].create(json!({ "size": 8 })).await;
        let mut sockets = join_all(servers.map(|server| server.stream(&game))).await;
        let mut state = game.first_state.clone();
        for seq in 0..rounds {
            let attempt = |side: usize| {
                servers[side].play(&game, json!({ "move": state["legal_moves"][side], "seq": seq }))
            };
            let mut replies = join_all([attempt(0), attempt(1)]).await;
            replies.sort_by_key(|reply| reply.status);
            let lost = replies.pop().unwrap().problem(409, "stale_seq", "");
            state = replies.pop().unwrap().ok();
            assert_eq!((&lost["game"], &state["seq"]), (&state, &json!(seq + 1)));
            for (socket, _) in &mut sockets {
                assert_eq!(socket.expect("move").await, state);
            }
        }
    };
    join_all([(); 8].map(|()| one_game())).await;
}
