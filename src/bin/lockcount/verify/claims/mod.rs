//! What a user's table says, in whatever form. A *claim* is a count, and the question that it is said to answer.
//!
//! The readers in `readers/` turn each row into [facts](field::Fact), and hand it to the [ledger](ledger).
//! They drop no text themselves: [`harmless`] decides what may be skipped. `docs/verify.md` has the grammar.

mod captions;
pub mod field;
pub mod harmless;
pub mod ledger;
pub mod number;
pub mod question;
pub mod resolver;
pub mod tokens;

use lockcount::{By, Error, Layout, Memory, Problem, Result};
use rustc_hash::FxBuildHasher;

use crate::table::{GridSequence, MinLength};
use crate::verify::Verdict;
use field::Fact;

pub type IndexSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// What the command line says about the rows.
#[derive(Default)]
pub struct Flags {
    /// The grid, the rule and the constraints, as a row would give them.
    pub facts: Vec<Fact<'static>>,
    pub layout: Option<Layout>,
    /// The grids whose side is the index of a b-file.
    pub sequence: Option<GridSequence>,
    pub min_length: Option<MinLength>,
    pub max_length: Option<usize>,
    /// What an index, or a column of values, stands for.
    pub by: Vec<By>,
    /// The columns and keys that the user has declared harmless.
    pub ignored: Vec<String>,
}

impl Flags {
    /// The rule of a row that names none.
    pub fn rule(&self) -> &str {
        field::texts_of(&self.facts, field::Field::Rule).next().unwrap_or(lockcount::Rule::default().name())
    }

    fn lengths_in_words(&self) -> String {
        let longest = self.max_length.map_or("all dots".to_owned(), |max| max.to_string());
        match self.min_length.unwrap_or_default() {
            MinLength::Dots(fewest) => format!("lengths {fewest} to {longest}"),
            MinLength::All => "patterns on all dots".to_owned(),
        }
    }
}

/// One number that can be asked about a problem.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    /// An index into [`Claims::problems`].
    pub problem: usize,
    pub min_length: usize,
    pub max_length: usize,
    /// The one place in a table by dots or features that is meant.
    pub values: [Option<ValueRange>; 2],
}

/// The patterns whose dot or feature lies in a range. A dot is given by its index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueRange {
    pub axis: By,
    pub first: u64,
    pub last: u64,
}

/// A count as the file has it. Cells are given by their index.
#[derive(PartialEq, Eq, Hash)]
pub struct Claim {
    pub written: String,
    /// What it may be the count of. A total may begin at either of two lengths, and one across grids has no cell.
    pub cells: Vec<usize>,
    /// For a total, the rows above it.
    pub rows: Vec<u32>,
}

/// What stands at one place of a file.
#[derive(PartialEq, Eq, Hash)]
pub enum Entry {
    Claim(Claim),
    /// An index into [`Claims::texts`].
    Text(usize),
    Unchecked(Verdict, String),
}

/// All that a file says. Equal things are kept once, since there may be millions of rows.
#[derive(Default)]
pub struct Claims {
    /// Each has all lengths from 0.
    pub problems: Vec<Problem>,
    pub cells: IndexSet<Cell>,
    pub entries: IndexSet<Entry>,
    /// The line of each entry of the file, and its index.
    pub lines: Vec<(u32, u32)>,
    /// The verdict on each line or name that is no row. A heading that was used has none.
    pub texts: Vec<Option<(Verdict, String)>>,
    /// Whether something that was not understood may change what the rows ask.
    pub is_doubted: bool,
    /// What some row took from the flags or the defaults, in words.
    pub assumed: IndexSet<String>,
    pub memory: MemoryBudget,
}

/// The bytes that may still be taken. An allocation that fails would abort, so a file is refused before that.
#[derive(Clone, Copy)]
pub struct MemoryBudget(f64);

impl Default for MemoryBudget {
    fn default() -> Self {
        Self(0.8 * Memory::now().free)
    }
}

impl MemoryBudget {
    pub fn take(&mut self, bytes: usize) -> Result<()> {
        self.0 -= bytes as f64;
        if self.0 < 0.0 {
            return Err(Error::Refused(
                "the table is too large for the memory here; verify it in parts".into(),
            ));
        }
        Ok(())
    }

    /// Fails unless there is room to take `text` apart.
    pub fn admit(mut self, text: &str) -> Result<()> {
        self.take(64 * text.len())
    }
}
