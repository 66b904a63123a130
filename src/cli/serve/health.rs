//! `tilewright health`, for an image that has no shell and no curl.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use clap::Args;
use tilewright_core::quoted;

use super::server::DEFAULT_ADDRESS;
use crate::cli::{Failure, print};

const TIMEOUT: Duration = Duration::from_secs(8);
const LONGEST_LINE: u64 = 200;

#[derive(Args)]
pub struct Health {
    /// The server's own --listen
    #[arg(long, env = "TILEWRIGHT_LISTEN", value_name = "HOST:PORT", default_value = DEFAULT_ADDRESS)]
    listen: String,
}

impl Health {
    pub fn run(self) -> Result<(), Failure> {
        let addresses = self.listen.to_socket_addrs();
        let addresses = addresses.map_err(|why| {
            Failure::BadInput(format!("--listen: {}: {why}", quoted(&self.listen)))
        })?;
        let mut outcome = Err(io::Error::other("it has no address"));
        for address in addresses {
            outcome = outcome.or_else(|_| ask(address));
        }
        outcome
            .map_err(|why| Failure::runtime(format_args!("{} is not ready", self.listen), why))?;
        print("ready")
    }
}

fn ask(mut address: SocketAddr) -> io::Result<()> {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    let mut connection = TcpStream::connect_timeout(&address, TIMEOUT)?;
    connection.set_read_timeout(Some(TIMEOUT))?;
    connection
        .write_all(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
    let mut status = String::new();
    BufReader::new(connection.take(LONGEST_LINE)).read_line(&mut status)?;
    match status.starts_with("HTTP/1.1 200") {
        true => Ok(()),
        false => Err(io::Error::other(format!("it answered {}", quoted(status.trim_end())))),
    }
}
