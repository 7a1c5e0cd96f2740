//! Line plots and bar charts, with two linear axes. A log scale is a linear axis of exponents.

use itertools::Itertools;

use super::page::{CHARACTER_WIDTH, INK, LINE_HEIGHT, PAGE_WIDTH, label};
use crate::report::style::{DAGGER, raised};
use crate::report::words::widest;

const LEFT: f64 = 74.0;
const TOP: f64 = 12.0;
const WIDTH: f64 = PAGE_WIDTH - LEFT - 18.0;
const HEIGHT: f64 = 250.0;
/// The darker of Okabe and Ito's colours, which stay apart for colour-blind readers.
pub const COLOURS: [&str; 5] = ["#0072b2", "#d55e00", "#000000", "#009e73", "#cc79a7"];
/// In grey, the shapes and the dashes tell the series apart. Each shape is a path about its centre.
const SHAPES: [&str; 6] = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0z",
    "m-3.2 -3.2h6.4v6.4h-6.4z",
    "m0 -4.5l4.2 7.5h-8.4z",
    "m0 -4.6l4 4.6l-4 4.6l-4 -4.6z",
    "m0 4.5l4.2 -7.5h-8.4z",
    "m-1.3 -4.3h2.6v3h3v2.6h-3v3h-2.6v-3h-3v-2.6h3z",
];
const DASHES: [&str; 7] = ["none", "8 4", "2 3", "9 3 2 3", "4 4", "14 4", "2 3 2 8"];

pub struct Mark {
    pub x: f64,
    pub y: f64,
    /// An estimate is drawn hollow.
    pub is_estimate: bool,
    /// One that is not reliable has a dagger above it.
    pub is_unreliable: bool,
    /// Written beside the mark.
    pub name: Option<String>,
}

pub struct Curve {
    pub name: String,
    pub marks: Vec<Mark>,
}

impl Curve {
    fn is_estimate(&self) -> bool {
        !self.marks.is_empty() && self.marks.iter().all(|mark| mark.is_estimate)
    }
}

pub struct Plot {
    pub x_label: &'static str,
    pub y_label: String,
    /// Whether y is the exponent of a power of ten.
    pub y_is_exponent: bool,
    /// If given, bars of this width rise from 0, in place of a line.
    pub bar_width: Option<f64>,
    pub lines: Vec<Curve>,
}

/// Whole-numbered ticks from at or below the least value to at or above the greatest. Long numbers get fewer.
fn ticks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (least, greatest) = values
        .fold(None, |range, value| {
            let (least, greatest) = range.unwrap_or((value, value));
            Some((value.min(least), value.max(greatest)))
        })
        .unwrap_or((0.0, 1.0));
    let max_steps = (32.0 / (greatest.max(100.0).log10().floor() + 2.0)).max(2.0);
    let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step = steps.find(|step| (greatest - least) / step <= max_steps).unwrap_or(1.0);
    let first = (least / step).floor() as i64;
    let last = (greatest / step).ceil() as i64;
    (first..=last.max(first + 1)).map(|nth| nth as f64 * step).collect()
}

/// The stroke of a series' line, and its mark at a place.
fn look(nth: usize) -> (String, impl Fn(f64, f64, bool) -> String) {
    let colour = COLOURS[nth % COLOURS.len()];
    let shape = SHAPES[nth % SHAPES.len()];
    let dash = DASHES[nth % DASHES.len()];
    let mark = move |x: f64, y: f64, is_hollow: bool| {
        format!(
            "<path d=\"M{x:.1} {y:.1}{shape}\" fill=\"{}\" stroke=\"{colour}\"/>\n",
            if is_hollow { "white" } else { colour }
        )
    };
    (format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.5\" stroke-dasharray=\"{dash}\""), mark)
}

impl Plot {
    /// The plot with its legend, and their size.
    pub fn render(&self) -> (String, (f64, f64)) {
        let marks = || self.lines.iter().flat_map(|line| &line.marks);
        let x_ticks = ticks(marks().map(|mark| mark.x));
        let y_ticks = ticks(marks().map(|mark| mark.y).chain(self.bar_width.map(|_| 0.0)));
        let margin = 0.6 * self.bar_width.unwrap_or(0.0);
        let least = x_ticks[0] - margin;
        let greatest = x_ticks[x_ticks.len() - 1] + margin;
        let x_of = |x: f64| LEFT + WIDTH * (x - least) / (greatest - least);
        let y_of =
            |y: f64| TOP + HEIGHT * (1.0 - (y - y_ticks[0]) / (y_ticks[y_ticks.len() - 1] - y_ticks[0]));
        let grid_line = |path: String| format!("<path d=\"{path}\" stroke=\"#ddd\"/>\n");

        let mut body = String::new();
        for &x in &x_ticks {
            if self.bar_width.is_none() {
                body += &grid_line(format!("M{:.1} {TOP}v{HEIGHT}", x_of(x)));
            }
            body += &label(x_of(x), TOP + HEIGHT + 14.0, "middle", INK, &x.to_string());
        }
        for &y in &y_ticks {
            let text =
                if self.y_is_exponent { format!("10{}", raised(&y.to_string())) } else { y.to_string() };
            body += &grid_line(format!("M{LEFT} {:.1}h{WIDTH}", y_of(y)));
            body += &label(LEFT - 8.0, y_of(y), "end", INK, &text);
        }
        body += &label(LEFT + WIDTH / 2.0, TOP + HEIGHT + 36.0, "middle", INK, self.x_label);
        body += &format!(
            "<g transform=\"rotate(-90)\">{}</g>\n",
            label(-TOP - HEIGHT / 2.0, 12.0, "middle", INK, &self.y_label)
        );

        for (nth, line) in self.lines.iter().enumerate() {
            let (stroke, draw) = look(nth);
            if self.bar_width.is_none() {
                let points = line.marks.iter().map(|mark| format!("{:.1},{:.1}", x_of(mark.x), y_of(mark.y)));
                body += &format!("<polyline points=\"{}\" {stroke}/>\n", points.format(" "));
            }
            for mark in &line.marks {
                let (x, y) = (x_of(mark.x), y_of(mark.y));
                body += &match self.bar_width {
                    Some(width) => {
                        bar(x, y, 2.0 * (x - x_of(mark.x - 0.4 * width)), y_of(0.0) - y, mark.is_estimate)
                    }
                    None => draw(x, y, mark.is_estimate),
                };
                body.extend(mark.is_unreliable.then(|| label(x, y - 12.0, "middle", INK, DAGGER)));
                let (beside, anchor) = if x < LEFT + 40.0 { (x + 4.0, "start") } else { (x - 4.0, "end") };
                body.extend(
                    mark.name.iter().map(|name| label(beside, (y - 13.0).max(4.0), anchor, INK, name)),
                );
            }
        }
        let mut bottom = TOP + HEIGHT + 50.0;
        if self.lines.len() > 1 {
            bottom = self.add_legend(&mut body, bottom);
        }
        if marks().any(|mark| mark.is_estimate) {
            let shapes = if self.bar_width.is_some() { "bars" } else { "marks" };
            body += &label(
                PAGE_WIDTH / 2.0,
                bottom + 10.0,
                "middle",
                INK,
                &format!("hollow {shapes}: estimates (≈)"),
            );
            bottom += 4.0 + LINE_HEIGHT;
        }
        (body, (PAGE_WIDTH, bottom))
    }

    /// Names the lines, from `top` down, and returns where that ends.
    fn add_legend(&self, body: &mut String, top: f64) -> f64 {
        let longest = widest(self.lines.iter().map(|line| &line.name));
        let width = 68.0 + longest as f64 * CHARACTER_WIDTH;
        let columns = ((PAGE_WIDTH / width) as usize).clamp(1, self.lines.len());
        let left = ((PAGE_WIDTH - width * columns as f64) / 2.0).max(0.0) + 6.0;
        for (nth, line) in self.lines.iter().enumerate() {
            let (x, y) =
                (left + width * (nth % columns) as f64, top + 10.0 + LINE_HEIGHT * (nth / columns) as f64);
            let (stroke, draw) = look(nth);
            *body += &format!(
                "<path d=\"M{x:.1} {y:.1}h34\" {stroke}/>\n{}",
                draw(x + 17.0, y, line.is_estimate())
            );
            *body += &label(
                x + 39.0,
                y,
                "start",
                INK,
                &format!("{}{}", line.name, if line.is_estimate() { " ≈" } else { "" }),
            );
        }
        top + 4.0 + LINE_HEIGHT * self.lines.len().div_ceil(columns) as f64
    }
}

fn bar(middle: f64, top: f64, width: f64, height: f64, is_hollow: bool) -> String {
    let left = middle - width / 2.0;
    let colour = COLOURS[0];
    let fill = if is_hollow { "white" } else { colour };
    format!(
        "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"{fill}\" stroke=\"{colour}\"/>\n"
    )
}
