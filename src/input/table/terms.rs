//! Counts without a header: `4 1624` as in a b-file, `4 dots: 1624`, `3x3: 389112`, or one bare number.

use crate::claims::mentions::with_grids_joined;
use crate::claims::row::{Field, is_total};
use crate::geometry::Layout;
use crate::input::cells::{DELIMITERS, is_filler, is_number};

const BEFORE_A_LENGTH: [&str; 3] = ["pattern length", "length", "len"];
const AFTER_A_LENGTH: [&str; 5] = ["dots", "dot", "points", "point", "nodes"];

/// A count, and what its label says.
#[derive(Debug, PartialEq)]
pub struct Term<'a> {
    pub field: Field,
    pub label: String,
    pub count: &'a str,
}

fn bare(text: &str) -> &str {
    text.trim_matches(|symbol| is_filler(symbol) || "*`".contains(symbol))
}

/// The count that a text is, perhaps with the word for what is counted.
pub fn count_in(text: &str) -> Option<&str> {
    let count = bare(bare(text).trim_end_matches("patterns").trim_end_matches("combinations"));
    (is_number(count) || is_number(&count.replace(' ', ""))).then_some(count)
}

fn label_in(text: &str) -> Option<(Field, String)> {
    let is_digits = |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits(&text) {
        return Some((Field::Index, text.to_owned()));
    }
    let label = with_grids_joined(text);
    let number =
        |text: &str| Some(text.trim_matches([' ', '=', '(', ')'])).filter(is_digits).map(str::to_owned);
    let after = |words: &[&str]| words.iter().find_map(|word| number(label.strip_prefix(word)?));
    let length = after(&BEFORE_A_LENGTH)
        .or_else(|| AFTER_A_LENGTH.iter().find_map(|word| number(label.strip_suffix(word)?)));
    match (length, after(&["a", "n", "k"])) {
        (Some(length), _) => Some((Field::Length, length)),
        (_, Some(index)) => Some((Field::Index, index)),
        _ if is_total(&label) => Some((Field::Length, label)),
        _ => Layout::sides_in(&label).is_ok().then_some((Field::Grid, label)),
    }
}

impl<'a> Term<'a> {
    /// A line that is just one number. If that could also be a short index and its count, it is not taken for one.
    pub fn bare(line: &'a str) -> Option<Self> {
        let has_an_index =
            Self::parse(line).is_some_and(|term| term.label.len() < 3 || term.count.len() != 3);
        Some(Self {
            field: Field::Length,
            label: String::new(),
            count: count_in(line).filter(|_| !has_an_index)?,
        })
    }

    pub fn parse(line: &'a str) -> Option<Self> {
        let line = bare(line).trim_start_matches("- ");
        // A count may have thousands separators, but not the one that parts it from its label.
        let at = |at: usize| {
            let separator = line[at..].chars().next()?;
            let count =
                count_in(&line[at + separator.len_utf8()..]).filter(|count| !count.contains(separator))?;
            let (field, label) = label_in(bare(&line[..at]))?;
            (":=".contains(separator) || !count.contains(' ')).then_some(Self { field, label, count })
        };
        let places = [
            line.find(' '),
            line.rfind([':', '=']),
            line.find(DELIMITERS),
            line.trim_end_matches(" patterns").rfind(' '),
        ];
        places.into_iter().flatten().find_map(at)
    }
}
