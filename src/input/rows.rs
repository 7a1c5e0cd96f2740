//! The rows of a user's table, however it was saved, as cells under known column names.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::error::{Error, Result, invalid};

/// The header is looked for in this many lines.
const TITLE_LINES: usize = 200;
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Grid,
    Rows,
    Cols,
    Rule,
    Constraints,
    Length,
    MinLength,
    MaxLength,
    Status,
    Count,
}

/// Each field's names, in letters alone. A later name counts only if no earlier one is there.
const NAMES: [(Field, &[&str]); 10] = [
    (Field::Grid, &["grid", "gridsize", "size"]),
    (Field::Rows, &["rows", "row"]),
    (Field::Cols, &["cols", "columns", "col", "column"]),
    (Field::Rule, &["rule"]),
    (Field::Constraints, &["constraints"]),
    (Field::Length, &["length", "len", "lengths"]),
    (Field::MinLength, &["minlength", "minimumlength", "minlen"]),
    (Field::MaxLength, &["maxlength", "maximumlength", "maxlen"]),
    (Field::Status, &["status"]),
    (Field::Count, &["count", "counts", "patterns", "total"]),
];

/// The cells of a row that are not empty.
pub struct Row {
    pub line: usize,
    pub cells: BTreeMap<Field, String>,
}

fn letters(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Where each field is, if these cells are a header.
fn find_fields(cells: &[String]) -> Result<Option<Vec<(Field, usize)>>> {
    let names: Vec<String> = cells.iter().map(|cell| letters(cell)).collect();
    let find = |(field, aliases): &(Field, &[&str])| {
        Some((*field, aliases.iter().find_map(|alias| names.iter().position(|name| name == alias))?))
    };
    let fields: Vec<(Field, usize)> = NAMES.iter().filter_map(find).collect();
    let has = |wanted: Field| fields.iter().any(|&(field, _)| field == wanted);
    if !has(Field::Count) || !(has(Field::Grid) || has(Field::Rows) && has(Field::Cols)) {
        return Ok(None);
    }
    if let Some(&(_, column)) =
        fields.iter().find(|&&(_, column)| names[column + 1..].contains(&names[column]))
    {
        invalid!("two columns are named '{}'; rename the one that is not to be checked", cells[column]);
    }
    Ok(Some(fields))
}

/// The records of `text`, each with its line number from 1.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).map(move |record| {
        // The reader's position is before the empty lines that it skipped.
        let (line, byte) =
            record.position().map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        let skipped = text[byte..].bytes().take_while(|&byte| byte == b'\n').count();
        let cells = record.iter().map(str::trim).filter(|cell| separator != b' ' || !cell.is_empty());
        (line + skipped, cells.map(str::to_owned).collect())
    })
}

/// The line without the spaces that would hide a quote or split a cell.
fn tidy(line: &str, separator: u8) -> String {
    let separator = char::from(separator);
    if separator == ' ' {
        let joins = [
            (" x ", "x"),
            (" X ", "x"),
            (" × ", "x"),
            (" * ", "x"),
            ("min length", "min_length"),
            ("max length", "max_length"),
        ];
        return joins
            .into_iter()
            .fold(line.to_lowercase(), |line, (apart, joined)| line.replace(apart, joined));
    }
    let unpad = |cell: &'_ str| {
        if cell.trim_start().starts_with('"') { cell.trim_start().to_owned() } else { cell.to_owned() }
    };
    line.split(separator).map(unpad).collect::<Vec<_>>().join(&separator.to_string())
}

pub fn from_table(text: &str) -> Result<Vec<Row>> {
    // Spaces come last, since a title such as "Pattern count by grid" would pass for a header.
    for separators in [&SEPARATORS[..4], &SEPARATORS[4..]] {
        for (above, line) in text.lines().enumerate().take(TITLE_LINES) {
            for &separator in separators {
                let body =
                    || text.lines().skip(above).map(|line| tidy(line, separator) + "\n").collect::<String>();
                let header = records(&tidy(line, separator), separator).next().unwrap_or_default().1;
                let wordy = separator == b' '
                    && header
                        .iter()
                        .any(|word| ["by", "of", "per", "for", "the", "on"].contains(&word.as_str()));
                if let Some(fields) = find_fields(&header)?.filter(|_| !wordy) {
                    return read_rows(&body(), above, separator, &header, &fields);
                }
            }
        }
    }
    invalid!("no header was found; it needs the column `count`, and `grid` or both `rows` and `cols`")
}

fn read_rows(
    body: &str,
    above: usize,
    separator: u8,
    header: &[String],
    fields: &[(Field, usize)],
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (line, cells) in records(body, separator).skip(1).map(|(line, cells)| (above + line, cells)) {
        let first = cells.iter().find(|cell| !cell.is_empty());
        let is_rule_line = cells.concat().chars().all(|character| "-:=+ ".contains(character));
        if is_rule_line
            || first.is_some_and(|first| first.starts_with("# ") || first == "#")
            || cells == header
        {
            continue;
        }
        if cells.iter().any(|cell| {
            cell.lines().skip(1).any(|line| line.matches(char::from(separator)).count() + 1 >= header.len())
        }) {
            invalid!("line {line} opens a quote that swallows the rows after it; close or remove it");
        }
        // A count that is split by its commas spills into the next column.
        let spills = |&(field, column): &(Field, usize)| {
            let is_group = |cell: &String| cell.len() == 3 && cell.bytes().all(|byte| byte.is_ascii_digit());
            field == Field::Count
                && header.get(column + 1).is_none_or(String::is_empty)
                && cells.get(column + 1).is_some_and(is_group)
        };
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty())
            || separator == b',' && fields.iter().any(spills)
        {
            invalid!(
                "line {line} has more cells than the header; put quotes round a cell that holds the separator, as in \"389,112\""
            );
        }
        let cell = |&(field, column): &(Field, usize)| {
            Some((field, cells.get(column).filter(|cell| !cell.is_empty())?.clone()))
        };
        rows.push(Row { line, cells: fields.iter().filter_map(cell).collect() });
    }
    Ok(rows)
}

/// The rows of our JSON, or of a list of objects whose keys are the columns of a table.
pub fn from_json(text: &str) -> Result<Vec<Row>> {
    let value: Value = serde_json::from_str(text)
        .map_err(|cause| Error::Invalid(format!("it is not valid JSON: {cause}")))?;
    let mut reader = JsonReader { text, at: 0, line: 1, rows: Vec::new() };
    reader.read(&value, &BTreeMap::new(), None);
    Ok(reader.rows)
}

/// Finds the line of each count by searching for them in the order in which they are read.
struct JsonReader<'a> {
    text: &'a str,
    at: usize,
    line: usize,
    rows: Vec<Row>,
}

impl JsonReader<'_> {
    /// `endpoint` is `start` or `end` within a table by dot.
    fn read(&mut self, value: &Value, inherited: &BTreeMap<Field, String>, endpoint: Option<&str>) {
        let Value::Object(object) = value else {
            return value
                .as_array()
                .into_iter()
                .flatten()
                .for_each(|item| self.read(item, inherited, endpoint));
        };
        let field_of = |key: &str| {
            NAMES
                .iter()
                .find(|(_, aliases)| aliases.contains(&letters(key).as_str()))
                .map(|(field, _)| *field)
        };
        let scalar =
            |value: &Value| value.as_str().map(str::to_owned).or(value.as_number().map(ToString::to_string));
        let mut cells = inherited.clone();
        cells.remove(&Field::Status);
        cells.extend(object.iter().filter_map(|(key, value)| {
            Some((field_of(key)?, scalar(value).filter(|text| !text.is_empty())?))
        }));
        cells.remove(&Field::Count);
        if cells.contains_key(&Field::Length) {
            cells.retain(|field, _| !matches!(field, Field::MinLength | Field::MaxLength));
        }
        if object.get("zero_based") == Some(&Value::Bool(true)) {
            cells.entry(Field::Constraints).or_insert("zero-based".to_owned());
        }
        if let (Some(endpoint), Some(dot)) = (endpoint, object.get("dot")) {
            let others = cells.get(&Field::Constraints).map_or("", String::as_str);
            cells.insert(Field::Constraints, format!("{endpoint} {dot}; {others}"));
        }
        for (key, value) in object {
            if let Some(count) = scalar(value).filter(|_| field_of(key) == Some(Field::Count)) {
                self.skip_to(&format!("\"{key}\""));
                let cells = cells.clone().into_iter().chain([(Field::Count, count)]).collect();
                self.rows.push(Row { line: self.line, cells });
            } else if value.is_array() {
                self.read(value, &cells, object.get("by").and_then(Value::as_str));
            }
        }
    }

    fn skip_to(&mut self, key: &str) {
        let passed = self.text[self.at..].find(key).map_or(0, |found| found + key.len());
        self.line += self.text[self.at..][..passed].matches('\n').count();
        self.at += passed;
    }
}
