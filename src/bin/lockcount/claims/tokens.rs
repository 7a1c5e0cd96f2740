//! Splits free text into numbers, grids, our own names, and other words.

use lockcount::Rule;

use super::field::Field;
use super::number::Written;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// It may have a sign, thousands separators, an exponent, or decimals that are zero.
    Whole(&'a str),
    Decimal,
    Grid(&'a str),
    Rule(Rule),
    Name(Field, &'a str),
    /// Any other word. Digits that are joined to letters, as in `A163889`, are part of one.
    Word,
    /// Punctuation after a number, which parts it from the next word.
    Stop,
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (token, end) = match first {
            '0'..='9' => number_or_grid(text, at),
            _ if first.is_alphabetic() => word(text, at),
            _ => {
                at += first.len_utf8();
                continue;
            }
        };
        tokens.push(token);
        if matches!(token, Token::Whole(_)) && text[end..].trim_start().starts_with([':', ',', '.', ';', '|'])
        {
            tokens.push(Token::Stop);
        }
        at = end;
    }
    tokens
}

/// Where the run of such characters ends that begins at `from`.
fn end_of(text: &str, from: usize, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text[from..].trim_start_matches(belongs).len()
}

fn end_of_digits(text: &str, from: usize) -> usize {
    end_of(text, from, |symbol| symbol.is_ascii_digit())
}

/// Where the digits end, if one of `marks` and some digits follow `from`.
fn marked_digits(text: &str, from: usize, marks: &[&str]) -> Option<usize> {
    let mut starts =
        marks.iter().filter(|&mark| text[from..].starts_with(mark)).map(|mark| from + mark.len());
    starts.find_map(|start| Some(end_of_digits(text, start)).filter(|&end| end > start))
}

fn word(text: &str, start: usize) -> (Token<'_>, usize) {
    let end = end_of(text, start, char::is_alphabetic);
    let has_more = text[end..].starts_with([' ', '-', '_']);
    let end_of_two = if has_more { end_of(text, end + 1, char::is_alphabetic) } else { end };
    for end in [end_of_two, end] {
        let name = text[start..end].trim_end();
        if let Some(field) = Field::named(name) {
            return (Token::Name(field, name), end);
        } else if let Some(rule) = Rule::named(name) {
            return (Token::Rule(rule), end);
        }
    }
    (Token::Word, end_of_word(text, end))
}

/// A word goes on through digits, and through the points of a version such as `v0.5.0`.
fn end_of_word(text: &str, from: usize) -> usize {
    let mut end = end_of(text, from, char::is_alphanumeric);
    while text[..end].ends_with(char::is_numeric)
        && let Some(later) = marked_digits(text, end, &["."])
    {
        end = later;
    }
    end
}

fn number_or_grid(text: &str, start: usize) -> (Token<'_>, usize) {
    const TIMES: [&str; 8] = ["x", "X", "×", "*", " x ", " X ", " × ", " * "];
    let end = end_of_number(text, start);
    let mut grid_end = end_of_digits(text, start);
    while let Some(later) = marked_digits(text, grid_end, &TIMES) {
        grid_end = later;
    }
    if grid_end > end {
        return (Token::Grid(&text[start..grid_end]), grid_end);
    }
    let word_end = end_of_word(text, end);
    if word_end > end && Field::named(&text[end..word_end]).is_none() {
        return (Token::Word, word_end);
    }
    let before =
        text[..start].strip_suffix(['-', '≈']).filter(|before| !before.ends_with(char::is_alphanumeric));
    let number = &text[before.map_or(start, str::len)..end];
    // A time such as 0.00 is no count, and 1.000 may be one.
    let is_whole = end == end_of_digits(text, start)
        || !text[start..].starts_with("0.")
            && (number.ends_with(".000") || Written::parse(&text[start..end]).is_ok());
    (if is_whole { Token::Whole(number) } else { Token::Decimal }, end)
}

fn end_of_number(text: &str, start: usize) -> usize {
    let first_group = end_of_digits(text, start);
    let mut end = first_group;
    // A comma or a space joins groups of digits, unless it also parts the number from what is before it.
    let joins = |separator: &char| match separator {
        ',' => !text[..start].ends_with(','),
        ' ' => text[..start]
            .trim_end_matches([' ', '*'])
            .chars()
            .next_back()
            .is_none_or(|before| ":=|;\t".contains(before)),
        _ => ".'’_\u{a0}\u{2009}\u{202f}".contains(*separator),
    };
    if let Some(separator) = text[end..].chars().next().filter(joins)
        && end - start <= 3
        && !text[start..].starts_with('0')
    {
        let separator = &text[end..end + separator.len_utf8()];
        while let Some(later) =
            marked_digits(text, end, &[separator]).filter(|later| later - end == separator.len() + 3)
        {
            end = later;
        }
    }
    if let Some(later) = marked_digits(text, end, &["."]) {
        // Joined, `5 505.5` would be one decimal, and pass for harmless.
        if end > first_group && text[end + 1..later].contains(|digit| digit != '0') {
            return first_group;
        }
        end = later;
    }
    let power = text[end..]
        .strip_prefix("×10")
        .map(|rest| rest.trim_start_matches(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(digit)));
    let power_end = power.map(|rest| text.len() - rest.len()).filter(|&later| later > end + "×10".len());
    power_end.or(marked_digits(text, end, &["e", "E", "e+", "E+", "e-", "E-"])).unwrap_or(end)
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    #[test]
    fn a_line_falls_into_its_tokens() {
        let cases: [(&str, &[Token]); 8] = [
            (
                "len4 : 1,624 in 0.2",
                &[Name(Field::Length, "len"), Whole("4"), Stop, Whole("1,624"), Word, Decimal],
            ),
            ("2x3,4,260", &[Grid("2x3"), Whole("4"), Stop, Whole("260")]),
            ("3 × 10: 389 112", &[Grid("3 × 10"), Whole("389 112")]),
            ("4×10⁸ 4.35E+12 7152.0", &[Whole("4×10⁸"), Whole("4.35E+12"), Whole("7152.0")]),
            ("A163889 P17 v0.5.0 4th", &[Word, Word, Word, Word]),
            (
                "Never Skip, max-length -5",
                &[Rule(lockcount::Rule::NeverSkip), Name(Field::MaxLength, "max-length"), Whole("-5")],
            ),
            ("5 505.5", &[Whole("5"), Decimal]),
            ("4-9", &[Whole("4"), Whole("9")]),
        ];
        for (line, expected) in cases {
            assert_eq!(tokens(line), expected, "{line}");
        }
    }
}
