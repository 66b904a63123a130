//! A child process that is sent lines and answers in lines, and can never block its parent.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// A longer line is cut into parts.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How long it may take to exit by itself.
const TIME_TO_EXIT: Duration = Duration::from_millis(200);

pub enum Silence {
    TimedOut,
    /// With its exit status in words.
    Ended(String),
}

/// It is killed when this is dropped.
pub struct Process {
    child: Child,
    /// Each with the time to write it at.
    input: Sender<(Instant, String)>,
    /// Each with the time that it was read at.
    output: Receiver<(Instant, Vec<u8>)>,
}

impl Process {
    /// The first word is the program.
    pub fn spawn(words: &[String]) -> io::Result<Self> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((input, to_write), (read, output)) =
            (mpsc::channel::<(Instant, String)>(), mpsc::sync_channel(4));
        let process = Self { child, input, output };
        thread::Builder::new().spawn(move || {
            to_write.into_iter().try_for_each(|(time, lines)| {
                thread::sleep(time.saturating_duration_since(Instant::now()));
                stdin.write_all(lines.as_bytes())
            })
        })?;
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            let lines = std::iter::from_fn(|| {
                let mut line = Vec::new();
                let length =
                    (&mut stdout).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
                (length > 0).then_some(line)
            });
            lines.into_iter().try_for_each(|line| read.send((Instant::now(), line)))
        })?;
        Ok(process)
    }

    /// Sends them when that time comes. A process that has ended is found out by its silence.
    pub fn send_at(&self, time: Instant, lines: String) {
        _ = self.input.send((time, lines));
    }

    /// Gives a line that came by the deadline, and when it came.
    pub fn receive(&mut self, deadline: Instant) -> Result<(Instant, Vec<u8>), Silence> {
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok((time, line)) if time <= deadline => Ok((time, line)),
            Ok(_) | Err(RecvTimeoutError::Timeout) => Err(Silence::TimedOut),
            Err(RecvTimeoutError::Disconnected) => Err(Silence::Ended(
                self.wait_briefly().unwrap_or_else(|| "it closed its output".into()),
            )),
        }
    }

    fn wait_briefly(&mut self) -> Option<String> {
        let started = Instant::now();
        while started.elapsed() < TIME_TO_EXIT {
            match self.child.try_wait().ok()? {
                Some(status) => return Some(status.to_string()),
                None => thread::sleep(Duration::from_millis(1)),
            }
        }
        None
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.wait_briefly().is_none() {
            _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
