//! `lockcount verify`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::args::{Means, Quiet, formats, rules};
use super::console::print;
use crate::error::{Error, Result, invalid};
use crate::geometry::Rule;
use crate::input::claims::{self, Assumptions};
use crate::input::text;
use crate::problem::DEFAULT_MIN_LENGTH;
use crate::report::{self, Column, Format, Table};
use crate::study::verify::{
    Finding, Verdict, check_claims, check_published, check_record_file, check_records,
};

const QUICK_SECONDS: u64 = 2;
const USERS_TABLE_SECONDS: u64 = 60;
const MOST_MEBIBYTES: u64 = 64;

/// Check published values, a folder of records, or your own numbers
#[derive(Args)]
#[command(after_help = "\
A table has the columns `grid` (or `rows` and `cols`) and `count`, and may have `rule`, and `length` or \
`min_length` and `max_length`. --time-limit is for one row, and defaults to 2s, or 1m for your own numbers.

Examples:
  lockcount verify
  lockcount verify results
  lockcount verify mine.csv --min-length 1")]
pub struct Command {
    /// A folder of records, or a table or JSON file (- for stdin) [default: the published values]
    path: Option<PathBuf>,
    /// The rule for rows that name none [default: gcd]
    #[arg(long, value_parser = rules(), ignore_case = true)]
    rule: Option<Rule>,
    /// The minimum length for rows that give none [default: 4]
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// The maximum length for rows that give none [default: all dots]
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// The output format
    #[arg(long, default_value = "text", value_parser = formats(&[Format::Text, Format::Json]), ignore_case = true)]
    format: Format,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    means: Means,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let quick = self.means.options(Some(QUICK_SECONDS));
        let (title, findings) = match self.path.as_deref() {
            None => {
                self.refuse_assumptions()?;
                (
                    "Published values".to_owned(),
                    self.quiet.watch("verifying", |progress| check_published(&quick, progress))?,
                )
            }
            Some(path) => {
                let text = (!path.is_dir()).then(|| text::read(path, MOST_MEBIBYTES)).transpose()?;
                let check = match text {
                    None => check_records,
                    Some(text) if text.contains("\"obtained\"") && path.is_file() => check_record_file,
                    Some(text) => return self.run_on_claims(path, &text),
                };
                self.refuse_assumptions()?;
                (
                    format!("Records in {}", text::name(path)),
                    self.quiet.watch("verifying", |progress| check(path, &quick, progress))?,
                )
            }
        };
        self.conclude(title, &findings)
    }

    fn refuse_assumptions(&self) -> Result<()> {
        if self.rule.is_some() || self.min_length.is_some() || self.max_length.is_some() {
            invalid!("--rule, --min-length and --max-length apply only to your own table; drop them");
        }
        Ok(())
    }

    fn run_on_claims(&self, path: &Path, text: &str) -> Result<()> {
        let assumptions = Assumptions {
            rule: self.rule.unwrap_or_default(),
            min_length: self.min_length,
            max_length: self.max_length,
        };
        let claims = claims::parse(text, assumptions)
            .map_err(|cause| Error::Invalid(format!("{}: {cause}", text::name(path))))?;
        let longest = self.max_length.map_or("all dots".to_owned(), |max| max.to_string());
        let assumed = [
            claims.assumed_rule.then(|| format!("rule {}", assumptions.rule)),
            claims
                .assumed_lengths
                .then(|| format!("lengths {} to {longest}", self.min_length.unwrap_or(DEFAULT_MIN_LENGTH))),
        ];
        let title = match assumed.into_iter().flatten().collect::<Vec<_>>().join(" and ") {
            nothing if nothing.is_empty() => {
                "Each row gives its rule and lengths, so nothing is assumed".to_owned()
            }
            assumed => format!("Assumed where a row does not say: {assumed}"),
        };
        let options = self.means.options(Some(USERS_TABLE_SECONDS));
        let findings =
            self.quiet.watch("verifying", |progress| check_claims(&claims.rows, &options, progress))?;
        self.conclude(title, &findings)?;
        if findings.iter().any(|finding| finding.verdict == Verdict::Skipped) {
            return Err(Error::Refused(
                "not every row was checked; raise --time-limit, or remove the skipped rows".to_owned(),
            ));
        }
        Ok(())
    }

    fn conclude(&self, title: String, findings: &[Finding]) -> Result<()> {
        let how_many =
            |verdict: Verdict| findings.iter().filter(|finding| finding.verdict == verdict).count();
        let tallies = Verdict::ALL
            .into_iter()
            .map(|verdict| (verdict, how_many(verdict)))
            .filter(|&(_, count)| count > 0);
        let summary = tallies
            .map(|(verdict, count)| format!("{count} {}", verdict.name()))
            .collect::<Vec<_>>()
            .join(", ");
        let cells = |finding: &Finding| {
            vec![
                finding.verdict.name().to_owned(),
                finding.place.clone(),
                finding.question.clone(),
                finding.detail.clone(),
            ]
        };
        let table = Table {
            title,
            columns: ["verdict", "place", "question", "detail"].map(Column::Words).to_vec(),
            rows: findings.iter().map(cells).collect(),
            total: None,
            notes: vec![summary.clone()],
        };
        if self.format == Format::Json {
            let finding = |row: &Vec<String>| {
                Value::Object(table.header().into_iter().zip(row.iter().cloned().map(Value::from)).collect())
            };
            print(&report::json::render(
                &json!({ "title": table.title, "findings": table.rows.iter().map(finding).collect::<Value>() }),
            ))?;
        } else if !findings.is_empty() {
            print(&report::render(&table.without_empty_columns(), self.format))?;
        }
        if findings.iter().any(|finding| finding.verdict.is_failure()) {
            return Err(Error::CheckFailed(format!("the check failed: {summary}")));
        }
        if how_many(Verdict::Ignored) == findings.len() {
            invalid!("there was nothing to check: no record, and no row with an exact count");
        }
        Ok(())
    }
}
