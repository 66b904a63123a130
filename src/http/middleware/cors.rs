//! Which web pages may call the server.

use std::str::FromStr;
use std::time::Duration;

use axum::http::header::{HOST, LOCATION, ORIGIN, RETRY_AFTER};
use axum::http::{HeaderMap, HeaderValue, Method, Uri};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::observation::REQUEST_ID;
use crate::http::problem::{Code, Problem};

/// An origin as a browser sends it: `scheme://host`, and a port unless it is the default.
#[derive(Clone, Debug)]
pub struct Origin(HeaderValue);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected an origin such as https://example.com, with no path";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
        let (Some(scheme), Some(host), "/", None) =
            (uri.scheme_str(), uri.host(), uri.path(), uri.query())
        else {
            return Err(EXPECTED);
        };
        let port =
            uri.port_u16().filter(|&port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        format!("{scheme}://{host}{port}").parse().map(Self).map_err(|_| EXPECTED)
    }
}

/// The origins that are allowed. With none listed, all are.
pub struct Origins(Vec<HeaderValue>);

impl Origins {
    pub fn new(origins: Vec<Origin>) -> Self {
        Self(origins.into_iter().map(|origin| origin.0).collect())
    }

    pub fn layer(&self) -> CorsLayer {
        let allowed = if self.0.is_empty() {
            AllowOrigin::any()
        } else {
            AllowOrigin::list(self.0.iter().cloned())
        };
        CorsLayer::new()
            .allow_origin(allowed)
            .allow_methods([Method::GET, Method::POST, Method::PATCH, Method::DELETE])
            // A wildcard would not cover `Authorization`.
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([RETRY_AFTER, LOCATION, REQUEST_ID])
            // Lets a public page call a server on its user's own machine.
            .allow_private_network(true)
            .max_age(Duration::from_secs(3600))
    }

    /// Whether a request comes from a page on another origin, which the operator has not listed.
    /// If any are listed, such a page is refused. CORS alone would not do that: it does not cover
    /// WebSockets, and it only hides the answer to a simple POST.
    pub fn is_unlisted(&self, headers: &HeaderMap) -> Result<bool, Problem> {
        // A browser names no origin when it fetches an image or a script.
        let is_cross_site = |site: &HeaderValue| site == "cross-site" || site == "same-site";
        match headers.get(ORIGIN) {
            None => Ok(headers.get("sec-fetch-site").is_some_and(is_cross_site)),
            Some(origin) if is_own(origin, headers) || self.0.contains(origin) => Ok(false),
            Some(_) if self.0.is_empty() => Ok(true),
            Some(_) => Err(Problem::new(
                Code::ForbiddenOrigin,
                "the page's origin is not one that this server's --cors-origin lists",
            )),
        }
    }
}

fn is_own(origin: &HeaderValue, headers: &HeaderMap) -> bool {
    let host = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
    host.zip(headers.get(HOST)).is_some_and(|((_, host), own)| own == host)
}

/// Refuses a page on any other origin. Any page that a user visits could otherwise fill their disk and their cores.
pub fn refuse_foreign(headers: &HeaderMap) -> Result<(), Problem> {
    match headers.get(ORIGIN) {
        Some(origin) if !is_own(origin, headers) => Err(Problem::new(
            Code::ForbiddenOrigin,
            "a page on another origin may not write jobs or models",
        )),
        _ => Ok(()),
    }
}
