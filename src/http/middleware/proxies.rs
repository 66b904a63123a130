//! Which client a request comes from, when proxies stand between.

use std::net::{IpAddr, Ipv6Addr};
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
        let mut hops = hops.map(|hop| str::from_utf8(hop).ok()?.trim().parse::<IpAddr>().ok());
        let mut client = peer;
        while self.contains(client)
            && let Some(Some(earlier)) = hops.next()
        {
            client = earlier.to_canonical();
        }
        subscriber(client)
    }
}

/// One subscriber commonly has a whole /64 of IPv6.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        other => other,
    }
}
