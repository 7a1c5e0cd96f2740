//! `lockcount check`

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::args::{Question, Quiet, formats};
use super::console::{print, print_all};
use crate::answer::Heading;
use crate::error::{Error, Result, invalid};
use crate::input::dots::Numbering;
use crate::input::{layout_file, text};
use crate::problem::{Fault, Problem};
use crate::report::{self, Format};

/// Far more than a pattern of 4096 dots takes.
const MOST_LINE_BYTES: u64 = 1 << 16;

/// Say whether patterns are legal, and if not, why
#[derive(Args)]
#[command(
    override_usage = "lockcount check <GRID|--layout <FILE>> [PATTERN]... [OPTIONS]",
    after_help = "\
With no pattern, or with -, it reads them from stdin, one a line. It exits with 1 if any is illegal.

Examples:
  lockcount check 3x3 2-1-3-6 1369
  lockcount list 3x3 -n 100 | lockcount check 3x3
  lockcount check 4x4 1-6-16-4 --format svg"
)]
pub struct Command {
    /// The grid, unless --layout is given, and then patterns such as 1-3-6-9, 1,3,6,9 or 1369
    #[arg(value_name = "GRID_AND_PATTERNS", required_unless_present = "layout")]
    words: Vec<String>,
    /// Take the dots from a picture, a list of coordinates or andlock's JSON (- for stdin)
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
    /// The output format; svg draws one pattern
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats(&[Format::Text, Format::Json, Format::Csv, Format::Svg]))]
    format: Format,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: Question,
}

/// A pattern and its fault, or why it could not be read.
type Checked = Result<(Vec<usize>, Option<Fault>)>;

impl Command {
    pub fn run(self) -> Result<()> {
        let given = &self.words[usize::from(self.layout.is_none())..];
        let from_stdin = given.is_empty() || given == [text::STDIN];
        let layout = match self.layout.as_deref() {
            Some(path) if from_stdin && path == Path::new(text::STDIN) => {
                invalid!(
                    "only one input may be stdin; give the layout as a file, or the patterns as arguments"
                )
            }
            Some(path) => layout_file::read(path)?,
            None => self.words[0].parse()?,
        };
        let problem = self.question.about(layout)?;
        let numbering = Numbering { layout: problem.layout(), first: problem.number(0) };
        let check = |text: &str| {
            numbering.pattern(text).and_then(|pattern| problem.check(&pattern).map(|fault| (pattern, fault)))
        };
        if !from_stdin {
            // A slip in any argument is reported before the first verdict.
            let checked = given.iter().map(|text| check(text)).collect::<Result<Vec<_>>>()?;
            return self.report(&problem, checked.into_iter().map(Ok));
        }
        // An empty line is the empty pattern only where that is asked about.
        let wanted = |line: &Result<(usize, String)>| {
            !line.as_ref().is_ok_and(|(_, line)| line.trim().is_empty() && problem.min_length() > 0)
        };
        let check_line = |(number, line): (usize, String)| {
            check(&line).map_err(|cause| Error::Invalid(format!("line {number}: {cause}")))
        };
        self.report(&problem, stdin_lines().filter(wanted).map(|line| line.and_then(check_line)))
    }

    fn report(&self, problem: &Problem, checked: impl Iterator<Item = Checked>) -> Result<()> {
        let mut checked = checked.peekable();
        if checked.peek().is_none() {
            invalid!("there is no pattern to check; give them as arguments, or on stdin, one a line");
        }
        self.quiet.note(&problem.describe());
        let (mut all, mut illegal) = (0_u64, 0_u64);
        let mut counted = checked.inspect(|checked| {
            all += 1;
            illegal += u64::from(matches!(checked, Ok((_, Some(_)))));
        });
        if self.format == Format::Svg {
            let (Some(first), None) = (counted.next(), counted.next()) else {
                invalid!("--format svg draws one pattern; give just one")
            };
            let (pattern, fault) = first?;
            let captions =
                [problem.describe(), text::excerpt(&problem.numbers(&pattern, "-")), verdict(fault.as_ref())];
            print(&report::svg::pattern(
                problem,
                &pattern,
                fault.and_then(|fault| fault.position()),
                &captions,
            ))?;
        } else {
            stream(problem, counted, self.format)?;
        }
        match illegal {
            0 => Ok(()),
            _ => Err(Error::CheckFailed(format!("illegal patterns: {illegal} of {all}"))),
        }
    }
}

fn verdict(fault: Option<&Fault>) -> String {
    fault.map_or("legal".to_owned(), |fault| format!("illegal: {fault}"))
}

/// The numbered lines of stdin, read as they come.
fn stdin_lines() -> impl Iterator<Item = Result<(usize, String)>> {
    let mut stdin = std::io::stdin().lock();
    let up_to_line_feeds = (1..).map_while(move |number| {
        let mut line = Vec::new();
        match stdin.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MOST_LINE_BYTES => {
                Some(Err(Error::Invalid(format!("line {number} is too long to be a pattern"))))
            }
            Ok(_) => Some(Ok(encoding_rs::UTF_8.decode_with_bom_removal(&line).0.into_owned())),
            Err(cause) => Some(Err(Error::io("read", Path::new("stdin"))(cause))),
        }
    });
    let split_at_returns = |text: Result<String>| match text {
        Ok(text) => text.trim_end_matches(['\r', '\n']).split('\r').map(|line| Ok(line.to_owned())).collect(),
        Err(cause) => vec![Err(cause)],
    };
    (1..).zip(up_to_line_feeds.flat_map(split_at_returns)).map(|(number, line)| Ok((number, line?)))
}

/// Writes each verdict as it comes, so that any number of patterns takes constant memory.
fn stream(problem: &Problem, checked: impl Iterator<Item = Checked>, format: Format) -> Result<()> {
    let heading = Heading::of(problem);
    let question = [
        &heading.grid,
        heading.rule.name(),
        &heading.constraints,
        &heading.min_length.to_string(),
        &heading.max_length.to_string(),
    ];
    let (opening, closing) = match format {
        Format::Json => {
            (report::json::open_list(&report::json::heading(&heading), "patterns"), report::json::CLOSE_LIST)
        }
        Format::Csv => ("grid,rule,constraints,min_length,max_length,pattern,legal,reason\n".to_owned(), ""),
        _ => (String::new(), ""),
    };
    let line = |(nth, checked): (usize, Checked)| {
        let (pattern, fault) = checked?;
        let (pattern, reason) = (problem.numbers(&pattern, "-"), fault.as_ref().map(Fault::to_string));
        Ok(match format {
            Format::Json => report::json::list_item(
                nth,
                &json!({ "pattern": pattern, "legal": fault.is_none(), "reason": reason }),
            ),
            Format::Csv => {
                let own = [pattern, fault.is_none().to_string(), reason.unwrap_or_default()];
                report::csv::row(question.map(str::to_owned).into_iter().chain(own).collect())
            }
            _ => format!("{pattern}  {}\n", verdict(fault.as_ref())),
        })
    };
    print_all([Ok(opening)].into_iter().chain(checked.enumerate().map(line)).chain([Ok(closing.to_owned())]))
}
