//! The document as it is gathered, and the ways in which schemas are put together.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::http::middleware::access::AccessTable;
use crate::http::problem::{self, Problem};

#[derive(Default)]
pub struct Document {
    pub access: AccessTable,
    paths: Map<String, Value>,
    schemas: BTreeMap<String, Value>,
}

impl Document {
    pub fn add_operation(&mut self, path: &str, method: &str, description: Value) {
        self.paths.entry(path).or_insert(Value::Null)[method] = description;
    }

    /// Adds a schema to the components, and gives a reference to it.
    pub fn define(&mut self, name: impl Into<String>, schema: Value) -> Value {
        let name = name.into();
        let reference = Self::reference(&name);
        self.schemas.insert(name, schema);
        reference
    }

    /// A reference to the schema that is defined under that name.
    pub fn reference(name: &str) -> Value {
        json!({ "$ref": format!("#/components/schemas/{name}") })
    }

    /// A type's schema. The types that it refers to are added to the components.
    pub fn inline<T: ToSchema>(&mut self) -> Value {
        let mut nested = Vec::new();
        T::schemas(&mut nested);
        self.schemas.extend(nested.into_iter().map(|(name, schema)| (name, json!(schema))));
        json!(T::schema())
    }

    /// A reference to a type's schema.
    pub fn named<T: ToSchema>(&mut self) -> Value {
        let schema = self.inline::<T>();
        self.define(T::name(), schema)
    }

    /// The schema of a request whose fields are dealt to a tuple of types.
    pub fn form<T: Parts>(&mut self) -> Value {
        closed(merged(T::schemas(self)))
    }

    pub fn into_yaml(mut self) -> String {
        let problem = self.named::<Problem>();
        let mut document = json!({
            "openapi": "3.1.0",
            "info": {
                "title": "Tilewright",
                "version": env!("CARGO_PKG_VERSION"),
                "description": "A game-and-solver server. A body is read as JSON whatever its Content-Type, and an \
                                empty one means `{}`. Ignore answer fields, frame types and error codes that you \
                                do not know.",
                "license": { "name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE") },
            },
            "paths": self.paths,
            "components": {
                "securitySchemes": {
                    "token": { "type": "http", "scheme": "bearer", "description": "The `token` from the creation of the game, the job or the player. A player's controls all their games." },
                    "key": { "type": "apiKey", "in": "header", "name": "X-API-Key", "description": "Jobs, uploads and metrics need it on a server that has keys or is public. It also lifts the rate limits." },
                },
                "responses": {
                    "Problem": {
                        "description": "A problem, with a stable `code` and a `detail` that names the cause and the place.",
                        "content": { problem::MEDIA_TYPE: { "schema": problem } },
                    },
                },
                "schemas": self.schemas,
            },
        });
        fold_descriptions(&mut document);
        yaml_serde::to_string(&document).expect("JSON is YAML")
    }
}

/// utoipa describes an inlined field as all of its schema and an object with its description and
/// default, which no number or text can be.
fn fold_descriptions(value: &mut Value) {
    if let Some([schema, note]) = value.get("allOf").and_then(Value::as_array).map(Vec::as_slice)
        && let Some(note) = note.as_object().filter(|_| note["type"] == "object")
        && note.keys().all(|key| ["type", "description", "default"].contains(&key.as_str()))
    {
        let mut described = schema.clone();
        note.iter()
            .filter(|(key, _)| *key != "type")
            .for_each(|(key, own)| described[key] = own.clone());
        *value = described;
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(fold_descriptions),
        Value::Array(items) => items.iter_mut().for_each(fold_descriptions),
        _ => {}
    }
}

/// An object schema that needs all of these properties.
pub fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(Map::keys).collect();
    json!({ "type": "object", "required": required, "properties": properties })
}

/// One object schema with the properties of all the parts, and the first part's examples.
pub fn merged(parts: impl IntoIterator<Item = Value>) -> Value {
    let (mut required, mut properties, mut examples) = (Vec::new(), Map::new(), None);
    for part in parts {
        examples = examples.or(part.get("examples").cloned());
        required.extend(part["required"].as_array().into_iter().flatten().cloned());
        properties.extend(part["properties"].as_object().cloned().unwrap_or_default());
    }
    let mut whole = json!({ "type": "object", "properties": properties });
    if !required.is_empty() {
        whole["required"] = required.into();
    }
    if let Some(examples) = examples {
        whole["examples"] = examples;
    }
    whole
}

/// Marks an object schema as refusing unknown fields, as every request does.
pub fn closed(mut schema: Value) -> Value {
    schema["additionalProperties"] = false.into();
    schema
}

/// A tuple of types that each have a schema.
pub trait Parts {
    fn schemas(document: &mut Document) -> Vec<Value>;
}

macro_rules! parts_of {
    ($($part:ident)+) => {
        impl<$($part: ToSchema),+> Parts for ($($part,)+) {
            fn schemas(document: &mut Document) -> Vec<Value> {
                vec![$(document.inline::<$part>()),+]
            }
        }
    };
}

parts_of!(A);
parts_of!(A B);
parts_of!(A B C);
parts_of!(A B C D);
parts_of!(A B C D E);
parts_of!(A B C D E F);
