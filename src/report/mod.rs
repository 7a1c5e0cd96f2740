//! Turns answers into text. [`Table`] is what text, Markdown and LaTeX render; each other format
//! has a file of its own.

mod bfile;
pub mod blockers;
pub mod check;
pub mod counts;
mod csv;
mod drawing;
pub mod findings;
pub mod grids;
pub mod job;
mod json;
mod latex;
mod markdown;
mod parts;
pub mod plan;
mod style;
mod svg;
mod table;
mod text;

pub use style::{Digits, Style};
use table::{Column, Table};

/// An output format. Each command takes those that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
    Bfile,
    Svg,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Text, Self::Json, Self::Csv, Self::Markdown, Self::Latex, Self::Bfile, Self::Svg];

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Markdown => "markdown",
            Self::Latex => "latex",
            Self::Bfile => "bfile",
            Self::Svg => "svg",
        }
    }
}

/// Renders a table as Markdown or LaTeX, and otherwise as text.
fn render(table: &Table, format: Format) -> String {
    match format {
        Format::Markdown => markdown::render(table),
        Format::Latex => latex::render(table),
        _ => text::render(table),
    }
}
