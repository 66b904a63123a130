//! Which client a request comes from, when proxies stand between.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use axum::http::HeaderMap;
use ipnet::IpNet;

/// An address, or a range such as `10.0.0.0/8`.
#[derive(Clone, Copy)]
pub struct Proxy(IpNet);

impl FromStr for Proxy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        range.map(Self).map_err(|_| "expected an address, or a range such as 10.0.0.0/8")
    }
}

pub struct TrustedProxies(pub Vec<Proxy>);

impl TrustedProxies {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|proxy| proxy.0.contains(&address))
    }

    /// The last address in the chain that is no trusted proxy's. A client can make up those before it.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut hops = hops.map(|hop| address_of(str::from_utf8(hop).ok()?.trim()));
        let mut client = peer;
        while self.contains(client)
            && let Some(Some(earlier)) = hops.next()
        {
            client = earlier.to_canonical();
        }
        subscriber(client)
    }
}

/// Some proxies write a port too, and an IPv6 address in brackets.
fn address_of(hop: &str) -> Option<IpAddr> {
    let bare = || hop.trim_matches(['[', ']']).parse().ok();
    hop.parse().map(|own: SocketAddr| own.ip()).ok().or_else(bare)
}

/// One subscriber commonly has a whole /64 of IPv6.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_have_a_port_or_brackets() {
        let proxies = TrustedProxies(vec!["10.0.0.0/8".parse().unwrap()]);
        for (chain, client) in [
            ("192.0.2.7:51234", "192.0.2.7"),
            ("192.0.2.9, 192.0.2.7:1, 10.0.0.2:443", "192.0.2.7"),
            ("[2001:db8::7]:51234", "2001:db8::"),
            ("[2001:db8::7]", "2001:db8::"),
            ("[::ffff:192.0.2.7]:80", "192.0.2.7"),
            ("192.0.2.7, unknown", "10.0.0.1"),
        ] {
            let headers = HeaderMap::from_iter([(
                "x-forwarded-for".parse().unwrap(),
                chain.parse().unwrap(),
            )]);
            let found = proxies.client("10.0.0.1".parse().unwrap(), &headers);
            assert_eq!(found.to_string(), client, "{chain}");
        }
    }
}
