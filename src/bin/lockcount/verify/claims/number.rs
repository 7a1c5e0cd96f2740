//! Counts as people and spreadsheets write them.

use itertools::Itertools;
use lockcount::{Error, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, Pow, Signed, ToPrimitive};

use crate::input::quoting::excerpt;

/// Spreadsheets keep this many digits, and print zeros for the rest.
const SPREADSHEET_DIGITS: usize = 15;
/// This many digits tell any two floats apart.
const FLOAT_DIGITS: usize = 17;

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

    /// Whether this is `count` with its last digits lost.
    pub fn is_rounding_of(&self, count: &BigUint) -> bool {
        self.is_within_lost_digits(count) || self.is_float_of(count)
    }

    /// Whether it differs only in the digits that scientific notation leaves out, or that a spreadsheet turns to zeros.
    fn is_within_lost_digits(&self, count: &BigUint) -> bool {
        let (digits, zeros) = self.digits_and_last_zeros();
        let lost = match self.unwritten_digits {
            0 => zeros.min(digits.saturating_sub(SPREADSHEET_DIGITS)),
            unwritten => unwritten,
        };
        lost > 0 && (&self.value - BigInt::from(count.clone())).abs() < BigInt::from(10).pow(lost)
    }

    /// Whether it is the count as an f64, which is printed either in full or with 17 digits and then zeros.
    fn is_float_of(&self, count: &BigUint) -> bool {
        let (digits, zeros) = self.digits_and_last_zeros();
        let float = count.to_f64();
        let is_padded = digits > FLOAT_DIGITS && digits - zeros <= FLOAT_DIGITS;
        is_padded && self.value.to_f64() == float
            || float.and_then(BigInt::from_f64).as_ref() == Some(&self.value)
    }

    fn digits_and_last_zeros(&self) -> (usize, usize) {
        let text = self.value.to_string();
        (text.len(), text.len() - text.trim_end_matches('0').len())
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
    let groups = integer.split(is_separator).collect_vec();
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
