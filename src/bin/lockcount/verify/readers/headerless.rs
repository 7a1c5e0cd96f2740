//! A row without a header: an optional grid, an optional index and a count, among any words.
//!
//! The words are skipped, so a line in which they could change the meaning is no row.

use crate::verify::claims::field::{Fact, Field, PLACEHOLDERS, is_one_of, is_total, same_name};
use crate::verify::claims::tokens::{Token, tokens};
use Field::*;

/// With one of these the index may be a bound, or in another unit than dots.
const QUALIFIERS: [&str; 8] = ["least", "most", "up", "than", "min", "max", "moves", "steps"];

pub struct BareRow<'a> {
    pub facts: Vec<Fact<'a>>,
    pub count: &'a str,
    /// What stands between the index and the count, if there is an index.
    pub separator: Option<&'a str>,
    /// Whether the index and the count could as well be one number, as in `4,260`.
    pub could_be_one_number: bool,
    /// Whether it has words besides our own names.
    pub has_words: bool,
}

/// `None` if the line is no row. A count by itself is one only if it `is_alone` in its file, or is a total.
pub fn parse(line: &str, is_alone: bool) -> Option<BareRow<'_>> {
    let mut words = line.split(|symbol: char| !symbol.is_alphabetic()).filter(|word| !word.is_empty());
    if line.contains(['<', '≤', '≥']) || line.contains(">=") || words.any(|word| is_one_of(word, &QUALIFIERS))
    {
        return None;
    }
    let tokens = tokens(line);
    let mut grid = None;
    let mut numbers = vec![];
    let mut facts = vec![];
    for token in &tokens {
        match *token {
            Token::Grid(text) if grid.is_none() && numbers.is_empty() => grid = Some(text),
            Token::Grid(_) => return None,
            Token::Whole(number) => numbers.push(number),
            Token::Rule(rule) => facts.push((NamedRule, rule.name().into())),
            _ => {}
        }
    }
    let has_words = tokens.contains(&Token::Word);
    let says_total = |token: &Token| matches!(token, Token::Name(_, name) if is_total(name));
    let is_a_total = says_total(tokens.first()?) || grid.is_some() && tokens.iter().any(says_total);
    let (index, count) = match (&numbers[..], placeholder(line)) {
        (&[index, count], _) => (Some(index), count),
        ([], Some(count)) if grid.is_some() => (None, count),
        (&[index], Some(count)) => (Some(index), count),
        (&[count], _) if is_a_total || grid.is_some() => (None, count),
        // `4 260` and `4,260` are one number only if they are the whole file, and the first is none even then.
        (&[both], _)
            if let Some((index, count)) = both.split_once([' ', ','])
                && count.len() == 3
                && !has_words
                && (!is_alone || both.contains(' ') && index.len() < 3) =>
        {
            (Some(index), count)
        }
        (&[count], _) if is_alone => (None, count),
        _ => return None,
    };
    let last_number = tokens.iter().rposition(|token| matches!(token, Token::Whole(_)));
    let position = |part: &str| part.as_ptr().addr() - line.as_ptr().addr();
    let separator = index.map(|index| &line[position(index) + index.len()..position(count)]);
    if tokens[..last_number.unwrap_or(0)].contains(&Token::Decimal)
        || index.is_some_and(|index| line[..position(index)].contains('>'))
        || separator == Some(":") && could_be_a_time(count, &tokens)
    {
        return None;
    }
    let field_of_index = field_of_index(&tokens, grid.is_some(), index)?;
    facts.extend(grid.map(|grid| (Grid, grid.into())));
    facts.extend(index.map(|index| (field_of_index, index.into())));
    if is_a_total && index.is_none() {
        facts.push((Length, "total".into()));
    }
    let could_be_one_number = numbers.len() == 1 && index.is_some_and(|index| index != numbers[0]);
    Some(BareRow { facts, count, separator, could_be_one_number, has_words })
}

/// What ends a line such as `5x5: ?` in the place of a count.
fn placeholder(line: &str) -> Option<&str> {
    let (_, last) =
        line.trim_end().rsplit_once([':', '=', ',', ';', '|', '\t']).or(line.trim().split_once(' '))?;
    Some(last.trim()).filter(|last| !last.is_empty() && is_one_of(last, &PLACEHOLDERS))
}

fn names_the_index(token: &Token) -> bool {
    matches!(token, Token::Name(Length | Dots | Index, _))
}

/// Whether the `count` after a colon could be the seconds in `Elapsed 0:01`.
fn could_be_a_time(count: &str, tokens: &[Token]) -> bool {
    let is_a_word = |token: &Token| matches!(token, Token::Word | Token::Name(..)) && !names_the_index(token);
    count.split('.').next().is_some_and(|digits| digits.len() == 2) && tokens.iter().any(is_a_word)
}

/// What the `index` stands for, by the names beside the numbers. `None` if they say something that a row cannot.
fn field_of_index(tokens: &[Token], has_grid: bool, index: Option<&str>) -> Option<Field> {
    let mut field_of_index = Index;
    let mut is_index_named = false;
    let mut is_count_named_as_one = false;
    for pair in tokens.windows(2) {
        let ([Token::Name(field, name), Token::Whole(number)]
        | [Token::Whole(number), Token::Name(field, name)]) = *pair
        else {
            continue;
        };
        match field {
            Count => {}
            Grid if has_grid => {}
            _ if index.is_none() => return None,
            _ if field == Index || same_name(name, "k") => {}
            Length | Dots => field_of_index = Length,
            _ if same_name(name, "dot") && pair[0] == Token::Whole("1") => field_of_index = Length,
            _ => return None,
        }
        if field != Count && field != Grid {
            let is_index = index.is_some_and(|index| index.as_ptr() == number.as_ptr());
            is_index_named |= is_index;
            is_count_named_as_one |= !is_index;
        }
    }
    // In `1624 patterns of length 4` the count comes first.
    (is_index_named || !is_count_named_as_one).then_some(field_of_index)
}
