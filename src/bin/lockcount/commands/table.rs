//! `lockcount table`

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{ArgAction, Args};
use itertools::Itertools;
use lockcount::{By, Clause, Layout, Question, Result, parse_ranges};

use super::args::{
    self, Classes, Fallbacks, OrNone, QuestionFlags, ResourceFlags, layout_file, of_flag, one_of,
};
use super::console::{Quiet, say};
use super::style::{StyleFlags, print_table};
use crate::input::quoting::excerpt;
use crate::input::text;
use crate::records::Results;
use crate::report::Format;
use crate::table::tabulate::Tabulation;
use crate::table::{GridSequence, Grids, Order, Policy, ResultTable, policies_file};

const CELL_SECONDS: u64 = 60;
const POLICIES_MEBIBYTES: u64 = 1;

/// Tabulate several grids, for a paper or the OEIS
#[derive(Args)]
#[command(after_help = "\
--time-limit is for one cell, and defaults to 1m. A cell that is planned above it is unknown.

Examples:
  lockcount table 3x3 4x4 5x5 --format latex
  lockcount table 3x3 4x4 5x5 6x6 --by length --wide --digits 3 --recorded
  lockcount table 3x3 4x4 --rule gcd,king --start corners
  lockcount table --rows 1..5 --cols 1..6 --max-dots 25 --results results
  lockcount table 3x3 4x4 --by start
  lockcount table 3x3 4x4 5x5 --where knight-moves=1.. --share
  lockcount table 3x3 4x4 5x5 --policies policies.csv --share
  lockcount table NxN --max-dots 25 --min-length all --format bfile
  lockcount table 3x3 7x7 --estimate")]
pub struct Command {
    /// The grids, such as 3x3 4x4, or with --max-dots a sequence such as NxN or 3xN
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
    /// Give a row for each policy of a CSV file, which has the column `policy` and others such as `where` or `start`
    #[arg(long, value_name = "FILE")]
    policies: Option<PathBuf>,
    /// Leave out what has more than N dots
    #[arg(long, value_name = "N")]
    max_dots: Option<usize>,
    /// Give a figure for each grid, or for each grid and length, dot or value of a feature, or two of these
    #[arg(long, default_value = "grid", ignore_case = true, value_parser = grid_or_axes(), value_delimiter = ',', action = ArgAction::Set)]
    by: Vec<OrNone<By>>,
    /// Add the share that is left of the patterns without constraints; where a cell has one number, show that
    #[arg(long)]
    share: bool,
    /// Set the grids across with --by, or the columns across with --rows and --cols
    #[arg(long)]
    wide: bool,
    #[command(flatten)]
    fallbacks: Fallbacks,
    /// Take cells from the records in DIR, and save new ones there
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: QuestionFlags,
    #[command(flatten)]
    classes: Classes,
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    style: StyleFlags,
}

fn grid_or_axes() -> impl TypedValueParser<Value = OrNone<By>> {
    one_of([("grid", None)].into_iter().chain(By::ALL.map(|axis| (axis.name(), Some(axis)))).collect())
}

impl Command {
    /// There are none if each grid has just its total.
    fn axes(&self) -> Vec<By> {
        self.by.iter().flatten().copied().collect()
    }

    pub fn run(self) -> Result<()> {
        let (mut order, layouts) = match self.rows.as_deref().zip(self.cols.as_deref()) {
            Some((rows, columns)) => self.array(rows, columns)?,
            None => self.listed()?,
        };
        let style = self.style.style(self.wide)?;
        let policies = self.policies()?;
        self.refuse_what_does_not_apply(style.format, &order, &layouts)?;
        let mut questions = vec![];
        for layout in &layouts {
            for policy in &policies {
                let mut problem = policy.on(layout.clone());
                if !policy.name.is_empty() {
                    problem = of_flag(&format!("the policy '{}'", excerpt(&policy.name)), problem);
                }
                questions.push(self.style.binned(&Question::new(&problem?.slim(), &self.axes())?)?);
            }
        }
        if style.format == Format::Bfile && policies.len() > 1 {
            order = Order::Listed;
        }
        let results = self.results.as_deref().map(Results::at);
        let baseline = match self.share && self.policies.is_some() {
            true => Some(Policy { clauses: vec![], ..self.question.under(self.question.steps.rules()[0])? }),
            false => None,
        };
        let tabulation = Tabulation {
            options: &self.resources.options(Some(CELL_SECONDS)),
            results: results.as_ref(),
            takes_recorded: self.fallbacks.recorded,
            wants_short_lengths: self.axes() == [By::Length],
            with_baseline: self.share,
            baseline: baseline.as_ref(),
            estimate_seed: self.fallbacks.seed(),
        };
        let mut series = self.quiet.watch("tabulating", |progress| tabulation.run(questions, progress))?;
        let baselines = series.iter().filter_map(|series| series.baseline.as_deref());
        if series.iter().chain(baselines).any(|series| tabulation.record_has_more(series)) {
            self.quiet
                .note("The exact count is on record for some of these; --recorded takes it from there.");
        }
        for (series, policy) in series.iter_mut().zip(policies.iter().cycle()) {
            series.policy = self.policies.is_some().then(|| policy.name.clone());
        }
        let grids = Grids { order, policies, baseline, totals_only: self.axes().is_empty() };
        print_table(&ResultTable::of_grids(series, grids), style, self.quiet)
    }

    /// What the flags ask under each rule, or the policies of the file, to which the flags add.
    fn policies(&self) -> Result<Vec<Policy>> {
        let mut by_rule = vec![];
        for &rule in self.question.steps.rules() {
            let mut policy = self.question.under(rule)?;
            policy.clauses.extend(self.classes.up_to_symmetry.then_some(Clause::UP_TO_SYMMETRY));
            by_rule.push(policy);
        }
        let Some(path) = &self.policies else { return Ok(by_rule) };
        let [base] = &by_rule[..] else {
            invalid!("--policies takes one --rule; give the others in a column rule")
        };
        let (policies, skipped) =
            of_flag(&text::name(path), policies_file::read(&text::read(path, POLICIES_MEBIBYTES)?, base))?;
        if !skipped.is_empty() {
            say(&format!("skipped in {}: {}", text::name(path), skipped.join(", ")));
        }
        Ok(policies)
    }

    fn refuse_what_does_not_apply(&self, format: Format, order: &Order, layouts: &[Layout]) -> Result<()> {
        let rules = self.question.steps.rules();
        let is_bfile = format == Format::Bfile;
        let Some(first) = layouts.first() else {
            invalid!("--max-dots leaves no grid in the table; raise it")
        };
        if self.wide && self.axes().is_empty() && self.rows.is_none() {
            invalid!(
                "--wide turns a table by length, or an array; add --by length, or use --rows and --cols"
            );
        }
        if self.wide && self.axes().len() > 1 {
            invalid!("a two-way table has its second axis across; drop --wide, or swap the axes");
        }
        if let (Some(by), Some(_)) = (self.axes().into_iter().find(|&axis| axis != By::Length), &self.results)
        {
            invalid!("a record holds counts by length, and not by {by}; drop --results or --by");
        }
        let has_bars = format == Format::Svg && self.policies.is_some() && self.axes().is_empty();
        self.style.admit_shares(self.share && !has_bars)?;
        if (1..rules.len()).any(|nth| rules[..nth].contains(&rules[nth])) {
            invalid!("--rule names a rule twice; name each once");
        }
        if is_bfile && rules.len() > 1 {
            invalid!("a b-file holds one sequence; give one --rule");
        }
        if is_bfile && self.axes().is_empty() && matches!(order, Order::Array) && first.dots() > 1 {
            invalid!("an array in a b-file begins with T(1,1), so --rows and --cols must both start at 1");
        }
        Ok(())
    }

    /// Whether --max-dots leaves a grid with these sides in the table.
    fn takes(&self, sides: &[usize]) -> bool {
        self.max_dots
            .is_none_or(|most| sides.iter().fold(1_usize, |dots, &side| dots.saturating_mul(side)) <= most)
    }

    fn listed(&self) -> Result<(Order, Vec<Layout>)> {
        let mut order = Order::Listed;
        let mut layouts = vec![];
        for grid in &self.grids {
            let Some(sequence) = GridSequence::parse(grid)? else {
                layouts.push(args::grid(grid, "--layout")?);
                continue;
            };
            if self.max_dots.is_none() {
                invalid!("the sequence {sequence} has no end; add one, such as --max-dots 25");
            }
            for sides in (1..).map(|n| sequence.sides(n)).take_while(|sides| self.takes(sides)) {
                layouts.push(Layout::grid(&sides)?);
            }
            if self.grids.len() + self.layout.len() == 1 {
                order = Order::Sequence(sequence, 1);
            }
        }
        for path in &self.layout {
            layouts.push(layout_file(path)?);
        }
        layouts.retain(|layout| self.takes(&[layout.dots()]));
        Ok((order, layouts))
    }

    fn array(&self, rows: &str, columns: &str) -> Result<(Order, Vec<Layout>)> {
        let read = |flag: &str, text: &str| -> Result<Vec<usize>> {
            let ranges = of_flag(flag, parse_ranges(text))?;
            if ranges.is_empty()
                || ranges.iter().any(|range| *range.start() == 0 || *range.end() > Layout::MAX_DOTS)
            {
                invalid!("{flag}: a side is from 1 to {}", Layout::MAX_DOTS);
            }
            Ok(ranges.into_iter().flatten().unique().sorted().collect())
        };
        let rows = read("--rows", rows)?;
        let columns = read("--cols", columns)?;
        let mut layouts = vec![];
        for &row in &rows {
            for &column in columns.iter().take_while(|&&column| self.takes(&[row, column])) {
                if row * column > Layout::MAX_DOTS {
                    invalid!(
                        "{row}x{column} has more than the limit of {} dots; narrow the ranges, or add --max-dots",
                        Layout::MAX_DOTS
                    );
                }
                layouts.push(Layout::grid(&[row, column])?);
            }
        }
        let order = match (&rows[..], &columns[..]) {
            (&[row], _) => Order::Sequence(GridSequence(vec![Some(row), None]), columns[0]),
            (_, &[column]) => Order::Sequence(GridSequence(vec![None, Some(column)]), rows[0]),
            _ => Order::Array,
        };
        Ok((order, layouts))
    }
}
