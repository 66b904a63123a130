//! Times the search on fixed positions, on one thread: `cargo bench -p tilewright-2048 --bench search`.
//!
//! The node counts repeat exactly, so a change that should only be faster must leave them alone.

use std::time::Instant;

use tilewright_2048::core::Bot as _;
use tilewright_2048::{Board, Bot, Budget, Depth, Invalid, Models, Nodes};

const OPENING: &str = "2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8";
const MIDGAME: &str = "512,256,64,8/4,32,16,2/0,4,2,0/0,0,2,0";
const ENDGAME: &str = "16384,8192,4096,2048/64,128,512,1024/8,16,4,2/2,0,0,2";
const LARGE: &str = "2,4,8,16,0/0,64,32,0,0/0,0,2,0,0/0,4,0,0,0/0,0,0,0,2";
const LARGE_LATE: &str =
    "131072,65536,16384,4096,2048/32,64,256,512,1024/16,8,8,4,2/4,2,0,0,0/2,0,0,0,2";
const NODES: Budget = Budget::Nodes(Nodes::of::<2_000_000>());
const CASES: [(&str, &str, Budget); 8] = [
    ("learned", OPENING, Budget::Depth(Depth::of::<5>())),
    ("learned", MIDGAME, Budget::Depth(Depth::of::<6>())),
    ("learned", ENDGAME, NODES),
    ("heuristic", MIDGAME, Budget::Depth(Depth::of::<6>())),
    ("heuristic", ENDGAME, NODES),
    ("heuristic", LARGE, NODES),
    ("heuristic", LARGE_LATE, NODES),
    ("snake", MIDGAME, Budget::Depth(Depth::of::<6>())),
];
/// The fastest run is reported, as the one least disturbed.
const RUNS: usize = 5;

fn main() -> Result<(), Invalid> {
    let (mut all_nodes, mut all_seconds) = (0, 0.0);
    for (name, board, budget) in CASES {
        let board: Board = board.parse()?;
        let bot = Bot::choose(Some(name), &board.into(), &Models::default())?;
        let (mut nodes, mut seconds) = (0, f64::INFINITY);
        for _ in 0..RUNS {
            let clock = Instant::now();
            nodes = bot.analyze(&board, budget).stats.nodes;
            seconds = seconds.min(clock.elapsed().as_secs_f64());
        }
        report(&format!("{name}, up to {}", board.largest_tile()), nodes, seconds);
        (all_nodes, all_seconds) = (all_nodes + nodes, all_seconds + seconds);
    }
    report("all", all_nodes, all_seconds);
    Ok(())
}

fn report(case: &str, nodes: u64, seconds: f64) {
    println!("{case:<24}{nodes:>12} nodes{:>8.1} M a second", nodes as f64 / seconds / 1e6);
}
