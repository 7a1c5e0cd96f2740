//! `lockcount table`

use std::path::PathBuf;

use clap::Args;

use super::args::{Means, QuestionFlags, Quiet, formats, of_flag, one_of, results_at};
use super::console::print;
use crate::error::{Result, invalid};
use crate::geometry::{Layout, MAX_DOTS};
use crate::input::{dots, layout, text};
use crate::report::Format;
use crate::report::grids::{Arrangement, Grids};
use crate::study::table::Tabulation;

const CELL_SECONDS: u64 = 60;

/// Tabulate several grids, for a paper or the OEIS
#[derive(Args)]
#[command(after_help = "\
--time-limit is for one cell, and defaults to 1m. A cell that is planned above it is unknown.

Examples:
  lockcount table 3x3 4x4 5x5 --format latex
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
    /// Give one row for each grid, or for each grid and length
    #[arg(long = "by", value_name = "BY", default_value = "grid", ignore_case = true, action = clap::ArgAction::Set,
          value_parser = one_of(vec![("grid", false), ("length", true)]))]
    by_length: bool,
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
        if self.format == Format::Bfile {
            arrangement.check_bfile(cells, self.by_length)?;
        }
        let problem_of = |cell: usize| match &arrangement {
            Arrangement::Array { sides, .. } => {
                self.question.about(Layout::grid(&[sides[cell].0, sides[cell].1])?)
            }
            Arrangement::List => self.question.about(listed[cell].clone()),
        };
        let results = self.results.as_deref().map(results_at);
        let tabulation = Tabulation {
            options: &self.means.options(Some(CELL_SECONDS)),
            results: results.as_ref(),
            estimate_seed: self.estimate.then(|| self.seed.unwrap_or(1)),
        };
        let answers =
            self.quiet.watch("tabulating", |progress| tabulation.run(cells, problem_of, progress))?;
        let grids = Grids {
            answers: &answers,
            arrangement: &arrangement,
            by_length: self.by_length,
            max_length: self.question.max_length,
        };
        print(&grids.render(self.format))
    }

    fn listed(&self) -> Result<Vec<Layout>> {
        if self.layout.iter().filter(|path| path.as_os_str() == text::STDIN).count() > 1 {
            invalid!("only one input may be stdin; give the other layouts as files");
        }
        let files = self.layout.iter().map(|path| layout::read(path));
        let mut layouts =
            self.grids.iter().map(|grid| grid.parse()).chain(files).collect::<Result<Vec<Layout>>>()?;
        layouts.retain(|layout| self.max_dots.is_none_or(|most| layout.dots() <= most));
        Ok(layouts)
    }

    fn array(&self, rows: &str, columns: &str) -> Result<Arrangement> {
        let read = |flag: &str, text: &str| {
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
