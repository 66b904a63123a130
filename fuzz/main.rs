//! The target that `fuzz/run` drives. `PARSER` names the parser to feed.

#![no_main]

mod parsers;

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
