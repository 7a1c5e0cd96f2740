//! B-files for the OEIS: ASCII, one `index value` a line, with consecutive indices.

use crate::answer::Figure;

/// The terms from `first_index` on, up to the first that is absent or not exact.
pub fn render<'a>(
    comment: &str,
    first_index: usize,
    terms: impl Iterator<Item = Option<&'a Figure>>,
) -> String {
    let ascii = |character: char| match character {
        ' '..='~' => character.to_string(),
        _ => character.escape_unicode().to_string(),
    };
    let exact = terms.map_while(|figure| figure?.exact());
    let lines: String =
        (first_index..).zip(exact).map(|(index, count)| format!("{index} {count}\n")).collect();
    format!("# {}\n{lines}", comment.chars().map(ascii).collect::<String>())
}
