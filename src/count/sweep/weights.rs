//! Features that are sums over steps, by the sweep.
//!
//! Give a step that adds w the weight y^w. The sweep then counts a polynomial in y, whose
//! coefficients are the distribution. It runs at y = 0, 1, 2, …, once more than a proven bound on the
//! degree, modulo primes, and interpolates. So the memory is that of a plain count.

use itertools::Itertools;

use crate::problem::{FeatureCalculator, Search, ValueSet};

pub struct Weights {
    /// What the prefix adds by itself.
    pub of_prefix: u64,
    /// For each dot, what the first step after the prefix adds if it goes there.
    pub of_first: Vec<usize>,
    /// For each dot, the dots that can step to it, each with what that adds.
    pub of_steps: Vec<Vec<(usize, usize)>>,
    /// No pattern adds more than this to the prefix, or those that do are not told from those that add this.
    pub degree: usize,
}

impl Weights {
    /// `None` if the search measures no feature.
    pub fn of(search: &Search) -> Option<Self> {
        let &by = search.features.first()?;
        let calculator = FeatureCalculator::by_definition(search.problem().layout(), by);
        let gain = |pattern: &[usize], dot: usize| calculator.gain(pattern, search.layout_dot(dot)) as usize;
        let steps_to = |dot: usize| {
            let rays = search.rays(dot);
            rays.iter()
                .flatten()
                .map(|&source| (source.into(), gain(&[search.layout_dot(source.into())], dot)))
                .collect()
        };
        let of_steps: Vec<Vec<(usize, usize)>> = (0..search.dots()).map(steps_to).collect();
        let of_first = (0..search.dots())
            .map(|dot| if search.starts[dot] { gain(search.prefix(), dot) } else { 0 })
            .collect_vec();
        // Each later step goes to another dot, and adds at most what the heaviest step to that does.
        let mut heaviest =
            of_steps.iter().map(|steps| steps.iter().map(|step| step.1).max().unwrap_or(0)).collect_vec();
        heaviest.sort_unstable();
        let degree = of_first.iter().max().unwrap_or(&0)
            + heaviest.iter().rev().take(search.max_length.saturating_sub(1)).sum::<usize>();
        // At y = 0 only the patterns that add nothing count, and at y = 1 all do. Some conditions need no more.
        let degree = match (
            search.problem().condition_on(by).and_then(ValueSet::upper_bound),
            search.question.open_from(by),
        ) {
            (Some(0), _) => 0,
            (_, Some(0 | 1)) => degree.min(1),
            _ => degree,
        };
        Some(Self { of_prefix: calculator.sum(search.prefix()) as u64, of_first, of_steps, degree })
    }
}

/// Turns the values of a polynomial at 0, 1, 2, … into its coefficients, modulo a prime below 2^32.
pub fn interpolate(values: &mut [u64], prime: u64) {
    let mut inverses = vec![1; values.len().max(2)];
    for number in 2..inverses.len() {
        inverses[number] =
            (prime - prime / number as u64) * inverses[(prime % number as u64) as usize] % prime;
    }
    // Newton's divided differences, and then his form multiplied out from within.
    for (gap, inverse) in inverses.iter().enumerate().take(values.len()).skip(1) {
        for nth in (gap..values.len()).rev() {
            values[nth] = (values[nth] + prime - values[nth - 1]) % prime * inverse % prime;
        }
    }
    for point in (0..values.len().saturating_sub(1)).rev() {
        for nth in point..values.len() - 1 {
            values[nth] = (values[nth] + (prime - point as u64) * values[nth + 1]) % prime;
        }
    }
}
