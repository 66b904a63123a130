//! Ctrl-C and SIGTERM: the first lets a command finish up, and the second aborts it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, process, thread};

use tilewright_core::ThreadExecutor;
use tokio::signal;

use super::Failure;
use super::flags::{Threads, thread_count};

/// Sets what the first signal does.
pub fn on_first(finish_up: impl FnOnce() + Send + 'static) -> Result<(), Failure> {
    let listen = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let mut next_signal = {
            let _context = runtime.enter();
            signals()?
        };
        thread::Builder::new().name("signals".into()).spawn(move || {
            runtime.block_on(next_signal());
            finish_up();
            runtime.block_on(next_signal());
            process::exit(Failure::RUNTIME_CODE.into());
        })
    };
    listen().map(drop).map_err(|error| Failure::runtime("cannot catch Ctrl-C", error))
}

/// A flag that the first signal raises.
pub fn flag() -> Result<&'static AtomicBool, Failure> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    on_first(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    Ok(&INTERRUPTED)
}

/// The threads asked for, which the first signal cancels.
pub fn executor(threads: Option<Threads>) -> Result<ThreadExecutor<'static>, Failure> {
    Ok(ThreadExecutor { count: thread_count(threads), interrupt: Some(flag()?) })
}

/// SIGHUP is left alone, so that `nohup` works.
#[cfg(unix)]
fn signals() -> io::Result<impl AsyncFnMut() + Send> {
    use signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn signals() -> io::Result<impl AsyncFnMut() + Send> {
    let mut ctrl_c = signal::windows::ctrl_c()?;
    Ok(async move || _ = ctrl_c.recv().await)
}

/// Stops an executor's work as an interrupt would.
pub fn cancel(executor: &ThreadExecutor) {
    if let Some(flag) = executor.interrupt {
        flag.store(true, Ordering::Relaxed);
    }
}
