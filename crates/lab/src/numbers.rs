//! Numbers as reports print them.

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn whole(number: f64) -> String {
    grouped(number.round() as u64)
}

pub fn with_interval(mean: f64, ci95: Option<f64>) -> String {
    let interval = ci95.map(|half| format!(" ± {} (95%)", whole(half))).unwrap_or_default();
    format!("{}{interval}", whole(mean))
}
