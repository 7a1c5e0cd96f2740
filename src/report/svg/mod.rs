//! SVG: plots, heat maps and patterns.

mod dots;
mod plot;

pub use dots::{heat_map, pattern};
pub use plot::{Mark, Plot, Series};

/// The width of a character of the 14 px font, on the wide side.
const CHARACTER_WIDTH: f64 = 8.2;
const INK: &str = "#222";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `anchor` is `start`, `middle` or `end`, and `y` is the middle of the line.
fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{:.1}\" text-anchor=\"{anchor}\" fill=\"{colour}\">{}</text>\n",
        y + 5.0,
        escape(text)
    )
}

/// A whole picture: `captions` on top, and below them `body` in an area of the given size.
fn document(captions: &[String], width: f64, height: f64, body: &str) -> String {
    let longest = captions.iter().map(|caption| caption.chars().count()).max().unwrap_or(0);
    let page_width = width.max(longest.min(160) as f64 * CHARACTER_WIDTH + 32.0);
    let top = 14.0 + 22.0 * captions.len() as f64;
    let (page_height, left) = (top + height, (page_width - width) / 2.0);
    let lines: String = (1..)
        .zip(captions)
        .map(|(nth, caption)| label(page_width / 2.0, 22.0 * f64::from(nth), "middle", INK, caption))
        .collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{page_width:.0}\" height=\"{page_height:.0}\" \
         viewBox=\"0 0 {page_width:.0} {page_height:.0}\" font-family=\"sans-serif\" font-size=\"14\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{lines}\
         <g transform=\"translate({left:.1} {top:.1})\">\n{body}</g>\n</svg>\n",
        escape(&captions.join(". "))
    )
}
