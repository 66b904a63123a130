//! What a server has used so far, as Linux counts it.

use std::fs::read_to_string;

use crate::harness::Server;

#[derive(Clone, Copy)]
pub struct Usage {
    /// Resident, without the kernel's buffers for its sockets.
    pub bytes: f64,
    pub cpu_seconds: f64,
}

impl Usage {
    pub fn of(server: &Server) -> Self {
        let read = |name| read_to_string(format!("/proc/{}/{name}", server.process.id())).unwrap();
        let (status, stat) = (read("status"), read("stat"));
        let number = |text: &str, place| -> f64 {
            text.split_whitespace().nth(place).unwrap().parse().unwrap()
        };
        let resident = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
        // Time in the program and in the kernel, each in hundredths of a second.
        let ticks = number(&stat, 13) + number(&stat, 14);
        Self { bytes: number(resident, 1) * 1024.0, cpu_seconds: ticks / 100.0 }
    }

    /// The most that it has had resident.
    pub fn peak_bytes(server: &Server) -> f64 {
        let status = read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        let line =
            status.lines().find(|line| line.starts_with("VmHWM:")).expect("the server is up");
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0
    }

    pub fn since(self, earlier: Self) -> Self {
        Self {
            bytes: self.bytes - earlier.bytes,
            cpu_seconds: self.cpu_seconds - earlier.cpu_seconds,
        }
    }
}
