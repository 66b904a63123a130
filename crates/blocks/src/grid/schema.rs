//! The OpenAPI schemas of cells.

use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, Type};
use utoipa::openapi::{RefOr, Schema};

use super::cells::Cells;

/// The schema of a [`Cell`](crate::Cell).
pub fn cell_schema() -> ArrayBuilder {
    let coordinate =
        ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(0)).maximum(Some(255));
    let cell = ArrayBuilder::new().items(coordinate).min_items(Some(2)).max_items(Some(2));
    cell.description(Some("`[x, y]`, with x from the left and y from the bottom."))
}

impl utoipa::PartialSchema for Cells {
    fn schema() -> RefOr<Schema> {
        ArrayBuilder::new().items(cell_schema()).into()
    }
}

impl utoipa::ToSchema for Cells {}
