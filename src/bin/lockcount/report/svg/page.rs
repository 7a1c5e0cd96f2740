//! The page that every picture is drawn on: its size, its text and its captions.

use itertools::Itertools;

use crate::report::style::DAGGER;

/// Every panel has this width, at which its 14 px text is just over 7 pt in a column of 8.5 cm.
pub const PAGE_WIDTH: f64 = 470.0;
/// The width of a character of that font, on the wide side.
pub const CHARACTER_WIDTH: f64 = 8.2;
pub const LINE_HEIGHT: f64 = 19.0;
pub const INK: &str = "#000";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `anchor` is `start`, `middle` or `end`, and `y` is the middle of the line.
pub fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> String {
    let y = y + 5.0;
    let text = escape(text);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" fill=\"{colour}\">{text}</text>\n")
}

/// The mark of an estimate that is not reliable, in the middle of a square of this `side`.
pub fn dagger(x: f64, y: f64, side: f64, colour: &str) -> String {
    let scale = (side / LINE_HEIGHT).min(1.0);
    format!(
        "<g transform=\"translate({x:.1} {y:.1}) scale({scale:.2})\">{}</g>\n",
        label(0.0, 0.0, "middle", colour, DAGGER)
    )
}

/// The lines of a caption, each within the page. A very long caption is cut.
fn wrapped(caption: &str, width: f64) -> Vec<String> {
    const MAX_LINES: usize = 4;
    let room = (width / CHARACTER_WIDTH) as usize;
    let mut lines: Vec<String> = vec![];
    for word in caption.split(' ') {
        for piece in word.chars().collect_vec().chunks(room) {
            match lines.last_mut().filter(|line| line.chars().count() + piece.len() < room) {
                Some(line) => line.extend([' '].iter().chain(piece)),
                None => lines.push(piece.iter().collect()),
            }
        }
    }
    if lines.len() > MAX_LINES {
        lines.splice(MAX_LINES - 1.., ["…".to_owned()]);
    }
    lines
}

/// A whole picture: `titles` on top, then `body`, which has this size, and `notes` below.
pub fn document(titles: &[&str], (width, height): (f64, f64), body: &str, notes: &[&str]) -> String {
    let lines = |captions: &[&str], top: f64| {
        let mut text = String::new();
        let mut bottom = top;
        for line in captions.iter().flat_map(|caption| wrapped(caption, width)) {
            text += &label(width / 2.0, bottom + 6.0, "middle", INK, &line);
            bottom += LINE_HEIGHT;
        }
        (text, bottom)
    };
    let (above, top) = lines(titles, 6.0);
    let (below, bottom) = lines(notes, top + height + if notes.is_empty() { 0.0 } else { 8.0 });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{bottom:.0}\" \
         viewBox=\"0 0 {width} {bottom:.0}\" font-family=\"sans-serif\" font-size=\"14\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{above}\
         <g transform=\"translate(0 {top:.1})\">\n{body}</g>\n{below}</svg>\n",
        escape(&titles.join(". "))
    )
    // XML has no way to write these two.
    .replace(['\u{fffe}', '\u{ffff}'], "?")
}
