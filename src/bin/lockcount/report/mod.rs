//! Turns results into text. Counts, estimates and tables are all a [`ResultTable`], and each format has one
//! function for it. The other commands each have a file.

mod bfile;
pub mod blockers;
mod captions;
pub mod check;
mod csv;
mod drawing;
pub mod findings;
pub mod job;
mod json;
mod latex;
mod markdown;
pub mod plan;
mod style;
mod svg;
mod table;
#[cfg(test)]
mod tests;
mod text;
pub mod words;

pub use captions::Rendered;
pub use style::{Digits, Format, Style};

use crate::table::ResultTable;
use Format::*;

pub fn render(result_table: &ResultTable, style: Style) -> Rendered {
    match style.format {
        Text => text::render(result_table, style),
        Markdown => markdown::render(result_table, style),
        Latex => latex::render(result_table, style),
        Svg => svg::render(result_table, style),
        Json => json::render(result_table),
        Csv => csv::render(result_table),
        Bfile => bfile::render(result_table, style),
    }
}
