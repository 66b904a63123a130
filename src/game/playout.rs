//! Whole games played by a bot, for benchmarks.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use super::{Advice, Alarm, Bot, Budget, Game, Seed, Supervisor, Tally};

/// Is shown each position, with its advice and the step taken from it.
pub type Observer<'a, G> = &'a mut dyn FnMut(&G, &Advice<G>, <G as Game>::Step);

/// A game that a bot has played to its end, or to the move limit.
pub struct Playout<G: Game> {
    pub end: G,
    pub moves: u64,
    pub tally: Tally,
}

impl<G: Game> Playout<G> {
    /// Plays from `start` as the server would with that seed. An interrupted game gives nothing.
    pub fn play(
        start: G,
        seed: Seed,
        (bot, budget): (&G::Bot, Budget),
        max_moves: u64,
        interrupt: &AtomicBool,
        mut observe: Option<Observer<G>>,
    ) -> Option<Self> {
        let mut game = Self { end: start, moves: 0, tally: Tally::default() };
        let uninterrupted = Alarm { interrupt: Some(interrupt), ..Alarm::default() };
        loop {
            if observe.is_none() {
                bot.sprint(&mut game, seed, budget, max_moves);
            }
            if game.moves >= max_moves {
                break;
            }
            let deadline = budget.time().map(|time| Instant::now() + time);
            let advice = bot.advise(&game.end, budget, &Alarm { deadline, ..uninterrupted });
            if !uninterrupted.proceed() {
                return None;
            }
            let Some(best) = advice.best() else { break };
            let before = observe.is_some().then(|| game.end.clone());
            let step = game.end.play(best, &mut seed.for_move(game.moves));
            let step = step.expect("a bot ranks only legal moves");
            observe
                .iter_mut()
                .zip(before)
                .for_each(|(observe, before)| observe(&before, &advice, step));
            game.moves += 1;
            game.tally += advice.tally;
        }
        Some(game)
    }
}

/// Runs `work` on `count` seeds from `first` across `threads`, and hands the results to `collect`
/// on the calling thread as they finish. A thread stops when `work` gives nothing.
pub fn for_each_seed<T: Send, E>(
    first: u64,
    count: u64,
    threads: usize,
    work: impl Fn(u64) -> Option<T> + Sync,
    collect: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let taken = AtomicU64::new(0);
    let (sender, results) = mpsc::sync_channel(1024);
    thread::scope(|scope| {
        for _ in 0..count.min(threads as u64) {
            let (sender, taken, work) = (sender.clone(), &taken, &work);
            scope.spawn(move || {
                std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed))
                    .take_while(|&index| index < count)
                    .map_while(|index| work(first.wrapping_add(index)))
                    .try_for_each(|result| sender.send(result).ok())
            });
        }
        drop(sender);
        results.into_iter().try_for_each(collect)
    })
}
