//! Sizes, durations, huge numbers and quoted text, as people read them.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A size in bytes, which may be astronomical. It displays as in `36.2 MiB`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bytes(pub f64);

/// A time in seconds, which may be astronomical. It displays with two digits, as in `0.030 s`, `2.5 h` or `2600 years`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seconds(pub f64);

impl Display for Bytes {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let bytes = self.0;
        let power = (bytes.max(1.0).log2() / 10.0) as usize;
        match UNITS.get(power) {
            Some(&"B") => write!(f, "{bytes:.0} bytes"),
            Some(unit) => write!(f, "{:.1} {unit}", bytes / (10.0 * power as f64).exp2()),
            None if bytes.is_finite() => write!(f, "{bytes:.1e} bytes"),
            None => f.write_str("over 1e300 bytes"),
        }
    }
}

impl Display for Seconds {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const YEAR: f64 = 365.25 * 86400.0;
        let seconds = self.0;
        let (amount, unit) = match seconds {
            ..0.00995 => return write!(f, "{:.3} s", seconds.max(0.001)),
            ..99.5 => (seconds, "s"),
            ..5970.0 => (seconds / 60.0, "min"),
            ..172_800.0 => (seconds / 3600.0, "h"),
            ..YEAR => (seconds / 86400.0, "days"),
            ..1e11 => (seconds / YEAR, "years"),
            ..f64::INFINITY => return write!(f, "{:.1e} years", seconds / YEAR),
            _ => return f.write_str("over 1e300 years"),
        };
        let rounded: f64 = format!("{amount:.1e}").parse().expect("it is a number");
        let decimals = (1.0 - rounded.log10().floor()).max(0.0) as usize;
        write!(f, "{rounded:.decimals$} {unit}")
    }
}

/// The base-2 logarithm of a count of any size. Minus infinity for 0.
pub fn log2(count: &BigUint) -> f64 {
    let dropped = count.bits().saturating_sub(64);
    (count >> dropped).to_f64().map_or(f64::NAN, f64::log2) + dropped as f64
}

/// Ascending numbers as a set is typed, such as `1,3,5..9`.
pub fn ranges(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().join(","),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).join(",")
}

/// Such as `1 thread` or `2 threads`.
pub fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The start of a user's text, to quote in a message. Control characters are spelled out, since a terminal would obey them.
pub fn excerpt(text: &str) -> String {
    let shown =
        |symbol: char| if symbol.is_control() { symbol.escape_default().to_string() } else { symbol.into() };
    let mut symbols = text.trim().chars();
    let start: String = symbols.by_ref().take(60).map(shown).collect();
    start + symbols.next().map_or("", |_| "…")
}
