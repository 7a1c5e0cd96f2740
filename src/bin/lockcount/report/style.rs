//! How a result is to be written.

use num_bigint::BigUint;
use strum::{Display, IntoStaticStr, VariantArray};

use crate::report::words::scientific;
use crate::table::{Figure, supported_digits};
use Figure::{Estimate, Exact, Impossible, Unknown};

/// An output format. Each command takes those that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
    Bfile,
    Svg,
}

/// How a count is written in text, Markdown and LaTeX.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Digits {
    All,
    Grouped,
    /// A count is rounded to this many digits, as in 3.28×10³⁸, if that makes it shorter.
    Significant(usize),
}

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub digits: Digits,
    pub has_title: bool,
    /// Whether the grids of a table, or their numbers of columns, go across.
    pub is_wide: bool,
    /// The first index of a b-file, if that is not the natural one.
    pub offset: Option<usize>,
}

/// What follows an estimate that is not reliable, and whatever is worked out from one.
pub const DAGGER: &str = "†";
pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

impl Digits {
    /// Only an estimate has the sign ≈, so a rounded count never looks like one.
    pub fn write(self, figure: &Figure) -> String {
        match (figure, self) {
            (Exact(count), Self::Grouped) => groups(&count.to_string(), 3).join(","),
            (Exact(count), _) => self.rounded(count).unwrap_or_else(|| count.to_string()),
            (Estimate(interval), Self::Significant(kept)) => {
                let text = scientific(interval.bits(), kept.min(supported_digits(interval)), f64::round);
                let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
                marked(format!("{}×10{}", digits.trim_end_matches('.'), raised(exponent)), &[figure])
            }
            (Estimate(interval), _) => {
                marked(scientific(interval.bits(), supported_digits(interval), f64::round), &[figure])
            }
            (Unknown, _) => "unknown".to_owned(),
            (Impossible, _) => "-".to_owned(),
        }
    }

    /// The count as a power of ten, if it is to be rounded.
    pub fn rounded(self, count: &BigUint) -> Option<String> {
        let Self::Significant(kept) = self else { return None };
        let digits = count.to_string();
        let rounds_up = *digits.as_bytes().get(kept)? >= b'5';
        let head = (digits[..kept].parse::<BigUint>().ok()? + u8::from(rounds_up)).to_string();
        let point = if kept > 1 { "." } else { "" };
        let exponent = digits.len() - 1 + head.len() - kept;
        let rounded = format!("{}{point}{}×10{}", &head[..1], &head[1..kept], raised(&exponent.to_string()));
        (rounded.chars().count() < digits.len()).then_some(rounded)
    }
}

/// Digits in groups of `size`, of which the first may be shorter.
pub fn groups(digits: &str, size: usize) -> Vec<String> {
    digits.as_bytes().rchunks(size).rev().map(|group| String::from_utf8_lossy(group).into()).collect()
}

/// A whole number in superscripts.
pub fn raised(number: &str) -> String {
    number.chars().map(|digit| digit.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize])).collect()
}

/// A number that follows from these figures, with ≈ if one of them is an estimate, and † if that is not reliable.
pub fn marked(number: String, figures: &[&Figure]) -> String {
    let about = if figures.iter().any(|figure| figure.interval().is_some()) { "≈" } else { "" };
    let doubt = if figures.iter().any(|figure| figure.is_unreliable()) { DAGGER } else { "" };
    format!("{about}{number}{doubt}")
}

/// The significant digits that all of these figures support.
fn fewest_digits(figures: &[&Figure]) -> usize {
    figures.iter().filter_map(|figure| figure.interval()).map(supported_digits).min().unwrap_or(usize::MAX)
}

/// A share that follows from these figures, such as `11.80%`. Only none and all show as 0% and 100%.
pub fn percent(share: f64, figures: &[&Figure]) -> String {
    let percent = 100.0 * share;
    let decimals =
        (fewest_digits(figures) as f64 - percent.log10().floor().min(1.0) - 1.0).clamp(0.0, 2.0) as usize;
    let unit = 0.1_f64.powi(decimals as i32);
    // The shares of an estimate add up to 1 only but for rounding.
    let is_all =
        share == 1.0 || figures.iter().any(|figure| figure.interval().is_some()) && share > 1.0 - 1e-9;
    let text = if share > 0.0 && percent < unit / 2.0 {
        format!("<{unit:.decimals$}%")
    } else if !is_all && percent >= 100.0 - unit / 2.0 {
        format!(">{:.decimals$}%", 100.0 - unit)
    } else {
        format!("{percent:.decimals$}%")
    };
    marked(text, figures)
}

/// The share that a figure is of a whole. A tiny one keeps three digits, as in `5.37e-5%`.
pub fn share_left(figure: &Figure, baseline: &Figure) -> String {
    let both = &[figure, baseline];
    match (figure.bits_lost(baseline), figure.share_of(baseline)) {
        (Some(lost), Some(..0.0001)) => {
            marked(scientific(100_f64.log2() - lost, fewest_digits(both).min(3), f64::round) + "%", both)
        }
        (_, Some(share)) => percent(share, both),
        _ if matches!(figure, Unknown) || matches!(baseline, Unknown) => "unknown".to_owned(),
        _ => "-".to_owned(),
    }
}

/// A number of bits that follows from these figures. Two digits of a count give about one decimal.
fn in_bits(bits: f64, figures: &[&Figure]) -> String {
    if fewest_digits(figures) > 2 { format!("{bits:.2}") } else { format!("{bits:.1}") }
}

/// The bits of a figure, unless it is zero or unknown.
pub fn bits(figure: &Figure) -> Option<String> {
    Some(in_bits(figure.bits()?, &[figure]))
}

/// How many bits fewer a figure has than a whole. Only a loss of nothing shows as 0.
pub fn bits_lost(figure: &Figure, baseline: &Figure) -> Option<String> {
    let lost = figure.bits_lost(baseline)?;
    let is_tiny =
        lost < 0.005 && figure.exact().zip(baseline.exact()).is_some_and(|(part, whole)| part < whole);
    let both = &[figure, baseline];
    Some(marked(if is_tiny { "<0.01".to_owned() } else { in_bits(lost, both) }, both))
}
