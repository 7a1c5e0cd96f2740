//! Pictures of a layout: a heat map, or a pattern drawn on it.

use itertools::Itertools;
use lockcount::Problem;

use super::heat::{key, shade};
use super::page::{CHARACTER_WIDTH, INK, LINE_HEIGHT, PAGE_WIDTH, dagger, document, label};
use crate::report::drawing::Page;
use crate::report::style::{DAGGER, Digits, percent};
use crate::report::words::widest;
use crate::table::{Figure, Series};

/// The most that a picture grows to, for a grid with many rows.
const MAX_HEIGHT: f64 = 2.0 * PAGE_WIDTH;
const LEGAL: &str = "#0072b2";
const ILLEGAL: &str = "#d50000";

/// A page, in pixels. It shrinks to fit the width, and its labels go where they no longer fit.
struct Canvas {
    page: Page,
    spacing: f64,
    /// The side of a dot's square, which on far-flung coordinates is more than the spacing.
    cell: f64,
}

impl Canvas {
    fn new(problem: &Problem, widest: f64) -> Self {
        let page = Page::of(problem.layout());
        let spacing =
            widest.min((PAGE_WIDTH - 16.0) / page.columns as f64).min(MAX_HEIGHT / page.rows as f64);
        let is_far_flung = page.rows as f64 * page.columns as f64 > 16.0 * page.dots.len() as f64;
        Self { page, spacing, cell: if is_far_flung { spacing.max(14.0) } else { spacing } }
    }

    fn at(&self, (row, column): (i64, i64)) -> (f64, f64) {
        let from_middle = column as f64 - (self.page.columns - 1) as f64 / 2.0;
        (PAGE_WIDTH / 2.0 + from_middle * self.spacing, row as f64 * self.spacing + self.cell / 2.0)
    }

    fn bottom(&self) -> f64 {
        self.at((self.page.rows - 1, 0)).1 + self.cell / 2.0 + 6.0
    }

    fn square(&self, place: (i64, i64), share: f64, fill: &str, tooltip: &str) -> String {
        let (x, y) = self.at(place);
        let side = self.cell * share;
        let (x, y) = (x - side / 2.0, y - side / 2.0);
        format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{side:.1}\" height=\"{side:.1}\" fill=\"{fill}\"><title>{tooltip}</title></rect>\n"
        )
    }

    fn walls(&self) -> String {
        self.page.walls.iter().map(|&place| self.square(place, 0.3, "#555", "wall")).collect()
    }
}

/// Each dot as a square that is darker the greater its share.
pub fn heat_map(series: &Series) -> (String, f64) {
    let canvas = Canvas::new(series.problem(), 110.0);
    let shares = series.shares();
    let (least, most) = shares
        .iter()
        .flatten()
        .fold((1.0_f64, 0.0_f64), |(least, most), &share| (least.min(share), most.max(share)));
    let labels = |((number, figure), &share): ((&u64, &Figure), &Option<f64>)| {
        let share = share.map_or("?".to_owned(), |share| percent(share, &[figure, &series.total]));
        [share, Digits::Significant(3).write(figure), format!("dot {number}")]
    };
    let labels = series.cells().iter().zip(&shares).map(labels).collect_vec();
    let fits = |&line: &usize| {
        let widest = widest(labels.iter().map(|lines| &lines[line]));
        widest as f64 * CHARACTER_WIDTH + 4.0 <= canvas.cell
            && LINE_HEIGHT * (line + 1) as f64 + 4.0 <= canvas.cell
    };
    let shown = (0..3).rev().filter(fits).collect_vec();

    let mut body = canvas.walls();
    for (dot, (&place, figure)) in canvas.page.dots.iter().zip(series.cells().values()).enumerate() {
        let (fill, ink) =
            shade(if least < most { (shares[dot].unwrap_or(least) - least) / (most - least) } else { 0.5 });
        body += &canvas.square(place, 0.96, &fill, &Digits::All.write(figure));
        let (x, y) = canvas.at(place);
        if figure.is_unreliable() && shown.iter().all(|&line| !labels[dot][line].ends_with(DAGGER)) {
            body += &dagger(x + 0.3 * canvas.cell, y - 0.25 * canvas.cell, canvas.cell / 2.0, ink);
        }
        for (nth, &line) in shown.iter().enumerate() {
            let y = y + LINE_HEIGHT * (nth as f64 - (shown.len() - 1) as f64 / 2.0);
            body += &label(x, y, "middle", ink, &labels[dot][line]);
        }
    }
    let (key, bottom) = key(canvas.bottom(), [least, most].map(|share| percent(share, &[&series.total])));
    (if least <= most { body + &key } else { body }, bottom)
}

/// A pattern as arrows, with the dot at the position `fault` and the step to it in red.
pub fn pattern(problem: &Problem, pattern: &[usize], fault: Option<usize>, captions: &[&str]) -> String {
    let canvas = Canvas::new(problem, 84.0);
    let radius = (canvas.cell * 0.36).min(17.0);
    let has_numbers =
        problem.number(problem.dots() - 1).to_string().len().max(2) as f64 * CHARACTER_WIDTH < 2.0 * radius;
    let line = (radius / 5.0).min(3.0);
    let head = radius * 0.8;
    let centre = |dot: usize| canvas.at(canvas.page.dots[dot]);
    let mut body = canvas.walls();
    for (position, step) in (1..).zip(pattern.windows(2)).filter(|(_, step)| step[0] != step[1]) {
        let (colour, dash) = if fault == Some(position) { (ILLEGAL, "8 5") } else { (LEGAL, "none") };
        let (x, y) = centre(step[0]);
        let (to_x, to_y) = centre(step[1]);
        let length = (to_x - x).hypot(to_y - y);
        let degrees = (to_y - y).atan2(to_x - x).to_degrees();
        // A step over other dots is bowed, so that it hides neither them nor the steps along its line.
        let from = canvas.page.dots[step[0]];
        let to = canvas.page.dots[step[1]];
        let bow = if num_integer::gcd(to.0 - from.0, to.1 - from.1) > 1 { -0.66 * canvas.cell } else { 0.0 };
        let turn = f64::atan2(-bow, length / 2.0);
        let (tip_x, tip_y) = (length - radius * turn.cos(), -radius * turn.sin());
        body += &format!(
            "<g transform=\"translate({x:.1} {y:.1}) rotate({degrees:.1})\">\
             <path d=\"M0 0Q{:.1} {bow} {length:.1} 0\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{line:.1}\" stroke-dasharray=\"{dash}\"/>\
             <path d=\"M0 0l-{head:.1} -{:.1}v{head:.1}z\" fill=\"{colour}\" transform=\"translate({tip_x:.1} {tip_y:.1}) rotate({:.1})\"/></g>\n",
            length / 2.0,
            head / 2.0,
            turn.to_degrees()
        );
    }
    for dot in 0..problem.dots() {
        let (fill, stroke, ink) = match () {
            () if fault.is_some_and(|position| pattern[position] == dot) => (ILLEGAL, ILLEGAL, "white"),
            () if pattern.first() == Some(&dot) => (LEGAL, LEGAL, "white"),
            () if pattern.contains(&dot) => ("#dcebf7", LEGAL, INK),
            () => ("white", "#888", "#555"),
        };
        let (x, y) = centre(dot);
        body += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"{:.1}\"/>\n",
            line * 0.7
        );
        body.extend(has_numbers.then(|| label(x, y, "middle", ink, &problem.number(dot).to_string())));
    }
    document(captions, (PAGE_WIDTH, canvas.bottom()), &body, &[])
}
