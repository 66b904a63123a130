//! Many queries in one request. They are taken in order, and each answer is sent as soon as it can be.

use std::fmt;
use std::time::Instant;

use axum::extract::State;
use axum::response::Response;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;
use tilewright_core::Invalid;

use super::solver::{out_of_time, read_query, search};
use crate::hosted::{Answer, Fields, HostedGame};
use crate::http::caller::Caller;
use crate::http::json::{encode, streamed};
use crate::http::problem::{Code, Problem};
use crate::http::request::{Games, JsonText};

pub const MAX_BATCH: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `queries`")]
struct Batch<'a> {
    #[serde(borrow, deserialize_with = "queries")]
    queries: Queries<'a>,
}

/// The queries stay as text until their turn, and any beyond the limit are only counted.
#[derive(Default)]
struct Queries<'a> {
    texts: Vec<&'a RawValue>,
    count: usize,
}

fn queries<'a, D: Deserializer<'a>>(list: D) -> Result<Queries<'a>, D::Error> {
    list.deserialize_seq(Queries::default())
}

impl<'a> Visitor<'a> for Queries<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of queries")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(text) = list.next_element()? {
            self.texts.extend((self.count < MAX_BATCH).then_some::<&RawValue>(text));
            self.count += 1;
        }
        Ok(self)
    }
}

fn split(json: &Bytes) -> Result<Vec<Bytes>, Problem> {
    let text: &[u8] = if json.trim_ascii().is_empty() { b"{}" } else { json };
    let not_json = |error| Invalid::malformed(format!("the body: not JSON: {error}"));
    let whole: &RawValue = serde_json::from_slice(text).map_err(not_json)?;
    let Batch { queries: Queries { texts, count } } =
        serde_path_to_error::deserialize(whole).map_err(Invalid::from)?;
    if count > MAX_BATCH {
        let detail = format!("queries: a batch has at most {MAX_BATCH}, not {count}");
        return Err(Problem::new(Code::TooLarge, detail));
    }
    Ok(texts.into_iter().map(|text| json.slice_ref(text.get().as_bytes())).collect())
}

/// An answer at the budget that was asked for, and never a shallower one.
async fn answer<G: HostedGame>(
    games: Games<G>,
    query: Bytes,
    batch: Caller,
) -> Result<Vec<u8>, Problem> {
    let caller = Caller { arrival: Instant::now(), input_bytes: query.len(), ..batch };
    if caller.arrival >= caller.deadline {
        return Err(out_of_time());
    }
    let spent = || {
        Problem::new(Code::RateLimited, "your share of search time ran out; send this query again")
    };
    caller.quota.take_search().map_err(|_| spent())?;
    let fields = caller.decode(move || Ok(Fields::from_json(&query)?)).await?;
    let (position, form) = read_query::<G>(fields, &caller).await?;
    let if_complete = |answer: Answer<G>| answer.search.complete.then(|| encode(&answer));
    let json = search(&games, position, form, &caller, if_complete).await?;
    json.ok_or_else(|| if Instant::now() >= caller.deadline { out_of_time() } else { spent() })
}

pub async fn best_moves<G: HostedGame>(
    State(games): State<Games<G>>,
    JsonText(json, caller): JsonText,
) -> Result<Response, Problem> {
    let queries = caller.decode(move || split(&json)).await?;
    // With more at once, they could all be cut short together. A client with a quota gets one worker.
    let at_once = caller.quota.client().map_or(games.services.pool.workers(), |_| 1);
    let results = stream::iter(queries)
        .map(move |query| answer(games.clone(), query, caller.clone()))
        .buffered(at_once)
        .enumerate()
        .map(|(index, result)| {
            let mut json = result.unwrap_or_else(|problem| encode(&problem));
            json.splice(..0, (index > 0).then_some(b','));
            json
        });
    // Quick results go out many to a chunk.
    let results = results.ready_chunks(64).map(|results| results.concat());
    let [head, tail] = [r#"{"results":["#, "]}"].map(|text| stream::iter([text.into()]));
    Ok(streamed(head.chain(results).chain(tail)))
}
