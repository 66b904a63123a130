use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tilewright_core::Progress;

/// A bar on stderr. It draws nothing unless that is a terminal.
pub fn bar(length: u64, unit: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix}  {msg}  {elapsed}, {eta} left");
    let bar = ProgressBar::new(length)
        .with_prefix(unit)
        .with_style(style.expect("the template is valid"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(500));
    }
    bar
}

pub fn bar_for(Progress { done, total, unit }: Progress) -> ProgressBar {
    bar(total, unit).with_position(done)
}
