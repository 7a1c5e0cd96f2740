//! Checks a user's numbers: counts each question once, and then judges the rows one by one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use num_bigint::BigUint;

use super::doctor::Doctor;
use super::{Finding, Verdict, Verifier, total};
use crate::error::Result;
use crate::input::number::Written;
use crate::input::table::{Cell, Claim, Claims, Unchecked};
use crate::message::Message;
use crate::problem::{Axis, By, Problem};
use crate::progress::Progress;
use crate::study::recorded;

/// How many different counts of one cell, and how many of one question, may get a likely cause.
const DIAGNOSED_PER_CELL: usize = 4;
const DIAGNOSED_PER_QUESTION: usize = 50;

/// What a cell should hold, or why that is not known.
type Truth = Result<Known, Message>;

#[derive(Clone)]
struct Known {
    digits: String,
    /// Where it was recorded, if it was not recomputed.
    source: Option<&'static str>,
}

/// All that it takes to judge the rows.
pub struct Judge<'a> {
    claims: &'a Claims,
    truths: Vec<Truth>,
    /// The likely causes of a cell's wrong count.
    causes: HashMap<(usize, &'a str), String>,
}

impl Verifier<'_> {
    pub fn claims<'a>(&self, claims: &'a Claims, progress: &dyn Progress) -> Result<Judge<'a>> {
        let mut values: HashMap<_, BTreeSet<u64>> = HashMap::new();
        for (cell, (by, value)) in claims.cells.iter().filter_map(|cell| Some((cell, cell.part?))) {
            values.entry((cell.question, by)).or_default().insert(value);
        }
        let mut sharing: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (nth, cell) in claims.cells.iter().enumerate() {
            let question = &claims.questions[cell.question];
            let (mut sides, rule, constraints) = question.identity(cell.question);
            if let (Ok(sides), "", None) = (&mut sides, constraints, cell.part) {
                sides.sort_unstable();
            }
            // A few dots are quicker to count one by one than as a whole table.
            let is_lone = |by: By| {
                Axis::from(by).is_dot() && 2 * values[&(cell.question, by)].len() <= question.heading.dots
            };
            let part = cell.part.map(|(by, value)| (by, is_lone(by).then_some(value as usize)));
            sharing.entry((sides, rule, constraints, part)).or_default().push(nth);
        }
        let mut written = vec![Vec::new(); claims.cells.len()];
        for (_, claim) in claims.rows() {
            if let Claim::Count(cell, text) = claim
                && written[cell].len() < DIAGNOSED_PER_CELL
                && !written[cell].contains(&text)
            {
                written[cell].push(text);
            }
        }
        let mut judge =
            Judge { claims, truths: vec![Err(Message::default()); written.len()], causes: HashMap::new() };
        for (nth, ((.., part), cells)) in (1..).zip(&sharing) {
            let whole = claims.questions[claims.cells[cells[0]].question].problem()?;
            let (problem, by) = match *part {
                Some((by, Some(dot))) => (whole.narrowed(by.into(), &[dot]), None),
                _ => (whole, part.map(|(by, _)| by)),
            };
            progress.started(&format!("{} ({nth} of {})", problem.layout(), sharing.len()));
            self.settle(&problem, by, cells, &written, &mut judge, progress)?;
        }
        Ok(judge)
    }

    /// Finds the truth of `cells`, which differ only in their lengths and their part of a table.
    fn settle<'a>(
        &self,
        problem: &Problem,
        by: Option<By>,
        cells: &[usize],
        written: &[Vec<&'a str>],
        judge: &mut Judge<'a>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let lengths = cells.iter().map(|&cell| judge.claims.cells[cell].max_length).collect();
        let (counted, too_large) =
            self.count_longest(&problem.by(by.map_or(Axis::Length, Axis::from)), lengths, progress)?;
        let records = if too_large.is_none() || by.is_some() {
            Vec::new()
        } else {
            recorded::all(problem, self.results)?
        };
        let zeros = vec![BigUint::ZERO; counted.as_ref().map_or(0, |counts| counts.from_zero.len())];
        let (mut doctor, mut diagnosed) = (Doctor::new(self.options, by.is_none()), 0);
        for &cell in cells {
            let Cell { min_length, max_length, part, .. } = judge.claims.cells[cell];
            let problem = problem.with_lengths(min_length, max_length);
            let counted = counted.as_ref().map_or(&zeros, |counts| match counts.distribution().zip(part) {
                Some((table, (_, value))) => table.parts.get(&value).unwrap_or(&zeros),
                None => &counts.from_zero,
            });
            let sources = [(counted, None)]
                .into_iter()
                .chain(records.iter().map(|record| (&record.counts, Some(record.source))));
            let mut sources = sources.filter(|(counts, _)| counts.len() > max_length);
            let Some((counts, source)) = sources.next() else {
                judge.truths[cell] = Err(too_large.clone().unwrap_or_default());
                continue;
            };
            let right = total(counts, &problem);
            judge.truths[cell] = match sources
                .find(|(other, _)| source.is_some() && total(other, &problem) != right)
            {
                Some(_) => Err("your record and lockcount's disagree; check your folder of records".into()),
                None => Ok(Known { digits: right.to_string(), source }),
            };
            for &text in written[cell]
                .iter()
                .filter(|&&text| judge.truths[cell].as_ref().is_ok_and(|known| known.digits != text))
            {
                let claimed = Written::parse(text)?;
                if diagnosed < DIAGNOSED_PER_QUESTION
                    && !claimed.is_exactly(&right)
                    && !claimed.is_rounding_of(&right)
                {
                    judge
                        .causes
                        .insert((cell, text), doctor.causes(&problem, &claimed, counts).join(", or "));
                    diagnosed += 1;
                }
            }
        }
        Ok(())
    }
}

impl Judge<'_> {
    /// A finding for each row. They are made as they are asked for, since there may be millions.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.claims.rows().map(|(line, claim)| {
            let (question, (verdict, detail)) = match claim {
                Claim::Unchecked(Unchecked::Ignored(why)) => (String::new(), (Verdict::Ignored, why.clone())),
                Claim::Unchecked(Unchecked::Skipped(why)) => (String::new(), (Verdict::Skipped, why.clone())),
                Claim::Unchecked(Unchecked::Unread(why)) => (String::new(), (Verdict::Unread, why.clone())),
                Claim::Count(cell, text) => (self.title(cell), self.judge(cell, text)),
            };
            Finding { verdict, place: format!("line {line}"), question, detail }
        })
    }

    fn title(&self, cell: usize) -> String {
        let Cell { question, min_length, max_length, part } = self.claims.cells[cell];
        let heading = self.claims.questions[question].heading.with_lengths(min_length, max_length);
        part.map_or_else(|| heading.title(), |(by, value)| heading.of_part(by, value).title())
    }

    fn judge(&self, cell: usize, text: &str) -> (Verdict, Message) {
        let Known { digits, source } = match &self.truths[cell] {
            Ok(known) => known,
            Err(why) => return (Verdict::Skipped, why.clone()),
        };
        let (matched, shown) = match source {
            Some(source) => {
                (Verdict::MatchesRecord, format!("{digits} (recorded, not recomputed: from {source})"))
            }
            None => (Verdict::Match, digits.clone()),
        };
        if digits == text {
            return (matched, shown.into());
        }
        let right: BigUint = digits.parse().expect("it was written from a number");
        let claimed = Written::parse(text).expect("the reader has checked it");
        let both = format!("the file has {}, and the count is {shown}", claimed.text);
        let (verdict, detail) = match self.causes.get(&(cell, text)).filter(|causes| !causes.is_empty()) {
            _ if claimed.is_exactly(&right) => (matched, shown),
            _ if claimed.is_rounding_of(&right) => (
                Verdict::Rounded,
                format!("{both}; keep every digit, in a spreadsheet by storing it as text"),
            ),
            Some(causes) => (Verdict::Mismatch, format!("{both}; likely cause: {causes}")),
            None => (Verdict::Mismatch, both),
        };
        (verdict, detail.into())
    }
}
