//! A socket that follows a challenge.

use std::convert::Infallible;

use axum::extract::ws::close_code;
use tilewright_core::Invalid;

use super::socket::{End, Socket, text_of};
use crate::live::RaceFeed;

pub async fn run(feed: RaceFeed, mut socket: Socket) {
    let shutdown = socket.caller.services.shutdown.clone();
    let end = shutdown.run_until_cancelled(follow(feed, &mut socket)).await;
    socket.close(end.and_then(Result::err)).await;
}

async fn follow(mut feed: RaceFeed, socket: &mut Socket) -> Result<Infallible, End> {
    loop {
        tokio::select! {
            (frame, is_last) = feed.next() => {
                socket.send([text_of(frame)]).await?;
                if is_last {
                    return Err(End::Close(close_code::NORMAL, "the challenge is over"));
                }
            }
            event = socket.next_event() => if socket.handle(event).await?.is_some() {
                let detail = "a challenge's stream takes no messages; moves go to a game's own";
                socket.refuse(Invalid::request(detail).into()).await?;
            },
        }
    }
}
