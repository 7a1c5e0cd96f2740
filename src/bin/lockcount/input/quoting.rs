//! A user's text, as a message or a report may repeat it.

/// Spells out the control characters in `text`, which a terminal would obey.
pub fn printable(text: &str) -> String {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// The start of a user's text, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    match text.trim().char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => printable(&text.trim()[..end]) + "…",
        None => printable(text.trim()),
    }
}
