//! The target that `fuzz/run` drives. `PARSER` names the parser to feed.
//!
//! The engines are compiled into it, so that the library need not export them.

#![no_main]

#[path = "../src/blocks/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only the parsers are used")]
mod blocks;
#[path = "../src/game/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only the parsers are used")]
mod game;
mod parsers;
#[path = "../src/twenty48/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only the parsers are used")]
mod twenty48;

use std::sync::LazyLock;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("boards") => parsers::boards,
    Ok("fields") => parsers::fields,
    Ok("rules") => parsers::rules,
    Ok("replays") => parsers::replays,
    Ok("models") => parsers::models,
    _ => panic!("PARSER is one of boards, fields, rules, replays and models"),
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| PARSER(input));
