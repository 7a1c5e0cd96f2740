//! A user's file, or stdin, as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use lockcount::{Error, Layout, Result};

use crate::input::cells::normalized;
use crate::input::quoting::excerpt;

/// The path that stands for stdin.
pub const STDIN: &str = "-";
const MAX_LAYOUT_MEBIBYTES: u64 = 1;

/// Stdin, which only one input may take.
pub fn stdin() -> Result<impl Read> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    if IS_TAKEN.swap(true, Relaxed) {
        invalid!("only one input may be stdin; give the others as files or as arguments");
    }
    Ok(std::io::stdin())
}

/// The one decoder: UTF-8, or the encoding that a BOM names.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)
}

/// Reads at most `max_mebibytes`. Every line end becomes LF, and a fence of Markdown a blank line.
pub fn read(path: &Path, max_mebibytes: u64) -> Result<String> {
    let source: Box<dyn Read> = match path.to_str() {
        Some(STDIN) => Box::new(stdin()?),
        _ => Box::new(File::open(path).map_err(Error::io("read", path))?),
    };
    let mut text = vec![];
    let limit = max_mebibytes << 20;
    decoded(source).take(limit + 1).read_to_end(&mut text).map_err(Error::io("read", path))?;
    text.shrink_to_fit();
    if text.len() as u64 > limit {
        invalid!(
            "{} is larger than the limit of {max_mebibytes} MiB for such a file; is it the right one?",
            name(path)
        );
    }
    match String::from_utf8(text) {
        Ok(text) if !text.contains('\0') => Ok(normalized(text)),
        _ => invalid!("{} is not text; save it as plain text or CSV, in UTF-8", name(path)),
    }
}

/// Fails if text that would be written back has lost characters in decoding. `place` is where it stands.
pub fn require_whole(text: &str, place: impl FnOnce() -> String) -> Result<()> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        invalid!(
            "{}: '{}' is not in UTF-8, and would come out damaged; save the file as \"CSV UTF-8\"",
            place(),
            excerpt(text)
        );
    }
    Ok(())
}

/// Reads a layout file, and says how.
pub fn layout(path: &Path) -> Result<(Layout, String)> {
    // The word keeps a file named `3x3` from passing for that grid, and one named `=A1` for a formula.
    Layout::from_text_explained(&format!("layout {}", name(path)), &read(path, MAX_LAYOUT_MEBIBYTES)?)
}

/// How output names a file, with nothing in it that could break a line.
pub fn name(path: &Path) -> String {
    let breaks_text =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    if path == STDIN { "stdin".to_owned() } else { path.display().to_string().replace(breaks_text, "?") }
}
