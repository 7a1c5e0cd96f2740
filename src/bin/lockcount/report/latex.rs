//! Tables as LaTeX with booktabs. The output compiles by itself, and can also be `\input`.

use itertools::Itertools;

use super::captions::Rendered;
use super::style::{SUPERSCRIPTS, Style, groups, raised};
use super::table::{Room, Table};
use crate::table::ResultTable;

/// A `tabular` cannot break across pages, so a long table is set as several.
const LINES_PER_PAGE: usize = 40;
/// A longer count goes on in the next line.
const DIGITS_PER_LINE: usize = 40;

const OPENING: &str = r"% Compile this file by itself, or \input it into a document that loads booktabs.
\ifdefined\section\else
  \documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{booktabs}
  \def\lockcountend{\end{document}}\begin{document}
\fi
";
/// Sets the table that `\lockcounttable` holds in the largest of four sizes that fits the line.
const FITTED: &str = r"\def\lockcountfit#1{\ifdim\wd0>\linewidth\sbox0{#1\tabcolsep=3pt\lockcounttable}\fi}%
\sbox0{\lockcounttable}\lockcountfit\small\lockcountfit\footnotesize\lockcountfit\scriptsize\usebox0
";
const CLOSING: &str = "\\csname lockcountend\\endcsname\n";

/// The Latin letters and quotation marks that LaTeX's default font encoding lacks, and those that it has in none.
const ONLY_IN_T1: &str = "ÐðÞþĄąĐđĘęĮįŊŋŲų«»‹›‚„";
const NOT_IN_LATEX: &str = "ĦħĸĿŀŉŦŧſ";

fn escape(text: &str) -> String {
    let characters = text.chars().collect_vec();
    let power = |at: usize| {
        characters.get(at).and_then(|raised| {
            SUPERSCRIPTS
                .iter()
                .chain(&['⁻'])
                .zip("0123456789-".chars())
                .find(|(symbol, _)| *symbol == raised)
                .map(|(_, plain)| plain)
        })
    };
    let escape = |(at, &character): (usize, &char)| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '<' | '>' | '|' => format!("${character}$"),
        '[' | ']' | '*' | '`' => format!("{{{character}}}"),
        '×' => r"$\times$".to_owned(),
        _ if let Some(digit) = power(at) => {
            let open = if power(at.wrapping_sub(1)).is_none() { "$^{" } else { "" };
            format!("{open}{digit}{}", if power(at + 1).is_none() { "}$" } else { "" })
        }
        '≈' => r"$\approx$".to_owned(),
        '±' => r"$\pm$".to_owned(),
        '†' => r"$^\dagger$".to_owned(),
        '≤' => r"$\leq$".to_owned(),
        '≥' => r"$\geq$".to_owned(),
        '→' => r"$\rightarrow$".to_owned(),
        '–' => "--".to_owned(),
        '"' => r"\texttt{\char34}".to_owned(),
        // Two hyphens would become a dash, and two apostrophes a quotation mark.
        '-' | '\'' if characters.get(at + 1) == Some(&character) => format!("{character}{{}}"),
        _ if ONLY_IN_T1.contains(character) => format!(r"{{\fontencoding{{T1}}\selectfont {character}}}"),
        ' '..='ſ' | '—' | '‘' | '’' | '“' | '”' | '…' | '€'
            if !character.is_control() && !NOT_IN_LATEX.contains(character) =>
        {
            character.to_string()
        }
        // pdfLaTeX stops at most other characters.
        _ => format!("(U+{:04X})", u32::from(character)),
    };
    characters.iter().enumerate().map(escape).collect()
}

/// Text that may begin with a grid, which gets a sign of multiplication.
fn with_times(text: &str) -> String {
    let (first, rest) = text.split_at(text.find([' ', ',']).unwrap_or(text.len()));
    let is_grid = first.split('x').all(|side| side == "N" || side.parse::<usize>().is_ok());
    if is_grid { first.replace('x', "×") + rest } else { text.to_owned() }
}

/// A cell with a power of ten for `9.11e-7`, and a dash for `0..2`.
fn typeset(cell: &str) -> String {
    let number = cell.trim_start_matches('≈').trim_end_matches(['%', '†']);
    match (number.split_once('e'), number.split_once("..")) {
        (Some((digits, exponent)), _) if digits.parse::<f64>().is_ok() && exponent.parse::<i32>().is_ok() => {
            cell.replace(number, &format!("{digits}×10{}", raised(exponent)))
        }
        (_, Some((first, last))) if first.parse::<u64>().is_ok() && last.parse::<u64>().is_ok() => {
            format!("{first}–{last}")
        }
        _ => with_times(cell),
    }
}

/// The lines of one row: more than one if a count is too long for the page. A policy's name stays as it was typed.
fn lines(row: &[String], header: &[String]) -> Vec<String> {
    let pieces = |(cell, column): (&String, &String)| {
        if column == "policy" {
            vec![escape(cell)]
        } else if cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b',') {
            groups(cell, DIGITS_PER_LINE)
        } else {
            vec![escape(&typeset(cell))]
        }
    };
    let cells: Vec<Vec<String>> = row.iter().zip(header).map(pieces).collect();
    let line = |nth: usize| cells.iter().map(|pieces| pieces.get(nth).map_or("", String::as_str)).join(" & ");
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(|nth| format!("{} \\\\\n", line(nth))).collect()
}

pub fn render(result_table: &ResultTable, style: Style) -> Rendered {
    let mut table = Table::of(result_table, style, Room::Column);
    let mut body = table.rows.iter().flat_map(|row| lines(row, &table.header)).collect_vec();
    let mut footer = table.footer.iter().flat_map(|row| lines(row, &table.header)).collect_vec();
    if let Some(first) = footer.first_mut() {
        first.insert_str(0, "\\midrule\n");
    }
    body.append(&mut footer);
    if body.len() > table.rows.len() + table.footer.len() {
        table.captions.notes.push("A long count goes on in the lines below it.".to_owned());
    }
    let columns: String =
        (0..table.header.len()).map(|column| if table.is_numbers(column) { 'r' } else { 'l' }).collect();
    let header = lines(&table.header, &table.header).concat();
    let (shown, hidden) = table.captions.shown_and_hidden();
    let pages = body.len().div_ceil(LINES_PER_PAGE).max(1);
    let page = |nth: usize| {
        let rows = body.chunks(LINES_PER_PAGE).nth(nth).unwrap_or_default().concat();
        let continued = if nth > 0 { " (continued)" } else { "" };
        let notes = if nth + 1 == pages { &shown[..] } else { &[] };
        let notes: String = notes
            .iter()
            .map(|note| format!("\\par\\smallskip{{\\footnotesize {}\\par}}\n", escape(note)))
            .collect();
        let title = table.captions.title.as_deref().map(|title| escape(&with_times(title)));
        let title = title.map(|title| format!("{title}{continued}\\par\\nopagebreak\\smallskip\n"));
        format!(
            "\\begin{{center}}\n{}\\def\\lockcounttable{{\\begin{{tabular}}{{@{{}}{columns}@{{}}}}\n\
             \\toprule\n{header}\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}}}%\n{FITTED}{notes}\\end{{center}}\n",
            title.unwrap_or_default()
        )
    };
    let comments: String = hidden.into_iter().map(|note| format!("% {note}\n")).collect();
    let text = format!("{comments}{OPENING}{}{CLOSING}", (0..pages).map(page).collect::<String>());
    table.captions.output(text)
}
