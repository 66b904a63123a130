//! Making challenges and finding them, each day's among them.

use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::Deserialize;
use tilewright_core::{Bounded, Invalid, Seed};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hosted::HostedGame;
use crate::live::session::now_ms;
use crate::live::{ClientQuota, Error, Services};
use crate::store::{ChallengeStatus, StoredChallenge};

/// Also the most entrants that standings list, so they have everyone in a challenge with seats.
pub const MOST_SEATS: u64 = 250;
pub type Seats = Bounded<1, MOST_SEATS>;
/// About what a challenge's other columns and its indexes take.
const ROW_BYTES: usize = 512;
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({ "seats": 2 })))]
pub struct NewChallenge {
    /// When the standings become final. The default is never.
    #[schema(value_type = Option<String>, format = DateTime)]
    closes_at: Option<Timestamp>,
    /// How many may enter. Once they all have, spectators see their games. The default is no limit.
    #[schema(inline)]
    seats: Option<Seats>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum ChallengeName {
    Id(Uuid),
    /// With no date, today's.
    Daily(Option<Date>),
}

impl FromStr for ChallengeName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text, text.parse(), text.parse()) {
            ("daily", ..) => Ok(Self::Daily(None)),
            (_, Ok(id), _) => Ok(Self::Id(id)),
            (_, _, Ok(date)) => Ok(Self::Daily(Some(date))),
            _ => Err("expected a challenge's id, `daily`, or a date such as 2026-12-31"),
        }
    }
}

impl TryFrom<String> for ChallengeName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl NewChallenge {
    /// A challenge that has yet to be stored, with a seed of its own.
    pub fn draw<G: HostedGame>(self, setup: G::Setup) -> Result<StoredChallenge, Invalid> {
        if let Some(past) = self.closes_at.filter(|&time| time <= Timestamp::now()) {
            return Err(Invalid::request(format!("closes_at: {past} has passed")));
        }
        let closes_ms = self.closes_at.map(Timestamp::as_millisecond);
        let seats = self.seats.map(|seats| seats.get() as i64);
        draw::<G>(setup, ChallengeStatus { closes_ms, seats, ..ChallengeStatus::default() })
    }
}

fn draw<G: HostedGame>(
    setup: G::Setup,
    status: ChallengeStatus,
) -> Result<StoredChallenge, Invalid> {
    let seed = Seed::random();
    let start = G::start(setup, &mut seed.for_start())?;
    if start.assist_model().is_some() {
        return Err(Invalid::request("assist: a challenge has no assist, and so takes no model"));
    }
    Ok(StoredChallenge {
        id: Uuid::new_v4(),
        created_ms: now_ms(),
        date: None,
        opening: serde_json::to_string(&start.opening()).expect("an opening is plain data"),
        seed: seed.0.into(),
        status,
    })
}

pub struct Challenges<'a>(pub &'a Services);

impl Challenges<'_> {
    pub async fn create<G: HostedGame>(
        &self,
        challenge: &StoredChallenge,
        quota: &ClientQuota,
    ) -> Result<(), Error> {
        self.0.check_storage(quota)?;
        quota.charge_storage(ROW_BYTES + challenge.opening.len());
        Ok(self.0.store.challenges.create(G::NAME, challenge).await?)
    }

    pub async fn find<G: HostedGame>(&self, name: ChallengeName) -> Result<StoredChallenge, Error> {
        let (store, now) = (&self.0.store.challenges, Timestamp::now());
        let found = match name {
            ChallengeName::Id(id) => store.read(G::NAME, id).await?,
            ChallengeName::Daily(Some(date)) if date != Offset::UTC.to_datetime(now).date() => {
                store.daily(G::NAME, &date.to_string()).await?
            }
            ChallengeName::Daily(_) => self.daily::<G>(now).await?,
        };
        found.ok_or(Error::NoSuchChallenge)
    }

    /// Whoever first asks for a day's challenge makes it, so a server needs no timer.
    async fn daily<G: HostedGame>(&self, now: Timestamp) -> Result<Option<StoredChallenge>, Error> {
        let (store, date) =
            (&self.0.store.challenges, Offset::UTC.to_datetime(now).date().to_string());
        if let Some(found) = store.daily(G::NAME, &date).await? {
            return Ok(Some(found));
        }
        let midnight = (now.as_millisecond() / DAY_MS + 1) * DAY_MS;
        let status = ChallengeStatus { closes_ms: Some(midnight), ..ChallengeStatus::default() };
        let fresh =
            StoredChallenge { date: Some(date.clone()), ..draw::<G>(G::Setup::default(), status)? };
        store.create(G::NAME, &fresh).await?;
        Ok(store.daily(G::NAME, &date).await?)
    }
}
