//! Where the sentences of a result table go: beside its cells, or into comments and to stderr.

use super::Style;
use crate::table::ResultTable;

/// A rendered result table, and what it had no place for.
#[derive(Default)]
pub struct Rendered {
    pub text: String,
    pub notes: Vec<String>,
    /// What the user must be told, even if they asked for quiet.
    pub warnings: Vec<String>,
}

/// The sentences of a table or a figure. Without a title it shows none, so that it can go into a paper as it is.
pub struct Captions {
    pub title: Option<String>,
    pub notes: Vec<String>,
    sources: Vec<String>,
}

impl Captions {
    pub fn of(result_table: &ResultTable, style: Style) -> Self {
        Self {
            title: style.has_title.then(|| result_table.title()),
            notes: result_table.notes(),
            sources: result_table.sources(),
        }
    }

    /// The notes for readers to see, and those for the file's comments.
    pub fn shown_and_hidden(&self) -> (Vec<&str>, Vec<String>) {
        let notes = self.sources.iter().chain(&self.notes).map(String::as_str);
        // Two hyphens in the name of a policy would end a comment in Markdown or SVG.
        let in_comment = |note: &str| note.replace("--", "- -").replace("--", "- -");
        if self.title.is_some() {
            (notes.collect(), vec![])
        } else {
            (vec![], notes.map(in_comment).collect())
        }
    }

    pub fn output(self, text: String) -> Rendered {
        match self.title {
            Some(_) => Rendered { text, ..Rendered::default() },
            None => Rendered { text, notes: self.notes, warnings: self.sources },
        }
    }
}
