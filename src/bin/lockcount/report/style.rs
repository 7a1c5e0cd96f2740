//! How a result is to be written.

use lockcount::internal::{named, scientific};

use num_bigint::BigUint;

use crate::result_table::Figure;

named! {
    /// An output format. Each command takes those that apply to it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Format {
        Text = "text",
        Json = "json",
        Csv = "csv",
        Markdown = "markdown",
        Latex = "latex",
        Bfile = "bfile",
        Svg = "svg",
    }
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

pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

impl Digits {
    /// Only an estimate has the sign ≈, so a rounded count never looks like one.
    pub fn write(self, figure: &Figure) -> String {
        match (figure, self) {
            (Figure::Exact(count), Self::Grouped) => groups(&count.to_string(), 3).join(","),
            (Figure::Exact(count), _) => self.rounded(count).unwrap_or_else(|| count.to_string()),
            (Figure::Estimate(interval), Self::Significant(kept)) => {
                let text = scientific(interval.bits(), kept.min(6), f64::round);
                let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
                format!("≈{}×10{}", digits.trim_end_matches('.'), raised(exponent))
            }
            (Figure::Estimate(interval), _) => format!("≈{}", interval.texts()[0]),
            (Figure::Unknown, _) => "unknown".to_owned(),
            (Figure::Impossible, _) => "-".to_owned(),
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

/// Such as `11.80%`. A share that is not zero never shows as that.
pub fn percent(share: Option<f64>) -> String {
    match share {
        Some(share) if share > 0.0 && share < 0.00005 => "<0.01%".to_owned(),
        share => share.map(|share| format!("{:.2}%", 100.0 * share)).unwrap_or_default(),
    }
}

/// The share that a figure is of a whole. A tiny one keeps three digits, as in `5.37e-5%`.
pub fn share_left(figure: &Figure, baseline: &Figure) -> String {
    let about = if figure.exact().and(baseline.exact()).is_some() { "" } else { "≈" };
    match (figure.bits_lost(baseline), figure.share_of(baseline)) {
        (Some(lost), Some(..0.0001)) => {
            format!("{about}{}%", scientific(100_f64.log2() - lost, 3, f64::round))
        }
        (_, share @ Some(_)) => format!("{about}{}", percent(share)),
        _ if matches!(figure, Figure::Unknown) || matches!(baseline, Figure::Unknown) => "unknown".to_owned(),
        _ => "-".to_owned(),
    }
}
