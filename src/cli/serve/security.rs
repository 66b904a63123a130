//! The settings that keep a server safe in public.

use std::net::IpAddr;
use std::time::Duration;

use clap::Args;
use clap::builder::BoolishValueParser;
use tilewright_core::{Bounded, TimeMs};

use super::node::Count;
use crate::cli::Failure;
use crate::http::{
    AllowedHosts, ApiKeys, HostName, Origin, Origins, Policy, Proxy, TrustedProxies,
};
use crate::live::ClientLimits;

type Rate = Bounded<0, 100_000_000>;

#[derive(Args)]
#[command(next_help_heading = "On the open internet")]
pub struct SecurityArgs {
    /// Limit each client's rates, and need a key for jobs [default: unless --listen is a loopback address]
    #[arg(long, env = "TILEWRIGHT_PUBLIC", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    public: Option<bool>,
    /// Jobs, uploads and metrics then need it as X-API-Key, and it lifts the rate limits; may be repeated
    #[arg(
        long,
        env = "TILEWRIGHT_API_KEY",
        value_name = "KEY",
        value_delimiter = ',',
        hide_env_values = true
    )]
    api_key: Vec<String>,
    /// Answer to these host names, or with * to any, beside addresses and localhost [default: any if public, or else none]
    #[arg(long, env = "TILEWRIGHT_ALLOWED_HOST", value_name = "NAME", value_delimiter = ',')]
    allowed_host: Vec<HostName>,
    /// Trust web pages from these origins, and refuse all others [default: any may play, within a quota]
    #[arg(long, env = "TILEWRIGHT_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    cors_origin: Vec<Origin>,
    /// Believe the X-Forwarded-For of these addresses or ranges
    #[arg(long, env = "TILEWRIGHT_TRUSTED_PROXY", value_name = "CIDR", value_delimiter = ',')]
    trusted_proxy: Vec<Proxy>,
    /// Each client's moves and other requests a second, if public; 0 is no limit
    #[arg(long, env = "TILEWRIGHT_MOVE_RATE", value_name = "N", default_value = "50")]
    move_rate: Rate,
    /// Each client's milliseconds of search a second, if public; 0 is no limit
    #[arg(long, env = "TILEWRIGHT_SEARCH_RATE", value_name = "MS", default_value = "500")]
    search_rate: Rate,
    /// Each client's KiB a second of large bodies, answers and frames, if public; more are slowed, and 0 is no limit
    #[arg(long, env = "TILEWRIGHT_TRANSFER_RATE", value_name = "KIB", default_value = "8192")]
    transfer_rate: Rate,
    /// Each client's KiB a day of new games and moves, if public; 0 is no limit
    #[arg(long, env = "TILEWRIGHT_STORAGE_RATE", value_name = "KIB", default_value = "32768")]
    storage_rate: Rate,
    /// The most connections and sockets at once
    #[arg(long, env = "TILEWRIGHT_MAX_CONNECTIONS", value_name = "N", default_value = "20000")]
    max_connections: Count,
    /// The most of them from one client, if public
    #[arg(
        long,
        env = "TILEWRIGHT_MAX_CLIENT_CONNECTIONS",
        value_name = "N",
        default_value = "256"
    )]
    max_client_connections: Count,
    /// The most games that bots play at once for one client, if public
    #[arg(long, env = "TILEWRIGHT_MAX_CLIENT_BOT_GAMES", value_name = "N", default_value = "32")]
    max_client_bot_games: Count,
    /// The most that a request's headers may take, from their first byte
    #[arg(long, env = "TILEWRIGHT_HEADER_TIMEOUT_MS", value_name = "MS", default_value = "10000")]
    header_timeout_ms: TimeMs,
    /// A connection is closed if it takes this long to send its next request's headers, or to read any of an answer
    #[arg(long, env = "TILEWRIGHT_IDLE_TIMEOUT_MS", value_name = "MS", default_value = "30000")]
    idle_timeout_ms: TimeMs,
    /// The most that a request's body may take to arrive
    #[arg(long, env = "TILEWRIGHT_BODY_TIMEOUT_MS", value_name = "MS", default_value = "60000")]
    body_timeout_ms: TimeMs,
}

impl SecurityArgs {
    pub fn client_limits(&self) -> ClientLimits {
        ClientLimits {
            requests_per_second: self.move_rate.get(),
            search_ms_per_second: self.search_rate.get(),
            bytes_per_second: self.transfer_rate.get() << 10,
            stored_bytes_per_day: self.storage_rate.get() << 10,
            connections: self.max_client_connections.get() as usize,
            bot_games: self.max_client_bot_games.get() as usize,
        }
    }

    /// `listen` is the flag as it was written, and `address` what it came to.
    pub fn policy(&self, listen: &str, address: IpAddr) -> Result<Policy, Failure> {
        let keys = ApiKeys::new(&self.api_key);
        let is_public = self.public.unwrap_or(!address.to_canonical().is_loopback());
        let mut hosts = self.allowed_host.clone();
        // Passing as a public server's own page earns nothing, so any name will do.
        hosts.extend((is_public && hosts.is_empty()).then(HostName::any));
        hosts.extend(listen.parse());
        Ok(Policy {
            is_public,
            hosts: AllowedHosts(hosts),
            origins: Origins::new(self.cors_origin.clone()),
            keys: keys.map_err(|why| Failure::BadInput(format!("--api-key: {why}")))?,
            proxies: TrustedProxies(self.trusted_proxy.clone()),
            max_connections: self.max_connections.get() as usize,
            header_timeout: Duration::from_millis(self.header_timeout_ms.get()),
            idle_timeout: Duration::from_millis(self.idle_timeout_ms.get()),
            body_timeout: Duration::from_millis(self.body_timeout_ms.get()),
        })
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        security: SecurityArgs,
    }

    #[test]
    fn any_address_but_loopback_is_public_unless_told_otherwise() {
        for (address, flag, is_public) in [
            ("127.0.0.1", None, false),
            ("::1", None, false),
            ("0.0.0.0", None, true),
            ("192.0.2.1", None, true),
            ("::", Some("--public=false"), false),
            ("127.0.0.1", Some("--public"), true),
        ] {
            let Flags { security } = Flags::parse_from(["serve"].into_iter().chain(flag));
            let policy = security.policy(address, address.parse().unwrap()).unwrap();
            assert_eq!(policy.is_public, is_public, "{address}");
        }
    }
}
