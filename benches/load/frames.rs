//! A reader of WebSocket frames that does next to nothing. A full client would take a tenth of the cores that it shares.

use tokio::io::{self, AsyncReadExt, BufReader};
use tokio::net::TcpStream;

/// Reads the next frame's payload.
pub async fn read_frame(
    connection: &mut BufReader<TcpStream>,
    payload: &mut Vec<u8>,
) -> io::Result<()> {
    let length = match connection.read_u16().await?.to_be_bytes() {
        [_, 127] => connection.read_u64().await?,
        [_, 126] => connection.read_u16().await?.into(),
        [_, length] => length.into(),
    };
    payload.resize(length as usize, 0);
    connection.read_exact(payload).await.map(drop)
}
