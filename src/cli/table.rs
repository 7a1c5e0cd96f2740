//! `lockcount table`

use std::path::PathBuf;

use clap::Args;
use clap::builder::TypedValueParser;

use super::args::{Means, QuestionFlags, formats, of_flag, one_of, results_at};
use super::console::{Quiet, say};
use super::style::{StyleFlags, is_for_reading, print_styled};
use crate::answer::Answer;
use crate::error::{Result, invalid};
use crate::geometry::{Layout, MAX_DOTS};
use crate::input::{dots, layout, text};
use crate::problem::Axis;
use crate::problem::By;
use crate::report::Format;
use crate::report::grids::{Arrangement, Each, Grids};
use crate::study::recorded;
use crate::study::table::Tabulation;

const CELL_SECONDS: u64 = 60;

/// Tabulate several grids, for a paper or the OEIS
#[derive(Args)]
#[command(after_help = "\
--time-limit is for one cell, and defaults to 1m. A cell that is planned above it is unknown.

Examples:
  lockcount table 3x3 4x4 5x5 --format latex
  lockcount table 3x3 4x4 5x5 6x6 --by length --wide --digits 3 --recorded
  lockcount table 3x3 4x4 --rule gcd,king --start corners
  lockcount table --rows 1..5 --cols 1..6 --max-dots 25 --results results
  lockcount table --rows 2 --cols 1..100 --format bfile
  lockcount table 3x3 7x7 --estimate")]
pub struct Command {
    /// The grids, such as 3x3 4x4
    #[arg(value_name = "GRID", required_unless_present_any = ["rows", "cols", "layout"])]
    grids: Vec<String>,
    /// A layout file, after the grids; may be given several times
    #[arg(long, value_name = "FILE")]
    layout: Vec<PathBuf>,
    /// The numbers of rows of an array of grids, such as 1..5
    #[arg(long, value_name = "SET", requires = "cols", conflicts_with_all = ["grids", "layout"])]
    rows: Option<String>,
    /// The numbers of columns
    #[arg(long, value_name = "SET", requires = "rows", conflicts_with_all = ["grids", "layout"])]
    cols: Option<String>,
    /// Leave out what has more than N dots
    #[arg(long, value_name = "N")]
    max_dots: Option<usize>,
    /// Give a figure for each grid, for each grid and length, or for each value of a feature
    #[arg(long = "by", value_name = "BY", default_value = "grid", ignore_case = true, value_parser = each_choices())]
    each: Each,
    /// Set the grids across with --by length, or the columns across with --rows and --cols
    #[arg(long)]
    wide: bool,
    /// Take cells from the records that the program carries
    #[arg(long)]
    recorded: bool,
    /// Estimate the cells that cannot be counted within the limits
    #[arg(long)]
    estimate: bool,
    /// The seed for --estimate [default: 1]
    #[arg(long, requires = "estimate")]
    seed: Option<u64>,
    /// Take cells from the records in DIR, and save new ones there
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// The output format
    #[arg(long, default_value = "text", value_parser = formats(&Format::ALL), ignore_case = true)]
    format: Format,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: QuestionFlags,
    #[command(flatten)]
    means: Means,
    #[command(flatten)]
    style: StyleFlags,
}

fn each_choices() -> impl TypedValueParser<Value = Each> {
    let features =
        By::ALL.into_iter().filter(|by| !Axis::from(*by).is_dot()).map(|by| (by.name(), Each::Value(by)));
    one_of([("grid", Each::Grid), ("length", Each::Length)].into_iter().chain(features).collect())
}

impl Command {
    pub fn run(self) -> Result<()> {
        let (arrangement, listed) = match self.rows.as_deref().zip(self.cols.as_deref()) {
            Some((rows, columns)) => (self.array(rows, columns)?, Vec::new()),
            None => (Arrangement::List, self.listed()?),
        };
        let cells =
            if let Arrangement::Array { sides, .. } = &arrangement { sides.len() } else { listed.len() };
        if cells == 0 {
            invalid!("--max-dots leaves no grid in the table; raise it");
        }
        let (style, rules) = (self.style.style(self.format)?, &self.question.steps.rules);
        self.refuse_what_does_not_apply()?;
        if self.format == Format::Bfile {
            arrangement.check_bfile(cells, self.each)?;
        }
        let problem_of = |nth: usize| {
            let (cell, rule) = (nth / rules.len(), rules[nth % rules.len()]);
            match &arrangement {
                Arrangement::Array { sides, .. } => {
                    self.question.under(rule, Layout::grid(&[sides[cell].0, sides[cell].1])?)
                }
                Arrangement::List => self.question.under(rule, listed[cell].clone()),
            }
        };
        let results = self.results.as_deref().map(results_at);
        let tabulation = Tabulation {
            options: &self.means.options(Some(CELL_SECONDS)),
            results: results.as_ref(),
            takes_recorded: self.recorded,
            wants_short_lengths: self.each == Each::Length,
            axis: if let Each::Value(by) = self.each { by.into() } else { Axis::Length },
            estimate_seed: self.estimate.then(|| self.seed.unwrap_or(1)),
        };
        let answers = self
            .quiet
            .watch("tabulating", |progress| tabulation.run(cells * rules.len(), problem_of, progress))?;

        let has_record = |(nth, answer): (usize, &Answer)| {
            let recorded = || problem_of(nth).map_or(0, |problem| recorded::carried(&problem).counts.len());
            let first_unknown = answer.by_length.iter().find(|(_, figure)| figure.exact().is_none());
            first_unknown.is_some_and(|&(length, _)| if self.each == Each::Length { length } else { answer.heading.max_length } < recorded())
        };
        let has_record = tabulation.axis == Axis::Length && answers.iter().enumerate().any(has_record);
        let grids = Grids {
            answers: &answers,
            rules,
            arrangement: &arrangement,
            each: self.each,
            is_wide: self.wide,
            max_length: self.question.max_length,
            constraints: self.question.constraints(),
            remarks: Vec::from_iter(has_record.then(|| {
                "The exact count is on record for some of these; --recorded takes it from there.".to_owned()
            })),
            style,
        };
        if !is_for_reading(self.format) {
            grids.remarks.iter().for_each(|remark| self.quiet.note(remark));
            // Even with --quiet: CSV has no place to say it.
            grids.recorded_note().filter(|_| self.format == Format::Csv).inspect(|note| say(note));
        }
        print_styled(&grids.render(), style)
    }

    fn refuse_what_does_not_apply(&self) -> Result<()> {
        let rules = &self.question.steps.rules;
        match self.each {
            _ if self.wide && !is_for_reading(self.format) => {
                invalid!("--wide does not apply to --format {}; drop one of them", self.format.name())
            }
            Each::Grid if self.wide && self.rows.is_none() => invalid!(
                "--wide turns a table by length, or an array; add --by length, or use --rows and --cols"
            ),
            Each::Value(by) if self.recorded || self.results.is_some() => {
                invalid!(
                    "a record holds counts by length, and not by {by}; drop --recorded and --results, or --by"
                )
            }
            _ if rules.len() > 1 && self.format == Format::Bfile => {
                invalid!("a b-file holds one sequence; give one --rule")
            }
            _ if (1..rules.len()).any(|nth| rules[..nth].contains(&rules[nth])) => {
                invalid!("--rule names a rule twice; name each once")
            }
            _ => Ok(()),
        }
    }

    fn listed(&self) -> Result<Vec<Layout>> {
        if self.layout.iter().filter(|path| path.as_os_str() == text::STDIN).count() > 1 {
            invalid!("only one input may be stdin; give the other layouts as files");
        }
        let files = self.layout.iter().map(|path| layout::read(path));
        let mut layouts =
            self.grids.iter().map(|grid| Ok(grid.parse()?)).chain(files).collect::<Result<Vec<Layout>>>()?;
        layouts.retain(|layout| self.max_dots.is_none_or(|most| layout.dots() <= most));
        Ok(layouts)
    }

    fn array(&self, rows: &str, columns: &str) -> Result<Arrangement> {
        let read = |flag: &str, text: &str| -> Result<Vec<usize>> {
            let ranges = of_flag(flag, dots::ranges(text))?;
            if ranges.iter().any(|range| *range.start() == 0 || *range.end() > MAX_DOTS) {
                invalid!("{flag}: a side is from 1 to {MAX_DOTS}");
            }
            Ok(dots::members(ranges))
        };
        let (rows, columns) = (read("--rows", rows)?, read("--cols", columns)?);
        let mut sides = Vec::new();
        for &row in &rows {
            for &column in
                columns.iter().take_while(|&&column| self.max_dots.is_none_or(|most| row * column <= most))
            {
                if row * column > MAX_DOTS {
                    invalid!(
                        "{row}x{column} has more than the limit of {MAX_DOTS} dots; narrow the ranges, or add --max-dots"
                    );
                }
                sides.push((row, column));
            }
        }
        Ok(Arrangement::Array { sides, rows, columns })
    }
}
