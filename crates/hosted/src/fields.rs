//! A request's fields, from a JSON object or a query string.
//!
//! One flat object feeds several types, some generic and some the game's own. serde cannot both
//! flatten and refuse unknown fields, so each type is dealt the fields that it names.

use serde::de::DeserializeOwned;
use serde_aux::serde_introspection::serde_introspect;
use serde_json::{Map, Value};
use tilewright_core::{Invalid, MAX_VALUES, limit_json_values, quoted};

#[derive(Clone)]
pub enum Fields {
    Json(Map<String, Value>),
    Query(Vec<(String, String)>),
}

impl Fields {
    /// An empty body means `{}`.
    pub fn from_json(body: &[u8]) -> Result<Self, Invalid> {
        if body.trim_ascii().is_empty() {
            return Ok(Self::Json(Map::new()));
        }
        limit_json_values(body)?;
        let value: Value = serde_json::from_slice(body)
            .map_err(|error| Invalid::malformed(format!("not JSON: {error}")))?;
        value.try_into()
    }

    pub fn from_query(query: &str) -> Self {
        // So many must include an unknown or a repeated field, which is refused.
        Self::Query(
            form_urlencoded::parse(query.as_bytes()).into_owned().take(MAX_VALUES).collect(),
        )
    }

    /// The same text for the same JSON fields, in whatever order and spacing they came.
    pub fn canonical(&self) -> String {
        let mut value = match self {
            Self::Json(object) => Value::Object(object.clone()),
            Self::Query(pairs) => pairs.iter().cloned().collect(),
        };
        value.sort_all_objects();
        value.to_string()
    }

    /// Reads a tuple of structs, and refuses any field that none of them has.
    pub fn parse<T: Form>(mut self) -> Result<T, Invalid> {
        let known = T::names();
        let is_unknown = |name: &&String| !known.contains(&name.as_str());
        let unknown = match &self {
            Self::Json(object) => object.keys().find(is_unknown),
            Self::Query(pairs) => pairs.iter().map(|(name, _)| name).find(is_unknown),
        };
        match unknown.map(|name| quoted(name)) {
            Some(name) if known.is_empty() => {
                Err(Invalid::request(format!("unknown field {name}; none is taken here")))
            }
            Some(name) => Err(Invalid::request(format!(
                "unknown field {name}; the fields are {}",
                known.join(", ")
            ))),
            None => T::take(&mut self),
        }
    }

    /// Reads one struct's fields, which may decide what the rest are.
    pub fn peek<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        self.clone().take()
    }

    /// Reads one struct's fields. Of a JSON object, it leaves only the others.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, Invalid> {
        let names = serde_introspect::<T>();
        Ok(match self {
            Self::Json(object) => {
                let own = names.iter().filter_map(|&name| object.remove_entry(name)).collect();
                serde_path_to_error::deserialize(Value::Object(own))?
            }
            Self::Query(pairs) => {
                let own = pairs.iter().filter(|(name, _)| names.contains(&name.as_str()));
                let own =
                    form_urlencoded::Serializer::new(String::new()).extend_pairs(own).finish();
                let own = form_urlencoded::parse(own.as_bytes());
                serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(own))?
            }
        })
    }
}

impl TryFrom<Value> for Fields {
    type Error = Invalid;

    fn try_from(value: Value) -> Result<Self, Invalid> {
        match value {
            Value::Object(object) => Ok(Self::Json(object)),
            _ => Err(Invalid::request("expected a JSON object of named fields")),
        }
    }
}

/// A tuple of structs that share one set of fields.
pub trait Form: Sized {
    fn names() -> Vec<&'static str>;
    fn take(fields: &mut Fields) -> Result<Self, Invalid>;
}

impl Form for () {
    fn names() -> Vec<&'static str> {
        Vec::new()
    }

    fn take(_: &mut Fields) -> Result<Self, Invalid> {
        Ok(())
    }
}

macro_rules! form_of {
    ($($part:ident)+) => {
        impl<$($part: DeserializeOwned),+> Form for ($($part,)+) {
            fn names() -> Vec<&'static str> {
                [$(serde_introspect::<$part>()),+].concat()
            }

            fn take(fields: &mut Fields) -> Result<Self, Invalid> {
                Ok(($(fields.take::<$part>()?,)+))
            }
        }
    };
}

form_of!(A);
form_of!(A B);
form_of!(A B C);
form_of!(A B C D);
form_of!(A B C D E);
form_of!(A B C D E F);
