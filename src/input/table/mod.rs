//! A user's table of counts, as *claims*: each a question, and the count that is said to answer it.
//!
//! `lines` and `json` turn a file into [rows](row), and `reader` turns each row into a claim. Rows
//! only point to their question, so memory grows with the file and its distinct questions.

mod andlock;
mod header;
mod json;
mod lines;

mod reader;
mod row;
mod title;

use std::ops::Range;

pub use title::Sequence;

use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::message::Message;
use crate::problem::{Axis, Clauses, MinLength, Problem};
use reader::Reader;

/// What holds for a row that does not say.
#[derive(Default)]
pub struct Assumptions {
    /// The grid, or with an N in it, what the index of a b-file is.
    pub grid: Option<Sequence>,
    pub layout: Option<Layout>,
    pub rule: Rule,
    pub min_length: Option<MinLength>,
    pub max_length: Option<usize>,
    pub clauses: Clauses,
}

/// Which of the assumptions some row needed.
#[derive(Default)]
pub struct Assumed {
    pub grid: bool,
    pub rule: bool,
    pub lengths: bool,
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

/// What one row says. It only points into the [`Claims`], since there may be millions.
pub enum Claim {
    /// The index of a cell, and where the count stands in `counts`.
    Count(u32, Range<u32>),
    /// The index of a reason.
    Unchecked(u32),
}

#[derive(Default)]
pub struct Claims {
    /// Each has all lengths from 0.
    pub questions: Vec<Problem>,
    pub cells: Vec<Cell>,
    pub ignored_columns: Vec<String>,
    pub assumed: Assumed,
    /// Each row with its line number.
    pub rows: Vec<(u32, Claim)>,
    counts: String,
    pub reasons: Vec<Unchecked>,
}

impl Claims {
    pub fn parse(text: &str, assumptions: &Assumptions) -> Result<Self> {
        let (mut reader, start) = (Reader::new(assumptions), text.trim_start());
        let in_list = start.strip_prefix('[').map(str::trim_start);
        if start.starts_with('{') || in_list.is_some_and(|rest| rest.starts_with(['{', '[', ']', '"'])) {
            json::read(text, &mut reader)?;
        } else if text.contains("\\begin{tabular}") || start.starts_with("<svg") {
            let form = if start.starts_with('<') { "SVG" } else { "LaTeX" };
            invalid!("{form} cannot be read back; write the same table as CSV, JSON, Markdown or text");
        } else {
            lines::read(text, &mut reader)?;
        }
        Ok(reader.claims)
    }

    /// A count as the file has it.
    pub fn written(&self, place: &Range<u32>) -> &str {
        &self.counts[place.start as usize..place.end as usize]
    }
}
