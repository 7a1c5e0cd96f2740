//! `lockcount list` and `lockcount sample`

use std::hash::{BuildHasher, RandomState};
use std::iter;

use clap::Args;
use itertools::Itertools;
use lockcount::{Problem, Result, split_pattern};

use super::args::{Place, QuestionFlags};
use super::console::Quiet;

/// The flags that both commands have.
#[derive(Args)]
struct Lines {
    #[command(flatten)]
    place: Place,
    /// What goes between the dots; it may be empty on up to 9 dots
    #[arg(long, default_value = "-", value_name = "TEXT", allow_hyphen_values = true)]
    separator: String,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: QuestionFlags,
}

impl Lines {
    fn problem(&self) -> Result<Problem> {
        let problem = self.question.about(self.place.layout()?)?;
        if self.separator.is_empty() && problem.dots() > 9 {
            invalid!("on more than 9 dots, 12 could be one dot or two; give a --separator that is not empty");
        }
        let example = ["1", "2", "3"];
        if !self.separator.is_empty()
            && !split_pattern(&example.join(&self.separator)).is_ok_and(|read| read == example)
        {
            invalid!(
                "with that --separator the patterns could not be read back; choose one such as - or a comma"
            );
        }
        Ok(problem)
    }

    fn write(&self, problem: &Problem, patterns: impl Iterator<Item = Result<Vec<usize>>>) -> Result<()> {
        let dots = 0..problem.dots();
        let pieces = dots.map(|dot| format!("{}{}", problem.number(dot), self.separator)).collect_vec();
        let line = |pattern: Vec<usize>| {
            let mut line = String::with_capacity(pattern.len() * (self.separator.len() + 2) + 1);
            for &dot in &pattern {
                line += &pieces[dot];
            }
            line.truncate(line.len().saturating_sub(self.separator.len()));
            line + "\n"
        };
        self.quiet.print_as_found(patterns.map(|pattern| pattern.map(line)))
    }
}

/// List the patterns, ordered by dot number, each before its extensions
#[derive(Args)]
#[command(after_help = "\
Examples:
  lockcount list 3x3 --separator ''
  lockcount list 6x6 --end 1 -n 5")]
pub struct ListCommand {
    /// Stop after N patterns
    #[arg(short, long, value_name = "N")]
    number: Option<usize>,
    #[command(flatten)]
    lines: Lines,
}

impl ListCommand {
    pub fn run(self) -> Result<()> {
        let problem = self.lines.problem()?;
        self.lines.quiet.note(&problem.to_string());
        self.lines.write(&problem, problem.patterns().take(self.number.unwrap_or(usize::MAX)))
    }
}

/// Draw patterns exactly uniformly, with replacement
#[derive(Args)]
#[command(after_help = "\
Examples:
  lockcount sample 3x3
  lockcount sample 6x6 -n 10 --seed 1")]
pub struct SampleCommand {
    /// How many patterns to draw
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    number: usize,
    /// The same seed draws the same patterns [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    lines: Lines,
}

impl SampleCommand {
    pub fn run(self) -> Result<()> {
        let problem = self.lines.problem()?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        self.lines.quiet.note(&format!("{}, seed {seed}", problem));
        // On a large grid the set-up takes a while, so it is made part of the wait for the first sample.
        let mut sampler = None;
        let samples = iter::from_fn(|| sampler.get_or_insert_with(|| problem.samples(seed)).next());
        self.lines.write(&problem, samples.take(self.number))
    }
}
