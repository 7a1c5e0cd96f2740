//! A table of policies as bars: a group for each policy, with a bar for each grid.

use super::page::{CHARACTER_WIDTH, INK, LINE_HEIGHT, PAGE_WIDTH, label};
use super::plot::COLOURS;
use crate::input::quoting::excerpt;
use crate::report::style::{bits, bits_lost, marked};
use crate::report::words::widest;
use crate::table::{Figure, ResultTable, Series};

const MARGIN: f64 = 8.0;
/// The room for the number at the end of the longest bar.
const NUMBER_WIDTH: f64 = 84.0;
const BAR_HEIGHT: f64 = 13.0;
const GAP_BETWEEN_POLICIES: f64 = 7.0;

/// The length of a series' bar in bits, and what is written at its end.
fn bar_of(series: &Series) -> (f64, String) {
    let total = &series.total;
    let (length, text) = match series.baseline_of(&[]) {
        Some(Figure::Impossible) => return (0.0, "no share".to_owned()),
        Some(baseline) => (total.bits_lost(baseline), bits_lost(total, baseline)),
        None => (total.bits(), bits(total).map(|bits| marked(bits, &[total]))),
    };
    let is_empty = total.exact().is_some() && total.bits().is_none();
    (length.unwrap_or(0.0), text.unwrap_or(if is_empty { "no patterns" } else { "unknown" }.to_owned()))
}

/// The bits that each policy loses, or without shares the bits that it has, and the size of the picture.
pub fn of_policies(result_table: &ResultTable) -> (String, (f64, f64)) {
    let all = &result_table.series;
    let grid = |series: &Series| excerpt(series.layout().name());
    let widest_grid = widest(all.iter().map(grid));
    let left = (3.0 * MARGIN + widest_grid as f64 * CHARACTER_WIDTH).min(PAGE_WIDTH / 2.0);
    let longest = all.iter().map(|series| bar_of(series).0).fold(f64::MIN_POSITIVE, f64::max);

    let mut body = String::new();
    let mut y = LINE_HEIGHT / 2.0;
    for (nth, policy) in result_table.named_policies().unwrap_or_default().iter().enumerate() {
        body += &label(MARGIN, y, "start", INK, &excerpt(&policy.name));
        for (series, colour) in
            all.iter().skip(nth).step_by(result_table.per_grid()).zip(COLOURS.iter().cycle())
        {
            y += LINE_HEIGHT;
            let (length, text) = bar_of(series);
            let width = (PAGE_WIDTH - left - NUMBER_WIDTH) * (length / longest);
            let top = y - BAR_HEIGHT / 2.0;
            let fill = if text.starts_with('≈') { "white" } else { colour };
            body += &label(left - MARGIN, y, "end", INK, &grid(series));
            body += &format!(
                "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.2}\" height=\"{BAR_HEIGHT}\" fill=\"{fill}\" stroke=\"{colour}\"/>\n"
            );
            body += &label(left + width + MARGIN / 2.0, y, "start", INK, &text);
        }
        y += LINE_HEIGHT + GAP_BETWEEN_POLICIES;
    }
    let unit = if result_table.has_shares() { "bits lost" } else { "bits (log₂ of the total)" };
    body += &label(PAGE_WIDTH / 2.0, y, "middle", INK, unit);
    (body, (PAGE_WIDTH, y + LINE_HEIGHT))
}
