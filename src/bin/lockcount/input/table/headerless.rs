//! A row without a header: an optional grid, an optional index and a count, among any words.

use crate::claims::field::{Fact, Field, is_total, same_name};
use crate::claims::tokens::{Token, tokens};

pub struct BareRow<'a> {
    pub facts: Vec<Fact<'a>>,
    pub count: &'a str,
    /// Whether it has words besides our own names.
    pub has_words: bool,
}

/// `None` if the line is no row. A count by itself is one only if it `is_alone` in its file, or is a total.
pub fn parse(line: &str, is_alone: bool) -> Option<BareRow<'_>> {
    // With such a sign the index is a bound, and not a length.
    if line.contains(['<', '≤', '≥']) || line.contains(">=") {
        return None;
    }
    let tokens = tokens(line);
    let mut grid = None;
    let mut numbers = Vec::new();
    let mut facts = Vec::new();
    for (nth, token) in tokens.iter().enumerate() {
        match *token {
            Token::Grid(text) if grid.is_none() && numbers.is_empty() => grid = Some(text),
            Token::Grid(_) => return None,
            Token::Whole(number) => numbers.push((nth, number)),
            Token::Rule(rule) => facts.push((Field::NamedRule, rule.name().into())),
            _ => {}
        }
    }
    let says_total = |token: &Token| matches!(token, Token::Name(_, name) if is_total(name));
    let is_a_total = says_total(tokens.first()?) || grid.is_some() && tokens.iter().any(says_total);
    let (index, count) = match numbers[..] {
        [(_, index), (_, count)] => (Some(index), count),
        [(_, count)] if is_a_total || grid.is_some() => (None, count),
        // `4 260` and `4,260` are one number only if they are the whole file, and the first is none even then.
        [(_, both)]
            if let Some((index, count)) = both.split_once([' ', ','])
                && count.len() == 3
                && (!is_alone || both.contains(' ') && index.len() < 3) =>
        {
            (Some(index), count)
        }
        [(_, count)] if is_alone => (None, count),
        _ => return None,
    };
    if tokens[..numbers.last()?.0].contains(&Token::Decimal) {
        return None;
    }
    let mut field_of_index = Field::Index;
    for pair in tokens.windows(2) {
        let ([Token::Name(field, name), Token::Whole(_)] | [Token::Whole(_), Token::Name(field, name)]) =
            *pair
        else {
            continue;
        };
        match field {
            Field::Count => {}
            Field::Grid if grid.is_some() => {}
            _ if index.is_none() => return None,
            _ if field == Field::Index || same_name(name, "k") => {}
            Field::Length | Field::Dots => field_of_index = Field::Length,
            _ if same_name(name, "dot") && pair[0] == Token::Whole("1") => field_of_index = Field::Length,
            _ => return None,
        }
    }
    facts.extend(grid.map(|grid| (Field::Grid, grid.into())));
    facts.extend(index.map(|index| (field_of_index, index.into())));
    if is_a_total && index.is_none() {
        facts.push((Field::Length, "total".into()));
    }
    Some(BareRow { facts, count, has_words: tokens.contains(&Token::Word) })
}
