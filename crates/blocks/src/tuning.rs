//! Tools for maintainers: tuning the weights of `features`, and measuring assist.

use std::convert::Infallible;

use tilewright_core::{
    Budget, Game, Invalid, Plan, Playout, Sample, SearchControl, SearchLimits, SearchStats, Seed,
    ThreadExecutor, for_each_seed,
};

use crate::bots::weights::{ScoringWeights, Weights};
use crate::bots::{Weighing, fast_forward_by, rank_by};
use crate::{Blocks, Bot, Duel, Models, Move, Setup, Style};

/// What a lost game costs when tuning for score, in pieces that earn nothing. Without it, short
/// games would make recklessness cheap.
const PIECES_LOST: u64 = 2_000;
const FIRST_SPREAD: f64 = 0.35;

/// How much a win counts when tuning for attack, beside a lead of one row a piece.
const WIN: f64 = 0.15;

/// Starts from the shipped weights for those rules, and keeps their signs. It tunes for matches
/// against the shipped weights, for points a piece or for rows cleared, as the rules pay.
pub fn tune<E: From<Invalid>>(
    plan: &Plan,
    setup: &Setup,
    max_pieces: u64,
    mut report: impl FnMut(f64, &Weights) -> Result<(), E>,
) -> Result<(), E> {
    let rules = setup.clone().start(&mut Seed::from(0).for_start())?.0.observation.rules;
    let style = Style::paid_by(&rules);
    let mut shipped = *style.weights(rules.set.previews.get() as usize);
    let start: Vec<_> =
        shipped.each_mut().into_iter().map(|weight| (weight.abs().into(), FIRST_SPREAD)).collect();
    let weights_from = |sizes: &[f64]| {
        let mut weights = shipped;
        weights
            .each_mut()
            .into_iter()
            .zip(sizes)
            .for_each(|(weight, &size)| *weight = (size as f32).copysign(*weight));
        weights
    };
    let fitness = |weights: &Weights, seed| {
        if let Ok(duel) = Duel::new(rules.clone(), seed) {
            return lead([weights, &shipped], duel, plan.budget, max_pieces);
        }
        let game = play(weights, setup, seed, plan.budget, max_pieces);
        let lost = PIECES_LOST * u64::from(game.has_topped_out());
        match style {
            Style::Survival => game.lines() as f64,
            _ => game.score() as f64 / max_pieces.saturating_add(lost) as f64,
        }
    };
    plan.run(start, weights_from, fitness, |mean, sizes| report(mean, &weights_from(sizes)))
}

fn started(setup: &Setup, seed: Seed) -> Blocks {
    setup.clone().start(&mut seed.for_start()).expect("the setup was checked").0
}

fn best_move(weights: &Weights, game: &Blocks, budget: Budget) -> Move {
    let limits = SearchLimits::default();
    let analysis = rank_by(Weighing::adapting(weights), &game.observation, budget, &limits, None);
    analysis.best_move().expect("a live game has a move")
}

/// How the first side fares. Its lead in attack tells more than the result alone would.
fn lead(sides: [&Weights; 2], mut duel: Duel, budget: Budget, max_pieces: u64) -> f64 {
    while !duel.is_over() && (duel.steps()[0].len() as u64) < max_pieces {
        let moves = [0, 1].map(|side| best_move(sides[side], &duel.games()[side], budget));
        duel.play(moves).expect("ranked moves are legal");
    }
    let [own, other] = duel.games().each_ref().map(|game| game.attack() as f64);
    (own - other) / duel.steps()[0].len() as f64
        + duel.winner().map_or(0.0, |side| [WIN, -WIN][side])
}

fn play(weights: &Weights, setup: &Setup, seed: Seed, budget: Budget, max_pieces: u64) -> Blocks {
    let mut game = Playout { end: started(setup, seed), moves: 0, stats: SearchStats::default() };
    loop {
        fast_forward_by(Weighing::adapting(weights), &mut game, seed, budget, max_pieces);
        if game.moves == max_pieces || game.end.is_over() {
            return game.end;
        }
        let best = best_move(weights, &game.end, budget);
        game.end.play(best, &mut seed.for_start()).expect("ranked moves are legal");
        game.moves += 1;
    }
}

impl Weights {
    fn each_mut(&mut self) -> Vec<&mut f32> {
        let Self {
            landing_height,
            eroded_cells,
            row_transitions,
            column_transitions,
            holes,
            wells,
            hole_depth,
            rows_with_holes,
            diversity,
            bumpiness,
            peak,
            crowding,
            for_score,
        } = self;
        let mut all = vec![
            landing_height,
            eroded_cells,
            row_transitions,
            column_transitions,
            holes,
            wells,
            hole_depth,
            rows_with_holes,
            bumpiness,
            peak,
            crowding,
        ];
        all.extend(diversity);
        if let Some(ScoringWeights {
            points,
            wasted_rows,
            wasted_t,
            back_to_back,
            held_t,
            deepest_well,
            ready_rows,
            slots,
            ready_slot_rows,
            garbage,
            safe_height,
            plays_for_attack: _,
        }) = for_score
        {
            all.extend([
                points,
                wasted_rows,
                wasted_t,
                back_to_back,
                held_t,
                deepest_well,
                ready_rows,
                slots,
                ready_slot_rows,
                garbage,
                safe_height,
            ]);
        }
        all.retain(|weight| **weight != 0.0);
        all
    }
}

/// How a bot that stands in for a player makes its moves. It never holds, since a touch cannot.
#[derive(Clone, Copy, Debug)]
pub enum AssistUse {
    /// It places each piece where it likes.
    Free,
    /// It takes the offer that it likes most.
    Offers,
    /// The same if its choice is on offer. If not, it touches its choice where that comes closest
    /// to getting it, as one who knows what each touch gives.
    OffersAndTouches,
}

/// How a bot fared with assist.
#[derive(Debug)]
pub struct Trial {
    /// Of a game.
    pub score: Sample,
    /// Of a game.
    pub lines: Sample,
    /// The share of games that reached the piece limit.
    pub survival: f64,
    /// The share of its own choices that were on offer, and that it got.
    pub offered: f64,
    /// The share of its own choices that it got.
    pub obtained: f64,
}

/// Plays the plan's games with a bot in the player's place.
pub fn try_assist(
    plan: &Plan,
    setup: &Setup,
    (bot, usage): (&Bot, AssistUse),
    max_pieces: u64,
) -> Result<Trial, Invalid> {
    setup.clone().start(&mut Seed::from(0).for_start())?;
    let play = |seed: u64, _: &dyn SearchControl| {
        let (mut game, mut counts) = (started(setup, seed.into()), [0_u64; 3]);
        while counts[0] < max_pieces && !game.is_over() {
            game.observation.hand.may_hold = false;
            let (own, offers) = (
                bot.search(&game, plan.budget, &SearchLimits::default()),
                game.own_offers(&Models::default(), &SearchLimits::default()),
            );
            let wanted = own.best_move()?;
            let mut within_reach: Vec<_> = offers.iter().map(|offer| offer.action).collect();
            let is_offered = within_reach.contains(&wanted);
            match usage {
                AssistUse::Free => within_reach = vec![wanted],
                AssistUse::Offers => {}
                AssistUse::OffersAndTouches => within_reach.extend(
                    wanted.cells.iter().filter_map(|cell| Some(offers.touched(cell)?.action)),
                ),
            }
            let made = own
                .choices
                .iter()
                .map(|choice| choice.action)
                .find(|action| within_reach.contains(action))?;
            game.play(made, &mut Seed::from(seed).for_start()).ok()?;
            counts = [
                counts[0] + 1,
                counts[1] + u64::from(is_offered),
                counts[2] + u64::from(made == wanted),
            ];
        }
        Some((game, counts))
    };
    let mut games = Vec::new();
    let Ok(()) = for_each_seed(
        plan.first_seed,
        plan.games,
        &ThreadExecutor::new(plan.threads),
        play,
        |game| {
            games.push(game);
            Ok::<_, Infallible>(())
        },
    );
    let sample = |of: fn(&Blocks) -> u64| {
        Sample::of(&games.iter().map(|(game, _)| of(game) as f64).collect::<Vec<_>>())
            .expect("there is a game")
    };
    let total = |index: usize| games.iter().map(|(_, counts)| counts[index]).sum::<u64>() as f64;
    Ok(Trial {
        score: sample(Blocks::score),
        lines: sample(Blocks::lines),
        survival: sample(|game| (!game.has_topped_out()).into()).mean,
        offered: total(1) / total(0),
        obtained: total(2) / total(0),
    })
}
