//! The OpenAPI document. A route and its description are made in one expression, and schemas are
//! derived from the types that the handlers use, so the two cannot drift apart.

mod document;
mod operation;
mod shapes;

pub use self::document::{Document, merged, object};
pub use self::operation::Operation;
pub use self::shapes::{Shapes, own_game};
