//! Reads back the sentences that our own tables have: titles, notes, and what the index of a b-file stands for.

use itertools::Itertools;
use lockcount::{By, Layout, Result, parse_ranges};
use strum::VariantArray;

use crate::table::{ANTIDIAGONALS, GridSequence, Indexing, Note, Sequence, Title};

/// What one term counts, besides what the title says.
pub struct TermSubject {
    pub grid: Option<String>,
    pub value: Option<(By, usize)>,
}

impl Title {
    /// The reverse of how it displays, for text in lower case. `None` if that is no title.
    pub fn parse(text: &str) -> Option<Self> {
        let is_grid = |grid: &str| grid.starts_with("layout ") || Layout::sides_in(grid).is_ok();
        let (grid, rest) = match text.strip_prefix("patterns under the rule") {
            Some(rest) => (None, rest.trim_start_matches('s')),
            None => text
                .rsplit_once(", rule ")
                .filter(|(grid, _)| is_grid(grid))
                .map(|(grid, rest)| (Some(grid.to_owned()), rest))?,
        };
        let (rules, rest) = rest.split_once(", ")?;
        let (lengths, clauses) = rest.split_once(", ").unwrap_or((rest, ""));
        let number = |digits: &str| digits.parse().ok().map(Some);
        let (min_length, max_length) = match lengths.split(' ').collect_vec()[..] {
            ["on", "all", "dots"] => (None, None),
            ["lengths", min, "and", "up"] => (number(min)?, None),
            ["length", only] => (number(only)?, number(only)?),
            ["lengths", min, "to", max] => (number(min)?, number(max)?),
            _ => return None,
        };
        let rules = rules.split(" and ").map(|name| name.parse().ok()).collect::<Option<_>>()?;
        Some(Self { grid, rules, min_length, max_length, clauses: clauses.to_owned() })
    }
}

impl Note {
    /// The note that a line is, in any letter case.
    pub fn parse(line: &str) -> Option<Self> {
        let after_number = |text: &str| {
            let number =
                text.split(|symbol: char| !symbol.is_ascii_digit() && !"./".contains(symbol)).next()?;
            Some(number.trim_end_matches('.').len()).filter(|&length| length > 0)
        };
        let line = line.to_lowercase();
        Self::VARIANTS.iter().copied().find(|note| {
            let pattern = note.to_string().to_lowercase();
            let mut pieces = pattern.split('#');
            let rest = pieces.next().and_then(|first| line.strip_prefix(first));
            pieces.fold(rest, |rest, piece| rest?[after_number(rest?)?..].strip_prefix(piece)) == Some("")
        })
    }
}

impl Indexing {
    /// The reverse of how it displays, for text in lower case.
    pub fn parse(text: &str) -> Option<Self> {
        let signed = |shift: &str| shift.replace(' ', "").parse::<i32>().ok().map(|shift| shift as isize);
        let (words, shift) = if let Some((words, first)) = text.split_once("; the first index is ") {
            (words.to_owned(), signed(first)? - 1)
        } else if let Some((change, _)) = text.split_once(" (n ").and_then(|(_, rest)| rest.split_once(')')) {
            (text.replace(&format!("(n {change})"), "n"), -signed(change)?)
        } else {
            (text.to_owned(), 0)
        };
        Some(Self { sequence: Sequence::parse(&words)?, shift })
    }

    pub fn subject(&self, index: usize) -> Result<TermSubject> {
        let Some(n) = index.checked_add_signed(-self.shift) else {
            invalid!("the index {index} is below the first")
        };
        let of_grid = |grid: String| Some(TermSubject { grid: Some(grid), value: None });
        let subject = match &self.sequence {
            &Sequence::Values(axis) => Some(TermSubject { grid: None, value: Some((axis, n)) }),
            Sequence::Sides(grids) => of_grid(grids.sides(n).iter().join("x")),
            Sequence::Listed(grids) => grids.get(n.wrapping_sub(1)).cloned().and_then(of_grid),
            Sequence::Antidiagonals if (1..1 << 24).contains(&n) => {
                let before = ((8 * n - 7).isqrt() - 1) / 2;
                let rows = n - before * (before + 1) / 2;
                of_grid(format!("{rows}x{}", before + 2 - rows))
            }
            Sequence::Antidiagonals => None,
            Sequence::Triangle(axis, rows) => {
                let mut before = n.wrapping_sub(1);
                rows.iter().find_map(|(grid, values)| {
                    let value = values.clone().nth(before);
                    before = before.saturating_sub((values.end() - values.start()).saturating_add(1));
                    Some(TermSubject { value: Some((*axis, value?)), grid: Some(grid.clone()) })
                })
            }
        };
        let Some(subject) = subject else { invalid!("the title names no grid for the index {index}") };
        Ok(subject)
    }
}

impl Sequence {
    fn parse(words: &str) -> Option<Self> {
        if let Some(grids) = words.strip_prefix("in the order ") {
            return Some(Self::Listed(grids.split(", ").map(str::to_owned).collect()));
        } else if words.eq_ignore_ascii_case(ANTIDIAGONALS) {
            return Some(Self::Antidiagonals);
        } else if let Some(grids) = words.strip_prefix("a(n) is the total on ") {
            return GridSequence::parse(grids).ok()?.map(Self::Sides);
        } else if let Some(triangle) = words.strip_prefix("the triangle of patterns by ") {
            let (axis, rows) = triangle.split_once(" k, read by rows: ")?;
            let row = |row: &str| {
                let (grid, values) = row.rsplit_once(" for k = ")?;
                Some((grid.to_owned(), parse_ranges(values).ok()?.pop()?))
            };
            return Some(Self::Triangle(
                axis.parse().ok()?,
                rows.split(", ").map(row).collect::<Option<_>>()?,
            ));
        }
        match words.strip_prefix("a(n) is the number of patterns ")?.split(' ').collect_vec()[..] {
            ["of" | "with", axis, "n"] | ["that", axis, "on", "dot", "n"] => {
                axis.parse().ok().map(Self::Values)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use lockcount::Rule;

    use super::Title;

    #[test]
    fn a_printed_title_gives_that_title_again() {
        let grids = [None, Some("3x4"), Some("layout a, rule b")];
        let lengths = [(None, None), (Some(0), None), (Some(4), Some(4)), (Some(4), Some(12))];
        let clauses = ["", "start 1,3; where turns=2..; up-to-symmetry"];
        for (grid, rule, (min_length, max_length), clauses) in iproduct!(grids, Rule::ALL, lengths, clauses) {
            let (grid, clauses) = (grid.map(str::to_owned), clauses.to_owned());
            let title = Title { grid, rules: vec![rule], min_length, max_length, clauses };
            assert_eq!(Title::parse(&title.to_string().to_lowercase()), Some(title));
        }
    }
}
