//! Numbers as people read them.

use std::f64::consts::LOG10_2;

use lockcount::Interval;

/// 2^`log2` to `digits` significant digits, such as `2.36e23`, even past the range of f64.
/// `round` is applied to the digits.
pub fn scientific(log2: f64, digits: usize, round: fn(f64) -> f64) -> String {
    if log2 == f64::NEG_INFINITY {
        return "0".to_owned();
    }
    let log10 = log2 * LOG10_2;
    let decimals = digits - 1;
    let scaled = 10_f64.powf(log10 - log10.floor() + decimals as f64);
    // Logarithms blur a whole number, which must not be rounded away from itself.
    let whole = if (scaled - scaled.round()).abs() < scaled * 1e-11 { scaled.round() } else { round(scaled) };
    let text = format!("{whole:.0}");
    let exponent = log10.floor() as i64 + (text.len() - digits) as i64;
    format!("{}.{}e{exponent}", &text[..1], &text[1..digits])
}

/// An estimate and the ends of its interval, which are rounded outwards. An end that it lacks is empty.
pub fn interval_texts(interval: &Interval) -> [String; 3] {
    let (low, high) = interval.ends_in_bits();
    let high = if interval.reliable() { scientific(high, 6, f64::ceil) } else { String::new() };
    [scientific(interval.bits(), 6, f64::round), scientific(low, 6, f64::floor), high]
}

/// Such as `1 thread` or `2 threads`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The characters of the longest of some texts.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    texts.into_iter().map(|text| text.as_ref().chars().count()).max().unwrap_or(0)
}
