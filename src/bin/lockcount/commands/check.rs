//! `lockcount check`

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::mem;
use std::path::{Path, PathBuf};

use clap::Args;
use lockcount::{Error, Fault, FaultKind, Problem, Result};

use super::Outcome;
use super::args::{QuestionFlags, formats, grid, layout_file, seems_a_file};
use super::console::{Quiet, output_error, print};
use crate::check::audit::{Audit, Checklist};
use crate::check::list::{self, Answer, Form, ListFlags};
use crate::input::text;
use crate::report::check::{Judged, Reading, Verdicts};
use crate::report::{self, Format};

/// The questions of this many grids of a study are kept at a time.
const MAX_KEPT_GRIDS: usize = 16;
/// Where only the rows give their grids, a title is told from a pattern as if they had up to this many dots.
const DOTS_OF_A_PHONE: usize = 9;

/// Say whether patterns are legal, and if not, why
#[derive(Args)]
#[command(
    override_usage = "lockcount check [GRID|--layout <FILE>] [PATTERN]... [OPTIONS]",
    after_help = "\
With no pattern, or with -, it reads them from stdin: one a line, a JSON list, or a study's CSV file. If that has a column `grid`, no grid need be given. \
It exits with 1 if any is illegal, and with 2 if a line is no pattern.

Examples:
  lockcount check 3x3 2-1-3-6 1369
  lockcount list 3x3 -n 100 | lockcount check 3x3
  lockcount check 3x3 --features --format csv < study.csv
  lockcount check 3x3 --complete < all.txt
  lockcount check 4x4 1-6-16-4 --format svg"
)]
pub struct Command {
    /// The grid, unless --layout is given, and then patterns such as 1-3-6-9, 1,3,6,9 or 1369
    #[arg(value_name = "GRID_AND_PATTERNS")]
    words: Vec<String>,
    /// Take the dots from a picture, a list of coordinates or andlock's JSON (- for stdin)
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
    /// The column, or JSON key, that holds the patterns [default: the one whose name contains "pattern"]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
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

/// What is done with each entry of the list.
type Visit<'a> = &'a mut dyn FnMut(&Answer, &Reading, &mut Audit) -> Result<()>;

impl Command {
    pub fn run(mut self) -> Result<Outcome> {
        self.words.pop_if(|last| last == text::STDIN);
        let layout = match (&self.layout, self.words.is_empty()) {
            (Some(path), _) => Some(layout_file(path)?),
            (None, false) => Some(grid(&self.words.remove(0), "lockcount check GRID <")?),
            (None, true) => None,
        };
        let problem = layout.map(|layout| self.question.about(layout)).transpose()?;
        if self.complete && self.format == Format::Svg {
            invalid!("--format svg draws one pattern; drop it, or --complete");
        } else if self.no_title && self.format != Format::Svg {
            invalid!("--no-title applies only to --format svg here; drop it");
        } else if self.column.is_some() && !self.words.is_empty() {
            invalid!("--column applies only to a list on stdin; drop it");
        }
        let audit = match (&problem, self.complete) {
            (Some(problem), true) => self.audit(problem)?,
            (None, true) => invalid!("--complete is about one grid; give that"),
            (problem, false) => self.print_verdicts(problem.as_ref())?,
        };
        let legal = audit.listed - audit.illegal.count - audit.unread.count;
        let flaws = audit.flaws().into_iter().filter(|(_, flaws)| flaws.count > 0);
        let summary = format!(
            "{legal} legal{}",
            String::from_iter(flaws.map(|(kind, flaws)| format!(", {} {kind}", flaws.count)))
        );
        match audit.unread.first.first() {
            Some(first) if audit.seems_zero_based => {
                invalid!(
                    "the list seems to start at 0, so its verdicts do not stand; add --zero-based ({summary}; {first})"
                )
            }
            Some(first) => invalid!("{summary}; the first unread is {first}"),
            None if self.complete && self.format == Format::Text && !audit.is_complete() => {
                return Ok(Outcome::Failed);
            }
            None if !audit.is_complete() => return Err(Error::CheckFailed(summary)),
            None => self.quiet.note(&summary),
        }
        Ok(Outcome::Passed)
    }

    /// Prints each verdict as it comes, so that any number of patterns takes constant memory.
    fn print_verdicts(&self, problem: Option<&Problem>) -> Result<Audit> {
        problem.inspect(|problem| self.quiet.note(&problem.to_string()));
        let mut verdicts = Verdicts {
            problem,
            format: self.format,
            has_title: !self.no_title,
            with_features: self.features,
            carried: None,
        };
        let mut stdout = BufWriter::new(io::stdout().lock());
        let mut pending = String::new();
        // Each verdict waits for the next, so that no picture is printed if a second pattern follows.
        let audit = self.judge_all(problem, Audit::default(), &mut |answer, reading, _| {
            let earlier = mem::replace(&mut pending, verdicts.next(answer, reading)?);
            stdout.write_all(earlier.as_bytes()).map_err(output_error)
        });
        if audit.is_ok() || self.format != Format::Svg && !pending.is_empty() {
            write!(stdout, "{pending}{}", verdicts.closing())
                .and_then(|()| stdout.flush())
                .map_err(output_error)?;
        }
        if audit.as_ref().is_ok_and(|audit| audit.listed == 0) {
            invalid!("there is no pattern to check; give them as arguments, or on stdin, one a line");
        }
        audit
    }

    fn audit(&self, problem: &Problem) -> Result<Audit> {
        let mut checklist = self.quiet.watch("listing", |progress| Checklist::of(problem, progress))?;
        let audit = Audit { total: checklist.len() as u64, ..Audit::default() };
        let mut audit = self.quiet.watch("checking", |progress| {
            self.judge_all(Some(problem), audit, &mut |_, reading, audit| {
                if let Reading::Pattern(Judged { pattern, reason: None, .. }) = reading
                    && checklist.mark(pattern)
                {
                    audit.repeated.add(|| problem.format_pattern(pattern));
                }
                progress.reached(audit.listed as f64 / audit.total.max(audit.listed) as f64);
                Ok(())
            })
        })?;
        audit.missing = checklist.missing(problem);
        print(&report::check::audit(problem, &audit, self.format))?;
        Ok(audit)
    }

    /// Judges each entry of the list, and enters it in the audit.
    fn judge_all(&self, given: Option<&Problem>, mut audit: Audit, visit: Visit) -> Result<Audit> {
        let mut by_grid = HashMap::new();
        let mut judge = |answer: Answer| {
            if given.is_none() && answer.grid.is_none() {
                invalid!("the list has no column grid; give the grid, as in `lockcount check 3x3`");
            }
            let read = self.problem_of(&answer, given, &mut by_grid).and_then(|problem| {
                let text = answer.text.as_deref().map_err(|&why| Error::Invalid(why.into()))?;
                let pattern = problem.parse_pattern(text);
                audit.seems_zero_based |= pattern.is_err() && fits_from_zero(problem, text);
                Ok((problem, pattern?))
            });
            audit.listed += 1;
            let reading = match read {
                Ok((problem, pattern)) => {
                    let fault = problem.check(&pattern)?;
                    let reason = fault.as_ref().map(|fault| with_flag(fault, problem));
                    if let Some(why) = &reason {
                        audit.illegal.add(|| format!("{}: {why}", problem.format_pattern(&pattern)));
                    }
                    let position = fault.and_then(|fault| fault.position());
                    Reading::Pattern(Judged { problem, pattern, reason, position })
                }
                Err(cause) => {
                    let place = if answer.form == Form::Item { "item" } else { "line" };
                    let why = format!("{place} {}: {cause}", answer.line);
                    audit.unread.add(|| why.clone());
                    Reading::Unread(why)
                }
            };
            visit(&answer, &reading, &mut audit)
        };
        match given.filter(|_| !self.words.is_empty()) {
            Some(problem) => {
                // A slip in any argument is reported before the first verdict.
                for word in &self.words {
                    require_pattern(problem, word)?;
                }
                for (nth, word) in (1..).zip(&self.words) {
                    judge(Answer::plain(nth, Form::Item, Ok(word.clone())))?;
                }
            }
            None => {
                let dots = given.map_or(DOTS_OF_A_PHONE, |problem| problem.dots());
                let blanks_count = given.is_some_and(|problem| problem.min_length() == 0);
                let carries_cells = !self.complete && matches!(self.format, Format::Csv | Format::Json);
                let flags = ListFlags { column: self.column.as_deref(), dots, blanks_count, carries_cells };
                list::read(text::stdin()?, &flags, &mut judge)?;
            }
        }
        Ok(audit)
    }

    /// The question of one entry: that of its own grid, or else the given one.
    fn problem_of<'a>(
        &self,
        answer: &Answer,
        given: Option<&'a Problem>,
        by_grid: &'a mut HashMap<String, Problem>,
    ) -> Result<&'a Problem> {
        let grid = answer.grid.as_deref().unwrap_or_default();
        if let Some(given) = given.filter(|given| grid.is_empty() || given.layout().name() == grid) {
            return Ok(given);
        } else if grid.is_empty() {
            invalid!("{}", answer.text.as_ref().err().unwrap_or(&"its grid is blank; fill it in"));
        }
        if !by_grid.contains_key(grid) {
            if by_grid.len() == MAX_KEPT_GRIDS {
                by_grid.clear();
            }
            by_grid.insert(grid.to_owned(), self.question.about(grid.parse()?)?);
        }
        if self.complete && given.is_some_and(|given| given.layout().name() != by_grid[grid].layout().name())
        {
            invalid!("it is about another grid");
        }
        Ok(&by_grid[grid])
    }
}

/// A fault in words, with the flag that sets the constraint.
fn with_flag(fault: &Fault, problem: &Problem) -> String {
    let flag = match fault.kind() {
        FaultKind::LongStep => "max-step",
        FaultKind::WrongStart => "start",
        FaultKind::WrongEnd => "end",
        FaultKind::WrongPrefix => "prefix",
        FaultKind::WrongPosition => "at",
        FaultKind::ExcludedDot => "exclude",
        FaultKind::MissingDot => "include",
        FaultKind::TooShort => "min-length",
        FaultKind::TooLong => "max-length",
        FaultKind::WrongFeature => "where",
        FaultKind::MissingSegment if problem.clauses().iter().any(|clause| clause.parts().0 == "draws") => {
            "draws"
        }
        FaultKind::AvoidedSegment => "avoids",
        FaultKind::MissingSegment | FaultKind::ExtraSegment => "drawing",
        _ => return fault.to_string(),
    };
    format!("{fault} (--{flag})")
}

/// Whether `text` would be a pattern if the dots were numbered from 0.
fn fits_from_zero(problem: &Problem, text: &str) -> bool {
    Problem::builder(problem.layout().clone())
        .build()
        .is_ok_and(|from_zero| from_zero.parse_pattern(text).is_ok())
}

fn require_pattern(problem: &Problem, word: &str) -> Result<()> {
    match problem.parse_pattern(word) {
        Err(cause) if seems_a_file(word) => {
            invalid!("{cause}. To check a file, give it on stdin: < {}", text::name(Path::new(word)))
        }
        Err(cause) if fits_from_zero(problem, word) => Err(cause.at("add --zero-based")),
        read => read.map(drop),
    }
}
