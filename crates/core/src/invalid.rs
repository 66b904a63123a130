use std::fmt::Display;

/// Input that is refused, with the cause and the place in words.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Invalid {
    /// What sort of input it was.
    pub kind: InvalidKind,
    /// For a person to read.
    pub detail: String,
}

/// What sort of input was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvalidKind {
    /// Not readable at all, such as broken JSON.
    Malformed,
    /// A board of 2048.
    Board,
    /// A field of blocks.
    Field,
    /// Rules that cannot be played.
    Rules,
    /// A field that is unknown, missing or out of range.
    Request,
    /// Anything that passes a limit on size.
    TooLarge,
}

impl Invalid {
    fn new(kind: InvalidKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into() }
    }

    /// Of kind [`InvalidKind::TooLarge`].
    pub fn too_large(detail: impl Into<String>) -> Self {
        Self::new(InvalidKind::TooLarge, detail)
    }

    /// Of kind [`InvalidKind::Malformed`].
    pub fn malformed(detail: impl Into<String>) -> Self {
        Self::new(InvalidKind::Malformed, detail)
    }

    /// Of kind [`InvalidKind::Board`].
    pub fn board(detail: impl Into<String>) -> Self {
        Self::new(InvalidKind::Board, detail)
    }

    /// Of kind [`InvalidKind::Field`].
    pub fn field(detail: impl Into<String>) -> Self {
        Self::new(InvalidKind::Field, detail)
    }

    /// Of kind [`InvalidKind::Rules`].
    pub fn rules(detail: impl Into<String>) -> Self {
        Self::new(InvalidKind::Rules, detail)
    }

    /// Of kind [`InvalidKind::Request`].
    pub fn request(detail: impl Into<String>) -> Self {
        Self::new(InvalidKind::Request, detail)
    }

    /// A value that serde refused.
    pub(crate) fn unexpected(error: impl Display) -> Self {
        // serde names Rust's types, which mean nothing to a client.
        let whole =
            |text: String, name| text.replace(name, "expected a whole number, not negative");
        let cause = error.to_string().replace("expected f64", "expected a number");
        let cause =
            ["expected usize", "expected u64", "expected u8"].into_iter().fold(cause, whole);
        Self::request(shortened(&cause, 300))
    }

    /// Names the part of the input in which the fault lies.
    pub fn within(self, place: impl Display) -> Self {
        Self { detail: format!("{place}: {}", self.detail), ..self }
    }
}

impl<E: Display> From<serde_path_to_error::Error<E>> for Invalid {
    fn from(error: serde_path_to_error::Error<E>) -> Self {
        let invalid = Self::unexpected(error.inner());
        match error.path().iter().next() {
            Some(_) => invalid.within(shortened(&error.path().to_string(), 80)),
            None => invalid,
        }
    }
}

/// A user's text, made fit to stand in a message: short, and with no control characters.
pub fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text, 40))
}

fn shortened(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Why assist, or the check of a replay, gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Unresolved {
    /// The input was at fault.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A search that was cut short might not choose what was shown.
    #[error("assist did not finish within the server's time limit")]
    OutOfTime,
}
