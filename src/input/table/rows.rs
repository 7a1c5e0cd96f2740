//! The rows under one header.

use super::header::{Column, Header};
use super::own;
use crate::claims::ledger::Ledger;
use crate::claims::questions::CLAUSE_COLUMNS;
use crate::claims::row::{Field, Row, is_one_of, is_total};
use crate::error::{Result, invalid};
use crate::geometry::Rule;
use crate::input::cells::{Separator, is_number};
use crate::message::Hint;
use crate::problem::Clause;

pub struct Rows {
    pub header: Header,
    /// The last grid and rule that were filled in, which a blank cell may stand for.
    above: [String; 2],
}

impl Rows {
    pub fn under(header: Header) -> Self {
        Self { header, above: Default::default() }
    }

    /// Enters the counts of one line. `row` has what a title says of them.
    pub fn read<'a>(
        &mut self,
        number: usize,
        cells: &[&'a str],
        mut row: Row<'a>,
        ledger: &mut Ledger,
    ) -> Result<()> {
        if own::is_footer(cells, ledger)? {
            return Ok(());
        }
        self.require_its_columns(cells)?;
        self.fill_grid_and_rule(cells, &mut row, ledger.questions.assumptions.rule)?;
        let (header, first_claim, mut is_doubted) = (&self.header, ledger.file.claims.len(), false);
        let is_by_side = ledger.questions.assumptions.sequence.is_some();
        let asks_for_classes = ledger.questions.assumptions.clauses.0.contains(&Clause::UpToSymmetry);
        for (nth, column) in header.columns.iter().enumerate() {
            let mut unknown = |name: &str, cell| is_doubted |= ledger.unknown_cell(number, name, cell);
            match (column, cells.get(nth).copied().unwrap_or_default()) {
                (Column::Holds(Field::Grid | Field::Rule) | Column::CountsFor(_) | Column::Remarks, _) => {}
                // A blank constraint says that there is none, so that no flag stands in for it.
                (&Column::Holds(field), "") if row.get(field).is_none() && is_a_constraint(field) => {
                    row[field] = "none".into()
                }
                (_, "") => {}
                (Column::Holds(Field::Constraints), cell)
                    if !["", "none", cell].contains(&&*row[Field::Constraints]) =>
                {
                    invalid!("its constraints are not its title's; mend one of them")
                }
                (Column::Holds(Field::Index), cell) if header.has(Field::Length) && !is_by_side => {
                    unknown("n", cell)
                }
                // Where nothing else gives the side of a sequence of grids, a column `k` does.
                (Column::Holds(Field::Length), cell)
                    if is_by_side
                        && !header.has_grids()
                        && !header.has(Field::Index)
                        && header.is_named(nth, "k") =>
                {
                    row[Field::Index] = cell.into()
                }
                (Column::Holds(Field::Count), _)
                    if header.is_named(nth, "classes")
                        && !asks_for_classes
                        && !row[Field::Constraints].contains("up-to-symmetry") =>
                {
                    invalid!("it counts classes; say under what with {}", Hint::Setting("up_to_symmetry"))
                }
                (&Column::Holds(field), cell) => row[field] = cell.into(),
                (Column::ValuesOf(_), _) if row.get(Field::By2).is_some() => {
                    invalid!("it is by three features; keep two")
                }
                (&Column::ValuesOf(axis), cell) => row.set_value(axis, cell),
                (Column::Other(name), cell) if name.is_empty() => unknown(&format!("no. {}", nth + 1), cell),
                (Column::Other(name), cell) => unknown(name, cell),
            }
        }
        for (nth, (column, &cell)) in header.columns.iter().zip(cells).enumerate() {
            if let (Column::CountsFor(subject), false) = (column, ["", "-"].contains(&cell)) {
                let row = subject.iter().fold(row.borrowed(), |row, (field, name)| row.with(*field, &**name));
                ledger.add(number, nth, row.with(Field::Count, cell));
            }
        }
        if header.has(Field::Count) {
            ledger.add(number, 0, row);
        }
        if is_doubted {
            ledger.doubt_from(first_claim);
        }
        Ok(())
    }

    /// Fails for a blank that may stand for the cell above it, as a merged cell is saved.
    fn fill_grid_and_rule<'a>(
        &mut self,
        cells: &[&'a str],
        row: &mut Row<'a>,
        assumed: Option<Rule>,
    ) -> Result<()> {
        for (field, above) in [Field::Grid, Field::Rule].into_iter().zip(&mut self.above) {
            let Some(nth) = self.header.columns.iter().position(|column| *column == Column::Holds(field))
            else {
                continue;
            };
            match cells.get(nth).copied().unwrap_or_default() {
                "" if cells.iter().any(|cell| is_total(cell)) => {
                    row[field] = if field == Field::Grid { "total".into() } else { above.clone().into() }
                }
                "" if above.is_empty() || assumed.is_some_and(|rule| is_one_of(above, &[rule.name()])) => {}
                "" => invalid!("a blank grid or rule may mean the same as above; fill it in, in every row"),
                cell => {
                    cell.clone_into(above);
                    row[field] = cell.into();
                }
            }
        }
        // Our table with several rules may name a row by its grid and its rule.
        if let Some((grid, rule)) =
            row[Field::Grid].rsplit_once(' ').filter(|(_, rule)| Rule::named(rule).is_some())
        {
            (row[Field::Grid], row[Field::Rule]) = (grid.to_owned().into(), rule.to_owned().into());
        }
        Ok(())
    }

    /// Fails if the cells cannot be trusted to stand under the right names.
    fn require_its_columns(&self, cells: &[&str]) -> Result<()> {
        let Header { separator, columns, .. } = &self.header;
        // A number beyond the named columns has been pushed there, as by the comma in 389,112.
        let is_named = |column: &Column| !matches!(column, Column::Other(name) if name.is_empty());
        let named = columns.iter().rposition(is_named).map_or(0, |last| last + 1);
        let is_surplus = |(nth, cell): (usize, &&str)| {
            !cell.is_empty() && !own::is_remark(cell) && (nth >= columns.len() || is_number(cell))
        };
        if cells.iter().enumerate().skip(named).any(is_surplus) {
            invalid!(
                "it has more cells than the header; put quotes round a cell that holds the separator, as in \"389,112\""
            );
        } else if cells.len() < self.header.needed() && !matches!(separator, Separator::Delimiter(_)) {
            invalid!("it has fewer cells than the header; fill in each, or separate them with commas");
        }
        let filled = || columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
        // A row with another separator is one cell, which has its count further on.
        let is_unsplit = |cell: &str| {
            cells.len() == 1 && cell.split(|symbol: char| !symbol.is_alphanumeric()).skip(1).any(is_number)
        };
        if !filled().any(|(column, _)| column.has_counts())
            && filled()
                .any(|(column, cell)| !column.is_of_the_question() && is_number(cell) || is_unsplit(cell))
            && !cells.iter().any(|cell| is_one_of(cell, &["estimate", "unknown"]))
        {
            invalid!(
                "it has a number, but none in the column of counts; use the header's separator and columns in every row"
            );
        }
        Ok(())
    }
}

fn is_a_constraint(field: Field) -> bool {
    field == Field::Constraints || CLAUSE_COLUMNS.iter().any(|&(other, _)| other == field)
}
