//! Routes, WebSockets, errors and limits. This is translation only: no game logic lives here.

mod body;
mod caller;
mod json;
mod middleware;
mod openapi;
mod problem;
mod request;
mod routes;
mod server;
mod stream;

use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state, map_request_with_state};
use tilewright_2048::Twenty48;
use tilewright_blocks::Blocks;
use tower_http::catch_panic::CatchPanicLayer;

pub use self::middleware::cors::{Origin, Origins};
pub use self::middleware::hosts::{AllowedHosts, HostName};
pub use self::middleware::keys::ApiKeys;
pub use self::middleware::policy::Policy;
pub use self::middleware::proxies::{Proxy, TrustedProxies};
use self::middleware::{guard, observation};
use self::openapi::{Document, own_game};
use self::request::Games;
use self::routes::{
    blocks, explorer, fallback, jobs, macroxue, metrics, page, per_game, players, probes,
};
pub use self::server::listener::serve;
use crate::jobs::Jobs;

pub fn router(
    (twenty48, blocks): (Games<Twenty48>, Games<Blocks>),
    jobs: Arc<Jobs>,
    policy: Arc<Policy>,
) -> Router {
    let services = jobs.services.clone();
    let sources = Arc::new((metrics::start(&services), twenty48.clone(), blocks.clone()));
    let mut document = Document::default();
    let own_games = [own_game::<Twenty48>(&mut document), own_game::<Blocks>(&mut document)];
    let api = Router::new()
        .merge(per_game::of_game(&mut document).with_state(twenty48.clone()))
        .merge(macroxue::routes(&mut document).with_state(twenty48))
        .merge(
            per_game::of_game(&mut document)
                .merge(blocks::routes(&mut document))
                .with_state(blocks),
        )
        .merge(players::routes(&mut document, &own_games).with_state(services.clone()))
        .merge(jobs::routes(&mut document).with_state(jobs))
        .merge(metrics::routes(&mut document).with_state(sources))
        .merge(probes::routes(&mut document).with_state(services.clone()));
    let access = std::mem::take(&mut document.access);
    let guard = Arc::new(guard::Guard { policy: policy.clone(), services, access });
    api.merge(explorer::routes(document.into_yaml()))
        .merge(page::routes())
        .fallback(fallback::unknown_route)
        .method_not_allowed_fallback(fallback::unknown_method)
        .layer((
            from_fn(observation::observe),
            map_request_with_state(guard.clone(), guard::slow_preflights),
            policy.origins.layer(),
            CatchPanicLayer::custom(fallback::after_panic),
            from_fn_with_state(guard, guard::serve),
        ))
}
