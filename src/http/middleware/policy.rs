//! The operator's settings for who may ask what.

use std::time::Duration;

use super::cors::Origins;
use super::hosts::AllowedHosts;
use super::keys::ApiKeys;
use super::proxies::TrustedProxies;

pub struct Policy {
    /// Whether anyone may be calling. If not, clients have no quota, and need a key only if one is set.
    pub is_public: bool,
    pub hosts: AllowedHosts,
    pub origins: Origins,
    pub keys: ApiKeys,
    pub proxies: TrustedProxies,
    pub max_connections: usize,
    /// From the first byte of a request's headers to the last.
    pub header_timeout: Duration,
    /// For a connection to send a request's headers, or to take some of an answer.
    pub idle_timeout: Duration,
    pub body_timeout: Duration,
}
