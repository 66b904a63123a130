//! Ends a connection whose request has begun and then dawdles. hyper's own timer cannot tell that
//! from a connection that is idle, which deserves longer.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep};

const IDLE: u8 = 0;
const IN_HEAD: u8 = 1;
const ANSWERING: u8 = 2;

/// Where a connection is in its exchange.
#[derive(Clone, Default)]
pub struct Exchange(Arc<AtomicU8>);

impl Exchange {
    pub fn answer(&self) -> Self {
        self.0.store(ANSWERING, Relaxed);
        self.clone()
    }

    pub fn await_next_request(self) {
        self.0.store(IDLE, Relaxed);
    }
}

pub struct TimedSocket {
    socket: TcpStream,
    exchange: Exchange,
    time_limit: Duration,
    /// Set only for a head that does not come in one piece.
    timer: Option<Pin<Box<Sleep>>>,
}

impl TimedSocket {
    pub fn new(socket: TcpStream, exchange: Exchange, time_limit: Duration) -> Self {
        Self { socket, exchange, time_limit, timer: None }
    }
}

impl AsyncRead for TimedSocket {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let Self { socket, exchange: Exchange(exchange), time_limit, timer } = self.get_mut();
        let read = Pin::new(socket).poll_read(context, buffer);
        match (&read, exchange.load(Relaxed)) {
            (Poll::Ready(_), IDLE) => {
                exchange.store(IN_HEAD, Relaxed);
                *timer = None;
            }
            (Poll::Pending, IN_HEAD) => {
                ready!(
                    timer
                        .get_or_insert_with(|| Box::pin(sleep(*time_limit)))
                        .as_mut()
                        .poll(context)
                );
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
            _ => {}
        }
        read
    }
}

impl AsyncWrite for TimedSocket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}
