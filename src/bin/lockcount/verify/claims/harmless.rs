//! Decides whether text may be skipped: titles, comments, sentences, columns and keys alike.

use std::borrow::Cow;

use itertools::Itertools;
use lockcount::Result;

use super::field::{Fact, Field};
use super::number::whole_number;
use super::tokens::{Token, tokens};

/// A date or a caption has numbers below this.
pub const SMALL: usize = 10_000;

/// Where skipped text stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextPlace {
    /// Above the first row, in a file with a header or without one.
    Top {
        has_header: bool,
    },
    /// It is the name of a column or a key.
    Name,
    Elsewhere,
}

/// The grids and rules that `text` names. It is harmless if its rows agree with those, and an error says why it never is.
pub fn mentions(text: &str, place: TextPlace) -> Result<Vec<Fact<'static>>> {
    let text = &*without_range_of_n(text);
    let tokens = tokens(text);
    for pair in tokens.windows(2) {
        if let [Token::Name(_, name), Token::Whole(_)] | [Token::Whole(_), Token::Name(_, name)] = pair {
            invalid!("has '{name}' beside a number");
        }
    }
    let mut named = vec![];
    for token in &tokens {
        match *token {
            Token::Name(field, name) if place == TextPlace::Name && field.shapes_the_question() => {
                invalid!("has '{name}' in its name")
            }
            Token::Whole(number) if !is_in_a_caption(number, text, &tokens, place) => {
                invalid!("has a whole number, which could be a count or a constraint")
            }
            Token::Grid(grid) => named.push((Field::NamedGrid, grid.to_owned().into())),
            Token::Rule(rule) => named.push((Field::NamedRule, rule.name().into())),
            _ => {}
        }
    }
    Ok(named)
}

/// A `#` comment without its `n = A..B`, with which the OEIS titles a b-file. The rows say as much.
pub fn without_range_of_n(line: &str) -> Cow<'_, str> {
    fn after_digits(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|digit: char| digit.is_ascii_digit()))
            .filter(|rest| rest.len() < text.len())
    }
    let without_one_at = |(at, _): (usize, &str)| {
        let before = Some(&line[..at]).filter(|before| !before.ends_with(char::is_alphanumeric))?;
        let range = line[at + 1..].trim_start().strip_prefix('=')?.trim_start();
        Some(format!("{before}{}", after_digits(after_digits(range)?.strip_prefix("..")?)?))
    };
    let is_comment = line.trim_start().starts_with('#');
    is_comment
        .then(|| line.match_indices('n').find_map(without_one_at))
        .flatten()
        .map_or(line.into(), Cow::Owned)
}

/// Whether a number is small, and in a line at the top that could be neither a setting nor a row.
fn is_in_a_caption(number: &str, line: &str, tokens: &[Token], place: TextPlace) -> bool {
    let TextPlace::Top { has_header } = place else { return false };
    // Looking at each number of a very long line would take quadratic time.
    if tokens.len() > 200 || !whole_number(number).is_ok_and(|number| number < SMALL) {
        return false;
    }
    let is_value = |token: &&Token| matches!(token, Token::Whole(_) | Token::Grid(_));
    let values = tokens.iter().filter(is_value).collect_vec();
    let numbers = values.iter().filter(|token| matches!(token, Token::Whole(_))).count();
    let is_bare = |text: &str| text.trim_matches(|symbol: char| !symbol.is_alphanumeric()) == number;
    let is_setting =
        values.len() == 1 && line.rsplit_once([':', '=']).is_some_and(|(_, value)| is_bare(value));
    let is_row = numbers == 2
        || numbers > 2 && !has_header
        || matches!(values[..], [Token::Grid(_), Token::Whole(_)])
        || matches!(tokens, [Token::Whole(_)] | [Token::Whole(_), Token::Stop])
        || matches!(tokens[0], Token::Whole(_)) && tokens.contains(&Token::Decimal);
    !is_setting && (!is_row || line.trim_start().starts_with('#'))
}
