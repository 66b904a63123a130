//! How a strategy picks its moves.

use tilewright_blocks::{Blocks, Bot, Move, Preferences, Step};
use tilewright_core::{Budget, Game, Nodes, SearchControl, Stopped};

use super::aim::{Aim, Blind};
use super::cycle::Cycle;
use super::games::Games;
use super::piece_loop::PieceLoop;

/// Enough for a narrow beam through the previews, or for none without them. A pattern player spends none.
const EXPERT_BUDGET: Budget = Budget::Nodes(Nodes::of::<2_000>());

#[derive(Clone)]
pub enum Policy {
    Bred(Bot),
    Expert(Preferences),
    Cycle(Cycle),
    PieceLoop(PieceLoop),
}

type Chooser<'a> = Box<dyn FnMut(&Blocks) -> Option<Move> + 'a>;

fn blindly<'a>(mut aim: impl FnMut(&str) -> Aim + 'a) -> Chooser<'a> {
    Box::new(move |game| {
        let Aim { turns, column } = aim(game.piece_in_hand());
        game.nearest_move(turns, column)
    })
}

impl Policy {
    /// Plays one of the games, shows each step with the level before it and the game after, and gives
    /// the start and the end.
    pub fn play(
        &self,
        games: &Games,
        game: usize,
        control: &dyn SearchControl,
        mut show: impl FnMut(Step, u64, &Blocks),
    ) -> Result<[Blocks; 2], Stopped> {
        let searching = |bot: Bot| -> Chooser {
            Box::new(move |game| bot.search(game, EXPERT_BUDGET, control).best_move())
        };
        let mut choose = match self {
            Self::Bred(bot) => searching(bot.clone()),
            Self::Expert(own) => searching(Bot::preferring(own, &games.rules)),
            Self::Cycle(own) => blindly(own.aimer()),
            Self::PieceLoop(own) => blindly(own.aimer()),
        };
        let (start, mut rng) = games.start(game);
        let mut game = start.clone();
        for _ in 0..games.max_pieces {
            let Some(action) = (!game.is_over()).then(|| choose(&game)).flatten() else { break };
            if !control.proceed() {
                return Err(Stopped);
            }
            let level = game.level();
            show(game.play(action, &mut rng).expect("a strategy makes legal moves"), level, &game);
        }
        Ok([start, game])
    }
}
