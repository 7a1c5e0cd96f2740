//! Counts as people and spreadsheets write them.

use lockcount::internal::{excerpt, invalid};
use lockcount::{Error, Result};

use num_bigint::{BigInt, BigUint};
use num_traits::{Pow, Signed, ToPrimitive};

/// Spreadsheets keep this many digits, and print zeros for the rest.
const SPREADSHEET_DIGITS: usize = 15;

/// A number, and how many of its last digits were not written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    pub text: String,
    /// It may be negative, since counters overflow.
    pub value: BigInt,
    unwritten_digits: usize,
}

impl Written {
    /// More than any count has: 4096! has 13020.
    pub const MAX_DIGITS: usize = 20_000;

    pub fn parse(text: &str) -> Result<Self> {
        let trimmed =
            text.trim_matches(|character: char| character.is_whitespace() || "=\"'`*".contains(character));
        let plain = |raised: char| {
            "⁰¹²³⁴⁵⁶⁷⁸⁹"
                .chars()
                .zip('0'..)
                .find(|&(other, _)| other == raised)
                .map_or(raised, |(_, digit)| digit)
        };
        let with_e: String = trimmed.replace("×10", "e").chars().map(plain).collect();
        let (mantissa, exponent) =
            with_e.split_once(['e', 'E']).map_or((trimmed, None), |(m, e)| (m, Some(e)));
        let (sign, mantissa) =
            mantissa.strip_prefix('-').map_or(("", mantissa.trim_start_matches('+')), |rest| ("-", rest));
        let parsed = match exponent {
            _ if trimmed.len() > 2 * Self::MAX_DIGITS => None,
            Some(exponent) => scientific(mantissa, exponent),
            None if mantissa.strip_suffix(".000").is_some_and(|head| (1..=3).contains(&head.len())) => {
                invalid!(
                    "'{trimmed}' may have three decimals or a thousands separator; write the count with digits alone"
                )
            }
            None => whole(mantissa).map(|digits| (digits, 0)),
        };
        let digits = parsed
            .filter(|(digits, _)| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()));
        match digits.and_then(|(digits, zeros)| {
            Some((format!("{sign}{digits}{}", "0".repeat(zeros)).parse().ok()?, zeros))
        }) {
            Some((value, unwritten_digits)) => Ok(Self { text: trimmed.to_owned(), value, unwritten_digits }),
            None => invalid!("'{}' is not a count; write a whole number, such as 389112", excerpt(text)),
        }
    }

    pub fn is_exactly(&self, count: &BigUint) -> bool {
        self.unwritten_digits == 0 && self.value.to_biguint().as_ref() == Some(count)
    }

    /// Whether this is `count` in scientific notation, cut to 15 digits, or passed through an f64.
    pub fn is_rounding_of(&self, count: &BigUint) -> bool {
        let digits = self.value.to_string();
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        let lost = match self.unwritten_digits {
            0 => zeros.min(digits.len().saturating_sub(SPREADSHEET_DIGITS)),
            unwritten => unwritten,
        };
        let distance = (&self.value - BigInt::from(count.clone())).abs();
        let as_float = count.to_f64().filter(|float| float.is_finite()).map(|float| format!("{float:.0}"));
        // A float's 16th and 17th digits need not be the count's.
        let same_float = zeros > 0
            && digits.len() > 17
            && digits.len() - zeros <= 17
            && self.value.to_f64() == count.to_f64();
        lost > 0 && distance < BigInt::from(10).pow(lost) || same_float || as_float == Some(digits)
    }
}

/// A small number such as a length, in any of the ways in which a count may be written.
pub fn whole_number(text: &str) -> Result<usize> {
    let number = text.parse().ok().or_else(|| usize::try_from(Written::parse(text).ok()?.value).ok());
    number.ok_or_else(|| Error::Invalid(format!("'{}' is not a whole number", excerpt(text))))
}

/// The digits of a whole number that may have thousands separators, and decimals that are zero.
fn whole(text: &str) -> Option<String> {
    let is_separator = |character: char| character.is_whitespace() || ",.'’_".contains(character);
    let integer = match text.rsplit_once(['.', ',']) {
        Some((integer, decimals)) if decimals.len() != 3 && decimals.bytes().all(|byte| byte == b'0') => {
            integer
        }
        // Three zeros are decimals if their mark differs from the other separators.
        Some((integer, "000"))
            if integer.contains(is_separator) && !integer.contains(&text[integer.len()..][..1]) =>
        {
            integer
        }
        _ => text,
    };
    let groups: Vec<&str> = integer.split(is_separator).collect();
    let grouped = match &groups[..] {
        // Groups of two are the Indian way.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
                && last.len() == 3
        }
        _ => true,
    };
    grouped.then(|| groups.concat())
}

/// The written digits of a whole number in scientific notation, and the zeros that follow them.
fn scientific(mantissa: &str, exponent: &str) -> Option<(String, usize)> {
    let (integer, decimals) = mantissa.trim().split_once(['.', ',']).unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<usize>().ok().filter(|&exponent| exponent <= Written::MAX_DIGITS)?;
    let (kept, fraction) = decimals.split_at_checked(exponent.min(decimals.len()))?;
    fraction.bytes().all(|byte| byte == b'0').then(|| (format!("{integer}{kept}"), exponent - kept.len()))
}
