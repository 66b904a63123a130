use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use tilewright_core::Invalid;

#[derive(Debug)]
pub enum Failure {
    BadInput(String),
    Runtime(String),
}

impl Failure {
    pub const RUNTIME_CODE: u8 = 4;

    pub fn runtime(attempt: impl Display, cause: impl Display) -> Self {
        Self::Runtime(format!("{attempt}: {cause}"))
    }

    pub fn report(self) -> ExitCode {
        let (code, message) = match self {
            Self::BadInput(message) => (2, message),
            Self::Runtime(message) => (Self::RUNTIME_CODE, message),
        };
        // With stderr gone too, the exit code is all that is left to say it.
        let _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::from(code)
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        Self::BadInput(invalid.detail)
    }
}
