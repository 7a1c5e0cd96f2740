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

pub fn render(result_table: &ResultTable, style: Style) -> Rendered {
    match style.format {
        Format::Text => text::render(result_table, style),
        Format::Markdown => markdown::render(result_table, style),
        Format::Latex => latex::render(result_table, style),
        Format::Svg => svg::render(result_table, style),
        Format::Json => json::render(result_table),
        Format::Csv => csv::render(result_table),
        Format::Bfile => bfile::render(result_table, style),
    }
}
