//! What can be said at once about a count that is out of reach: its record, and a quick estimate.

use std::env;
use std::ffi::OsString;

use itertools::Itertools;
use lockcount::{By, Estimator, Question};

use crate::records::recorded;
use crate::report::words::scientific;
use crate::table::{Series, supported_digits};

/// The planned core-seconds of the quick estimate.
const ESTIMATE_SECONDS: f64 = 0.25;
const MIN_SAMPLES: u64 = 8;

/// What the built-in records have of a question, if they have any length that it asks for.
pub fn recorded(question: &Question) -> Option<Series> {
    if question.is_table() {
        return recorded::distribution(question).map(|table| table.series(question));
    }
    let counts = recorded::built_in(question.problem());
    (0..counts.len())
        .any(|length| question.problem().may_have_length(length))
        .then(|| Series::known(question, &counts))
}

/// A line for the `record` and one for an estimate, each with the command that prints it in full.
pub fn describe(question: &Question, record: Option<&Series>) -> Option<String> {
    let mut lines = vec![];
    if let Some(series) = record {
        let is_recorded = |&length: &usize| {
            question.problem().may_have_length(length) && series.by_length[&(length as u64)].exact().is_some()
        };
        let lengths = question.problem().lengths().filter(is_recorded).collect_vec();
        let what = match (series.total.exact(), &lengths[..]) {
            (Some(total), _) => format!("the recorded total is {total}"),
            (None, [length]) => format!("length {length} is on record"),
            (None, _) => format!(
                "lengths {} are on record",
                lengths.chunk_by(|a, b| a + 1 == *b).map(in_words).join(",")
            ),
        };
        lines.push(format!("{what}: {}", this_command_with("--recorded")));
    }
    if record.is_none_or(|series| series.total.exact().is_none()) {
        lines.extend(estimate(question).map(|what| format!("{what}: {}", this_command_with("--estimate"))));
    }
    (!lines.is_empty()).then(|| format!("What is known:\n  {}", lines.join("\n  ")))
}

/// Consecutive numbers, such as `4 to 15`.
fn in_words(run: &[usize]) -> String {
    if let [first, _, .., last] = run { format!("{first} to {last}") } else { run.iter().join(",") }
}

fn estimate(question: &Question) -> Option<String> {
    let estimator = Estimator::of(&question.problem().by(By::Length));
    let samples = (ESTIMATE_SECONDS / estimator.sample_seconds()) as u64;
    if samples < MIN_SAMPLES || question.problem().is_up_to_symmetry() {
        return None;
    }
    let total = estimator.run(samples.min(estimator.default_samples()), &()).ok()?.total()?;
    let doubt = match total.reliable() {
        true => format!("±{:.1}%", 100.0 * total.half_width()),
        false => "not reliable, and likely too low".to_owned(),
    };
    let figure = scientific(total.bits(), supported_digits(&total).min(3), f64::round);
    Some(format!("a quick estimate of the total is ≈{figure} ({doubt})"))
}

/// The command line of this process with one more flag, quoted for a shell.
fn this_command_with(flag: &str) -> String {
    let quoted = |word: OsString| {
        let word = word.to_string_lossy().into_owned();
        let is_plain = word.chars().all(|symbol| symbol.is_alphanumeric() || "-_.,=/".contains(symbol));
        if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    format!("lockcount {} {flag}", env::args_os().skip(1).map(quoted).join(" "))
}
