//! Heat maps: their colours and their key, and the map of a two-way table.

use itertools::Itertools;
use lockcount::By;

use super::page::{CHARACTER_WIDTH, INK, LINE_HEIGHT, PAGE_WIDTH, dagger, label};
use crate::report::style::Digits;
use crate::table::{Figure, ResultTable, Series};

const LEFT: f64 = 84.0;
const WIDTH: f64 = PAGE_WIDTH - LEFT - 18.0;
const MAX_HEIGHT: f64 = 320.0;
const MAX_CELL_SIDE: f64 = 36.0;

/// The colour for a heat from 0 to 1, and that of the ink which stands out more against it.
pub fn shade(heat: f64) -> (String, &'static str) {
    let channels =
        [(235.0, 8.0), (243.0, 69.0), (251.0, 148.0)].map(|(cold, hot)| cold + (hot - cold) * heat);
    // WCAG's luminance. Where black and white are equally far from it, each has a contrast of 4.58.
    let linear = channels.map(|channel: f64| ((channel / 255.0 + 0.055) / 1.055).powf(2.4));
    let luminance = 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
    let [red, green, blue] = channels.map(|channel| channel.round() as u8);
    (format!("#{red:02x}{green:02x}{blue:02x}"), if luminance < 0.179 { "white" } else { INK })
}

/// A strip of five shades below `top`, between the names of its ends, and where that ends.
pub fn key(top: f64, [coldest, hottest]: [String; 2]) -> (String, f64) {
    let left = PAGE_WIDTH / 2.0 - 50.0;
    let y = top + 8.0;
    let mut body = String::new();
    for step in 0..5 {
        let x = left + 20.0 * f64::from(step);
        let top = y - 6.0;
        let fill = shade(f64::from(step) / 4.0).0;
        body += &format!("<path d=\"M{x:.1} {top:.1}h20v12h-20z\" fill=\"{fill}\"/>\n");
    }
    body += &label(left - 6.0, y, "end", INK, &coldest);
    (body + &label(left + 106.0, y, "start", INK, &hottest), y + LINE_HEIGHT)
}

/// A map for each series, side by side in about as many columns as rows, and the size of them all.
pub fn panels(result_table: &ResultTable, map: impl Fn(&Series) -> (String, f64)) -> (String, (f64, f64)) {
    let columns = (result_table.series.len() - 1).isqrt() + 1;
    let mut body = String::new();
    let mut bottom = 0.0_f64;
    for row in result_table.series.chunks(columns) {
        let top = bottom + if columns > 1 { LINE_HEIGHT + 2.0 } else { 0.0 };
        for (column, series) in row.iter().enumerate() {
            let left = PAGE_WIDTH * column as f64;
            let (map, height) = map(series);
            if columns > 1 {
                body +=
                    &label(left + PAGE_WIDTH / 2.0, top - 11.0, "middle", INK, &result_table.name_of(series));
            }
            body += &format!("<g transform=\"translate({left} {top:.1})\">\n{map}</g>\n");
            bottom = bottom.max(top + height);
        }
    }
    (body, (PAGE_WIDTH * columns as f64, bottom))
}

/// Each pair of values that has patterns as a cell, which is darker the more bits it has.
pub fn two_ways(series: &Series, [down, across]: [By; 2]) -> (String, f64) {
    let [rows, columns] = [down, across].map(|axis| series.margin(axis).keys().copied().collect_vec());
    let width = MAX_CELL_SIDE.min(WIDTH / columns.len() as f64);
    let height = MAX_CELL_SIDE.min(MAX_HEIGHT / rows.len() as f64);
    let left = LEFT + (WIDTH - width * columns.len() as f64) / 2.0;
    let bottom = height * rows.len() as f64;
    let bits = |figure: &Figure| figure.bits().unwrap_or(0.0);
    let by_size = |a: &&Figure, b: &&Figure| bits(a).total_cmp(&bits(b));
    let (Some(least), Some(most)) =
        (series.pairs.values().min_by(by_size), series.pairs.values().max_by(by_size))
    else {
        return (String::new(), 0.0);
    };

    let mut body = String::new();
    for (&[first, second], figure) in &series.pairs {
        let x = left + width * columns.partition_point(|&value| value < second) as f64;
        let y = height * rows.partition_point(|&value| value < first) as f64;
        let (fill, ink) = shade((bits(figure) - bits(least)) / (bits(most) - bits(least)).max(1e-9));
        let first = series.label(down, first);
        let second = series.label(across, second);
        let count = Digits::All.write(figure);
        body += &format!(
            "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"{fill}\">\
             <title>{down} {first}, {across} {second}: {count}</title></rect>\n"
        );
        body.extend(
            figure.is_unreliable().then(|| dagger(x + width / 2.0, y + height / 2.0, width.min(height), ink)),
        );
    }
    // Where the cells are smaller than their labels, only every few have one.
    let label_width = |axis, values: &[u64]| {
        series.label(axis, values[values.len() - 1]).len() as f64 * CHARACTER_WIDTH + 8.0
    };
    for (nth, &value) in rows.iter().enumerate().step_by((LINE_HEIGHT / height).ceil() as usize) {
        body += &label(left - 6.0, height * (nth as f64 + 0.5), "end", INK, &series.label(down, value));
    }
    for (nth, &value) in
        columns.iter().enumerate().step_by((label_width(across, &columns) / width).ceil() as usize)
    {
        body += &label(
            left + width * (nth as f64 + 0.5),
            bottom + 12.0,
            "middle",
            INK,
            &series.label(across, value),
        );
    }
    body += &label(LEFT + WIDTH / 2.0, bottom + 32.0, "middle", INK, across.name());
    let name =
        label(-bottom / 2.0, (left - label_width(down, &rows) - 14.0).max(10.0), "middle", INK, down.name());
    body += &format!("<g transform=\"rotate(-90)\">{name}</g>\n");
    let [least, most] = [least, most].map(|figure| Digits::Significant(3).write(figure));
    let (key, end) = key(bottom + 48.0, [least, format!("{most} (log scale)")]);
    (body + &key, end)
}
