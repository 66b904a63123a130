//! What a long-lived process asks of the operating system. If that refuses, it manages without.

/// Call it within the runtime.
pub fn prepare() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
        use tokio::signal::unix::{SignalKind, signal};

        // The usual soft limit of 1,024 files would be met long before `--max-connections`.
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
        // Once this is caught, a limit on a file's size fails the write, as a full disk does, and kills nothing.
        let _ = signal(SignalKind::from_raw(Signal::XFSZ.as_raw()));
    }
}
