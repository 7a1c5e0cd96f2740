//! A file of policies: CSV with a column `policy`, and the columns of a question as `verify` reads them.

use std::collections::HashSet;

use itertools::Itertools;
use lockcount::{Clause, Result, Rule};

use super::MinLength;
use crate::input::cells::{DELIMITERS, Separator, cell_texts, is_blank};
use crate::input::csv_records::{quote_error, record};
use crate::input::quoting::{excerpt, printable};
use crate::input::text::require_whole;
use crate::table::Policy;
use crate::verify::claims::field::{Fact, Field, is_one_of, is_total, same_name, texts_of};
use crate::verify::claims::question;
use crate::verify::claims::tokens::{Token, tokens};

const COLUMNS: &str = "rule, length, min_length, max_length, start, end, prefix, include, exclude, draws, avoids, drawing, at, where or max_step";

/// The policies, and the titles and columns that were skipped. What a row does not say comes from `base`.
pub fn read(text: &str, base: &Policy) -> Result<(Vec<Policy>, Vec<String>)> {
    let text = console::strip_ansi_codes(text);
    let lines = text.lines().collect_vec();
    let Some((header_line, separator, names)) = find_header(&lines) else {
        invalid!("it has no column policy; begin with a header such as policy,where")
    };
    let mut policies = vec![];
    let mut skipped = vec![];
    let mut rows = vec![];
    let mut seen = HashSet::new();
    let mut lines = (1..).zip(lines).filter(|&(number, line)| number >= header_line || !is_blank(line));
    while let Some((number, first)) = lines.next() {
        let line = format!("line {number}");
        if number < header_line {
            if tokens(first).iter().any(|token| matches!(token, Token::Rule(_))) || first.contains("..") {
                invalid!("{line}: '{}' may be meant for every policy; put it in a column", excerpt(first));
            }
            skipped.push(line);
            continue;
        }
        let record =
            record(first.to_owned(), lines.by_ref().map(|(_, line)| Ok(line.to_owned())), separator)?;
        let row = cell_texts(&record, separator).map_err(|quote| quote_error(number, &quote))?;
        let filled = row.iter().filter(|cell| !cell.is_empty()).collect_vec();
        // Markdown underlines its header.
        let is_underline = first.contains('|') && first.chars().all(|symbol| "|-: ".contains(symbol));
        if number == header_line || filled.is_empty() || is_underline {
            continue;
        } else if is_total(filled[0]) && holds_only_sums(&row, &rows) {
            invalid!("{line}: the row '{}' seems to be a sum, and no policy; remove or rename it", filled[0]);
        }
        let policy = read_row(&names, &row, base, &mut skipped).map_err(|cause| cause.at(&line))?;
        require_whole(&policy.name, || line.clone())?;
        if policy.name.is_empty() || !seen.insert(policy.name.clone()) {
            invalid!("{line}: its name is blank or repeated; give each policy its own");
        }
        policies.push(policy);
        rows.push(row);
    }
    if policies.is_empty() {
        invalid!("it has no row below its header; add one for each policy");
    }
    Ok((policies, skipped))
}

/// Whether each cell after the row's name is the sum of several numbers above it, as a spreadsheet makes a last row.
fn holds_only_sums(row: &[String], above: &[Vec<String>]) -> bool {
    row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).skip(1).all(|(column, cell)| {
        let numbers =
            above.iter().filter_map(|row| row.get(column)?.parse::<u32>().ok()).map(u64::from).collect_vec();
        numbers.len() > 1 && cell.parse() == Ok(numbers.iter().sum::<u64>())
    })
}

/// The number of the header's line, its separator and its names. Of the lines with a cell `policy`, it is the first
/// with the most cells.
fn find_header(lines: &[&str]) -> Option<(usize, Separator, Vec<String>)> {
    let first_by = |separator: Separator| {
        (0..lines.len()).find_map(|nth| {
            let later = lines[nth + 1..].iter().map(|&line| Ok(line.to_owned()));
            let names = cell_texts(&record(lines[nth].to_owned(), later, separator).ok()?, separator).ok()?;
            names.iter().any(|name| same_name(name, "policy")).then_some((nth + 1, separator, names))
        })
    };
    DELIMITERS
        .map(Separator::Delimiter)
        .into_iter()
        .filter_map(first_by)
        .max_by_key(|(.., names)| names.len())
}

fn read_row(names: &[String], row: &[String], base: &Policy, skipped: &mut Vec<String>) -> Result<Policy> {
    let mut policy = base.clone();
    let mut facts = Vec::<Fact>::new();
    for (nth, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let Some(name) = names.get(nth) else {
            invalid!("it has more cells than the header; put quotes round a set, as in \"1,3\"")
        };
        let may_be_a_constraint =
            || Clause::parse("start", cell).is_ok() || cell.contains('=') || cell.parse::<Rule>().is_ok();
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
        policy.clauses.push(question::clause(&name, &text)?);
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
