//! B-files for the OEIS: ASCII, one `index value` a line, with consecutive indices.

use std::cmp::Ordering;

use super::Style;
use crate::answer::Figure;

/// The terms from `first_index` on, up to the first that is absent or not exact.
pub fn render<'a>(
    comment: &str,
    first_index: usize,
    style: Style,
    terms: impl Iterator<Item = Option<&'a Figure>>,
) -> String {
    let ascii = |character: char| match character {
        ' '..='~' => character.to_string(),
        _ => character.escape_unicode().to_string(),
    };
    let offset = style.offset.unwrap_or(first_index);
    let comment = match offset.cmp(&first_index) {
        Ordering::Equal => comment.to_owned(),
        Ordering::Greater => format!("{comment}; each line gives n + {} and a(n)", offset - first_index),
        Ordering::Less => format!("{comment}; each line gives n - {} and a(n)", first_index - offset),
    };
    let exact = terms.map_while(|figure| figure?.exact());
    let lines: String = (offset..).zip(exact).map(|(index, count)| format!("{index} {count}\n")).collect();
    format!("# {}\n{lines}", comment.chars().map(ascii).collect::<String>())
}
