//! A connection's socket, with the two timers that hyper lacks: for a request's head that has begun
//! and then stalls, and for the rest of a body that was refused.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use futures_util::{StreamExt, stream};
use hyper::body::Incoming;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep};

use crate::live::ClientQuota;

const IDLE: u8 = 0;
const IN_HEAD: u8 = 1;
const ANSWERING: u8 = 2;

/// Closing on unread data resets the connection, and the client might never see its refusal. So the
/// rest of a body is read and dropped, for this long.
const LINGER: Duration = Duration::from_secs(1);

/// Where a connection is in its exchange.
#[derive(Default)]
pub struct Exchange {
    phase: AtomicU8,
    has_unread_body: AtomicBool,
}

impl Exchange {
    /// Gives the request's body, which notes when it has been read to its end.
    pub fn begin(self: &Arc<Self>, body: Incoming) -> Body {
        self.phase.store(ANSWERING, Relaxed);
        if body.is_end_stream() {
            return Body::empty();
        }
        self.has_unread_body.store(true, Relaxed);
        let exchange = self.clone();
        let end = stream::poll_fn(move |_| {
            exchange.has_unread_body.store(false, Relaxed);
            Poll::Ready(None)
        });
        Body::from_stream(Body::new(body).into_data_stream().chain(end))
    }

    pub fn finish(&self, response: &mut Response) {
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            return;
        }
        self.phase.store(IDLE, Relaxed);
        // hyper would close the connection without saying so.
        if self.has_unread_body.load(Relaxed) {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
    }
}

pub struct TimedSocket {
    socket: TcpStream,
    exchange: Arc<Exchange>,
    time_limit: Duration,
    /// Set only for a head that does not come in one piece.
    timer: Option<Pin<Box<Sleep>>>,
    linger: Option<Pin<Box<Sleep>>>,
    quota: ClientQuota,
}

impl TimedSocket {
    pub fn new(
        socket: TcpStream,
        exchange: Arc<Exchange>,
        time_limit: Duration,
        quota: ClientQuota,
    ) -> Self {
        Self { socket, exchange, time_limit, timer: None, linger: None, quota }
    }
}

impl AsyncRead for TimedSocket {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let Self { socket, exchange, time_limit, timer, .. } = self.get_mut();
        let read = Pin::new(socket).poll_read(context, buffer);
        match (&read, exchange.phase.load(Relaxed)) {
            (Poll::Ready(_), IDLE) => {
                exchange.phase.store(IN_HEAD, Relaxed);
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
        let Self { socket, exchange, linger, quota, .. } = &mut *self;
        if linger.is_none() {
            ready!(Pin::new(&mut *socket).poll_shutdown(context))?;
        }
        while exchange.has_unread_body.load(Relaxed)
            && linger
                .get_or_insert_with(|| Box::pin(sleep(LINGER)))
                .as_mut()
                .poll(context)
                .is_pending()
        {
            // A client that is past its rate can only wait for the timer.
            if !quota.charge_transfer(0).is_zero() {
                return Poll::Pending;
            }
            let mut dropped = [MaybeUninit::uninit(); 64 << 10];
            let mut dropped = ReadBuf::uninit(&mut dropped);
            ready!(Pin::new(&mut *socket).poll_read(context, &mut dropped))?;
            quota.charge_transfer(dropped.filled().len());
            if dropped.filled().is_empty() {
                break;
            }
        }
        Poll::Ready(Ok(()))
    }
}
