//! The dialects in which a table of counts may be written. Each hands its rows and its leftovers to a ledger.

mod andlock;
mod header;
mod json;
mod lines;
mod outline;
mod own;
mod rows;
mod terms;
#[cfg(test)]
mod tests;

use crate::claims::ledger::Ledger;
use crate::claims::{Assumptions, Claims};
use crate::error::{Result, invalid};

pub fn read(text: &str, assumptions: &Assumptions) -> Result<Claims> {
    let (mut ledger, start) = (Ledger::new(assumptions), text.trim_start());
    let in_list = start.strip_prefix('[').map(str::trim_start);
    if start.starts_with('{') || in_list.is_some_and(|rest| rest.starts_with(['{', '[', ']', '"'])) {
        json::read(text, &mut ledger)?;
    } else if text.contains("\\begin{tabular}") || start.starts_with("<svg") {
        let form = if start.starts_with('<') { "SVG" } else { "LaTeX" };
        invalid!("{form} cannot be read back; write the same table as CSV, JSON, Markdown or text");
    } else {
        lines::read(text, &mut ledger)?;
    }
    Ok(ledger.finish())
}
