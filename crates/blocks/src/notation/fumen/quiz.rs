//! A quiz: the comment `#Q=[O](L)JSZ` gives the held piece, the one in hand and the queue.

use std::collections::VecDeque;

#[derive(Default)]
pub struct Quiz {
    pub hold: Option<char>,
    /// The piece in hand, and those that follow it.
    pub pieces: VecDeque<char>,
}

impl Quiz {
    /// Nothing if the comment is no quiz.
    pub fn read(comment: &str) -> Option<Self> {
        let quiz = comment.split(';').next()?.replace(char::is_whitespace, "").to_uppercase();
        let (hold, rest) = quiz.strip_prefix("#Q=[")?.split_once("](")?;
        let pieces = rest.replacen(')', "", 1).chars().collect();
        Some(Self { hold: hold.chars().next(), pieces })
    }

    /// Goes on to the next page, once that piece has locked.
    pub fn place(&mut self, piece: char) {
        match (self.pieces.front(), self.hold) {
            (Some(&first), _) if first == piece => _ = self.pieces.pop_front(),
            (_, Some(held)) if held == piece => self.hold = self.pieces.pop_front(),
            (_, None) if self.pieces.get(1) == Some(&piece) => {
                self.hold = self.pieces.pop_front();
                self.pieces.pop_front();
            }
            _ => {}
        }
    }
}
