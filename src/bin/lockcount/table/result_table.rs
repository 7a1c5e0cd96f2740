//! A result table: all that a count, an estimate or a table has to say, before any format is chosen.
//!
//! It has a series for each question. A count or an estimate is a result table with one series.

use std::collections::BTreeSet;

use itertools::Itertools;
use lockcount::{By, Clause, Question};

use super::{Figure, GridSequence, Limit, Note, Policy, Series, Source, Title, supported_digits};
use Note::*;

pub struct ResultTable {
    /// At least one: by grid, and within that by policy.
    pub series: Vec<Series>,
    /// `None` for a count or an estimate.
    pub grids: Option<Grids>,
}

/// What a table asked of all its grids.
pub struct Grids {
    pub order: Order,
    /// One for each rule, or those of a file.
    pub policies: Vec<Policy>,
    /// The rule and the lengths that the policies of a file are set against, if shares were asked for.
    pub baseline: Option<Policy>,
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

impl ResultTable {
    pub fn of_one(series: Series) -> Self {
        Self { series: vec![series], grids: None }
    }

    pub fn of_grids(series: Vec<Series>, grids: Grids) -> Self {
        let mut result_table = Self { series, grids: Some(grids) };
        // An estimate leaves out the values that no sample reached, so it must name those that are impossible.
        let axis = result_table.question().axis();
        let values = result_table.values(axis);
        for series in
            result_table.series.iter_mut().filter(|series| series.sampling.is_some() && axis.is_feature())
        {
            let impossible =
                values.iter().filter(|&&value| matches!(series.cell(axis, value), Figure::Impossible));
            let cells = impossible.map(|&value| (value, Figure::Impossible)).collect_vec();
            series.margins[0].extend(cells);
        }
        result_table
    }

    /// The first question. All have the same axes.
    pub fn question(&self) -> &Question {
        &self.series[0].question
    }

    /// What the cells are told apart by, or `None` if only totals are shown.
    pub fn axis(&self) -> Option<By> {
        let totals_only = self.grids.as_ref().is_some_and(|grids| grids.totals_only);
        (!totals_only).then_some(self.question().axis())
    }

    /// Both axes, if it is a two-way table.
    pub fn two_axes(&self) -> Option<[By; 2]> {
        let question = self.question();
        Some([question.axis(), question.second_axis()?])
    }

    pub fn has_shares(&self) -> bool {
        self.series[0].has_share()
    }

    /// What is counted.
    pub fn unit(&self) -> &'static str {
        if self.series[0].problem().is_up_to_symmetry() { "classes" } else { "patterns" }
    }

    /// The values on an axis that some series has a cell for.
    pub fn values(&self, axis: By) -> BTreeSet<u64> {
        self.series.iter().flat_map(|series| series.margin(axis).keys().copied()).collect()
    }

    /// How many rules or policies stand side by side.
    pub fn per_grid(&self) -> usize {
        self.grids.as_ref().map_or(1, |grids| grids.policies.len())
    }

    /// The policies, if they come from a file.
    pub fn named_policies(&self) -> Option<&[Policy]> {
        Some(&self.grids.as_ref()?.policies[..]).filter(|policies| !policies[0].name.is_empty())
    }

    /// `name`, and what tells the series from the others of its grid.
    pub fn with_policy(&self, name: impl ToString, series: &Series) -> String {
        let label =
            series.policy.as_deref().or((self.per_grid() > 1).then(|| series.problem().rule().name()));
        format!("{} {}", name.to_string(), label.unwrap_or_default()).trim().to_owned()
    }

    /// What tells a series from the others.
    pub fn name_of(&self, series: &Series) -> String {
        self.with_policy(series.layout(), series)
    }

    /// The clauses of every series. A named set, such as the corners, has other numbers on each grid, and then
    /// stays a name.
    pub fn clauses(&self) -> Vec<Clause> {
        let first = self.series[0].clauses();
        match &self.grids {
            _ if self.named_policies().is_some() => vec![],
            Some(grids) if self.series.iter().any(|series| series.clauses() != first) => {
                grids.policies[0].clauses.clone()
            }
            _ => first,
        }
    }

    pub fn title(&self) -> String {
        if self.named_policies().is_some() {
            return "Patterns by policy".to_owned();
        }
        let (Some(grids), [_, _, ..]) = (&self.grids, &self.series[..]) else {
            // A table by dot says how its dots are numbered, even if no constraint has any.
            let problem = self.series[0].problem();
            return problem.to_string()
                + if self.clauses() == problem.clauses() { "" } else { ", zero-based" };
        };
        let rules = grids.policies.iter().map(|policy| policy.rule).collect();
        Title { rules, clauses: self.clauses().iter().join("; "), ..grids.policies[0].title() }.to_string()
    }

    /// What each policy stands for.
    pub fn policy_notes(&self) -> Vec<String> {
        let note = |policy: &Policy| {
            let title = policy.title().to_string();
            // After an open range, a full stop would look like a third point.
            let stop = if title.ends_with('.') { "" } else { "." };
            format!("{}: {}{stop}", policy.name, title.trim_start_matches("Patterns under the "))
        };
        self.named_policies().unwrap_or_default().iter().map(note).collect()
    }

    /// The sentences that must go with counts which were not computed now.
    pub fn sources(&self) -> Vec<String> {
        let mut notes = vec![];
        for (source, all, some) in
            [(Source::BuiltIn, AllRecorded, SomeRecorded), (Source::Folder, AllFromFolder, SomeFromFolder)]
        {
            let is_from_there = |series: &Series| series.source == Some(source);
            if self.with_baselines().any(is_from_there) {
                notes.push(
                    if self.series.iter().all(|series| is_from_there(series) && series.sampling.is_none()) {
                        all
                    } else {
                        some
                    }
                    .to_string(),
                );
            }
        }
        notes
    }

    /// Every series, and those that their shares are taken of.
    fn with_baselines(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().chain(self.series.iter().filter_map(|series| series.baseline.as_deref()))
    }

    /// What a reader needs to know beside the cells and their source.
    pub fn notes(&self) -> Vec<String> {
        let first = &self.series[0];
        let mut notes = self.policy_notes();
        let any = |test: fn(&Series) -> bool| self.with_baselines().any(test);
        if let (Some(mean), None) = (first.mean, &self.grids) {
            let note = match (first.sampling.is_some(), first.question.axis() == By::Stroke) {
                (false, false) => Mean,
                (false, true) => MeanStroke,
                (true, false) => EstimatedMean,
                (true, true) => EstimatedMeanStroke,
            };
            let decimals = first.total.interval().map_or(4, |total| supported_digits(total).min(4) - 1);
            notes.push(note.with([format!("{mean:.decimals$}")]));
        }
        notes.extend(self.symmetries_note().into_iter().chain(self.sampling_note()));
        let lacks_lengths =
            |series: &Series| series.by_length.values().any(|figure| matches!(figure, Figure::Unknown));
        let has_gaps = first.question.axis().is_feature() || first.question.second_axis().is_some();
        let has_classes = first.problem().is_up_to_symmetry();
        let others = [
            (TooFewDots, any(|series| series.by_length.is_empty())),
            (BeyondTime, any(|series| matches!(series.obstacle, Some((Limit::Time, _))))),
            (BeyondMemory, any(|series| matches!(series.obstacle, Some((Limit::Memory, _))))),
            (
                UnreachedLengths,
                self.with_baselines().any(|series| series.sampling.is_some() && lacks_lengths(series)),
            ),
            (UnreachedValues, has_gaps && self.series.iter().any(|series| series.sampling.is_some())),
            (
                if has_classes { ClassesLeft } else { PatternsLeft },
                self.has_shares() && self.named_policies().is_none(),
            ),
        ];
        notes.extend(others.into_iter().filter(|&(_, applies)| applies).map(|(note, _)| note.to_string()));
        notes.extend(self.baseline_notes());
        notes
    }

    /// What the policies are set against, and why some have no share.
    fn baseline_notes(&self) -> Vec<String> {
        let Some(Grids { baseline: Some(baseline), policies, .. }) = &self.grids else { return vec![] };
        let title = baseline.title().to_string().replacen("Patterns", self.unit(), 1);
        let mut notes = vec![format!("Each policy is set against all {title}, without constraints.")];
        for (nth, policy) in policies.iter().enumerate() {
            if self.series.iter().skip(nth).step_by(policies.len()).any(|series| series.baseline.is_none()) {
                let why = if policy.rule == baseline.rule {
                    "lengths outside the table's"
                } else {
                    "another rule than the table"
                };
                notes.push(format!("The policy '{}' has no share, since it has {why}.", policy.name));
            }
        }
        notes
    }

    /// For each count that is unknown, what it would cost.
    pub fn obstacles(&self) -> impl Iterator<Item = &str> {
        self.with_baselines().filter_map(|series| Some(series.obstacle.as_ref()?.1.as_str()))
    }

    fn symmetries_note(&self) -> Option<String> {
        let by_grid: Vec<usize> =
            self.series.iter().step_by(self.per_grid()).map(Series::symmetries).collect::<Option<_>>()?;
        Some(match by_grid[0] {
            first if by_grid.iter().any(|&other| other != first) => {
                SymmetriesByGrid.with([by_grid.iter().join("/")])
            }
            1 => OneSymmetry.to_string(),
            symmetries => Symmetries.with([symmetries]),
        })
    }

    fn sampling_note(&self) -> Option<String> {
        let (seed, samples) = self.with_baselines().find_map(|series| series.sampling)?;
        let totals =
            || self.with_baselines().filter(|series| series.sampling.is_some()).map(|series| &series.total);
        let are_reliable = totals().all(Figure::is_reliable);
        if self.grids.is_none() {
            return Some(if are_reliable { Reliable } else { Unreliable }.with([samples, seed]));
        }
        let widest = totals()
            .filter_map(Figure::interval)
            .map(|interval| 100.0 * interval.half_width())
            .fold(0.0, f64::max);
        let note = if are_reliable { AllReliable } else { NotAllReliable };
        Some(note.with([seed.to_string(), format!("{widest:.2}")]))
    }
}
