//! How a result is to be written.

use super::Format;
use crate::answer::Figure;
use crate::units::plural;
use crate::units::scientific;

/// How a count is written in text, Markdown and LaTeX.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Digits {
    All,
    Grouped,
    /// A longer count is rounded to this many, as in 3.28×10³⁸.
    Significant(usize),
}

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub digits: Digits,
    pub has_title: bool,
    /// The first index of a b-file, if that is not the natural one.
    pub offset: Option<usize>,
}

pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

impl Style {
    pub fn of(format: Format) -> Self {
        Self { format, digits: Digits::All, has_title: true, offset: None }
    }

    /// Only an estimate has the sign ≈, so a rounded count never looks like one.
    pub fn figure(&self, figure: &Figure) -> String {
        match (figure, self.digits) {
            (Figure::Exact(count), Digits::All) => count.to_string(),
            (Figure::Exact(count), Digits::Grouped) => {
                let digits = count.to_string();
                digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
            }
            (Figure::Exact(count), Digits::Significant(kept)) => {
                let digits = count.to_string();
                let Some(&next) = digits.as_bytes().get(kept) else { return digits };
                let head: num_bigint::BigUint = digits[..kept].parse().expect("they are digits");
                let rounded = (head + u8::from(next >= b'5')).to_string();
                power_of_ten(&rounded[..kept], digits.len() - 1 + rounded.len() - kept)
            }
            (Figure::Estimate(interval), Digits::Significant(kept)) => {
                let text = scientific(interval.bits(), kept.min(6), f64::round);
                match text
                    .split_once('e')
                    .and_then(|(digits, exponent)| Some((digits, exponent.parse().ok()?)))
                {
                    Some((digits, exponent)) => {
                        format!("≈{}", power_of_ten(&digits.replace('.', ""), exponent))
                    }
                    None => format!("≈{text}"),
                }
            }
            (Figure::Estimate(interval), _) => format!("≈{}", interval.texts()[0]),
            (Figure::Unknown, _) => "unknown".to_owned(),
        }
    }

    /// The note that goes with a table of these figures, if it rounds an exact one.
    pub fn rounding_note<'a>(&self, mut figures: impl Iterator<Item = &'a Figure>) -> Option<String> {
        let Digits::Significant(kept) = self.digits else { return None };
        let is_rounded =
            figures.any(|figure| figure.exact().is_some_and(|count| count.to_string().len() > kept));
        is_rounded
            .then(|| format!("Longer counts are exact, and are rounded here to {}.", plural(kept, "digit")))
    }

    /// The title, unless it is left to a caption.
    pub fn title(&self, title: String) -> Option<String> {
        self.has_title.then_some(title)
    }
}

fn power_of_ten(digits: &str, exponent: usize) -> String {
    let exponent: String =
        exponent.to_string().bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]).collect();
    format!("{}{}{}×10{exponent}", &digits[..1], if digits.len() > 1 { "." } else { "" }, &digits[1..])
}

/// Such as `11.80%`. A share that is not zero never shows as that.
pub fn percent(share: Option<f64>) -> String {
    match share {
        Some(share) if share > 0.0 && share < 0.00005 => "<0.01%".to_owned(),
        share => share.map(|share| format!("{:.2}%", 100.0 * share)).unwrap_or_default(),
    }
}
