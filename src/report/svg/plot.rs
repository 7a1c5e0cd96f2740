//! Line plots with two linear axes. A log scale is a linear axis of exponents.

use super::{CHARACTER_WIDTH, INK, document, label};

const LEFT: f64 = 84.0;
const TOP: f64 = 10.0;
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 380.0;
const LEGEND_ROWS: usize = 19;
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASHES: [&str; 3] = ["none", "7 4", "2 3"];

pub struct Mark {
    pub x: f64,
    pub y: f64,
    /// An estimate is drawn hollow.
    pub estimated: bool,
    /// Written beside the mark.
    pub name: Option<String>,
}

pub struct Series {
    pub name: String,
    pub marks: Vec<Mark>,
}

pub struct Plot {
    pub captions: Vec<String>,
    pub x_label: &'static str,
    pub y_label: &'static str,
    /// Whether y is the exponent of a power of ten.
    pub y_is_exponent: bool,
    pub series: Vec<Series>,
}

/// Whole-numbered ticks from at or below the least value to at or above the greatest.
fn ticks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (least, greatest) = values
        .fold(None, |range, value| {
            let (least, greatest) = range.unwrap_or((value, value));
            Some((value.min(least), value.max(greatest)))
        })
        .unwrap_or((0.0, 1.0));
    let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step = steps.find(|step| (greatest - least) / step <= 10.0).unwrap_or(1.0);
    let (first, last) = ((least / step).floor() as i64, (greatest / step).ceil() as i64);
    (first..=last.max(first + 1)).map(|nth| nth as f64 * step).collect()
}

impl Plot {
    pub fn render(&self) -> String {
        let marks = || self.series.iter().flat_map(|series| &series.marks);
        let (x_ticks, y_ticks) = (ticks(marks().map(|mark| mark.x)), ticks(marks().map(|mark| mark.y)));
        let share = |ticks: &[f64], value: f64| (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]);
        let x_of = |x: f64| LEFT + WIDTH * share(&x_ticks, x);
        let y_of = |y: f64| TOP + HEIGHT * (1.0 - share(&y_ticks, y));
        let grid_line = |path: String| format!("<path d=\"{path}\" stroke=\"#ddd\"/>\n");

        let mut body = String::new();
        for &x in &x_ticks {
            body += &grid_line(format!("M{:.1} {TOP}v{HEIGHT}", x_of(x)));
            body += &label(x_of(x), TOP + HEIGHT + 16.0, "middle", INK, &x.to_string());
        }
        for &y in &y_ticks {
            body += &grid_line(format!("M{LEFT} {:.1}h{WIDTH}", y_of(y)));
            body += &label(
                LEFT - 8.0,
                y_of(y),
                "end",
                INK,
                &format!("{}{y}", if self.y_is_exponent { "1e" } else { "" }),
            );
        }
        body += &label(LEFT + WIDTH / 2.0, TOP + HEIGHT + 40.0, "middle", INK, self.x_label);
        body += &format!(
            "<g transform=\"rotate(-90)\">{}</g>\n",
            label(-TOP - HEIGHT / 2.0, 14.0, "middle", INK, self.y_label)
        );

        let has_legend = self.series.len() > 1;
        let longest_name = self.series.iter().map(|series| series.name.chars().count()).max().unwrap_or(0);
        let legend_width = 44.0 + longest_name as f64 * CHARACTER_WIDTH;
        for (nth, series) in self.series.iter().enumerate() {
            let (colour, dash) = (COLOURS[nth % COLOURS.len()], DASHES[nth / COLOURS.len() % DASHES.len()]);
            let stroke =
                format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.5\" stroke-dasharray=\"{dash}\"");
            let points: Vec<String> =
                series.marks.iter().map(|mark| format!("{:.1},{:.1}", x_of(mark.x), y_of(mark.y))).collect();
            body += &format!("<polyline points=\"{}\" {stroke}/>\n", points.join(" "));
            for mark in &series.marks {
                let (x, y, fill) =
                    (x_of(mark.x), y_of(mark.y), if mark.estimated { "white" } else { colour });
                body += &format!(
                    "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\" fill=\"{fill}\" stroke=\"{colour}\"/>\n"
                );
                body.extend(mark.name.iter().map(|name| label(x - 5.0, y - 11.0, "end", colour, name)));
            }
            if has_legend {
                let x = LEFT + WIDTH + 20.0 + legend_width * (nth / LEGEND_ROWS) as f64;
                let y = TOP + 10.0 + 20.0 * (nth % LEGEND_ROWS) as f64;
                body += &format!(
                    "<path d=\"M{x:.1} {y:.1}h24\" {stroke}/>\n{}",
                    label(x + 30.0, y, "start", INK, &series.name)
                );
            }
        }

        let mut captions = self.captions.clone();
        captions.extend(marks().any(|mark| mark.estimated).then(|| "Hollow marks are estimates".to_owned()));
        captions.extend(marks().next().is_none().then(|| "No count is known to be above 0".to_owned()));
        let legend_columns = if has_legend { self.series.len().div_ceil(LEGEND_ROWS) } else { 0 };
        document(
            &captions,
            LEFT + WIDTH + 28.0 + legend_width * legend_columns as f64,
            TOP + HEIGHT + 58.0,
            &body,
        )
    }
}
