//! The OpenAPI schemas that cannot be derived.

use utoipa::openapi::schema::{KnownFormat, ObjectBuilder, SchemaFormat, SchemaType, Type};
use utoipa::openapi::{RefOr, Schema};

use crate::{Bounded, Seed};

impl<const MIN: u64, const MAX: u64> utoipa::PartialSchema for Bounded<MIN, MAX> {
    fn schema() -> RefOr<Schema> {
        let integer = ObjectBuilder::new().schema_type(Type::Integer);
        // Generated clients take a plain integer for 32 bits, and fail on a bound above 63.
        let format =
            (MAX > i32::MAX as u64).then_some(SchemaFormat::KnownFormat(KnownFormat::Int64));
        integer.format(format).minimum(Some(MIN)).maximum(i64::try_from(MAX).ok()).into()
    }
}

impl<const MIN: u64, const MAX: u64> utoipa::ToSchema for Bounded<MIN, MAX> {}

impl utoipa::PartialSchema for Seed {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(SchemaType::from_iter([Type::Integer, Type::String]))
            .minimum(Some(0))
            .min_length(Some(1))
            .description(Some("Fixes the game's chance. `7` and `\"7\"` are one seed."))
            .into()
    }
}

impl utoipa::ToSchema for Seed {}
