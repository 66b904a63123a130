//! Fumen, the format in which players share fields: version 115.

mod marks;
mod quiz;
mod read;
mod write;

pub use self::marks::ROWS as FUMEN_ROWS;
pub use self::read::read;
pub use self::write::Pages;
