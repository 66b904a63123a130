//! Lookups are bound by memory latency, so they are made in batches: one board's weights are asked
//! for while those of an earlier board are used.

/// How many boards' lookups are in flight.
const AHEAD: usize = 4;

/// Calls `prepare` and later `finish` for each number below `count`, with a note passed between them.
#[inline(always)]
pub fn pipeline<Note: Copy + Default>(
    count: usize,
    mut prepare: impl FnMut(usize, &mut Note),
    mut finish: impl FnMut(usize, &Note),
) {
    let mut notes = [Note::default(); AHEAD];
    for step in 0..count + AHEAD {
        let note = &mut notes[step % AHEAD];
        if let Some(ready) = step.checked_sub(AHEAD) {
            finish(ready, note);
        }
        if step < count {
            prepare(step, note);
        }
    }
}
