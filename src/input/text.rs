//! A user's file, or stdin, as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result, invalid};

/// The path that stands for stdin.
pub const STDIN: &str = "-";

/// Reads at most `most_mebibytes`. Every line end becomes LF.
pub fn read(path: &Path, most_mebibytes: u64) -> Result<String> {
    let source: Box<dyn Read> = match path.to_str() {
        Some(STDIN) => Box::new(std::io::stdin()),
        _ => Box::new(File::open(path).map_err(Error::io("read", path))?),
    };
    let (mut bytes, limit) = (Vec::new(), most_mebibytes << 20);
    source.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    if bytes.len() as u64 > limit {
        invalid!(
            "{} is larger than the limit of {most_mebibytes} MiB for such a file; is it the right one?",
            name(path)
        );
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        invalid!("{} is not text; save it as plain text or CSV, in UTF-8", name(path));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// How output names a file, with nothing in it that could break a line.
pub fn name(path: &Path) -> String {
    match path.to_str() {
        Some(STDIN) => "stdin".to_owned(),
        _ => path.display().to_string().replace(
            |character: char| character.is_control() || character > '\u{fffd}' && character <= '\u{ffff}',
            "?",
        ),
    }
}

/// The start of a user's text, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let start: String = text
        .trim()
        .chars()
        .take(MOST_CHARACTERS)
        .map(|character| if character.is_control() { ' ' } else { character })
        .collect();
    if text.trim().chars().count() > MOST_CHARACTERS { start + "…" } else { start }
}
