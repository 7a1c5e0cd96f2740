//! Sizes, durations, huge numbers and quoted text, as people read them.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Such as `36.2 MiB`.
pub fn bytes(bytes: f64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = (bytes.max(1.0).log2() / 10.0) as usize;
    match UNITS.get(power) {
        Some(&"B") => format!("{bytes:.0} bytes"),
        Some(unit) => format!("{:.1} {unit}", bytes / (10.0 * power as f64).exp2()),
        None if bytes.is_finite() => format!("{bytes:.1e} bytes"),
        None => "over 1e300 bytes".to_owned(),
    }
}

/// Two digits and a unit, such as `0.030 s`, `2.5 h` or `2600 years`.
pub fn duration(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86400.0;
    let (amount, unit) = match seconds {
        ..0.00995 => return format!("{:.3} s", seconds.max(0.001)),
        ..99.5 => (seconds, "s"),
        ..5970.0 => (seconds / 60.0, "min"),
        ..172_800.0 => (seconds / 3600.0, "h"),
        ..YEAR => (seconds / 86400.0, "days"),
        ..1e11 => (seconds / YEAR, "years"),
        ..f64::INFINITY => return format!("{:.1e} years", seconds / YEAR),
        _ => return "over 1e300 years".to_owned(),
    };
    let rounded: f64 = format!("{amount:.1e}").parse().expect("it is a number");
    let decimals = (1.0 - rounded.log10().floor()).max(0.0) as usize;
    format!("{rounded:.decimals$} {unit}")
}

/// The base-2 logarithm of a count of any size. Minus infinity for 0.
pub fn log2(count: &BigUint) -> f64 {
    let dropped = count.bits().saturating_sub(64);
    (count >> dropped).to_f64().map_or(f64::NAN, f64::log2) + dropped as f64
}

/// 2^`log2` to `digits` significant digits, such as `2.36e23`, even past the range of f64.
/// `round` is applied to the digits.
pub fn scientific(log2: f64, digits: usize, round: fn(f64) -> f64) -> String {
    if log2 == f64::NEG_INFINITY {
        return "0".to_owned();
    }
    let log10 = log2 * std::f64::consts::LOG10_2;
    let decimals = digits - 1;
    let scaled = 10_f64.powf(log10 - log10.floor() + decimals as f64);
    // Logarithms blur a whole number, which must not be rounded away from itself.
    let whole = if (scaled - scaled.round()).abs() < scaled * 1e-11 { scaled.round() } else { round(scaled) };
    let text = format!("{whole:.0}");
    let exponent = log10.floor() as i64 + (text.len() - digits) as i64;
    format!("{}.{}e{exponent}", &text[..1], &text[1..digits])
}

/// The items as text, with `separator` between them.
pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Ascending numbers as a set is typed, such as `1,3,5..9`.
pub fn ranges(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => joined(run, ","),
    };
    joined(numbers.chunk_by(|a, b| a + 1 == *b).map(run), ",")
}

/// Such as `1 thread` or `2 threads`.
pub fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Spells out the control characters in `text`, which a terminal would obey.
pub fn printable(text: &str) -> String {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// The start of a user's text, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    match text.trim().char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => printable(&text.trim()[..end]) + "…",
        None => printable(text.trim()),
    }
}
