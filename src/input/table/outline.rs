//! The lines between the tables of a file: which of them are headings, and which rows each stands over.

use crate::claims::ledger::Ledger;
use crate::claims::{Mentions, Place};
use crate::input::cells::is_filler;
use crate::message::excerpt;

/// A title of ours stands above all of Markdown's headings, and a heading without `#` below them.
const TITLE_LEVEL: usize = 0;
const PLAIN_LEVEL: usize = 7;

#[derive(Default)]
pub struct Outline {
    /// The level of each of the ledger's headings.
    levels: Vec<usize>,
}

/// How a line stands among its neighbours.
pub struct Setting {
    /// Whether it would be a row, but for its place or its `#`.
    pub is_like_a_row: bool,
    pub is_below_a_header: bool,
    pub follows_a_row: bool,
    pub precedes_a_row: bool,
    /// Whether a blank line, or nothing, is below it.
    pub ends_a_paragraph: bool,
}

impl Outline {
    pub fn has_title(&self) -> bool {
        self.levels.contains(&TITLE_LEVEL)
    }

    /// Opens a title of ours, which names these grids and rules.
    pub fn open_title(&mut self, number: usize, mentions: Mentions, ledger: &mut Ledger) {
        self.close(ledger, |_, _, has_rows| has_rows);
        ledger.left_over(number, "the title".to_owned(), mentions, Place::OwnTitle, true);
        self.levels.push(TITLE_LEVEL);
    }

    /// Closes the first heading that `is_over` by its level, what it names and whether it has rows, and all within it.
    fn close(&mut self, ledger: &mut Ledger, is_over: impl Fn(usize, &Mentions, bool) -> bool) {
        let is_over = |(&nth, &level): (&usize, &usize)| {
            let heading = &ledger.file.leftovers[nth];
            is_over(level, &heading.mentions, heading.claims.start < ledger.file.claims.len())
        };
        if let Some(depth) = ledger.headings.iter().zip(&self.levels).position(is_over) {
            self.levels.truncate(depth);
            ledger.close_headings(depth);
        }
    }

    /// Enters a line that is nothing we know. Returns whether it is a heading.
    pub fn leave(&mut self, number: usize, line: &str, setting: Setting, ledger: &mut Ledger) -> bool {
        let (hashes, mut mentions) =
            (line.trim_start().bytes().take_while(|&byte| byte == b'#').count(), Mentions::of(line));
        let is_footnote = hashes == 0 && setting.follows_a_row && setting.ends_a_paragraph;
        let is_heading = mentions.is_heading() && !setting.is_like_a_row && !is_footnote;
        mentions.has_count |= setting.is_like_a_row;
        let is_above = !setting.is_below_a_header && ledger.file.claims.is_empty();
        let begins_as_a_row =
            line.trim_start_matches(is_filler).starts_with(char::is_numeric) || !mentions.grids.is_empty();
        let place = match hashes {
            1.. if setting.is_like_a_row => Place::Comment,
            1 => Place::Aside,
            _ if is_above && !setting.is_like_a_row && !begins_as_a_row => Place::Aside,
            _ => Place::AmongRows,
        };
        // A lone `#` that names nothing is a comment within a table, and otherwise Markdown's heading.
        let is_within = setting.precedes_a_row && (setting.follows_a_row || setting.is_below_a_header);
        let is_markdown = hashes > 1 || hashes == 1 && (is_heading || !is_within && !setting.is_like_a_row);
        let level = if hashes > 0 { hashes } else { PLAIN_LEVEL };
        self.close(ledger, |earlier_level, earlier, has_rows| {
            let names_the_same = earlier.grids.len().min(mentions.grids.len())
                + earlier.rules.len().min(mentions.rules.len())
                > 0;
            match earlier_level {
                TITLE_LEVEL => is_heading && has_rows,
                _ => {
                    is_markdown && earlier_level >= level && has_rows
                        || is_heading && names_the_same && earlier_level == level
                }
            }
        });
        ledger.left_over(number, format!("'{}'", excerpt(line)), mentions, place, is_heading);
        self.levels.resize(ledger.headings.len(), level);
        is_heading
    }
}
