//! Reads boards in the forms that people have, and draws them.

mod format;
mod hex;
mod json;
mod layout;
mod line;
mod picture;
mod printed;
mod rows;
#[cfg(test)]
mod tests;
mod text;
mod token;
mod written;

pub use format::Format;
pub use picture::picture;
pub use written::WrittenBoard;
