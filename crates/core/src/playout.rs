//! Whole games played by a bot, for benchmarks.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::{
    Analysis, Bot, Budget, Executor, Game, Playout, SearchClock, SearchControl, SearchStats, Seed,
};

/// Is shown each position, with its analysis and the step taken from it.
pub type Observer<'a, G> = &'a mut dyn FnMut(&G, &Analysis<G>, <G as Game>::Step);

impl<G: Game> Playout<G> {
    /// Plays from `start` as the server would with that seed. An interrupted game gives nothing.
    pub fn play(
        start: G,
        seed: Seed,
        (bot, budget): (&G::Bot, Budget),
        max_moves: u64,
        control: &dyn SearchControl,
        mut observe: Option<Observer<G>>,
    ) -> Option<Self> {
        let mut game = Self { end: start, moves: 0, stats: SearchStats::default() };
        loop {
            if observe.is_none() {
                bot.fast_forward(&mut game, seed, budget, max_moves);
            }
            if game.moves >= max_moves {
                break;
            }
            let analysis = bot.analyze(&game.end, budget, &SearchClock::new(budget, control));
            if !control.proceed() {
                return None;
            }
            let Some(best) = analysis.best_move() else { break };
            let before = observe.is_some().then(|| game.end.clone());
            let step = game.end.play(best, &mut seed.for_move(game.moves));
            let step = step.expect("a bot ranks only legal moves");
            observe
                .iter_mut()
                .zip(before)
                .for_each(|(observe, before)| observe(&before, &analysis, step));
            game.moves += 1;
            game.stats += analysis.stats;
        }
        Some(game)
    }
}

/// Runs `work` on `count` seeds from `first`, and hands the results to `collect` on the calling
/// thread as they finish. A thread of the executor stops when `work` gives nothing.
pub fn for_each_seed<T: Send, E>(
    first: u64,
    count: u64,
    executor: &dyn Executor,
    work: impl Fn(u64, &dyn SearchControl) -> Option<T> + Sync,
    collect: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (taken, work) = (&AtomicU64::new(0), &work);
    let (sender, results) = mpsc::sync_channel(1024);
    let take_seeds = move |control: &dyn SearchControl| {
        std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed))
            .take_while(|&index| index < count && control.proceed())
            .map_while(|index| work(first.wrapping_add(index), control))
            .try_for_each(|result| sender.send(result).ok());
    };
    thread::scope(|scope| {
        scope.spawn(move || executor.on_each_thread(count as usize, &take_seeds));
        results.into_iter().try_for_each(collect)
    })
}
