//! The flags that several commands share, and the types that they become.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use lockcount::{By, Clause, Engine, Layout, Options, Problem, Result, Rule};

use super::console::say;
use crate::input::text;
use crate::report::Format;
use crate::table::{MinLength, Policy, builder};

/// A parser for one of several named values, which takes `_` for `-`. Its flag should ignore letter case.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let value = |&(name, _): &(&'static str, T)| PossibleValue::new(name).alias(name.replace('-', "_"));
    PossibleValuesParser::new(choices.iter().map(value)).map(move |given| {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given.replace('_', "-")));
        chosen.expect("clap has checked the name").1.clone()
    })
}

pub fn formats(formats: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    one_of(formats.iter().map(|&format| (format.into(), format)).collect())
}

pub fn rules() -> impl TypedValueParser<Value = Rule> {
    one_of(Rule::ALL.map(|rule| (rule.name(), rule)).to_vec())
}

pub fn axes() -> impl TypedValueParser<Value = By> {
    one_of(By::ALL.map(|axis| (axis.name(), axis)).to_vec())
}

/// A value of a flag that may also name the absence of one, as `auto` does for the engine. Under this
/// name clap does not take it for a flag that was left out.
pub type OrNone<T> = Option<T>;

fn engines() -> impl TypedValueParser<Value = OrNone<Engine>> {
    one_of(
        [("auto", None)].into_iter().chain(Engine::ALL.map(|engine| (engine.name(), Some(engine)))).collect(),
    )
}

pub fn threads(text: &str) -> Result<usize, String> {
    let in_range = text.parse().ok().filter(|threads| (1..=Options::MAX_THREADS).contains(threads));
    in_range.ok_or(format!("give a number from 1 to {}", Options::MAX_THREADS))
}

pub fn size(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    let with_unit = bytes.filter(|&bytes| bytes > 0 && has_unit(text));
    with_unit.ok_or("give a size above 0 with a unit, such as 600M or 8G".to_owned())
}

pub fn time_limit(text: &str) -> Result<OrNone<Duration>, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let (Ok(limit), true) = (humantime::parse_duration(text), has_unit(text)) else {
        return Err("give a time with a unit, such as 90s or 2h, or none".to_owned());
    };
    if text.contains('M') {
        let days = limit.as_secs() / 86400;
        let minutes = text.replace('M', "m");
        say(&format!(
            "--time-limit {text} is read as {days} days, since M stands for months; for minutes, write {minutes}"
        ));
    }
    Ok(Some(limit))
}

fn has_unit(text: &str) -> bool {
    text.trim_end().ends_with(char::is_alphabetic)
}

/// Reads a layout file, and says how, even with --quiet: it may have been meant as another layout.
pub fn layout_file(path: &Path) -> Result<Layout> {
    let (layout, how) = text::layout(path)?;
    say(&format!("{layout} is read as {how}"));
    Ok(layout)
}

/// Whether a word that could not be read was meant as a file.
pub fn seems_a_file(word: &str) -> bool {
    let path = Path::new(word);
    path.is_file()
        || path.extension().is_some_and(|end| end.to_string_lossy().starts_with(char::is_alphabetic))
}

/// Parses a grid. The error for a file says what is written before one.
pub fn grid(word: &str, before_a_file: &str) -> Result<Layout> {
    match word.parse() {
        Err(_) if seems_a_file(word) => {
            invalid!("'{word}' is not a grid; to give a file, write `{before_a_file} {word}`")
        }
        parsed => parsed,
    }
}

/// The dots that one question is about.
#[derive(Args, Default, PartialEq)]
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
    pub fn layout(&self) -> Result<Layout> {
        match &self.layout {
            Some(path) => layout_file(path),
            None => grid(self.grid.as_deref().unwrap_or_default(), "--layout"),
        }
    }
}

/// What makes a step legal.
#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Question")]
pub struct StepFlags {
    /// When a step is legal; `table` takes several, such as gcd,king [default: gcd]
    #[arg(long = "rule", value_name = "RULE", value_parser = rules(), ignore_case = true, value_delimiter = ',', action = ArgAction::Set)]
    pub rules: Vec<Rule>,
    /// Add N dots that lie on no line
    #[arg(long, value_name = "N")]
    free_points: Option<u64>,
    /// No step moves further than N along any axis
    #[arg(long, value_name = "N")]
    max_step: Option<u64>,
    /// Number the dots from 0, in input and output
    #[arg(long)]
    zero_based: bool,
}

impl StepFlags {
    pub fn rules(&self) -> &[Rule] {
        if self.rules.is_empty() { &[Rule::Gcd] } else { &self.rules }
    }

    fn rule(&self) -> Result<Rule> {
        let &[rule] = self.rules() else {
            invalid!("only `lockcount table` sets rules side by side; give one --rule")
        };
        Ok(rule)
    }

    fn clauses(&self) -> Result<Vec<Clause>> {
        let numbers = [("free-points", self.free_points), ("max-step", self.max_step)];
        let given =
            numbers.into_iter().filter_map(|(name, number)| Some(Clause::parse(name, &number?.to_string())));
        given.chain(self.zero_based.then_some(Ok(Clause::ZERO_BASED))).collect()
    }

    pub fn about(&self, layout: Layout) -> Result<Problem> {
        builder(layout, &self.clauses()?, "--")?.rule(self.rule()?).build()
    }
}

/// Everything that a question has besides its dots.
#[derive(Args, Default, PartialEq)]
pub struct QuestionFlags {
    #[command(flatten)]
    pub steps: StepFlags,
    /// The fewest dots in a pattern; 0 counts the empty one, and all asks for every dot [default: 4]
    #[arg(long, value_name = "N")]
    pub min_length: Option<MinLength>,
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
    /// Draw all segments along these paths, such as 2-3,8-13-18, and perhaps others
    #[arg(long, value_name = "PATHS")]
    draws: Vec<String>,
    /// Draw no segment along these paths
    #[arg(long, value_name = "PATHS")]
    avoids: Vec<String>,
    /// Draw the segments along these paths, and no other
    #[arg(long, value_name = "PATHS")]
    drawing: Vec<String>,
    /// Allow only these dots at a position, from 1, such as 4=4,6; may be given several times
    #[arg(long, value_name = "N=SET")]
    at: Vec<String>,
    /// Allow only these values of a feature or the length, such as overlaps=0, turns=..4 or length=6..; may be
    /// given several times
    #[arg(long = "where", value_name = "FEATURE=SET")]
    conditions: Vec<String>,
}

/// The flag of the commands that can count classes.
#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Question")]
pub struct Classes {
    /// Count patterns that are reflections or rotations of each other as one
    #[arg(long)]
    pub up_to_symmetry: bool,
}

/// What a count or an estimate shows of its patterns.
#[derive(Args)]
pub struct TableFlags {
    /// Give a table by length, by first or last dot, or by a feature; or by two of these, such as length,turns
    #[arg(long, default_value = "length", ignore_case = true, value_parser = axes(), value_delimiter = ',', action = ArgAction::Set)]
    pub by: Vec<By>,
    /// Add the share that is left of the patterns without constraints, and the bits lost
    #[arg(long)]
    pub share: bool,
}

/// What may stand in for a count.
#[derive(Args)]
pub struct Fallbacks {
    /// Take counts from the built-in records, where they have them
    #[arg(long)]
    pub recorded: bool,
    /// Estimate what cannot be counted within the limits
    #[arg(long, conflicts_with = "up_to_symmetry")]
    pub estimate: bool,
    /// The seed for --estimate [default: 1]
    #[arg(long, requires = "estimate")]
    seed: Option<u64>,
}

impl Fallbacks {
    /// The seed, if estimates were asked for.
    pub fn seed(&self) -> Option<u64> {
        self.estimate.then(|| self.seed.unwrap_or(1))
    }
}

/// Names the flag in an error about its value.
pub fn of_flag<T>(flag: &str, result: Result<T>) -> Result<T> {
    result.map_err(|cause| cause.at(flag))
}

impl QuestionFlags {
    pub fn about(&self, layout: Layout) -> Result<Problem> {
        self.under(self.steps.rule()?)?.on(layout)
    }

    pub fn clauses(&self) -> Result<Vec<Clause>> {
        let single = [
            ("start", &self.start),
            ("end", &self.end),
            ("prefix", &self.prefix),
            ("include", &self.include),
            ("exclude", &self.exclude),
        ];
        let given = single.into_iter().filter_map(|(name, text)| Some((name, text.as_ref()?)));
        let repeated = [
            ("draws", &self.draws),
            ("avoids", &self.avoids),
            ("drawing", &self.drawing),
            ("at", &self.at),
            ("where", &self.conditions),
        ];
        let given = given
            .chain(repeated.into_iter().flat_map(|(name, texts)| texts.iter().map(move |text| (name, text))));
        let parsed = given.map(|(name, text)| of_flag(&format!("--{name}"), Clause::parse(name, text)));
        parsed.chain(self.steps.clauses()?.into_iter().map(Ok)).collect()
    }

    pub fn under(&self, rule: Rule) -> Result<Policy> {
        let min_length = self.min_length.unwrap_or_default();
        let max_length = self.max_length;
        Ok(Policy { name: String::new(), rule, min_length, max_length, clauses: self.clauses()? })
    }
}

/// What a count may use.
#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Resources")]
pub struct ResourceFlags {
    /// The method of counting
    #[arg(long, default_value = "auto", value_parser = engines(), ignore_case = true)]
    engine: OrNone<Engine>,
    /// Threads to use [default: all cores; 1 for a job]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<usize>,
    /// The most memory for the engine's tables, such as 8G [default: 90% of what is free; required for a job]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// The most planned time for one piece of work, such as 2h, or none [default: see below]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<OrNone<Duration>>,
}

impl ResourceFlags {
    /// `default_seconds` is the command's time limit, unless one is given.
    pub fn options(&self, default_seconds: Option<u64>) -> Options {
        let options = Options::default().engine(self.engine).memory(self.memory);
        let threads = self.threads.unwrap_or(options.get_threads());
        options
            .threads(threads)
            .time_limit(self.time_limit.unwrap_or(default_seconds.map(Duration::from_secs)))
    }
}
