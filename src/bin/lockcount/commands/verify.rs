//! `lockcount verify`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{ArgAction, Args};
use itertools::Itertools;
use lockcount::{By, Clause, Error, Layout, Progress, Result};

use super::Outcome;
use super::args::{Classes, QuestionFlags, ResourceFlags, axes, formats, layout_file, of_flag};
use super::console::{Quiet, print, print_all};
use crate::input::text;
use crate::records::{Record, Results};
use crate::report::{self, Format};
use crate::table::GridSequence;
use crate::verify::claims::Flags;
use crate::verify::claims::field::Field;
use crate::verify::{Finding, Verdict, Verifier, readers};

const QUICK_SECONDS: u64 = 2;
const USERS_TABLE_SECONDS: u64 = 60;
const MAX_MEBIBYTES: u64 = 64;

/// Check published values, a folder of records, or your own numbers
#[derive(Args)]
#[command(after_help = "\
It reads CSV, Markdown, aligned text, JSON and b-files: yours, andlock's and its own. A table has the column \
`count`, and says what is counted in columns such as `grid`, `rule`, `length` or `start`. The flags stand in \
for what it does not say, and the report lists all that was skipped. --time-limit is for one question, and defaults to 2s, or 1m for your own numbers. \
What is above it is compared with a record, if there is one.

Examples:
  lockcount verify
  lockcount verify results
  lockcount verify mine.csv --min-length 1 --strict
  lockcount verify b-file.txt --grid NxN")]
pub struct Command {
    /// A folder of records, or a table or JSON file (- for stdin) [default: the published values]
    path: Option<PathBuf>,
    /// Also compare with the records in DIR, where a count is too long to recompute
    #[arg(long, value_name = "DIR", requires = "path")]
    results: Option<PathBuf>,
    /// Exit with 2 if any part of your table was not used
    #[arg(long, requires = "path")]
    strict: bool,
    /// The output format
    #[arg(long, default_value = "text", value_parser = formats(&[Format::Text, Format::Json]), ignore_case = true)]
    format: Format,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    defaults: QuestionDefaults,
    #[command(flatten)]
    resources: ResourceFlags,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Question")]
struct QuestionDefaults {
    /// The grid, such as 2x3; or 2xN or NxN, if N is the index of a b-file
    #[arg(long, conflicts_with = "layout")]
    grid: Option<String>,
    /// The layout file that the table is about
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
    /// What the index of a b-file, or a column `value`, stands for [default: length]
    #[arg(long, ignore_case = true, value_parser = axes(), value_delimiter = ',', action = ArgAction::Set)]
    by: Vec<By>,
    /// Skip this column or JSON key, whatever it holds; may be given several times
    #[arg(long, value_name = "NAME")]
    ignore: Vec<String>,
    #[command(flatten)]
    question: QuestionFlags,
    #[command(flatten)]
    classes: Classes,
}

impl QuestionDefaults {
    fn flags(&self) -> Result<Flags> {
        let sequence = of_flag("--grid", self.grid.as_deref().map_or(Ok(None), GridSequence::parse))?;
        let layout = self.layout.as_deref().map(layout_file).transpose()?;
        let mut facts = layout.iter().map(|layout| (Field::Grid, layout.to_string().into())).collect_vec();
        if let (Some(grid), None) = (&self.grid, &sequence) {
            let grid: Layout = of_flag("--grid", grid.parse())?;
            facts.push((Field::Grid, grid.to_string().into()));
        }
        if !self.question.steps.rules.is_empty() {
            facts.push((Field::Rule, self.question.steps.rules.iter().join(",").into()));
        }
        let mut clauses = self.question.clauses()?;
        clauses.extend(self.classes.up_to_symmetry.then_some(Clause::UP_TO_SYMMETRY));
        for (name, value) in clauses.iter().map(Clause::parts) {
            // In a column, `none` means that there is no constraint. A flag means the empty set.
            facts.push((Field::Clause(name), value.replace("none", "none,none").into()));
        }
        let min_length = self.question.min_length;
        let max_length = self.question.max_length;
        Ok(Flags {
            facts,
            layout,
            sequence,
            min_length,
            max_length,
            by: self.by.clone(),
            ignored: self.ignore.clone(),
        })
    }
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        if let Some(folder) = self.results.as_deref().filter(|folder| !folder.is_dir()) {
            invalid!("--results: there is no folder {}", text::name(folder));
        }
        let results = self.results.as_deref().map(Results::at);
        let quick =
            Verifier { options: &self.resources.options(Some(QUICK_SECONDS)), results: results.as_ref() };
        let mut record = None;
        if let Some(path) = self.path.as_deref().filter(|path| !path.is_dir()) {
            let text = text::read(path, MAX_MEBIBYTES)?;
            if !Record::is_meant(&text) {
                return self.run_on_table(path, text, results.as_ref());
            }
            record = Some(Record::parse(path, &text).map(Some));
        }
        if self.defaults != QuestionDefaults::default() {
            invalid!("--grid and the other flags of a question apply only to your own table; drop them");
        }
        let findings = self.quiet.watch("verifying", |progress| match (&self.path, record) {
            (None, _) => quick.published(progress),
            (Some(folder), None) => quick.records(folder, progress),
            (Some(path), Some(record)) => Ok(vec![quick.record(path, record, progress)?]),
        })?;
        let title = self.path.as_deref().map(|path| format!("Records in {}", text::name(path)));
        self.conclude(title.as_deref().unwrap_or("Published values"), findings.into_iter(), false)
    }

    fn run_on_table(&self, path: &Path, text: String, results: Option<&Results>) -> Result<Outcome> {
        let flags = self.defaults.flags()?;
        let parse = |_: &dyn Progress| of_flag(&text::name(path), readers::read(&text, &flags));
        let claims = self.quiet.watch("reading", parse)?;
        drop(text);
        let verifier = Verifier { options: &self.resources.options(Some(USERS_TABLE_SECONDS)), results };
        let judge = self.quiet.watch("verifying", |progress| verifier.claims(&claims, progress))?;
        let title = match claims.assumed.is_empty() {
            true => "Each row gives its rule and lengths, so nothing is assumed".to_owned(),
            false => format!("Assumed where a row does not say: {}", claims.assumed.iter().join(" and ")),
        };
        self.conclude(&title, judge.findings(), true)
    }

    /// Prints the findings, and says whether all have passed. In a user's own table, none may be skipped.
    fn conclude(
        &self,
        title: &str,
        findings: impl Iterator<Item = Finding>,
        is_users_table: bool,
    ) -> Result<Outcome> {
        // For each verdict, this holds how many findings have it, and the first of them.
        let mut tallies: BTreeMap<Verdict, (u64, String)> = BTreeMap::new();
        let counted = findings.inspect(|Finding { verdict, place, detail, .. }| {
            let first = || (0, format!("{place}: {detail}"));
            tallies.entry(*verdict).or_insert_with(first).0 += 1;
        });
        print_all(report::findings::render(title, counted, self.format).map(Ok))?;
        let recorded = tallies.remove(&Verdict::MatchesRecord).map_or(0, |(count, _)| count);
        if recorded > 0 {
            tallies.entry(Verdict::Match).or_default().0 += recorded;
        }
        let describe = |(&verdict, (count, _)): (&Verdict, &(u64, String))| match verdict {
            Verdict::Match if recorded > 0 => format!("{count} ok ({recorded} recorded, not recomputed)"),
            _ => format!("{count} {verdict}"),
        };
        let summary = tallies.iter().map(describe).join(", ");
        // Text ends with the summary. JSON has no place for it, so there it goes into the error.
        let is_text = self.format == Format::Text;
        if is_text && !tallies.is_empty() {
            print(&format!("{summary}\n"))?;
        }
        if let Some((_, first)) = tallies.get(&Verdict::Unread) {
            invalid!("not every row was read; {first}");
        } else if tallies.keys().any(|verdict| verdict.is_failure()) {
            return if is_text { Ok(Outcome::Failed) } else { Err(Error::CheckFailed(summary)) };
        } else if tallies.keys().all(|&verdict| verdict == Verdict::Ignored) {
            invalid!(
                "there was nothing to check: no record, and no row with an exact count. A table needs a header with the column count, or lines such as '4 dots: 1624'"
            );
        } else if let Some((_, first)) = tallies.get(&Verdict::Ignored).filter(|_| self.strict) {
            invalid!("with --strict, every part of the file must be used; {first}");
        } else if let Some((_, first)) = tallies.get(&Verdict::Skipped).filter(|_| is_users_table) {
            invalid!("not every row was checked: {first}");
        }
        Ok(Outcome::Passed)
    }
}
