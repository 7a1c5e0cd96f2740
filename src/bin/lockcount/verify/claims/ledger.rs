//! Keeps account of a file: a claim for each count, and a verdict for all that is skipped.

use lockcount::{Error, Layout, Result};
use rustc_hash::FxHashMap;

use super::field::{Fact, Field, PLACEHOLDERS, USUAL_NAMES, is_one_of, is_total, same_name, texts_of};
use super::harmless::{SMALL, TextPlace, mentions};
use super::number::Written;
use super::resolver::{FirstReading, MISSING_LAYOUT, Resolver};
use super::{Claim, Claims, Entry, Flags, IndexSet};
use crate::input::quoting::excerpt;
use crate::verify::Verdict;
use Verdict::{Ignored, Skipped, Unread};

/// About what is kept for each row, and for each distinct entry, until the report is written. They allow for lists
/// that have just doubled.
const ROW_BYTES: usize = 24;
const ENTRY_BYTES: usize = 600;

/// A line or a name that is no row.
struct Text {
    /// How the report names it, and what it tells the user to do if it is not harmless.
    name: String,
    fix: String,
    /// The grids and rules that it names, or why it is not harmless.
    mentions: Result<Vec<Fact<'static>>>,
    /// Whether it is nothing but a heading.
    is_heading: bool,
}

pub struct Ledger<'a> {
    pub resolver: Resolver<'a>,
    pub file: Claims,
    texts: Vec<Text>,
    skipped_names: IndexSet<String>,
    /// For each column of counts, the cells of the rows that a total may still be about.
    open_rows: FxHashMap<usize, Vec<u32>>,
    pub has_rows: bool,
}

impl<'a> Ledger<'a> {
    pub fn new(flags: &'a Flags, first_reading: FirstReading) -> Self {
        let (file, texts, skipped_names, open_rows, has_rows) = Default::default();
        Self {
            resolver: Resolver::new(flags, first_reading),
            file,
            texts,
            skipped_names,
            open_rows,
            has_rows,
        }
    }

    fn push(&mut self, line: usize, entry: Entry) -> Result<()> {
        let bytes = match &entry {
            Entry::Claim(claim) => 3 * claim.written.len() + 4 * claim.rows.len(),
            _ => 0,
        };
        let (index, is_new) = self.file.entries.insert_full(entry);
        self.file.memory.take(ROW_BYTES + if is_new { ENTRY_BYTES + bytes } else { 0 })?;
        self.file.lines.push((line as u32, index as u32));
        Ok(())
    }

    /// Marks a line as unread. A lack of memory is no fault of one line, and ends the reading.
    pub fn unread(&mut self, line: usize, cause: Error) -> Result<()> {
        if matches!(cause, Error::Refused(_)) {
            return Err(cause);
        }
        self.push(line, Entry::Unchecked(Unread, cause.to_string()))
    }

    /// No total from here on is about the rows so far.
    pub fn start_table(&mut self) {
        self.open_rows.clear();
    }

    /// Records one count. `column` tells it from the other counts of its line.
    pub fn add(&mut self, line: usize, column: usize, facts: &[Fact], count: &str) -> Result<()> {
        self.has_rows = true;
        match self.entry(column, facts, count) {
            Ok(entry) => self.push(line, entry),
            Err(cause) if cause.to_string() == MISSING_LAYOUT => {
                self.push(line, Entry::Unchecked(Skipped, cause.to_string()))
            }
            Err(cause) => self.unread(line, cause),
        }
    }

    fn entry(&mut self, column: usize, facts: &[Fact], count: &str) -> Result<Entry> {
        let is_absent = is_one_of(count, &PLACEHOLDERS);
        if is_absent || count.starts_with('≈') || count.ends_with('%') {
            if facts
                .iter()
                .any(|(_, text)| is_absent && text.parse::<usize>().is_ok_and(|number| number >= SMALL))
            {
                invalid!("it has a large number, but none in the column of counts; fill in each cell");
            }
            self.resolver.with_headings(facts);
            return Ok(Entry::Unchecked(Ignored, "it gives no exact count".into()));
        }
        if let Some(status) =
            texts_of(facts, Field::Status).find(|status| is_one_of(status, &["estimate", "unknown"]))
        {
            invalid!("it has a count, and its status is '{status}'; remove one of them");
        }
        if !count.bytes().all(|byte| byte.is_ascii_digit()) || count.len() > Written::MAX_DIGITS {
            Written::parse(count)?;
        }
        let rows = self.open_rows.entry(column).or_default();
        let (cells, rows) = if facts.iter().any(|(_, text)| is_total(text)) {
            self.resolver.total(without_totals(facts), rows, &mut self.file)?
        } else {
            let cell = self.resolver.resolve(facts, &mut self.file)?.cell;
            rows.push(cell as u32);
            (vec![cell], vec![])
        };
        Ok(Entry::Claim(Claim { written: count.to_owned(), cells, rows }))
    }

    fn push_text(&mut self, line: usize, text: Text) -> Result<()> {
        self.file.memory.take(ENTRY_BYTES + 100 * text.mentions.as_ref().map_or(0, Vec::len))?;
        self.texts.push(text);
        self.push(line, Entry::Text(self.texts.len() - 1))
    }

    /// Records a line that is no row. The `facts` in it hold for the rows below, and `is_heading` says that it has
    /// nothing else.
    pub fn text(
        &mut self,
        line: usize,
        text: &str,
        place: TextPlace,
        facts: Vec<Fact<'static>>,
        is_heading: bool,
    ) -> Result<()> {
        if !facts.is_empty() {
            self.start_table();
            self.resolver.add_heading(self.texts.len(), facts);
        }
        let fix = format!(
            "remove it, make it a row below the header, or write it as NAME: VALUE with a name such as {USUAL_NAMES}"
        );
        self.push_text(
            line,
            Text { name: format!("'{}'", excerpt(text)), fix, mentions: mentions(text, place), is_heading },
        )
    }

    /// Records a row that is commented out.
    pub fn comment(&mut self, line: usize) -> Result<()> {
        self.push(line, Entry::Unchecked(Ignored, "it is a row that is commented out".into()))
    }

    pub fn is_ignored(&self, name: &str) -> bool {
        self.resolver.flags.ignored.iter().any(|ignored| same_name(ignored, name))
    }

    /// Records a column or a key that is not used, the first time that it comes.
    pub fn skip_name(&mut self, line: usize, name: &str) -> Result<()> {
        if self.skipped_names.contains(name) {
            return Ok(());
        }
        self.file.memory.take(2 * name.len())?;
        self.skipped_names.insert(name.to_owned());
        let mentions = if self.is_ignored(name) { Ok(vec![]) } else { mentions(name, TextPlace::Name) };
        self.push_text(line, Text { name: column(name), fix: fix_column(name), mentions, is_heading: false })
    }

    /// Skips a cell of such a column. Its row must agree with the facts that this returns.
    pub fn skip_cell(&mut self, line: usize, name: &str, cell: &str) -> Result<Vec<Fact<'static>>> {
        self.skip_name(line, name)?;
        if self.is_ignored(name) {
            return Ok(vec![]);
        }
        let explain = |why: Error| Error::Invalid(format!("{} {why}; {}", column(name), fix_column(name)));
        mentions(cell, TextPlace::Elsewhere).map_err(explain)
    }

    pub fn finish(mut self) -> (Claims, FirstReading) {
        let grids =
            IndexSet::from_iter(self.file.problems.iter().filter_map(|problem| problem.layout().sides()));
        let conflict = |(field, name): &Fact| match field {
            Field::NamedRule if self.resolver.has_assumed_the_rule => {
                Some(format!("names the rule {name}, which the rows do not; give --rule"))
            }
            Field::NamedGrid if !Layout::sides_in(name).is_ok_and(|sides| grids.contains(&sides[..])) => {
                Some(format!("names the grid {name}, which no row is about; fix or remove it"))
            }
            _ => None,
        };
        let mut verdicts = vec![];
        let unused = self.resolver.unused_headings();
        for (nth, Text { name, fix, mentions, is_heading }) in self.texts.into_iter().enumerate() {
            let fault: Option<String> = match mentions {
                Ok(mentions) => mentions.iter().find_map(conflict),
                Err(why) if is_heading => {
                    Some(format!("{why}, and no row below it says the same; fix or remove it"))
                }
                Err(why) => Some(format!("{why}; {fix}")),
            };
            verdicts.push(match fault {
                _ if is_heading && !unused.contains(&nth) => None,
                Some(fault) => Some((Unread, format!("{name} {fault}"))),
                None => Some((Ignored, format!("{name} was skipped"))),
            });
        }
        self.file.is_doubted |= verdicts.iter().flatten().any(|(verdict, _)| *verdict == Unread);
        (Claims { texts: verdicts, ..self.file }, self.resolver.first_reading)
    }
}

/// The facts of a total, but for the cells that mark it as one.
fn without_totals<'a>(facts: &[Fact<'a>]) -> Vec<Fact<'a>> {
    facts.iter().filter(|(_, text)| !is_total(text)).cloned().collect()
}

fn column(name: &str) -> String {
    if name.is_empty() {
        "a column without a name".to_owned()
    } else {
        format!("the column or key '{}'", excerpt(name))
    }
}

fn fix_column(name: &str) -> String {
    format!(
        "give it a name that we know, such as {USUAL_NAMES}, or skip it with --ignore '{}'",
        excerpt(name)
    )
}
