//! What a user's table says, whatever its dialect. A *claim* is a question, and the count that is said to answer it.
//!
//! The readers in `input/table/` hand each [row](row) to the [ledger](ledger), which makes it a claim.
//! They never decide that some text is of no account: all that they do not use is entered as a [`Leftover`].

pub mod ledger;
pub mod mentions;
pub mod number;
pub mod questions;
pub mod row;

use std::ops::Range;

pub use mentions::Mentions;

use crate::geometry::{Layout, Rule};
use crate::message::Message;
use crate::problem::{Axis, Clauses, GridSequence, MinLength, Problem};

/// What holds for a row that does not say.
#[derive(Default)]
pub struct Assumptions {
    pub layout: Option<Layout>,
    /// The grids whose side is the index of a b-file.
    pub sequence: Option<GridSequence>,
    /// `None` if every row must say.
    pub rule: Option<Rule>,
    pub min_length: Option<MinLength>,
    pub max_length: Option<usize>,
    pub clauses: Clauses,
    /// What an index, or a column of values, stands for.
    pub by: Vec<Axis>,
}

/// Which of the assumptions some row needed.
#[derive(Default)]
pub struct Assumed {
    pub grid: bool,
    pub rule: bool,
    pub lengths: bool,
    pub clauses: bool,
}

/// One number that can be asked about a question.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    /// An index into [`Claims::questions`].
    pub question: usize,
    pub min_length: usize,
    pub max_length: usize,
    /// The one place in a table by dots or features that is meant.
    pub parts: [Option<Part>; 2],
}

/// The patterns whose dot or feature lies in a range. A dot is given by its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    pub axis: Axis,
    pub first: u64,
    pub last: u64,
}

/// Why a row is not checked.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Unchecked {
    /// It claims no exact count.
    Ignored(Message),
    /// It is understood, but cannot be checked.
    Skipped(Message),
    /// It is not understood, and may hide a count.
    Unread(Message),
}

/// One count of the file. It only points into the [`Claims`], since there may be millions.
pub struct Claim {
    pub line: u32,
    pub about: About,
    /// Where the count begins in the claims' text, in which a NUL ends each.
    count: u32,
}

#[derive(Clone, Copy)]
pub enum About {
    /// The index of a cell, and which of its line's counts this is.
    Cell(u32, u16),
    /// The index of a total.
    Total(u32),
    /// The index of a reason.
    Unchecked(u32),
}

/// A total may be that of the rows above it, or that of their grid. Both are given as cells.
pub struct Total {
    pub above: Vec<u32>,
    pub of_grid: Option<u32>,
}

/// A title, a heading, a comment, a sentence, a column or a JSON key.
pub struct Leftover {
    pub line: u32,
    /// How a report names it.
    pub name: String,
    pub mentions: Mentions,
    pub place: Place,
    /// The claims that it stands over.
    pub claims: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Where no row would be: a title, a comment, a column or a key.
    Aside,
    /// Where a row could have been meant.
    AmongRows,
    /// A row that is commented out.
    Comment,
    /// What a title of ours names.
    OwnTitle,
}

#[derive(Default)]
pub struct Claims {
    /// Each has all lengths from 0.
    pub questions: Vec<Problem>,
    pub cells: Vec<Cell>,
    pub totals: Vec<Total>,
    pub reasons: Vec<Unchecked>,
    pub claims: Vec<Claim>,
    pub leftovers: Vec<Leftover>,
    /// The claims under a header, or beside a column, that is not known and may be part of their question.
    pub doubted: Vec<Range<usize>>,
    pub ignored_columns: Vec<String>,
    pub assumed: Assumed,
    counts: String,
}

impl Claims {
    /// A count as the file has it.
    pub fn written(&self, claim: &Claim) -> &str {
        self.counts[claim.count as usize..].split('\0').next().unwrap_or_default()
    }
}
