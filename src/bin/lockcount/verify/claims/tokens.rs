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
    /// Any other word. Digits that are joined to ASCII letters, as in `A163889`, are part of one. A date or a time is one.
    Word,
    /// Punctuation after a number, which parts it from the next word.
    Stop,
}

/// The Chinese, Japanese and Korean numerals that multiply the digits beside them.
const NUMERALS: [char; 15] =
    ['十', '百', '千', '万', '萬', '億', '亿', '兆', '京', '십', '백', '천', '만', '억', '조'];

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = vec![];
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (token, end) = match first {
            '0'..='9' if let Some(end) = end_of_date_or_time(text, at) => (Token::Word, end),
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
        } else if let Ok(rule) = name.parse::<Rule>() {
            return (Token::Rule(rule), end);
        }
    }
    (Token::Word, end_of_word(text, end))
}

/// Where the text ends that has this `shape`, in which 0 stands for any digit.
fn end_of_shape(text: &str, from: usize, shape: &str) -> Option<usize> {
    let end = from + shape.len();
    let fits =
        |(wanted, found): (u8, &u8)| if wanted == b'0' { found.is_ascii_digit() } else { *found == wanted };
    (shape.bytes().zip(text.as_bytes().get(from..end)?).all(fits) && end_of_digits(text, end) == end)
        .then_some(end)
}

/// Where an ISO date, a time stamp or a time such as `1:02:03` ends, if one begins at `start`.
fn end_of_date_or_time(text: &str, start: usize) -> Option<usize> {
    let end_of_any =
        |from: usize, shapes: &[&str]| shapes.iter().find_map(|shape| end_of_shape(text, from, shape));
    let end = match end_of_shape(text, start, "0000-00-00") {
        Some(date) => match end_of_any(date, &["T00:00:00", " 00:00:00", "T00:00", " 00:00"]) {
            Some(time) => time,
            None => return Some(date),
        },
        None => end_of_any(start, &["0:00:00", "00:00:00"])?,
    };
    let end = marked_digits(text, end, &["."]).unwrap_or(end);
    Some(end_of_any(end, &["+00:00", "-00:00", "+0000", "-0000", " +0000", " -0000"]).unwrap_or(end))
}

/// A word goes on through digits beside ASCII letters, and through the points of a version such as `v0.5.0`.
fn end_of_word(text: &str, from: usize) -> usize {
    let is_foreign = |letter: char| letter.is_alphabetic() && !letter.is_ascii();
    let mut end = from;
    for next in text[from..].chars().take_while(|next| next.is_alphanumeric()) {
        let last = text[..end].chars().next_back().unwrap_or_default();
        if last.is_ascii_digit() && is_foreign(next) || is_foreign(last) && next.is_ascii_digit() {
            break;
        }
        end += next.len_utf8();
    }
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
    // With its numeral the number is no count that we can read, and is not taken for a smaller one.
    let with_numerals = text[..start].trim_end_matches(NUMERALS).len()..end_of(text, end, |letter| {
        NUMERALS.contains(&letter)
    });
    if with_numerals != (start..end) {
        return (Token::Whole(&text[with_numerals.clone()]), with_numerals.end);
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
