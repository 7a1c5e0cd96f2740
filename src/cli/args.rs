//! The flags that several commands share, and the types that they become.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::say;
use crate::count::Engine;
use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::input::dots::Numbering;
use crate::input::{layout, text};
use crate::problem::{Axis, By, Problem, ProblemBuilder};
use crate::report::Format;
use crate::store::Results;
use crate::study::{MAX_THREADS, Options};

/// A parser for one of several named values. Its flag should ignore letter case.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).map(move |given| {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        chosen.expect("clap has checked the name").1.clone()
    })
}

pub fn formats(formats: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    one_of(formats.iter().map(|&format| (format.name(), format)).collect())
}

pub fn rules() -> impl TypedValueParser<Value = Rule> {
    one_of(Rule::ALL.map(|rule| (rule.name(), rule)).to_vec())
}

pub fn all_axes() -> impl Iterator<Item = Axis> {
    [Axis::Length].into_iter().chain(By::ALL.map(Axis::from))
}

pub fn axes() -> impl TypedValueParser<Value = Axis> {
    one_of(all_axes().map(|axis| (axis.name(), axis)).collect())
}

/// `None` stands for `auto`.
#[derive(Clone, Copy)]
struct EngineChoice(Option<Engine>);

fn engines() -> impl TypedValueParser<Value = EngineChoice> {
    let named = Engine::ALL.map(|engine| (engine.name(), EngineChoice(Some(engine))));
    one_of([("auto", EngineChoice(None))].into_iter().chain(named).collect())
}

pub fn threads(text: &str) -> Result<usize, String> {
    let in_range = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    in_range.ok_or(format!("give a number from 1 to {MAX_THREADS}"))
}

pub fn size(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    let with_unit = bytes.filter(|&bytes| bytes > 0 && text.trim_end().ends_with(char::is_alphabetic));
    with_unit.ok_or("give a size above 0 with a unit, such as 600M or 8G".to_owned())
}

/// `None` stands for `none`.
#[derive(Clone, Copy)]
pub struct TimeLimit(pub Option<Duration>);

pub fn time_limit(text: &str) -> Result<TimeLimit, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(TimeLimit(None));
    }
    let with_unit =
        humantime::parse_duration(text).ok().filter(|_| text.trim_end().ends_with(char::is_alphabetic));
    if let Some(limit) = with_unit.filter(|_| text.contains('M')) {
        let (days, minutes) = (limit.as_secs() / 86400, text.replace('M', "m"));
        say(&format!(
            "--time-limit {text} is read as {days} days, since M stands for months; for minutes, write {minutes}"
        ));
    }
    with_unit
        .map(|limit| TimeLimit(Some(limit)))
        .ok_or("give a time with a unit, such as 90s or 2h, or none".to_owned())
}

/// The folder that `--results` names.
pub fn results_at(folder: &Path) -> Results {
    Results::at(folder).on_missing_lock(|folder, cause| {
        let folder = text::name(folder);
        say(&format!("warning: cannot lock {folder} ({cause}); if another process saves the same record meanwhile, one update is lost"));
    })
}

/// The dots that one question is about.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Place {
    /// Rows x columns, such as 3x3, or a box such as 3x3x3
    #[arg(value_name = "GRID")]
    grid: Option<String>,
    /// Take the dots from a picture, a list of coordinates or andlock's JSON (- for stdin)
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
}

impl Place {
    pub fn is_given(&self) -> bool {
        self.grid.is_some() || self.layout.is_some()
    }

    pub fn layout(&self) -> Result<Layout> {
        match &self.layout {
            Some(path) => layout::read(path),
            None => Ok(self.grid.as_deref().unwrap_or_default().parse()?),
        }
    }
}

/// What makes a step legal.
#[derive(Args)]
#[command(next_help_heading = "Question")]
pub struct StepFlags {
    /// When a step is legal; `table` takes several, such as gcd,king
    #[arg(long = "rule", value_name = "RULE", default_value = "gcd", value_parser = rules(), ignore_case = true, value_delimiter = ',', action = clap::ArgAction::Set)]
    pub rules: Vec<Rule>,
    /// Add N dots that lie on no line
    #[arg(long, value_name = "N")]
    free_points: Option<usize>,
    /// No step moves further than N along any axis
    #[arg(long, value_name = "N")]
    max_step: Option<u64>,
    /// Number the dots from 0, in input and output
    #[arg(long)]
    zero_based: bool,
}

impl StepFlags {
    pub fn first_number(&self) -> usize {
        usize::from(!self.zero_based)
    }

    fn complete(&self, layout: Layout) -> Result<Layout> {
        Ok(layout.with_free_points(self.free_points.unwrap_or(0))?)
    }

    pub fn rule(&self) -> Result<Rule> {
        let [rule] = self.rules[..] else {
            invalid!("only `lockcount table` sets rules side by side; give one --rule")
        };
        Ok(rule)
    }

    pub fn builder(&self, layout: Layout, rule: Rule) -> Result<ProblemBuilder> {
        let builder = Problem::builder(self.complete(layout)?).rule(rule).numbered_from(self.first_number());
        Ok(self.max_step.into_iter().fold(builder, ProblemBuilder::max_step))
    }
}

/// Everything that a question has besides its dots.
#[derive(Args)]
pub struct QuestionFlags {
    #[command(flatten)]
    pub steps: StepFlags,
    /// The fewest dots in a pattern; 0 counts the empty one [default: 4]
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// The most dots in a pattern [default: all]
    #[arg(long, value_name = "N")]
    pub max_length: Option<usize>,
    /// Start on one of these dots, such as 1,3,5..9 or corners
    #[arg(long, value_name = "SET")]
    start: Option<String>,
    /// End on one of these dots
    #[arg(long, value_name = "SET")]
    end: Option<String>,
    /// Begin with these dots, such as 1-2-5
    #[arg(long, value_name = "PATTERN")]
    prefix: Option<String>,
    /// Visit all of these dots
    #[arg(long, value_name = "SET")]
    include: Option<String>,
    /// Visit none of these dots; they still block
    #[arg(long, value_name = "SET")]
    exclude: Option<String>,
    /// Allow only these dots at a position, from 1, such as 4=4,6; may be given several times
    #[arg(long, value_name = "N=SET")]
    at: Vec<String>,
}

/// Names the flag in an error about its value.
pub fn of_flag<T>(flag: &str, result: Result<T>) -> Result<T> {
    result.map_err(|cause| cause.at(flag))
}

impl QuestionFlags {
    pub fn about(&self, layout: Layout) -> Result<Problem> {
        self.under(self.steps.rule()?, layout)
    }

    /// The constraints as they were typed, in the form that a title has.
    pub fn constraints(&self) -> String {
        let numbers = [
            ("free-points", self.steps.free_points.map(|count| count as u64)),
            ("max-step", self.steps.max_step),
        ];
        let texts = [
            ("start", &self.start),
            ("end", &self.end),
            ("prefix", &self.prefix),
            ("include", &self.include),
            ("exclude", &self.exclude),
        ];
        let texts = texts
            .into_iter()
            .filter_map(|(name, text)| Some((name, text.as_ref()?)))
            .chain(self.at.iter().map(|text| ("at", text)));
        let texts = texts.map(|(name, text)| {
            format!(
                "{name} {}",
                text.split([' ', ',', ';']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(",")
            )
        });
        let numbers = numbers.into_iter().filter_map(|(name, number)| Some(format!("{name} {}", number?)));
        texts
            .chain(numbers)
            .chain(self.steps.zero_based.then(|| "zero-based".to_owned()))
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub fn under(&self, rule: Rule, layout: Layout) -> Result<Problem> {
        let complete = self.steps.complete(layout.clone())?;
        let numbering = Numbering { layout: &complete, first: self.steps.first_number() };
        let set = |flag, text: &Option<String>| {
            of_flag(flag, text.as_deref().map(|text| numbering.set(text)).transpose())
        };
        let prefix =
            of_flag("--prefix", self.prefix.as_deref().map(|text| numbering.pattern(text)).transpose())?;
        let mut builder = self.steps.builder(layout, rule)?;
        builder = self.min_length.into_iter().fold(builder, ProblemBuilder::min_length);
        builder = self.max_length.into_iter().fold(builder, ProblemBuilder::max_length);
        builder = set("--start", &self.start)?.into_iter().fold(builder, ProblemBuilder::start);
        builder = set("--end", &self.end)?.into_iter().fold(builder, ProblemBuilder::end);
        for text in &self.at {
            let (position, dots) = of_flag("--at", numbering.at(text))?;
            builder = builder.at(position, dots);
        }
        builder
            .prefix(prefix.unwrap_or_default())
            .include(set("--include", &self.include)?.unwrap_or_default())
            .exclude(set("--exclude", &self.exclude)?.unwrap_or_default())
            .validate()
    }
}

/// The means of counting.
#[derive(Args)]
#[command(next_help_heading = "Means")]
pub struct Means {
    /// The method of counting
    #[arg(long, default_value = "auto", value_parser = engines(), ignore_case = true)]
    engine: EngineChoice,
    /// Threads to use [default: all cores; 1 for a job]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<usize>,
    /// The most memory for the engine's tables, such as 8G [default: 90% of what is free; required for a job]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// The most planned time for one piece of work, such as 2h, or none [default: see below]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<TimeLimit>,
}

impl Means {
    /// `default_seconds` is the command's time limit, unless one is given.
    pub fn options(&self, default_seconds: Option<u64>) -> Options {
        let time_limit = self.time_limit.map_or(default_seconds.map(Duration::from_secs), |limit| limit.0);
        let mut options = Options::default().time_limit(time_limit);
        options = self.engine.0.into_iter().fold(options, Options::engine);
        options = self.threads.into_iter().fold(options, Options::threads);
        self.memory.into_iter().fold(options, Options::memory)
    }
}
