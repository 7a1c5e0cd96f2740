//! Pictures of a layout: a heat map, or a pattern drawn on it.

use num_bigint::BigUint;

use super::{INK, document, label};
use crate::problem::Problem;
use crate::report::drawing::Page;
use crate::units::{log2, scientific};

/// Far-flung coordinates are shrunk to this many pixels.
const LARGEST_SIDE: f64 = 6000.0;
const DOT_RADIUS: f64 = 17.0;
const LEGAL: &str = "#0072b2";
const ILLEGAL: &str = "#d50000";

/// A page, in pixels.
struct Canvas {
    page: Page,
    cell: f64,
    spacing: f64,
}

impl Canvas {
    fn new(problem: &Problem, cell: f64) -> Self {
        let page = Page::of(problem.layout());
        Self { spacing: cell.min(LARGEST_SIDE / page.rows.max(page.columns) as f64), page, cell }
    }

    fn at(&self, (row, column): (i64, i64)) -> (f64, f64) {
        (column as f64 * self.spacing + self.cell / 2.0 + 10.0, row as f64 * self.spacing + self.cell / 2.0)
    }

    fn finish(&self, captions: &[String], body: &str) -> String {
        let wall = |&place| {
            let (x, y) = self.at(place);
            format!(
                "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"24\" height=\"24\" fill=\"#555\"/>\n",
                x - 12.0,
                y - 12.0
            )
        };
        let walls: String = self.page.walls.iter().map(wall).collect();
        let (right, bottom) = self.at((self.page.rows - 1, self.page.columns - 1));
        document(captions, right + self.cell / 2.0 + 10.0, bottom + self.cell / 2.0 + 10.0, &(walls + body))
    }
}

/// Each dot as a square that is darker the greater its count.
pub fn heat_map(problem: &Problem, title: &str, counts: &[&BigUint]) -> String {
    let canvas = Canvas::new(problem, 88.0);
    let most = counts.iter().map(|count| log2(count)).fold(0.0, f64::max);
    let shares: Vec<f64> = counts.iter().map(|count| (log2(count) - most).exp2()).collect();
    let least = shares.iter().copied().fold(1.0, f64::min);
    let mut body = String::new();
    for (dot, (&place, count)) in canvas.page.dots.iter().zip(counts).enumerate() {
        let heat = if least < 1.0 { (shares[dot] - least) / (1.0 - least) } else { 0.5 };
        let [red, green, blue] = [(235.0, 8.0), (243.0, 69.0), (251.0, 148.0)]
            .map(|(cold, hot)| (cold + (hot - cold) * heat) as u8);
        let ((x, y), ink) = (canvas.at(place), if heat > 0.55 { "white" } else { INK });
        let exact = count.to_string();
        let shown = if exact.len() <= 8 { exact.clone() } else { scientific(log2(count), 4, f64::round) };
        body += &format!(
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"84\" height=\"84\" rx=\"6\" fill=\"#{red:02x}{green:02x}{blue:02x}\"><title>{exact}</title></rect>\n",
            x - 42.0,
            y - 42.0
        );
        body += &label(x, y - 12.0, "middle", ink, &format!("dot {}", problem.number(dot)));
        body += &label(x, y + 12.0, "middle", ink, &shown);
    }
    canvas.finish(&[problem.describe(), format!("{title}; darker is more")], &body)
}

/// A pattern as arrows, with the dot at the position `fault` and the step to it in red.
pub fn pattern(problem: &Problem, pattern: &[usize], fault: Option<usize>, captions: &[String]) -> String {
    let canvas = Canvas::new(problem, 84.0);
    let centre = |dot: usize| canvas.at(canvas.page.dots[dot]);
    let mut body = String::new();
    for (position, step) in (1..).zip(pattern.windows(2)).filter(|(_, step)| step[0] != step[1]) {
        let (colour, dash) = if fault == Some(position) { (ILLEGAL, "8 5") } else { (LEGAL, "none") };
        let ((x, y), (to_x, to_y)) = (centre(step[0]), centre(step[1]));
        let (length, degrees) = ((to_x - x).hypot(to_y - y), (to_y - y).atan2(to_x - x).to_degrees());
        // A step over other dots is bowed, so that it hides neither them nor the steps along its line.
        let (from, to) = (canvas.page.dots[step[0]], canvas.page.dots[step[1]]);
        let bow = if num_integer::gcd(to.0 - from.0, to.1 - from.1) > 1 { -56.0 } else { 0.0 };
        let turn = f64::atan2(-bow, length / 2.0);
        let (tip_x, tip_y) = (length - DOT_RADIUS * turn.cos(), -DOT_RADIUS * turn.sin());
        body += &format!(
            "<g transform=\"translate({x:.1} {y:.1}) rotate({degrees:.1})\">\
             <path d=\"M0 0Q{:.1} {bow} {length:.1} 0\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"3\" stroke-dasharray=\"{dash}\"/>\
             <path d=\"M0 0l-14 -7v14z\" fill=\"{colour}\" transform=\"translate({tip_x:.1} {tip_y:.1}) rotate({:.1})\"/></g>\n",
            length / 2.0,
            turn.to_degrees()
        );
    }
    for dot in 0..problem.layout().dots() {
        let (fill, stroke, ink) = match () {
            () if fault.is_some_and(|position| pattern[position] == dot) => (ILLEGAL, ILLEGAL, "white"),
            () if pattern.first() == Some(&dot) => (LEGAL, LEGAL, "white"),
            () if pattern.contains(&dot) => ("#dcebf7", LEGAL, INK),
            () => ("white", "#999", "#666"),
        };
        let (x, y) = centre(dot);
        body += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{DOT_RADIUS}\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"2\"/>\n"
        );
        body += &label(x, y, "middle", ink, &problem.number(dot).to_string());
    }
    canvas.finish(captions, &body)
}
