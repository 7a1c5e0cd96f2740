//! A file of policies: CSV with a column `policy`, and the columns of a question as `verify` reads them.

use std::collections::HashSet;

use lockcount::internal::{DELIMITERS, DotSet, MinLength, excerpt, invalid, joined, printable};
use lockcount::{Result, Rule};

use crate::claims::field::{Fact, Field, is_one_of, same_name, texts_of};
use crate::claims::question;
use crate::claims::tokens::{Token, tokens};
use crate::result_table::Policy;

const COLUMNS: &str =
    "rule, length, min_length, max_length, start, end, prefix, include, exclude, at, where or max_step";

/// The policies, and the titles and columns that were skipped. What a row does not say comes from `base`.
pub fn read(text: &str, base: &Policy) -> Result<(Vec<Policy>, Vec<String>)> {
    let text = console::strip_ansi_codes(text);
    let is_header = |row: &csv::StringRecord| row.iter().any(|name| same_name(name, "policy"));
    let rows_by = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let rows = Vec::from_iter(reader.from_reader(text.as_bytes()).into_records().flatten());
        let header = rows.iter().position(is_header)?;
        Some((rows, header))
    };
    let tables = DELIMITERS.into_iter().filter_map(|delimiter| rows_by(delimiter as u8));
    let Some((rows, header)) = tables.max_by_key(|(rows, header)| rows[*header].len()) else {
        invalid!("it has no column policy; begin with a header such as policy,where")
    };
    let names = &rows[header];
    let mut policies = Vec::new();
    let mut skipped = Vec::new();
    let mut seen = HashSet::new();
    for (nth, row) in rows.iter().enumerate().filter(|(nth, row)| *nth != header && !is_blank(row)) {
        let line = format!("line {}", row.position().map_or(0, csv::Position::line));
        if nth < header {
            let title = joined(row, " ");
            if tokens(&title).iter().any(|token| matches!(token, Token::Rule(_))) || title.contains("..") {
                invalid!("{line}: '{}' may be meant for every policy; put it in a column", excerpt(&title));
            }
            skipped.push(line);
            continue;
        }
        let policy = read_row(names, row, base, &mut skipped).map_err(|cause| cause.at(&line))?;
        if policy.name.is_empty() || !seen.insert(policy.name.clone()) {
            invalid!("{line}: its name is blank or repeated; give each policy its own");
        }
        policies.push(policy);
    }
    if policies.is_empty() {
        invalid!("it has no row below its header; add one for each policy");
    }
    Ok((policies, skipped))
}

/// Whether a row is empty, or the fence of a block of Markdown.
fn is_blank(row: &csv::StringRecord) -> bool {
    row.as_slice().is_empty() || row.as_slice().starts_with("```")
}

fn read_row(
    names: &csv::StringRecord,
    row: &csv::StringRecord,
    base: &Policy,
    skipped: &mut Vec<String>,
) -> Result<Policy> {
    let mut policy = base.clone();
    let mut facts = Vec::<Fact>::new();
    for (nth, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let Some(name) = names.get(nth) else {
            invalid!("it has more cells than the header; put quotes round a set, as in \"1,3\"")
        };
        let may_be_a_constraint =
            || cell.parse::<DotSet>().is_ok() || cell.contains('=') || Rule::named(cell).is_some();
        match Field::named(name) {
            _ if same_name(name, "policy") && policy.name.is_empty() => policy.name = printable(cell),
            Some(Field::Dots) => facts.push((Field::Length, cell.into())),
            Some(
                field @ (Field::Rule
                | Field::Length
                | Field::MinLength
                | Field::MaxLength
                | Field::Constraints
                | Field::Clause(_)
                | Field::On(_)),
            ) => {
                facts.push((field, cell.into()));
            }
            // pandas writes its index in a first column without a name.
            None if nth == 0 && name.is_empty() => {}
            None if !may_be_a_constraint() => {
                let column = format!("the column '{}'", excerpt(name));
                skipped.extend((!skipped.contains(&column)).then_some(column));
            }
            _ => invalid!(
                "the column '{}' is none of a policy's; remove it, or name it {COLUMNS}",
                excerpt(name)
            ),
        }
    }
    for (name, text) in question::constraints(&facts) {
        policy.clauses.0.push(question::clause(&name, &text)?);
    }
    if texts_of(&facts, Field::Rule).next().is_some() {
        policy.rule = question::rule(&facts)?;
    }
    let (least, most) = question::lengths(&facts, usize::MAX)?;
    let on_all_dots = texts_of(&facts, Field::MinLength).any(|text| is_one_of(text, &["all"]));
    policy.min_length =
        if on_all_dots { MinLength::All } else { least.map_or(base.min_length, MinLength::Dots) };
    policy.max_length = most.or(base.max_length).filter(|&most| most < usize::MAX);
    Ok(policy)
}
