//! The steps of a layout. A large grid has millions, so each is written as it is found.

use itertools::Itertools;
use lockcount::{Problem, Step};

use super::json::{self, object};
use super::{Format, csv, drawing};

/// The listing of `steps`, piece by piece. `is_complete` says that every step which needs something is among them.
pub fn render(
    problem: &Problem,
    steps: impl Iterator<Item = (usize, usize, Step)>,
    is_complete: bool,
    format: Format,
) -> impl Iterator<Item = String> {
    let subject = csv::problem_cells(problem);
    let [grid, rule, constraints, ..] = subject.each_ref().map(String::as_str);
    let (opening, closing) = match format {
        Format::Json => (
            object! { "grid": grid, "rule": rule, "constraints": constraints }.open_list("steps"),
            json::CLOSE_LIST,
        ),
        Format::Csv => ("grid,rule,constraints,from,to,status,blockers\n".to_owned(), ""),
        _ => {
            let title = format!("{grid}, rule {rule}, {constraints}");
            let title = title.trim_end_matches(", ");
            let closing =
                if is_complete { "A step that is not listed needs no dot visited first.\n" } else { "" };
            (format!("{}{title}\nfrom    to  blockers\n", drawing::numbered_dots(problem)), closing)
        }
    };
    let line = move |(nth, (from, to, step)): (usize, (usize, usize, Step))| {
        let from = problem.number(from);
        let to = problem.number(to);
        let never_legal = step == Step::Never;
        let (status, blockers) = match &step {
            Step::Blockers(dots) if dots.is_empty() => ("no blockers", &dots[..]),
            Step::Blockers(dots) => ("blockers", &dots[..]),
            _ => ("never legal", &[][..]),
        };
        let numbers = blockers.iter().map(|&dot| problem.number(dot)).collect_vec();
        match format {
            Format::Json => {
                let blockers = (!never_legal).then_some(numbers);
                object! { "from": from, "to": to, "never_legal": never_legal, "blockers": blockers }
                    .list_item(nth)
            }
            Format::Csv => {
                let own = [from.to_string(), to.to_string(), status.to_owned(), numbers.iter().join(" ")];
                csv::line(subject[..3].iter().chain(&own))
            }
            _ if blockers.is_empty() => format!("{from:4}  {to:4}  {status}\n"),
            _ => format!("{from:4}  {to:4}  {}\n", numbers.iter().join(", ")),
        }
    };
    [opening].into_iter().chain(steps.enumerate().map(line)).chain([closing.to_owned()])
}
