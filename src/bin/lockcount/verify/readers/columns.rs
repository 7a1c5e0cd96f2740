//! What each column of a header holds, or each key of a JSON object, and what a cell of it says.

use lockcount::{By, Result};

use crate::input::quoting::excerpt;
use crate::table::{FRACTION_COLUMNS, SAMPLING_COLUMNS};
use crate::verify::claims::field::{Fact, Field, is_one_of, same_name, subject};
use crate::verify::claims::ledger::Ledger;
use crate::verify::claims::tokens::{Token, tokens};
use Column::{Counts, Holds, Remarks, Unknown};
use Field::*;

#[derive(Clone, PartialEq)]
pub enum Column {
    Holds(Field),
    /// Counts, of which the column's name says this, as `4x4 king` does.
    Counts(Vec<Fact<'static>>),
    /// One that we write ourselves beside the counts, such as `bits`.
    Remarks,
    Unknown,
}

/// What a column holds, given the names of all.
pub fn column(name: &str, names: &[&str], ledger: &Ledger) -> Column {
    let flags = ledger.resolver.flags;
    let has = |wanted: &str| names.iter().any(|name| same_name(name, wanted));
    let has_grid = || has("grid") || has("rows");
    match Field::named(name) {
        _ if ledger.is_ignored(name) => Unknown,
        Some(Count) if same_name(name, "classes") => Counts(vec![(Clause("up-to-symmetry"), "".into())]),
        Some(Count) => Counts(vec![]),
        Some(Index) if has_grid() || flags.sequence.is_none() && (has("length") || has("k")) => Unknown,
        Some(Length) if flags.sequence.is_some() && same_name(name, "k") && !has_grid() && !has("n") => {
            Holds(Index)
        }
        // The dots of a table by start or end are no constraint of their own, so those of the flags hold too.
        Some(Clause(clause))
            if let Ok(axis) = clause.parse::<By>()
                && (flags.by.contains(&axis) || has("patterns") && has("share")) =>
        {
            Holds(On(axis))
        }
        Some(field) => Holds(field),
        None if FRACTION_COLUMNS.iter().chain(&SAMPLING_COLUMNS).any(|known| same_name(known, name)) => {
            Remarks
        }
        // The name of a policy is only a label, where the row says in full what it stands for.
        None if same_name(name, "policy") && has("rule") && has("constraints") => Remarks,
        None => subject(name).map_or(Unknown, Counts),
    }
}

/// Adds what a cell says to the `facts` of its row. A count says nothing here.
pub fn read_cell<'a>(
    line: usize,
    (column, name): (&Column, &str),
    cell: &'a str,
    facts: &mut Vec<Fact<'a>>,
    ledger: &mut Ledger,
) -> Result<()> {
    match *column {
        // A blank constraint says that there is none, so that no flag stands in for it.
        Holds(field @ (Constraints | Clause(_))) if cell.is_empty() => facts.push((field, "none".into())),
        _ if cell.is_empty() => {}
        Holds(Status) if !is_one_of(cell, &["exact", "estimate", "unknown", "complete"]) => {
            facts.extend(ledger.skip_cell(line, name, cell)?);
        }
        Holds(Grid)
            if cell.contains(' ')
                && let Some(both) = subject(cell) =>
        {
            facts.extend(both)
        }
        Holds(field) => facts.push((field, cell.into())),
        Unknown => facts.extend(ledger.skip_cell(line, name, cell)?),
        Remarks if has_a_count(cell) && FRACTION_COLUMNS.iter().any(|known| same_name(known, name)) => {
            invalid!(
                "'{}' stands under '{}', and could be a count; move or remove it",
                excerpt(cell),
                excerpt(name)
            )
        }
        Remarks | Counts(_) => {}
    }
    Ok(())
}

pub fn has_a_count(cell: &str) -> bool {
    let is_count = |token: &Token| matches!(token, Token::Whole(number) if number.trim_start_matches('≈').len() > 4 && !number.contains(['.', 'e']));
    cell.len() > 4 && tokens(cell).iter().any(is_count)
}
