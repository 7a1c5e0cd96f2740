//! A sheet: all that a count, an estimate or a table has to say, before any format is chosen.
//!
//! It has a series for each question. A count or an estimate is a sheet with one series.

mod figure;
mod notes;
mod sequence;
mod series;

use std::collections::BTreeSet;

pub use figure::Figure;
pub use notes::{FRACTION_COLUMNS, Note, SAMPLING_COLUMNS};
pub use sequence::{CONTINUED, Indexing, Sequence, Subject};
pub use series::{Series, Source};

use lockcount::internal::{Clauses, GridSequence, MinLength, Title, joined};
use lockcount::{By, Rule};

pub struct Sheet {
    /// At least one: by grid, and within that by rule.
    pub series: Vec<Series>,
    /// `None` for a count or an estimate.
    pub grids: Option<Grids>,
}

/// What a table asked of all its grids, before each clamped the lengths and numbered the dots.
pub struct Grids {
    pub order: Order,
    pub rules: Vec<Rule>,
    pub min_length: MinLength,
    pub max_length: Option<usize>,
    pub clauses: Clauses,
    /// Whether each grid shows nothing but its total.
    pub totals_only: bool,
}

/// How the grids were asked for.
pub enum Order {
    Listed,
    /// With N counting up from the given number.
    Sequence(GridSequence, usize),
    /// Several numbers of rows, each with several numbers of columns.
    Array,
}

impl Sheet {
    pub fn of_one(series: Series) -> Self {
        Self { series: vec![series], grids: None }
    }

    pub fn of_grids(series: Vec<Series>, grids: Grids) -> Self {
        let mut sheet = Self { series, grids: Some(grids) };
        // An estimate leaves out the values that no sample reached, so it must name those that are impossible.
        let (axis, values) = (sheet.series[0].question.axis, sheet.values(sheet.series[0].question.axis));
        for series in sheet.series.iter_mut().filter(|series| series.sampling.is_some() && axis.is_feature())
        {
            let impossible =
                values.iter().filter(|&&value| matches!(series.cell(axis, value), Figure::Impossible));
            let cells: Vec<_> = impossible.map(|&value| (value, Figure::Impossible)).collect();
            series.margins[0].extend(cells);
        }
        sheet
    }

    /// What the cells are told apart by, or `None` if only totals are shown.
    pub fn axis(&self) -> Option<By> {
        let totals_only = self.grids.as_ref().is_some_and(|grids| grids.totals_only);
        (!totals_only).then_some(self.series[0].question.axis)
    }

    /// Both axes, if it is a two-way table.
    pub fn two_axes(&self) -> Option<[By; 2]> {
        let question = &self.series[0].question;
        Some([question.axis, question.second?])
    }

    pub fn has_shares(&self) -> bool {
        self.series[0].whole.is_some()
    }

    /// What is counted.
    pub fn unit(&self) -> &'static str {
        if self.series[0].problem().constraints().up_to_symmetry { "classes" } else { "patterns" }
    }

    /// The values on an axis that some series has a cell for.
    pub fn values(&self, axis: By) -> BTreeSet<u64> {
        self.series.iter().flat_map(|series| series.margin(axis).keys().copied()).collect()
    }

    /// Every cell and every total.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.series
            .iter()
            .flat_map(|series| series.cells().values().chain(series.pairs.values()).chain([&series.total]))
    }

    /// How many rules stand side by side.
    pub fn rules(&self) -> usize {
        self.grids.as_ref().map_or(1, |grids| grids.rules.len())
    }

    /// `name`, and the series' rule if the sheet has several.
    pub fn with_rule(&self, name: impl ToString, series: &Series) -> String {
        let name = name.to_string();
        if self.rules() > 1 { format!("{name} {}", series.problem().rule()).trim().to_owned() } else { name }
    }

    /// What tells a series from the others.
    pub fn name_of(&self, series: &Series) -> String {
        self.with_rule(series.problem().layout(), series)
    }

    /// The clauses of every series. A named set, such as the corners, has other numbers on each grid, and then stays a name.
    pub fn clauses(&self) -> Clauses {
        let first = self.series[0].clauses();
        match &self.grids {
            Some(grids) if self.series.iter().any(|series| series.clauses() != first) => {
                grids.clauses.clone()
            }
            _ => first,
        }
    }

    pub fn title(&self) -> String {
        let (Some(grids), [_, _, ..]) = (&self.grids, &self.series[..]) else {
            return self.series[0].problem().title(&self.clauses()).to_string();
        };
        let min_length = if let MinLength::Dots(fewest) = grids.min_length { Some(fewest) } else { None };
        let (rules, max_length, clauses) =
            (grids.rules.clone(), grids.max_length, self.clauses().to_string());
        Title { grid: None, rules, min_length, max_length, clauses }.to_string()
    }

    /// The sentences that must go with counts which were not computed now.
    pub fn sources(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (source, all, some) in [
            (Source::BuiltIn, Note::AllRecorded, Note::SomeRecorded),
            (Source::Folder, Note::AllFromFolder, Note::SomeFromFolder),
        ] {
            let is_from_there = |series: &Series| series.source == Some(source);
            if self.with_wholes().any(is_from_there) {
                notes.push(if self.series.iter().all(is_from_there) { all } else { some }.to_string());
            }
        }
        notes
    }

    /// Every series, and those that their shares are taken of.
    fn with_wholes(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().chain(self.series.iter().filter_map(|series| series.whole.as_deref()))
    }

    /// What a reader needs to know beside the cells and their source.
    pub fn notes(&self) -> Vec<String> {
        let (first, mut notes) = (&self.series[0], Vec::new());
        let any = |test: fn(&Series) -> bool| self.with_wholes().any(test);
        if let (Some(mean), None) = (first.mean, &self.grids) {
            let note = match (first.sampling.is_some(), first.question.axis == By::Stroke) {
                (false, false) => Note::Mean,
                (false, true) => Note::MeanStroke,
                (true, false) => Note::EstimatedMean,
                (true, true) => Note::EstimatedMeanStroke,
            };
            notes.push(note.with([format!("{mean:.4}")]));
        }
        notes.extend(self.symmetries_note().into_iter().chain(self.sampling_note()));
        let lacks_lengths =
            |series: &Series| series.by_length.values().any(|figure| matches!(figure, Figure::Unknown));
        let has_gaps = first.question.axis.is_feature() || first.question.second.is_some();
        let has_classes = first.problem().constraints().up_to_symmetry;
        let others = [
            (Note::TooFewDots, any(|series| series.by_length.is_empty())),
            (Note::Unknown, any(|series| series.sampling.is_none() && series.total.exact().is_none())),
            (
                Note::UnreachedLengths,
                self.with_wholes().any(|series| series.sampling.is_some() && lacks_lengths(series)),
            ),
            (Note::UnreachedValues, has_gaps && self.series.iter().any(|series| series.sampling.is_some())),
            (if has_classes { Note::ClassesLeft } else { Note::PatternsLeft }, self.has_shares()),
        ];
        notes.extend(others.into_iter().filter(|&(_, applies)| applies).map(|(note, _)| note.to_string()));
        notes
    }

    fn symmetries_note(&self) -> Option<String> {
        let by_grid: Vec<usize> =
            self.series.iter().step_by(self.rules()).map(Series::symmetries).collect::<Option<_>>()?;
        Some(match by_grid[0] {
            first if by_grid.iter().any(|&other| other != first) => {
                Note::SymmetriesByGrid.with([joined(by_grid, "/")])
            }
            1 => Note::OneSymmetry.to_string(),
            symmetries => Note::Symmetries.with([symmetries]),
        })
    }

    fn sampling_note(&self) -> Option<String> {
        let (seed, samples) = self.with_wholes().find_map(|series| series.sampling)?;
        let totals =
            || self.with_wholes().filter(|series| series.sampling.is_some()).map(|series| &series.total);
        let are_reliable = totals().all(Figure::is_reliable);
        if self.grids.is_none() {
            return Some(if are_reliable { Note::Reliable } else { Note::Unreliable }.with([samples, seed]));
        }
        let widest = totals()
            .filter_map(Figure::interval)
            .map(|interval| 100.0 * interval.half_width())
            .fold(0.0, f64::max);
        let note = if are_reliable { Note::AllReliable } else { Note::NotAllReliable };
        Some(note.with([seed.to_string(), format!("{widest:.2}")]))
    }
}
