//! A sheet: all that a count, an estimate or a table has to say, before any format is chosen.
//!
//! It has a series for each question. A count or an estimate is a sheet with one series.

mod figure;
mod series;

use std::collections::{BTreeMap, BTreeSet};

pub use figure::Figure;
pub use series::Series;

use crate::geometry::Rule;
use crate::problem::{Axis, By, Clauses, GridSequence, MinLength};
use crate::units::joined;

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
        for series in
            sheet.series.iter_mut().filter(|series| series.sampling.is_some() && axis.feature().is_some())
        {
            let impossible =
                values.iter().filter(|&&value| matches!(series.cell(axis, value), Figure::Impossible));
            let cells: Vec<_> = impossible.map(|&value| (value, Figure::Impossible)).collect();
            series.margins[0].extend(cells);
        }
        sheet
    }

    /// What the cells are told apart by, or `None` if only totals are shown.
    pub fn axis(&self) -> Option<Axis> {
        let totals_only = self.grids.as_ref().is_some_and(|grids| grids.totals_only);
        (!totals_only).then_some(self.series[0].question.axis)
    }

    /// Both axes, if it is a two-way table.
    pub fn two_axes(&self) -> Option<[Axis; 2]> {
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
    pub fn values(&self, axis: Axis) -> BTreeSet<u64> {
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
            return self.series[0].problem().describe_with(&self.clauses());
        };
        let lengths = match (grids.min_length, grids.max_length) {
            (MinLength::All, _) => "on all dots".to_owned(),
            (MinLength::Dots(min), Some(max)) => format!("lengths {min} to {max}"),
            (MinLength::Dots(min), None) => format!("lengths {min} and up"),
        };
        let rules = if grids.rules.len() > 1 { "rules" } else { "rule" };
        self.clauses()
            .after(format!("Patterns under the {rules} {}, {lengths}", joined(&grids.rules, " and ")))
    }

    /// The sentence that must go with counts which were not computed now.
    pub fn source(&self) -> Option<String> {
        let recorded = self.series.iter().filter(|series| series.is_recorded).count();
        let which = if recorded == self.series.len() { "The" } else { "Some" };
        self.with_wholes()
            .any(|series| series.is_recorded)
            .then(|| format!("{which} counts are from lockcount's records, and were not recomputed."))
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
            let about = if first.sampling.is_some() { "about " } else { "" };
            let unrounded =
                if first.question.axis == Axis::Feature(By::Stroke) { ", of the real length" } else { "" };
            notes.push(format!("The mean is {about}{mean:.4}{unrounded}."));
        }
        notes.extend(self.symmetries_note());
        if any(|series| series.by_length.is_empty()) {
            notes.push("A grid with fewer dots than the minimum length has 0 patterns.".to_owned());
        }
        if any(|series| series.sampling.is_none() && series.total.exact().is_none()) {
            notes.push("An unknown count is beyond the time limit or the memory.".to_owned());
        }
        notes.extend(self.sampling_note());
        if any(|series| {
            series.sampling.is_some()
                && series.by_length.values().any(|figure| matches!(figure, Figure::Unknown))
        }) {
            notes.push("No sample reached the unknown lengths, and the total leaves them out.".to_owned());
        }
        let has_gaps = first.question.axis.feature().is_some() || first.question.second.is_some();
        if has_gaps && self.series.iter().any(|series| series.sampling.is_some()) {
            notes.push("No sample reached any other value, and it may still have patterns.".to_owned());
        }
        notes
    }

    fn symmetries_note(&self) -> Option<String> {
        let mut grids = BTreeMap::<usize, Vec<String>>::new();
        for series in self.series.iter().step_by(self.rules()) {
            grids.entry(series.symmetries()?).or_default().push(series.problem().layout().to_string());
        }
        let words = |(&symmetries, names): (&usize, &Vec<String>)| {
            let noun = if symmetries == 1 { "symmetry" } else { "symmetries" };
            let place = if grids.len() > 1 { format!(" on {}", names.join(", ")) } else { String::new() };
            format!("{symmetries} {noun}{place}")
        };
        Some(format!("The classes are under {}.", joined(grids.iter().map(words), "; and under ")))
    }

    fn sampling_note(&self) -> Option<String> {
        let (seed, samples) = self.with_wholes().find_map(|series| series.sampling)?;
        let totals =
            || self.with_wholes().filter(|series| series.sampling.is_some()).map(|series| &series.total);
        let are_reliable = totals().all(Figure::is_reliable);
        if self.grids.is_none() {
            let verdict = if are_reliable { "reliable" } else { "not reliable; take more samples" };
            return Some(format!(
                "Estimated from {samples} samples with seed {seed}. The total's 95% interval is {verdict}."
            ));
        }
        let widest = totals()
            .filter_map(Figure::interval)
            .map(|interval| 100.0 * interval.half_width())
            .fold(0.0, f64::max);
        let doubt = if are_reliable { "" } else { ", and not all reliable" };
        let intervals = format!("The 95% intervals of the totals are at most ±{widest:.2}%{doubt}.");
        Some(format!("Counts marked ≈ are estimates, with seed {seed}. {intervals}"))
    }
}
