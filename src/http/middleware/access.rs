//! What each route costs a client, and who may call it.

use std::collections::HashMap;

use axum::extract::{MatchedPath, Request};
use axum::http::Method;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cost {
    /// Probes and the page's own files.
    #[default]
    Free,
    /// A change, or a read whose answer is small.
    Request,
    /// A request whose answer may be large.
    Download,
    Search,
}

#[derive(Clone, Copy, Default)]
pub struct Access {
    pub cost: Cost,
    /// Whether it tells of games or jobs that the caller did not make.
    pub is_listing: bool,
}

/// By each route's pattern.
#[derive(Default)]
pub struct AccessTable(HashMap<String, Vec<(Method, Access)>>);

impl AccessTable {
    pub fn insert(&mut self, pattern: &str, method: Method, access: Access) {
        self.0.entry(pattern.into()).or_default().push((method, access));
    }

    pub fn of(&self, request: &Request) -> Access {
        let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        let pattern = request.extensions().get().map(MatchedPath::as_str);
        let mut methods = pattern.and_then(|pattern| self.0.get(pattern)).into_iter().flatten();
        methods.find(|(own, _)| own == method).map(|&(_, access)| access).unwrap_or_default()
    }
}
