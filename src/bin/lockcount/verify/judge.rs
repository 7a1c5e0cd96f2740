//! Checks a user's numbers: counts each question once, and then judges the rows one by one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, hash_map};

use itertools::Itertools;
use lockcount::{By, Clause, Progress, Question, Result};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::diagnosis::{Cause, Diagnosis, SMALL_DOTS};
use super::{Finding, Verdict, Verifier, total};
use crate::records::{Subject, recorded};
use crate::verify::claims::number::Written;
use crate::verify::claims::{Cell, Claim, Claims, Entry, MemoryBudget, ValueRange};
use Verdict::*;

/// How many different counts of one cell, and how many of one question, may get a likely cause.
const DIAGNOSED_PER_CELL: usize = 4;
const DIAGNOSED_PER_QUESTION: usize = 100;
/// Once the small grids whose rows got causes have this many sets of dots in all, no others do. That takes about a second.
const MAX_DIAGNOSED_SETS: usize = 1 << 21;
/// A smaller grid takes as long as one of this many dots.
const MIN_DIAGNOSED_DOTS: usize = 12;

/// A title takes longer to write than a row to judge, so this many are kept.
const MAX_KEPT_TITLES: usize = 256;

/// What a cell should hold, or why that is not known.
type Expected = Result<Known, String>;

#[derive(Clone)]
struct Known {
    digits: String,
    /// Where it was recorded, if it was not recomputed.
    source: Option<&'static str>,
}

/// All that it takes to judge the rows.
pub struct Judge<'a> {
    claims: &'a Claims,
    expected_counts: Vec<Expected>,
    /// The likely causes of a cell's wrong count.
    causes: HashMap<(usize, &'a str), Vec<Cause>>,
    diagnosed_sets: usize,
    memory: MemoryBudget,
}

/// The questions to count, each with the cells that it answers. Cells whose value no pattern can have need none.
fn sharing(claims: &Claims) -> Vec<(Question, Vec<usize>)> {
    let mut dots_asked: HashMap<(usize, By), BTreeSet<u64>> = HashMap::new();
    for Cell { problem, values, .. } in &claims.cells {
        for part in values.iter().flatten() {
            dots_asked.entry((*problem, part.axis)).or_default().insert(part.first);
        }
    }
    let mut sharing = BTreeMap::new();
    for (nth, cell) in claims.cells.iter().enumerate().filter(|(_, cell)| !is_impossible(claims, cell)) {
        let problem = &claims.problems[cell.problem];
        // A few dots are quicker to count one by one than as a whole table, and classes have no table by dot.
        let is_lone = |part: &ValueRange| {
            let is_few = 2 * dots_asked[&(cell.problem, part.axis)].len() <= problem.dots();
            part.axis.is_dot() && part.first == part.last && (is_few || problem.is_up_to_symmetry())
        };
        let (lone, tabled): (Vec<ValueRange>, Vec<ValueRange>) =
            cell.values.into_iter().flatten().partition(is_lone);
        let lone = lone.iter().map(|part| (part.axis, part.first as usize)).collect_vec();
        let axes = tabled.iter().map(|part| part.axis).collect_vec();
        // N×M and M×N have the same counts by length.
        let subject = if cell.values[0].is_none() { Subject::of(problem) } else { None };
        let question = || {
            let clause =
                |&(axis, dot): &(By, usize)| Clause::parse(axis.name(), &problem.number(dot).to_string());
            let clauses: Vec<Clause> = lone.iter().map(clause).try_collect()?;
            Question::new(&problem.clone().into_builder().clauses(&clauses)?.build()?, &axes)
        };
        let key = (subject.ok_or(cell.problem), axes.clone(), lone.clone());
        sharing
            .entry(key)
            .or_insert_with(|| {
                (question().expect("a cell has dots of its layout, on different axes"), vec![])
            })
            .1
            .push(nth);
    }
    sharing.into_values().collect()
}

fn is_impossible(claims: &Claims, cell: &Cell) -> bool {
    cell.values.into_iter().flatten().any(|ValueRange { axis, first, last }| {
        let problem = claims.problems[cell.problem].with_lengths(cell.min_length, cell.max_length);
        let possible = problem.possible_values(axis);
        problem.layout().free_points() == 0 && (last < *possible.start() || first > *possible.end())
    })
}

impl Verifier<'_> {
    pub fn claims<'a>(&self, claims: &'a Claims, progress: &dyn Progress) -> Result<Judge<'a>> {
        let sharing = sharing(claims);
        // For each cell, the first few different counts that the file gives it.
        let mut written = vec![vec![]; claims.cells.len()];
        for entry in &claims.entries {
            if let Entry::Claim(Claim { written: text, cells, .. }) = entry
                && let Some(&cell) = cells.first()
                && written[cell].len() < DIAGNOSED_PER_CELL
            {
                written[cell].push(text.as_str());
            }
        }
        // The cells that no question answers are the impossible ones.
        let zero = Known { digits: "0".to_owned(), source: None };
        let mut judge = Judge {
            claims,
            expected_counts: vec![Ok(zero); written.len()],
            causes: HashMap::new(),
            diagnosed_sets: 0,
            memory: claims.memory,
        };
        for (nth, (question, cells)) in (1..).zip(&sharing) {
            progress.started(&format!("{} ({nth} of {})", question.problem().layout(), sharing.len()));
            self.settle(question, cells, &written, &mut judge, progress)?;
        }
        judge.keep_shared_causes();
        Ok(judge)
    }

    /// Finds the expected counts of `cells`, which differ only in their lengths and their part of a table.
    fn settle<'a>(
        &self,
        question: &Question,
        cells: &[usize],
        written: &[Vec<&'a str>],
        judge: &mut Judge<'a>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let problem = question.problem();
        let is_whole = question.axis() == By::Length;
        let lengths = cells.iter().map(|&cell| judge.claims.cells[cell].max_length).collect();
        let (counted, too_large) = self.count_longest(question, lengths, progress)?;
        let records = if too_large.is_none() || !is_whole {
            Default::default()
        } else {
            recorded::all(problem, self.results)?
        };
        let mut diagnosis = Diagnosis::new(self.options, is_whole);
        let dots = problem.dots();
        let may_diagnose = dots > SMALL_DOTS || judge.diagnosed_sets < MAX_DIAGNOSED_SETS;
        let mut diagnosed = 0;
        for &cell in cells {
            let Cell { min_length, max_length, values, .. } = judge.claims.cells[cell];
            let problem = problem.with_lengths(min_length, max_length);
            let built_in =
                too_large.as_ref().and_then(|_| recorded::distribution(&question.about(problem.clone())));
            let rows = built_in
                .as_ref()
                .map(|table| &table.rows)
                .or(counted.as_ref().and_then(|counts| Some(counts.distribution()?.rows())));
            let whole = counted.as_ref().map_or(&[][..], |counts| counts.from_zero());
            let lengths = if built_in.is_some() { max_length + 1 } else { whole.len() };
            let counted =
                rows.map_or(Cow::from(whole), |rows| part_of(rows, lengths, question, values).into());
            let recorded = records.iter().map(|(counts, source)| (&counts[..], Some(*source)));
            let mut sources = [(&counted[..], built_in.as_ref().map(|_| recorded::OURS))]
                .into_iter()
                .chain(recorded)
                .filter(|(counts, _)| counts.len() > max_length);
            let Some((counts, source)) = sources.next() else {
                judge.expected_counts[cell] = Err(too_large.clone().unwrap_or_default());
                continue;
            };
            let right = total(counts, &problem);
            let digits = right.to_string();
            judge.memory.take(digits.len())?;
            for &text in written[cell].iter().filter(|&&text| text != digits) {
                let claimed = Written::parse(text)?;
                if diagnosed < DIAGNOSED_PER_QUESTION
                    && may_diagnose
                    && !claimed.is_exactly(&right)
                    && !claimed.is_rounding_of(&right)
                {
                    judge.causes.insert((cell, text), diagnosis.causes(&problem, &claimed, counts));
                    diagnosed += 1;
                }
            }
            judge.expected_counts[cell] = Ok(Known { digits, source });
        }
        if diagnosed > 0 {
            judge.diagnosed_sets += 1 << dots.clamp(MIN_DIAGNOSED_DOTS, SMALL_DOTS);
        }
        Ok(())
    }
}

/// The counts from length 0 of one part of a table.
fn part_of(
    rows: &BTreeMap<[u64; 2], Vec<BigUint>>,
    lengths: usize,
    question: &Question,
    parts: [Option<ValueRange>; 2],
) -> Vec<BigUint> {
    let range = |axis: Option<By>| {
        let Some(part) = parts.into_iter().flatten().find(|part| Some(part.axis) == axis) else {
            return 0..=0;
        };
        part.first..=part.last
    };
    let [down, across] = [Some(question.axis()), question.second_axis()].map(range);
    let rows = || {
        let from_first = rows.range([*down.start(), 0]..);
        from_first.take_while(|(key, _)| down.contains(&key[0])).filter(|(key, _)| across.contains(&key[1]))
    };
    (0..lengths).map(|length| rows().map(|(_, row)| &row[length]).sum()).collect()
}

impl Judge<'_> {
    /// If some causes fit every wrong count, drops those that fit only some.
    fn keep_shared_causes(&mut self) {
        let fits_all = |mistake: &String| {
            self.causes.values().all(|causes| causes.iter().any(|cause| cause.mistake == *mistake))
        };
        let of_one = self.causes.values().take(1).flatten().map(|cause| cause.mistake.clone());
        let shared = of_one.filter(fits_all).collect_vec();
        for causes in self.causes.values_mut().filter(|_| !shared.is_empty()) {
            causes.retain(|cause| shared.contains(&cause.mistake));
        }
    }

    /// The causes of a wrong count, in words. `first_lines` has where each list of causes was given first, which is
    /// not repeated.
    fn explain(
        &self,
        cell: usize,
        written: &str,
        line: u32,
        first_lines: &mut HashMap<String, u32>,
    ) -> Option<String> {
        let causes = self.causes.get(&(cell, written)).filter(|causes| !causes.is_empty())?;
        match first_lines.entry(causes.iter().map(|cause| &cause.mistake).join("")) {
            hash_map::Entry::Occupied(first) => {
                return Some(format!("; for the same reason as line {}", first.get()));
            }
            hash_map::Entry::Vacant(first) => first.insert(line),
        };
        let in_words = |Cause { mistake, witness }: &Cause| {
            witness.as_ref().map_or(mistake.clone(), |witness| format!("{mistake} ({witness})"))
        };
        Some(format!("; likely cause: {}", causes.iter().map(in_words).join(", or ")))
    }

    /// A finding for each entry of the file. They are made as they are asked for, since there may be millions.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let mut titles = FxHashMap::default();
        let mut first_lines = HashMap::new();
        self.claims.lines.iter().filter_map(move |&(line, entry)| {
            let (cell, (verdict, detail)) = match &self.claims.entries[entry as usize] {
                Entry::Claim(claim) => {
                    self.judge_claim(claim, |cell| self.explain(cell, &claim.written, line, &mut first_lines))
                }
                Entry::Text(nth) => (None, self.claims.texts[*nth].clone()?),
                Entry::Unchecked(verdict, why) => (None, (*verdict, why.clone())),
            };
            if titles.len() == MAX_KEPT_TITLES {
                titles.clear();
            }
            let question = cell.map(|cell| titles.entry(cell).or_insert_with(|| self.title(cell)).clone());
            Some(Finding {
                verdict,
                place: format!("line {line}"),
                question: question.unwrap_or_default(),
                detail,
            })
        })
    }

    /// The verdict on a claim, with the cell that it was held against if that was just one.
    fn judge_claim(
        &self,
        Claim { written, cells, rows }: &Claim,
        explain: impl FnOnce(usize) -> Option<String>,
    ) -> (Option<usize>, (Verdict, String)) {
        let of_cell = |&cell: &usize| (Some(cell), judge(&self.expected_counts[cell], written));
        let as_a_sum = || judge(&self.sum(rows), written);
        let is_right = |verdict| matches!(verdict, Match | MatchesRecord);
        let best = cells.iter().map(of_cell).min_by_key(|(_, (verdict, _))| *verdict == Mismatch);
        let (cell, (verdict, mut detail)) = best.unwrap_or_else(|| {
            let (verdict, detail) = as_a_sum();
            (None, (verdict, format!("as the sum of the rows above: {}", detail)))
        });
        detail.extend(cell.filter(|_| verdict == Mismatch).and_then(explain));
        let doubt = if !is_right(verdict) && !rows.is_empty() && is_right(as_a_sum().0) {
            "it is only the sum of its rows; if the lengths end with those, give --max-length"
        } else if verdict == Mismatch && self.claims.is_doubted {
            "what was not understood may change its question; use the columns and headings that the manual lists, or flags"
        } else {
            return (cell, (verdict, detail));
        };
        (cell, (Unread, format!("{}; but {doubt}", detail)))
    }

    fn sum(&self, cells: &[u32]) -> Expected {
        let mut sum = BigUint::ZERO;
        let mut source = None;
        for &cell in cells {
            let known = self.expected_counts[cell as usize].as_ref().map_err(Clone::clone)?;
            sum += known.digits.parse::<BigUint>().expect("it was written from a number");
            source = source.or(known.source);
        }
        Ok(Known { digits: sum.to_string(), source })
    }

    fn title(&self, cell: usize) -> String {
        let Cell { problem, min_length, max_length, values } = self.claims.cells[cell];
        let problem = &self.claims.problems[problem];
        let mut title = problem.with_lengths(min_length, max_length).to_string();
        for ValueRange { axis, first, last } in values.into_iter().flatten() {
            let [first, last] = [first, last]
                .map(|value| if axis.is_dot() { problem.number(value as usize) as u64 } else { value });
            title += &if first == last {
                format!(", {axis} {first}")
            } else {
                format!(", {axis} {first}..{last}")
            };
        }
        title
    }
}

/// Holds a count as it is written against the expected one.
fn judge(expected: &Expected, text: &str) -> (Verdict, String) {
    let Known { digits, source } = match expected {
        Ok(known) => known,
        Err(why) => return (Skipped, why.clone()),
    };
    let (matched, shown) = match source {
        Some(source) => (MatchesRecord, format!("{digits} (recorded, not recomputed: from {source})")),
        None => (Match, digits.clone()),
    };
    if digits == text {
        return (matched, shown);
    }
    let right: BigUint = digits.parse().expect("it was written from a number");
    let claimed = Written::parse(text).expect("the reader has checked it");
    let both = format!("the file has {}, and the count is {shown}", claimed.text);
    if claimed.is_exactly(&right) {
        (matched, shown)
    } else if claimed.is_rounding_of(&right) {
        (Rounded, format!("{both}; keep every digit, in a spreadsheet by storing it as text"))
    } else {
        (Mismatch, both)
    }
}
