//! Turns results into text. Counts, estimates and tables are all a [`Sheet`], and each format has one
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

pub use captions::Output;
pub use style::{Digits, Format, Style};

use crate::sheet::Sheet;

pub fn render(sheet: &Sheet, style: Style) -> Output {
    match style.format {
        Format::Text => text::render(sheet, style),
        Format::Markdown => markdown::render(sheet, style),
        Format::Latex => latex::render(sheet, style),
        Format::Svg => svg::render(sheet, style),
        Format::Json => json::render(sheet),
        Format::Csv => csv::render(sheet),
        Format::Bfile => bfile::render(sheet, style),
    }
}
