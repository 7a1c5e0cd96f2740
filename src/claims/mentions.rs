//! What a piece of free text names: grids, rules, lengths, features, constraints, and perhaps a count.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::geometry::{Layout, Rule};

/// Words that say nothing about which patterns are meant.
const FILLER: &str = "a all an and android by cells combinations count counts data dots for grid grids in length \
    lock number numbers of on pattern patterns per results rows rule rules s screen size table tables the total totals \
    under unlock valid values";
/// A name with one of these is about a run of a program, and not about its question.
const OF_A_RUN: &str = "id index no nr run trial seed threads cores year date time seconds second secs sec s ms \
    minutes min hours h days kb mb gb kib mib gib unnamed";
const BEFORE_A_CAPTION: &str = "table figure fig section page note version";
const LENGTH_WORDS: &str = "length lengths len";
const DOT_WORDS: &str = "dot dots points nodes";
const NEGATIONS: &str = "not no without unlike except than vs versus beyond";
const PLACES: &str = "corner corners edge edges centre center middle";
/// Each feature or constraint, with the words that name it by themselves, and those that do before a dot.
const SUBJECTS: [(&str, &str, &str); 13] = [
    ("knight-moves", "knight knights", ""),
    ("overlaps", "overlap overlaps", ""),
    ("turns", "turn turns", ""),
    ("crossings", "crossing crossings intersections", ""),
    ("stroke", "stroke", ""),
    ("up-to-symmetry", "symmetry symmetric", ""),
    ("free-points", "", "free"),
    ("start", "", "start starts starting"),
    ("end", "", "end ends ending"),
    ("prefix", "", "prefix"),
    ("include", "", "include includes including"),
    ("exclude", "", "exclude excludes excluding avoid avoiding"),
    ("max-step", "", "step"),
];

fn is_among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|other| other == word)
}

/// `text` in lower case, with a grid such as `3 x 3` or `3 by 3` as one word.
pub fn with_grids_joined(text: &str) -> String {
    let join = |text: String, between: &str| {
        let pieces = text.split(between).map(str::to_owned);
        let glue = |before: String, after: String| {
            let is_grid = before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
            before + if is_grid { "x" } else { between } + &after
        };
        pieces.reduce(glue).unwrap_or_default()
    };
    [" x ", " × ", " * ", " by ", "-by-", " \\times ", "\\times"].into_iter().fold(text.to_lowercase(), join)
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|symbol: char| !symbol.is_alphanumeric() && !".×".contains(symbol));
    words
        .flat_map(|word| word.split(".."))
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
        .collect()
}

/// Whether a column's name says that it is about a run, such as `id` or `start time`.
pub fn is_of_a_run(name: &str) -> bool {
    let name = name.to_lowercase();
    words(&name).is_empty() || words(&name).iter().any(|word| *word != "min" && is_among(word, OF_A_RUN))
}

/// A quick test for the cells of a column, of which there may be millions. Text that fails it names nothing.
pub fn may_name_something(text: &str) -> bool {
    static KEYWORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let subjects = SUBJECTS.iter().flat_map(|&(_, alone, with_dot)| [alone, with_dot]);
        let lists =
            Rule::ALL.map(Rule::name).into_iter().chain(subjects).chain([LENGTH_WORDS, DOT_WORDS, "rule"]);
        lists.flat_map(|list| list.split([' ', '-'])).filter(|word| !word.is_empty()).collect()
    });
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return false;
    }
    let text = text.to_ascii_lowercase();
    let may_have_a_grid = text.bytes().any(|byte| byte.is_ascii_digit())
        && (text.contains(['x', '×', '*', '\\']) || text.contains("by"));
    may_have_a_grid
        || text.split(|symbol: char| !symbol.is_ascii_lowercase()).any(|word| KEYWORDS.contains(word))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mentions {
    /// The sides of each grid.
    pub grids: Vec<Vec<usize>>,
    pub rules: Vec<Rule>,
    pub lengths: Vec<usize>,
    /// Features and constraints, by the names of their flags, and `rule` for a rule that we do not know.
    pub subjects: Vec<&'static str>,
    /// Whether it has a number that could be a count.
    pub has_count: bool,
    /// Whether it says anything besides its grids and rules.
    pub says_more: bool,
    is_negated: bool,
}

impl Mentions {
    pub fn of(text: &str) -> Self {
        let text = with_grids_joined(text);
        let (words, mut found, mut numbers) = (words(&text), Self::default(), Vec::new());
        let word_at = |nth: usize| words.get(nth).copied().unwrap_or_default();
        let is_whole = |word: &str| {
            word.starts_with(char::is_numeric) && !word.contains(['.', 'x']) || word.contains('×')
        };
        let is_year = |word: &str| matches!(word.parse(), Ok(1900..2100));
        let mut follows_a_length = false;
        for (nth, &word) in words.iter().enumerate() {
            let (before, after) = (word_at(nth.wrapping_sub(1)), word_at(nth + 1));
            let later = || (1..=3).map(|gap| word_at(nth + gap));
            let has_a_dot = || {
                later().any(|word| word.parse::<u8>().is_ok() || is_among(word, PLACES))
                    && !is_among(after, OF_A_RUN)
            };
            // In `King et al.` and `King 2015`, King is an author.
            let rule = Rule::named(word).or_else(|| Rule::named(&format!("{word}-{after}")));
            if let Ok(sides) = Layout::sides_in(word) {
                found.grids.push(sides);
            } else if let Some(rule) = rule.filter(|_| after != "et" && !is_year(after)) {
                found.rules.push(rule);
            } else if word != "skip" && !is_among(word, FILLER) {
                found.says_more = true;
                match word.parse() {
                    Ok(length @ ..=4096) if follows_a_length || is_among(after, DOT_WORDS) => {
                        found.lengths.push(length)
                    }
                    _ if is_among(before, BEFORE_A_CAPTION) || is_among(after, OF_A_RUN) => {}
                    _ => numbers.extend(Some(word).filter(|word| {
                        is_whole(word)
                            || word.contains(['e', '.'])
                                && word.parse::<f64>().is_ok_and(|number| number > 1e3)
                    })),
                }
            }
            let names = |&&(_, alone, with_dot): &&(_, &str, &str)| {
                is_among(word, alone) || is_among(word, with_dot) && has_a_dot()
            };
            found.subjects.extend(SUBJECTS.iter().filter(names).map(|&(subject, ..)| subject));
            found.is_negated |= is_among(word, NEGATIONS);
            follows_a_length = is_among(word, LENGTH_WORDS)
                || follows_a_length && (is_whole(word) || is_among(word, "to and of from up"));
        }
        if found.rules.is_empty()
            && ["rule:", "rule\":", "rule=", "rule ="].iter().any(|label| text.contains(label))
        {
            found.subjects.extend(
                (!words.iter().any(|word| is_among(word, "android default standard"))).then_some("rule"),
            );
        }
        // A small number is taken for a count only in a sentence about counts, and a year only with no sentence.
        let is_about_counts = 2 * numbers.len() > words.len()
            || found.names_something()
            || words.iter().any(|word| is_among(word, "length total sum count patterns"));
        let is_a_count = |number: &&str| {
            if is_year(number) { words.len() == numbers.len() } else { is_about_counts || number.len() > 2 }
        };
        found.has_count = numbers.iter().any(is_a_count);
        found.grids.dedup();
        found.rules.dedup();
        found
    }

    /// The same for the name of a column, where `start` needs no dot after it.
    pub fn of_name(name: &str) -> Self {
        Self {
            has_count: false,
            lengths: Vec::new(),
            says_more: true,
            ..Self::of(&if is_of_a_run(name) { name.to_owned() } else { format!("{name} 1") })
        }
    }

    pub fn names_something(&self) -> bool {
        !(self.grids.is_empty()
            && self.rules.is_empty()
            && self.lengths.is_empty()
            && self.subjects.is_empty())
    }

    /// Whether it names one grid, one rule or one of each, and so can speak for the rows below it.
    pub fn is_heading(&self) -> bool {
        self.grids.len().max(self.rules.len()) == 1 && !self.is_negated
    }
}
