use axum::Router;
use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{MethodFilter, on};
use serde_json::{Value, json};

use super::document::Document;
use crate::http::middleware::access::{Access, Cost};

/// One method on one path: its description, and at last its handler.
pub struct Operation {
    method: Method,
    path: String,
    description: Value,
    access: Access,
}

impl Operation {
    pub fn get(path: impl Into<String>, id: &str, summary: &str) -> Self {
        Self::new(Method::GET, path.into(), id, summary)
    }

    pub fn post(path: impl Into<String>, id: &str, summary: &str) -> Self {
        Self::new(Method::POST, path.into(), id, summary)
    }

    pub fn patch(path: impl Into<String>, id: &str, summary: &str) -> Self {
        Self::new(Method::PATCH, path.into(), id, summary)
    }

    pub fn delete(path: impl Into<String>, id: &str, summary: &str) -> Self {
        Self::new(Method::DELETE, path.into(), id, summary)
    }

    fn new(method: Method, path: String, id: &str, summary: &str) -> Self {
        let schemas = [
            ("id", json!({ "type": "string", "format": "uuid" })),
            ("name", json!({ "type": "string" })),
            ("hash", json!({ "type": "string" })),
            (
                "challenge",
                json!({ "type": "string", "description": "The challenge's id, `daily` for today's, or an earlier day's date." }),
            ),
            ("player", json!({ "type": "string", "description": "The player's id, or `me`." })),
        ];
        let in_path: Vec<_> =
            schemas.iter().filter(|(name, _)| path.contains(&format!("{{{name}}}"))).collect();
        let cost = if path.starts_with("/v1/") { Cost::Request } else { Cost::Free };
        let access = Access { cost, is_listing: false };
        let operation = Self {
            method,
            path,
            access,
            description: json!({ "operationId": id, "summary": summary }),
        };
        in_path.into_iter().fold(operation, |operation, (name, schema)| {
            operation.parameter(
                json!({ "name": name, "in": "path", "required": true, "schema": schema }),
            )
        })
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.description[key] = value;
        self
    }

    fn parameter(mut self, parameter: Value) -> Self {
        match &mut self.description["parameters"] {
            Value::Array(parameters) => parameters.push(parameter),
            none => *none = json!([parameter]),
        }
        self
    }

    pub fn tag(self, tag: &str) -> Self {
        self.with("tags", json!([tag]))
    }

    /// Makes the operation's id unique among the games, and files it under this one. Client
    /// generators make a name of a tag, so it cannot start with a digit.
    pub fn of_game(self, name: &str, type_name: &str) -> Self {
        let id =
            format!("{}{type_name}", self.description["operationId"].as_str().unwrap_or_default());
        let path = format!("/v1/{name}{}", self.path);
        let cost = if self.access.cost == Cost::Free { Cost::Request } else { self.access.cost };
        Self { path, ..self }.costs(cost).with("operationId", id.into()).tag(type_name)
    }

    /// A route of the API costs a request unless it says otherwise.
    pub fn costs(mut self, cost: Cost) -> Self {
        self.access.cost = cost;
        self
    }

    /// It tells of games or jobs that its caller did not make.
    pub fn listing(mut self) -> Self {
        self.access.is_listing = true;
        self
    }

    pub fn describe(self, text: &str) -> Self {
        self.with("description", text.into())
    }

    pub fn needs_token(self) -> Self {
        self.with("security", json!([{ "token": [] }]))
    }

    /// It can do without.
    pub fn takes_token(self) -> Self {
        self.with("security", json!([{}, { "token": [] }]))
    }

    /// On a server that has keys, or is public.
    pub fn needs_key(self) -> Self {
        self.with("security", json!([{ "key": [] }, {}]))
    }

    pub fn needs_key_or_token(self) -> Self {
        self.with("security", json!([{ "key": [] }, { "token": [] }, {}]))
    }

    pub fn takes_idempotency_key(self) -> Self {
        self.parameter(json!({
            "name": "Idempotency-Key",
            "in": "header",
            "description": "A secret of your own. For a day, repeating the request with it gives the same game or job.",
            "schema": { "type": "string", "minLength": 22 },
        }))
    }

    /// Takes each property of an object schema as a query parameter.
    pub fn parameters(self, form: &Value) -> Self {
        form["properties"].as_object().into_iter().flatten().fold(self, |operation, (name, schema)| {
            let required = form["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
            let mut parameter = json!({ "name": name, "in": "query", "required": required, "schema": as_text(schema) });
            if let Some(description) = schema.get("description") {
                parameter["description"] = description.clone();
            }
            operation.parameter(parameter)
        })
    }

    pub fn body(self, schema: &Value) -> Self {
        self.with("requestBody", json!({ "content": { "application/json": { "schema": schema } } }))
    }

    pub fn answers(self, schema: &Value) -> Self {
        self.responds(200, json!({ "description": "The answer.", "content": { "application/json": { "schema": schema } } }))
    }

    pub fn answers_text(self, description: &str) -> Self {
        self.responds(200, json!({ "description": description, "content": { "text/plain": { "schema": { "type": "string" } } } }))
    }

    pub fn takes_file(self) -> Self {
        self.with("requestBody", json!({ "content": { "application/octet-stream": file() } }))
    }

    pub fn answers_file(self) -> Self {
        self.responds(200, json!({ "description": "The file.", "content": { "application/octet-stream": file() } }))
    }

    pub fn creates(self, status: u16, description: &str, schema: &Value) -> Self {
        let response = json!({
            "description": description,
            "headers": { "Location": { "description": "Its path.", "schema": { "type": "string" } } },
            "content": { "application/json": { "schema": schema } },
        });
        self.responds(status, response)
    }

    pub fn streams(self, frame: &Value) -> Self {
        let content = json!({ "application/json": { "schema": frame } });
        self.responds(
            101,
            json!({ "description": "A WebSocket of JSON text frames.", "content": content }),
        )
    }

    pub fn answers_nothing(self) -> Self {
        self.responds(204, json!({ "description": "Done." }))
    }

    fn responds(self, status: u16, response: Value) -> Self {
        let problem = json!({ "$ref": "#/components/responses/Problem" });
        self.with(
            "responses",
            json!({ status.to_string(): response, "4XX": problem, "5XX": problem }),
        )
    }

    /// Adds the operation to the document, and gives its route.
    pub fn route<T: 'static, S: Clone + Send + Sync + 'static>(
        self,
        document: &mut Document,
        handler: impl Handler<T, S>,
    ) -> Router<S> {
        let filter = MethodFilter::try_from(self.method.clone()).expect("it is a standard method");
        let method = self.method.as_str().to_lowercase();
        document.access.insert(&self.path, self.method, self.access);
        document.add_operation(&self.path, &method, self.description);
        Router::new().route(&self.path, on(filter, handler))
    }
}

fn file() -> Value {
    json!({ "schema": { "type": "string", "format": "binary" } })
}

/// A field's schema as it applies in a URL, which has no null.
fn as_text(schema: &Value) -> Value {
    let not_null = |choices: &Value| {
        choices
            .as_array()?
            .iter()
            .find(|choice| *choice != "null" && choice["type"] != "null")
            .cloned()
    };
    let mut schema = not_null(&schema["oneOf"]).unwrap_or_else(|| schema.clone());
    if let Some(only_type) = not_null(&schema["type"]) {
        schema["type"] = only_type;
    }
    schema
}
