//! What commands print.

use std::io::{self, Write};

use super::failure::Failure;

/// Writes a line to stdout. A reader that has seen enough and closed the pipe is no failure.
pub fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::runtime("cannot write to stdout", error))
        }
        _ => Ok(()),
    }
}

pub fn print_json(report: &impl serde::Serialize) -> Result<(), Failure> {
    print(
        serde_json::to_string(report)
            .map_err(|error| Failure::runtime("cannot write JSON", error))?,
    )
}

/// Only a certainty reads as 0% or 100%.
pub fn percent(share: f64) -> String {
    match share {
        0.0 | 1.0 => format!("{}%", 100.0 * share),
        ..0.001 => "<0.1%".into(),
        0.999.. => ">99.9%".into(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}
