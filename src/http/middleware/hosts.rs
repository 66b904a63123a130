//! The host names that the server answers to.
//!
//! A page can point its own name at a private address, and then call the server as its own origin.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::HeaderMap;
use axum::http::header::HOST;
use axum::http::uri::Authority;
use tilewright_core::quoted;

use crate::http::problem::{Code, Problem};

/// A name without a port, or `*` for any.
#[derive(Clone, PartialEq)]
pub struct HostName(String);

impl HostName {
    pub fn any() -> Self {
        Self("*".into())
    }
}

impl FromStr for HostName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let authority: Authority =
            text.parse().map_err(|_| "expected a name such as games.example.com")?;
        Ok(Self(authority.host().trim_end_matches('.').to_ascii_lowercase()))
    }
}

/// Beside these, addresses and `localhost` are always allowed: nobody else can point them anywhere.
pub struct AllowedHosts(pub Vec<HostName>);

impl AllowedHosts {
    pub fn check(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let is_open = self.0.iter().any(|name| name.0 == "*");
        let Some(host) = headers.get(HOST).filter(|_| !is_open) else { return Ok(()) };
        let host = String::from_utf8_lossy(host.as_bytes());
        if host.parse().is_ok_and(|name| self.allows(&name)) {
            return Ok(());
        }
        let detail = format!(
            "Host: this server answers to {} only if --allowed-host names it",
            quoted(&host)
        );
        Err(Problem::new(Code::ForbiddenHost, detail))
    }

    fn allows(&self, name: &HostName) -> bool {
        name.0.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name.0.rsplit('.').next() == Some("localhost")
            || self.0.contains(name)
    }
}
