//! `lockcount check`

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{QuestionFlags, formats, layout_file};
use super::console::{Quiet, as_flag, print, print_all};
use crate::error::{Failure, Result, invalid};
use crate::input::pattern_list::{self, Entry};
use crate::input::text;

use crate::problem::Numbering;
use crate::problem::Problem;
use crate::report::check::Verdicts;
use crate::report::{self, Format};
use crate::study::audit::{Audit, Checked, Roll};

/// Say whether patterns are legal, and if not, why
#[derive(Args)]
#[command(
    override_usage = "lockcount check <GRID|--layout <FILE>> [PATTERN]... [OPTIONS]",
    after_help = "\
With no pattern, or with -, it reads them from stdin: one a line, a JSON list, or a CSV file with the column `pattern`. \
It exits with 1 if any is \
illegal, and with 2 if a line is no pattern.

Examples:
  lockcount check 3x3 2-1-3-6 1369
  lockcount list 3x3 -n 100 | lockcount check 3x3
  lockcount check 3x3 --features --format csv < study.csv
  lockcount check 3x3 --complete < all.txt
  lockcount check 4x4 1-6-16-4 --format svg"
)]
pub struct Command {
    /// The grid, unless --layout is given, and then patterns such as 1-3-6-9, 1,3,6,9 or 1369
    #[arg(value_name = "GRID_AND_PATTERNS", required_unless_present = "layout")]
    words: Vec<String>,
    /// Take the dots from a picture, a list of coordinates or andlock's JSON (- for stdin)
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
    /// Check that the list has every pattern once, for a question with up to 20 million
    #[arg(long)]
    complete: bool,
    /// Add the knight moves, overlaps, turns, crossings and stroke of each pattern, and its line, length, start and end
    #[arg(long, conflicts_with = "complete")]
    features: bool,
    /// Leave the captions of a picture to the paper
    #[arg(long)]
    no_title: bool,
    /// The output format; svg draws one pattern
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats(&[Format::Text, Format::Json, Format::Csv, Format::Svg]))]
    format: Format,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: QuestionFlags,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let given = &self.words[usize::from(self.layout.is_none())..];
        let from_stdin = given.is_empty() || given == [text::STDIN];
        let layout = match self.layout.as_deref() {
            Some(path) => layout_file(path)?,
            None => self.words[0].parse()?,
        };
        let problem = self.question.about(layout)?;
        if self.complete && self.format == Format::Svg {
            invalid!("--format svg draws one pattern; drop it, or --complete");
        }
        if self.no_title && self.format != Format::Svg {
            invalid!("--no-title applies only to --format svg here; drop it");
        }
        if self.features {
            problem.require_places()?;
        }
        let entries = if from_stdin {
            pattern_list::read(text::stdin()?, Numbering::of(&problem), problem.min_length() == 0)?
        } else {
            // A slip in any argument is reported before the first verdict.
            let patterns = given.iter().map(|word| argument(&problem, word)).collect::<Result<Vec<_>>>()?;
            Box::new(
                (1..)
                    .zip(patterns)
                    .map(|(line, pattern)| Ok(Entry { line, is_row: false, pattern: Ok(pattern) })),
            )
        };
        let checked = entries.map(|entry| check(&problem, entry?));
        let audit =
            if self.complete { self.audit(&problem, checked)? } else { self.judge(&problem, checked)? };

        let legal = audit.listed - audit.illegal.count - audit.unread.count;
        let flaws = audit.flaws().into_iter().filter(|(_, flaws)| flaws.count > 0);
        let summary: String = flaws.map(|(kind, flaws)| format!(", {} {kind}", flaws.count)).collect();
        let summary = format!("{legal} legal{summary}");
        match audit.unread.first.first() {
            Some(first) => invalid!("{summary}; the first unread is {first}"),
            None if !audit.is_complete() => {
                return Err(Failure::check_failed(format!("the check failed: {summary}")));
            }
            None => self.quiet.note(&summary),
        }
        Ok(())
    }

    /// Prints each verdict as it comes, so that any number of patterns takes constant memory.
    fn judge(&self, problem: &Problem, mut checked: impl Iterator<Item = Result<Checked>>) -> Result<Audit> {
        let Some(first) = checked.next() else {
            invalid!("there is no pattern to check; give them as arguments, or on stdin, one a line");
        };
        match &first {
            _ if self.format != Format::Svg => {}
            Ok(Checked { pattern: None, reason: Some(why), .. }) => invalid!("{why}"),
            _ if checked.next().is_some() => invalid!("--format svg draws one pattern; give just one"),
            _ => {}
        }
        self.quiet.note(&problem.describe());
        let (mut audit, has_title) = (Audit::default(), !self.no_title);
        let verdicts = Verdicts { problem, format: self.format, has_title, with_features: self.features };
        let checked = [first].into_iter().chain(checked);
        let tallied = checked.map(|checked| checked.inspect(|checked| audit.add(problem, checked)));
        print_all(verdicts.render(tallied))?;
        Ok(audit)
    }

    fn audit(&self, problem: &Problem, checked: impl Iterator<Item = Result<Checked>>) -> Result<Audit> {
        let mut roll = self.quiet.watch("listing", |progress| Roll::of(problem, progress))?;
        let mut audit = Audit { total: roll.len() as u64, ..Audit::default() };
        self.quiet.watch("checking", |progress| {
            for checked in checked {
                let checked = checked?;
                audit.add(problem, &checked);
                if let Checked { pattern: Some(pattern), reason: None, .. } = checked
                    && roll.mark(&pattern)
                {
                    audit.repeated.add(|| problem.format_pattern(&pattern));
                }
                progress.reached(audit.listed as f64 / audit.total.max(audit.listed) as f64);
            }
            Ok(())
        })?;
        audit.missing = roll.missing(problem);
        print(&report::check::audit(problem, &audit, self.format))?;
        Ok(audit)
    }
}

fn argument(problem: &Problem, word: &str) -> Result<Vec<usize>> {
    let path = Path::new(word);
    let has_ending = path.extension().is_some_and(|end| end.to_string_lossy().contains(char::is_alphabetic));
    match Numbering::of(problem).pattern(word) {
        Err(cause) if path.is_file() || has_ending => {
            invalid!("{}. To check a file, give it on stdin: < {}", cause.message, text::name(path))
        }
        read => read,
    }
}

fn check(problem: &Problem, Entry { line, is_row, pattern }: Entry) -> Result<Checked> {
    let pattern = match pattern {
        Ok(pattern) => pattern,
        Err(why) => {
            return Ok(Checked { line, is_row, reason: Some(why.worded(as_flag)), ..Checked::default() });
        }
    };
    let fault = problem.check(&pattern)?;
    let reason = fault.as_ref().map(|fault| fault.reason().worded(as_flag));
    Ok(Checked {
        line,
        is_row,
        pattern: Some(pattern),
        reason,
        position: fault.and_then(|fault| fault.position()),
    })
}
