//! Every error as RFC 9457 `application/problem+json`.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::Value;
use tilewright_core::{Invalid, InvalidKind};
use utoipa::ToSchema;

use super::json::Json;
use crate::live::{self, Conflict, ConflictKind, State};
use crate::{jobs, pool, store};

pub const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Malformed,
    MissingToken,
    WrongToken,
    ForbiddenOrigin,
    ForbiddenHost,
    FeatureDisabled,
    ForbiddenInChallenge,
    GameHidden,
    NotFound,
    MethodNotAllowed,
    RequestTimeout,
    IllegalMove,
    GameOver,
    StaleSeq,
    NothingToUndo,
    BotPlaying,
    ChallengeClosed,
    TooLarge,
    InvalidBoard,
    InvalidField,
    InvalidRules,
    InvalidRequest,
    IdempotencyConflict,
    RateLimited,
    Internal,
    Overloaded,
    StoreUnavailable,
    StorageFull,
}

impl Code {
    pub fn status(self) -> StatusCode {
        match self {
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::MissingToken => StatusCode::UNAUTHORIZED,
            Self::WrongToken
            | Self::ForbiddenOrigin
            | Self::ForbiddenHost
            | Self::FeatureDisabled
            | Self::ForbiddenInChallenge
            | Self::GameHidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::IllegalMove
            | Self::GameOver
            | Self::StaleSeq
            | Self::NothingToUndo
            | Self::BotPlaying
            | Self::ChallengeClosed => StatusCode::CONFLICT,
            Self::RequestTimeout => StatusCode::REQUEST_TIMEOUT,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::InvalidBoard
            | Self::InvalidField
            | Self::InvalidRules
            | Self::InvalidRequest
            | Self::IdempotencyConflict => StatusCode::UNPROCESSABLE_ENTITY,
            Self::StorageFull => StatusCode::INSUFFICIENT_STORAGE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Overloaded | Self::StoreUnavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

/// An error. A refused request changes nothing; after `store_unavailable` alone the outcome is
/// unknown, so retry with `seq`.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`; `code` tells problems apart.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// Stable, and meant for programs. New codes may appear.
    #[schema(value_type = String)]
    code: Code,
    /// The cause and the place, in words.
    detail: String,
    /// With a 409 about a game: the game as it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    game: Option<State>,
    /// With `illegal_move` in 2048.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    legal_moves: Option<Box<Value>>,
    /// What the client needs to know to do better.
    #[serde(skip)]
    header: Option<Box<(HeaderName, HeaderValue)>>,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        let status = code.status();
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.into(),
            game: None,
            legal_moves: None,
            header: None,
        }
    }

    pub fn with_header(self, name: HeaderName, value: impl Into<HeaderValue>) -> Self {
        Self { header: Some(Box::new((name, value.into()))), ..self }
    }

    /// A fault of ours. The cause goes to the log, not to the client.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(Code::Internal, "the server failed; its log says why")
    }
}

impl IntoResponse for Problem {
    fn into_response(mut self) -> Response {
        let status = self.code.status();
        let usual = match status {
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(RETRY_AFTER, "1")])
            }
            _ => None,
        };
        let own = self.header.take().map(|header| [*header]);
        (status, [(CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE))], usual, own, Json(self))
            .into_response()
    }
}

impl From<Invalid> for Problem {
    fn from(Invalid { kind, detail }: Invalid) -> Self {
        let code = match kind {
            InvalidKind::TooLarge => Code::TooLarge,
            InvalidKind::Malformed => Code::Malformed,
            InvalidKind::Board => Code::InvalidBoard,
            InvalidKind::Field => Code::InvalidField,
            InvalidKind::Rules => Code::InvalidRules,
            InvalidKind::Request => Code::InvalidRequest,
        };
        Self::new(code, detail)
    }
}

impl From<Conflict> for Problem {
    fn from(Conflict { kind, detail, game, legal_moves }: Conflict) -> Self {
        let code = match kind {
            ConflictKind::IllegalMove => Code::IllegalMove,
            ConflictKind::GameOver => Code::GameOver,
            ConflictKind::StaleSeq => Code::StaleSeq,
            ConflictKind::NothingToUndo => Code::NothingToUndo,
            ConflictKind::BotPlaying => Code::BotPlaying,
        };
        Self { game: Some(game), legal_moves: legal_moves.map(Box::new), ..Self::new(code, detail) }
    }
}

impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Self {
        tracing::error!(%error, "the database failed");
        Self::new(
            Code::StoreUnavailable,
            "the database failed, so the outcome is unknown; retry with `seq`",
        )
    }
}

impl From<pool::Error> for Problem {
    fn from(error: pool::Error) -> Self {
        live::Error::from(error).into()
    }
}

impl From<live::Error> for Problem {
    fn from(error: live::Error) -> Self {
        let code = match error {
            live::Error::Invalid(invalid) => return invalid.into(),
            live::Error::Conflict(conflict) => return (*conflict).into(),
            live::Error::Store(error) => return error.into(),
            live::Error::Internal(cause) => return Self::internal(cause),
            live::Error::NotFound | live::Error::NoSuchChallenge => Code::NotFound,
            live::Error::ChallengeClosed(_) => Code::ChallengeClosed,
            live::Error::ForbiddenInChallenge(_) => Code::ForbiddenInChallenge,
            live::Error::GameHidden => Code::GameHidden,
            live::Error::MissingToken => Code::MissingToken,
            live::Error::WrongToken | live::Error::UnknownPlayer => Code::WrongToken,
            live::Error::AssistDisabled => Code::FeatureDisabled,
            live::Error::IdempotencyConflict => Code::IdempotencyConflict,
            live::Error::RateLimited { wait, .. } => {
                let seconds = (wait.as_secs_f64().ceil() as u64).max(1);
                return Self::new(Code::RateLimited, error.to_string())
                    .with_header(RETRY_AFTER, seconds);
            }
            live::Error::StorageFull => Code::StorageFull,
            live::Error::Overloaded(_) => Code::Overloaded,
        };
        Self::new(code, error.to_string())
    }
}

impl From<jobs::Error> for Problem {
    fn from(error: jobs::Error) -> Self {
        match error {
            jobs::Error::Invalid(invalid) => invalid.into(),
            jobs::Error::NotFound(detail) => Self::new(Code::NotFound, detail),
            jobs::Error::Live(error) => error.into(),
        }
    }
}
