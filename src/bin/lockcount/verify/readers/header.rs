//! A table with a header: CSV and its kin, Markdown, or aligned text.

use lockcount::{By, Result};

use super::columns::{Column, column, has_a_count, read_cell};
use super::own;
use crate::input::cells::{DELIMITERS, Separator, is_number, split};
use crate::input::quoting::excerpt;
use crate::verify::claims::field::{Field, has, is_one_of, is_total};
use crate::verify::claims::harmless::SMALL;
use crate::verify::claims::ledger::Ledger;
use crate::verify::claims::number::Written;
use crate::verify::claims::tokens::{Token, tokens};
use Column::{Counts, Holds, Unknown};

pub struct Header {
    pub separator: Separator,
    columns: Vec<Column>,
    names: Vec<String>,
    /// How many cells a row needs to reach its last count, and all of its question.
    needed: usize,
    /// The last grid and rule that were filled in, which a blank cell may stand for.
    above: [String; 2],
}

/// The cells of a record, without Markdown's emphasis and code. There are none if a quote is left open.
pub fn cells_of(record: &str, separator: Separator) -> Vec<&str> {
    let mut cells = split(record, separator).unwrap_or_default();
    for cell in &mut cells {
        *cell = cell.trim_matches(['*', '`']);
    }
    cells
}

fn has_counts(column: &Column) -> bool {
    matches!(column, Counts(_))
}

/// The columns with these names. Those of a two-way table follow from its corner, such as `length/turns`.
fn columns_named(names: &[&str], ledger: &Ledger) -> Vec<Column> {
    let axes = |name: &str| {
        name.split_once('/').and_then(|(down, across)| down.parse().ok().zip(across.parse::<By>().ok()))
    };
    let mut columns = vec![];
    let mut across = None;
    for &name in names {
        columns.push(match (axes(name), across) {
            (Some((down, second)), _) => {
                across = Some(second);
                Holds(Field::On(down))
            }
            (_, Some(axis)) if !name.is_empty() => Counts(vec![(Field::On(axis), name.to_owned().into())]),
            _ => column(name, names, ledger),
        });
    }
    let has_grids = |column: &Column| match column {
        Counts(facts) => has(facts, Field::Grid),
        _ => matches!(column, Holds(Field::Grid | Field::Rows | Field::Length)),
    };
    if !columns.iter().any(has_grids)
        && let Some(dots) = columns.iter_mut().find(|column| **column == Holds(Field::Dots))
    {
        *dots = Holds(Field::Length);
    }
    // Beside a column of counts, `total` is a running sum or the like.
    if columns.iter().filter(|column| **column == Counts(vec![])).count() > 1
        && let Some(nth) = names.iter().position(|name| is_total(name))
    {
        columns[nth] = Unknown;
    }
    columns
}

impl Header {
    /// `None` if the line is no header. `next` is the first line below it that has anything in it.
    pub fn parse(line: &str, next: &str, ledger: &Ledger) -> Result<Option<Self>> {
        let line = line.trim_start_matches('#').trim_start_matches(' ');
        for separator in
            DELIMITERS.map(Separator::Delimiter).into_iter().chain([Separator::Gap, Separator::Space])
        {
            let names = cells_of(line, separator);
            if names.len() < 2 || names.iter().any(|name| is_number(name)) && !line.contains('/') {
                continue;
            }
            let columns = columns_named(&names, ledger);
            let fits = cells_of(next, separator).len() == names.len() && next.contains(char::is_numeric);
            // In `Rule: king` and `grid 3x3` the second word is the value of the first.
            let is_in_a_name =
                |field| columns.iter().any(|column| matches!(column, Counts(facts) if has(facts, field)));
            let has_question = columns.iter().any(|column| matches!(*column, Holds(field) if field.shapes_the_question() && !is_in_a_name(field)));
            let is_header = match separator {
                // Any sentence splits at its spaces, so here our own names must come first.
                Separator::Space => {
                    let known = columns
                        .iter()
                        .take_while(|column| !matches!(column, Unknown | Holds(Field::By(_))))
                        .count();
                    has_question && columns[known..].iter().all(|column| fits && *column == Unknown)
                }
                _ => has_question || fits && columns.contains(&Counts(vec![])),
            };
            if is_header && columns.iter().any(has_counts) {
                return Self::new(separator, columns, &names).map(Some);
            }
        }
        Ok(None)
    }

    fn new(separator: Separator, columns: Vec<Column>, names: &[&str]) -> Result<Self> {
        let is_single = |column: &Column| matches!(column, Holds(_)) || *column == Counts(vec![]);
        if let Some(nth) =
            (0..columns.len()).find(|&nth| is_single(&columns[nth]) && columns[..nth].contains(&columns[nth]))
        {
            invalid!(
                "two columns say what '{}' does; rename the one that is not to be checked, or skip it with --ignore",
                excerpt(names[nth])
            );
        }
        let last = columns.iter().rposition(|column| matches!(column, Counts(_) | Holds(_)));
        let names = names.iter().map(|&name| name.to_owned()).collect();
        Ok(Self {
            separator,
            needed: last.map_or(0, |last| last + 1),
            columns,
            names,
            above: Default::default(),
        })
    }

    pub fn unknown_names(&self) -> impl Iterator<Item = &str> {
        let unknown = self
            .columns
            .iter()
            .zip(&self.names)
            .filter(|(column, name)| **column == Unknown && !name.is_empty());
        unknown.map(|(_, name)| name.as_str())
    }

    /// The cells of a line, if it is a row. It is one if it has a count, or a number or a grid where the question has one.
    pub fn row<'a>(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let mut cells = cells_of(line, self.separator);
        if self.separator == Separator::Gap && cells.len() < self.needed {
            cells = cells_of(line, Separator::Space);
        }
        let suits = |(column, cell): (&Column, &&str)| match column {
            Counts(_) => {
                cell.bytes().all(|byte| byte.is_ascii_digit()) && !cell.is_empty()
                    || cell.starts_with('≈')
                    || Written::parse(cell).is_ok()
            }
            Holds(Field::Grid) => {
                cell.starts_with(char::is_numeric) || cell.starts_with("layout ") || is_total(cell)
            }
            Holds(_) => is_number(cell) || cell.contains("..") || is_total(cell),
            _ => false,
        };
        let needed = match self.separator {
            // Spreadsheets may leave out the empty cells at the end of a row.
            Separator::Delimiter(_) => self.columns.iter().position(has_counts)?.max(1) + 1,
            _ => self.needed,
        };
        (cells.len() >= needed && self.columns.iter().zip(&cells).any(suits)).then_some(cells)
    }

    /// Whether the text of a comment is a row. A sentence is none, though its words may fall into the columns.
    pub fn is_commented_row(&self, text: &str) -> bool {
        self.row(text)
            .is_some_and(|cells| !cells.iter().take(self.needed).any(|cell| tokens(cell) == [Token::Word]))
    }

    /// Whether a line is the means below a table of ours by a feature.
    pub fn is_our_mean(&self, line: &str) -> bool {
        if !self.columns.iter().any(|column| matches!(column, Holds(Field::On(_)))) {
            return false;
        }
        let mut cells = cells_of(line, self.separator).into_iter().filter(|cell| !cell.is_empty());
        cells.next() == Some("mean")
            && cells.all(|mean| {
                mean == "-"
                    || mean
                        .trim_end_matches('†')
                        .rsplit_once('.')
                        .is_some_and(|(_, decimals)| decimals.len() == 2)
            })
    }

    pub fn read_row(&mut self, line: usize, cells: &[&str], ledger: &mut Ledger) -> Result<()> {
        if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty() && !own::is_remark(cell)) {
            invalid!(
                "it has more cells than the header; put quotes round a cell that holds the separator, as in \"389,112\""
            );
        }
        let mut facts = Vec::with_capacity(self.columns.len());
        for (nth, (column, name)) in self.columns.iter().zip(&self.names).enumerate() {
            let cell = cells.get(nth).copied().unwrap_or_default();
            if let Holds(field @ (Field::Grid | Field::Rule)) = *column {
                let above = &mut self.above[usize::from(field == Field::Rule)];
                if !cell.is_empty() {
                    cell.clone_into(above);
                } else if !above.is_empty()
                    && !cells.iter().any(|cell| is_total(cell))
                    && !is_one_of(above, &[ledger.resolver.flags.rule()])
                {
                    invalid!("a blank grid or rule may mean the same as above; fill it in, in every row");
                }
            }
            // pandas writes its index in a first column without a name.
            if name.is_empty()
                && cell.parse().is_ok_and(|index: usize| index < SMALL.max(line))
                && self.names[..nth].concat().is_empty()
            {
                ledger.skip_name(line, name)?;
            } else if !(name.is_empty() && own::is_remark(cell)) {
                read_cell(line, (column, name), cell, &mut facts, ledger)?;
            }
        }
        let shared = facts.len();
        for (nth, column) in self.columns.iter().enumerate() {
            let (Counts(own), cell) = (column, cells.get(nth).copied().unwrap_or_default()) else {
                continue;
            };
            if cell.is_empty() && has_a_count(&self.names[nth]) {
                invalid!(
                    "the column '{}' is blank, and its name could be a count; remove it",
                    excerpt(&self.names[nth])
                );
            }
            // A dash marks what cannot be, and so does a blank under a grid or a rule.
            if own.is_empty() || cell != "-" && (!cell.is_empty() || matches!(own[0].0, Field::On(_))) {
                facts.truncate(shared);
                facts.extend_from_slice(own);
                ledger.add(line, if own.is_empty() { 0 } else { nth }, &facts, cell)?;
            }
        }
        Ok(())
    }
}
