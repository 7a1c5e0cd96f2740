//! Keeps account of a file: a claim for each count, and a leftover for all that is not used.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::mentions::{Mentions, is_of_a_run, may_name_something};
use super::number::Written;
use super::questions::Questions;
use super::row::{Field, Row, is_one_of, is_total};
use super::{About, Assumptions, Cell, Claim, Claims, Leftover, Place, Total, Unchecked};
use crate::message::{Hint, Message, excerpt, message};
use crate::units::joined;

/// Past this many different reasons, or leftovers, the rest only say that they are unread.
const MOST_REASONS: usize = 100_000;
const MOST_COLUMNS: usize = 1000;

pub struct Ledger<'a> {
    pub questions: Questions<'a>,
    pub file: Claims,
    /// The leftovers that stand over the rows at hand, by their index, from the outermost.
    pub headings: Vec<usize>,
    /// The first claim that the next total may be the sum of, and the first that the last total was.
    sums_from: [usize; 2],
    cells: FxHashMap<Cell, u32>,
    reasons: FxHashMap<Unchecked, u32>,
}

impl<'a> Ledger<'a> {
    pub fn new(assumptions: &'a Assumptions) -> Self {
        let (file, headings, sums_from, cells, reasons) = Default::default();
        Self { questions: Questions::new(assumptions), file, headings, sums_from, cells, reasons }
    }

    /// Starts a table. No total in it is of the rows before it.
    pub fn start_table(&mut self, dots_are_lengths: bool) {
        (self.sums_from, self.questions.dots_are_lengths) = ([self.file.claims.len(); 2], dots_are_lengths);
    }

    /// Records the count of a row. `column` tells it from the other counts of its line.
    pub fn add(&mut self, line: usize, column: usize, mut row: Row) {
        for mentions in self.headings.iter().rev().map(|&nth| &self.file.leftovers[nth].mentions) {
            if let ([sides], None, None) = (&mentions.grids[..], row.get(Field::Grid), row.get(Field::Rows)) {
                row[Field::Grid] = joined(sides, "x").into();
            }
            if let ([rule], None) = (&mentions.rules[..], row.get(Field::Rule)) {
                row[Field::Rule] = rule.name().into();
            }
        }
        match self.about(&mut row, column as u16) {
            Ok(about) => self.push(line, about, &row[Field::Count]),
            Err(reason) => self.leave(line, reason),
        }
    }

    fn push(&mut self, line: usize, about: About, count: &str) {
        self.file.claims.push(Claim { line: line as u32, about, count: self.file.counts.len() as u32 });
        self.file.counts.extend([count, "\0"]);
    }

    fn about(&mut self, row: &mut Row, column: u16) -> Result<About, Unchecked> {
        let ignored = |why: &str| Err(Unchecked::Ignored(why.into()));
        let count = &row[Field::Count];
        if count.starts_with('≈')
            || count.ends_with('%')
            || is_one_of(&row[Field::Status], &["estimate", "unknown"])
        {
            return ignored("it gives no exact count");
        } else if is_one_of(count, &["", "unknown", "n/a", "na", "-", "?"]) {
            return ignored("it has no count");
        } else if !count.bytes().all(|byte| byte.is_ascii_digit()) || count.len() > Written::MOST_DIGITS {
            Written::parse(count)?;
        }
        self.questions.locate(row)?;
        let is_over_grids = is_total(&row[Field::Grid]) || is_total(&row[Field::Rows]);
        let labels = [Field::Length, Field::Dots, Field::Start, Field::End, Field::Value];
        // A total whose lengths are given is one question's, whatever stands above it.
        if is_over_grids
            || row.get(Field::MinLength).is_none() && labels.iter().any(|&field| is_total(&row[field]))
        {
            return self.total(row, column, is_over_grids);
        }
        let cell = self.questions.cell_of(row)?;
        Ok(About::Cell(self.index_of(cell), column))
    }

    fn index_of(&mut self, cell: Cell) -> u32 {
        let cells = &mut self.file.cells;
        *self.cells.entry(cell).or_insert_with(|| {
            cells.push(cell);
            cells.len() as u32 - 1
        })
    }

    fn total(&mut self, row: &mut Row, column: u16, is_over_grids: bool) -> Result<About, Unchecked> {
        let in_column = |from: usize| {
            let cell = |claim: &Claim| match claim.about {
                About::Cell(cell, of) if of == column => {
                    Some((cell, Written::parse(self.file.written(claim)).ok()?.value))
                }
                _ => None,
            };
            self.file.claims[from..].iter().filter_map(cell).collect::<Vec<(u32, BigInt)>>()
        };
        // A total just below another is a grand total.
        let mut above = in_column(self.sums_from[0]);
        if above.is_empty() {
            above = in_column(self.sums_from[1]);
        }
        let subject = |ledger: &Self, cell: Cell| {
            let problem = &ledger.questions.problems[cell.question];
            (problem.layout().to_string(), problem.rule())
        };
        let subjects =
            Vec::from_iter(above.iter().map(|&(cell, _)| subject(self, self.file.cells[cell as usize])));
        let is_one_grid = !subjects.is_empty() && subjects.iter().all(|subject| *subject == subjects[0]);
        if is_over_grids && is_one_grid {
            (row[Field::Grid], row[Field::Rule]) =
                (subjects[0].0.clone().into(), subjects[0].1.name().into());
        }
        let of_grid = if is_over_grids && !is_one_grid { None } else { Some(self.questions.cell_of(row)?) };
        if of_grid.is_some_and(|cell| !is_one_grid || subject(self, cell) != subjects[0]) {
            above.clear();
        }
        // The grid's own total may take long to count, so that is spared where the file adds up.
        let adds_up = !above.is_empty()
            && Written::parse(&row[Field::Count])?.value == above.iter().map(|(_, count)| count).sum();
        let of_grid = of_grid.filter(|_| !adds_up).map(|cell| self.index_of(cell));
        if above.is_empty() && of_grid.is_none() {
            return Err(Unchecked::Unread(
                "it is a total, and no counts stand above it; move or remove it".into(),
            ));
        }
        self.file.totals.push(Total { above: above.into_iter().map(|(cell, _)| cell).collect(), of_grid });
        Ok(About::Total(self.file.totals.len() as u32 - 1))
    }

    /// Ends a line. If that had a total, the next total is of the rows from here on.
    pub fn end_line(&mut self) {
        if let Some(Claim { about: About::Total(_), .. }) = self.file.claims.last() {
            self.sums_from[0] = self.file.claims.len();
        }
    }

    pub fn unread(&mut self, line: usize, why: impl Into<Message>) {
        self.leave(line, Unchecked::Unread(why.into()));
    }

    fn leave(&mut self, line: usize, reason: Unchecked) {
        let about = self.unchecked(reason);
        self.push(line, about, "");
    }

    fn unchecked(&mut self, mut reason: Unchecked) -> About {
        let reasons = &mut self.file.reasons;
        if reasons.len() > MOST_REASONS && matches!(reason, Unchecked::Unread(_)) {
            reason = Unchecked::Unread("mend the unread rows above, to see why".into());
        }
        About::Unchecked(*self.reasons.entry(reason).or_insert_with_key(|reason| {
            reasons.push(reason.clone());
            reasons.len() as u32 - 1
        }))
    }

    /// Records text that is not used. A heading speaks for the rows that follow, until it is closed.
    /// Any other text stands over the whole file.
    pub fn left_over(
        &mut self,
        line: usize,
        name: String,
        mentions: Mentions,
        place: Place,
        is_heading: bool,
    ) {
        let (leftovers, next) = (&mut self.file.leftovers, self.file.claims.len());
        if leftovers.len() >= MOST_REASONS {
            return self.unread(line, "the file has too much besides its counts; remove some");
        }
        let claims = if is_heading { next..usize::MAX } else { 0..usize::MAX };
        self.headings.extend(is_heading.then_some(leftovers.len()));
        leftovers.push(Leftover { line: line as u32, name, mentions, place, claims });
    }

    /// Closes the headings from the one at `depth` inwards.
    pub fn close_headings(&mut self, depth: usize) {
        for nth in self.headings.drain(depth.min(self.headings.len())..) {
            self.file.leftovers[nth].claims.end = self.file.claims.len();
        }
    }

    /// Records the name of a column or a key that we do not know, the first time that it comes.
    pub fn unknown_column(&mut self, line: usize, name: &str) {
        if !self.file.ignored_columns.iter().any(|known| known == name) {
            self.file.ignored_columns.truncate(MOST_COLUMNS);
            self.file.ignored_columns.push(name.to_owned());
            self.left_over(
                line,
                format!("the column or key '{}'", excerpt(name)),
                Mentions::of_name(name),
                Place::Aside,
                false,
            );
        }
    }

    /// Records a cell of such a column. If the cell names something,
    /// it stands over the row as a heading. Returns whether it may be part of the row's question.
    pub fn unknown_cell(&mut self, line: usize, name: &str, cell: &str) -> bool {
        self.unknown_column(line, name);
        if may_name_something(cell)
            && let mentions = Mentions::of(cell)
            && mentions.names_something()
        {
            let is_used = mentions.is_heading() && !mentions.says_more;
            self.left_over(line, format!("'{}'", excerpt(cell)), mentions, Place::Aside, is_used);
        }
        let is_a_setting = cell.parse::<u8>().is_ok() || is_one_of(cell, &["true", "yes"]);
        is_a_setting && !is_of_a_run(name)
            || is_one_of(name, &["variant", "mode", "model", "type", "kind", "policy"])
    }

    /// Marks the claims from `first` on as doubted.
    pub fn doubt_from(&mut self, first: usize) {
        match self.file.doubted.last_mut() {
            Some(doubted) if doubted.end >= first => {
                *doubted = doubted.start.min(first)..self.file.claims.len()
            }
            _ => self.file.doubted.push(first..self.file.claims.len()),
        }
    }

    pub fn finish(mut self) -> Claims {
        // One layout file stands for whichever one the table names, but among several only for itself.
        let given = self.questions.assumptions.layout.as_ref().map(ToString::to_string).unwrap_or_default();
        let files = std::mem::take(&mut self.questions.of_files);
        if files.iter().any(|(_, name)| !name.eq_ignore_ascii_case(&files[0].1)) {
            let why = message!("the table is about several layout files, and {} names another", Hint::LAYOUT);
            let skipped = self.unchecked(Unchecked::Skipped(why));
            let Claims { claims, cells, totals, .. } = &mut self.file;
            let is_other = |&cell: &u32| {
                files.iter().any(|(question, name)| {
                    *question == cells[cell as usize].question && !name.eq_ignore_ascii_case(&given)
                })
            };
            for claim in claims {
                let is_skipped = match claim.about {
                    About::Cell(cell, _) => is_other(&cell),
                    About::Total(nth) => {
                        totals[nth as usize].above.iter().chain(&totals[nth as usize].of_grid).any(is_other)
                    }
                    About::Unchecked(_) => false,
                };
                claim.about = if is_skipped { skipped } else { claim.about };
            }
        }
        Claims { questions: self.questions.problems, assumed: self.questions.assumed, ..self.file }
    }
}
