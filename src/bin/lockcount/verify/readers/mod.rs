//! The forms in which a table of counts may be written. Each hands its rows, and all else, to a ledger.

mod andlock;
mod columns;
mod header;
mod headerless;
mod json;
mod lines;
mod own;

use lockcount::Result;

use crate::verify::claims::ledger::Ledger;
use crate::verify::claims::resolver::FirstReading;
use crate::verify::claims::{Claims, Flags};

/// A later row can change what an earlier one means: it may show that the column `dots` holds lengths, or that the file is
/// about several layouts. Such a file is read again with that knowledge, so that no row need be kept.
pub fn read(text: &str, flags: &Flags) -> Result<Claims> {
    let (claims, first_reading) = read_once(text, flags, FirstReading::default())?;
    if first_reading == FirstReading::default() {
        return Ok(claims);
    }
    drop(claims);
    Ok(read_once(text, flags, first_reading)?.0)
}

fn read_once(text: &str, flags: &Flags, first_reading: FirstReading) -> Result<(Claims, FirstReading)> {
    let mut ledger = Ledger::new(flags, first_reading);
    let start = text.trim_start();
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
