//! Advances a population of random patterns together, one dot at a time.
//!
//! A pattern's weight is the product of the choices that it met, and the mean weight is an unbiased
//! estimate of the count (Knuth, 1975). On large grids a few patterns come to hold all the weight.
//! Drawing the population anew in proportion to weight keeps the mean and evens the weights.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::error::Result;
use crate::geometry::Rays;
use crate::problem::Search;

fn contains(set: &[u64], dot: usize) -> bool {
    set[dot / 64] >> (dot % 64) & 1 == 1
}

fn insert(set: &mut [u64], dot: usize) {
    set[dot / 64] |= 1 << (dot % 64);
}

/// The steps from one dot. Most rays have one dot, and those are counted a word at a time.
pub struct Choices {
    lone: Vec<u64>,
    longer: Rays,
}

impl Choices {
    pub fn new<'a>(dots: usize, rays: impl Iterator<Item = &'a [u16]>) -> Self {
        let mut steps = Self { lone: vec![0; dots.div_ceil(64)], longer: Rays::default() };
        for ray in rays {
            match ray {
                &[dot] => insert(&mut steps.lone, dot.into()),
                _ => steps.longer.push(ray.iter().map(|&dot| dot.into())),
            }
        }
        steps.longer.shrink_to_fit();
        steps
    }

    /// A random legal step, and how many there were.
    fn choose(
        &self,
        visited: &[u64],
        open: &mut Vec<u16>,
        random: &mut ChaCha8Rng,
    ) -> Option<(usize, usize)> {
        open.clear();
        open.extend(
            self.longer.iter().filter_map(|ray| ray.iter().find(|&&dot| !contains(visited, dot.into()))),
        );
        let lone = || self.lone.iter().zip(visited).map(|(lone, visited)| lone & !visited);
        let choices = open.len() + lone().map(|word| word.count_ones() as usize).sum::<usize>();
        let choice = (choices > 0).then(|| random.random_range(0..choices as u32) as usize)?;
        let Some(mut skip) = choice.checked_sub(open.len()) else {
            return Some((open[choice].into(), choices));
        };
        for (nth, mut word) in lone().enumerate() {
            if let Some(rest) = skip.checked_sub(word.count_ones() as usize) {
                skip = rest;
                continue;
            }
            (0..skip).for_each(|_| word &= word - 1);
            return Some((64 * nth + word.trailing_zeros() as usize, choices));
        }
        None
    }
}

#[derive(Clone)]
struct Walker {
    visited: Vec<u64>,
    /// An index into the steps, of which the last are those that start a pattern.
    last: usize,
    weight: f64,
}

/// The base-2 logarithm of one population's estimate for each length. `go_on` may stop it.
pub fn estimate(
    search: &Search,
    steps: &[Choices],
    size: usize,
    random: &mut ChaCha8Rng,
    go_on: impl Fn() -> Result<()>,
) -> Result<Vec<f64>> {
    let newborn = Walker { visited: vec![0; search.dots().div_ceil(64)], last: search.dots(), weight: 1.0 };
    let mut walkers = vec![newborn; size];
    let mut logs = vec![f64::NEG_INFINITY; search.max_length + 1];
    let (mut scale, mut open) = (0.0, Vec::new());
    for log in &mut logs[1..] {
        go_on()?;
        let (mut total, mut ended) = (0.0, 0.0);
        for walker in walkers.iter_mut().filter(|walker| walker.weight > 0.0) {
            let Some((dot, choices)) = steps[walker.last].choose(&walker.visited, &mut open, random) else {
                walker.weight = 0.0;
                continue;
            };
            insert(&mut walker.visited, dot);
            walker.last = dot;
            walker.weight *= choices as f64;
            total += walker.weight;
            if search.ends[dot] && search.required.iter().all(|&dot| contains(&walker.visited, dot)) {
                ended += walker.weight;
            }
        }
        if total == 0.0 {
            break;
        }
        *log = scale + (ended / size as f64).log2();
        let mean = total / size as f64;
        scale += mean.log2();
        walkers.iter_mut().for_each(|walker| walker.weight /= mean);
        if walkers.iter().map(|walker| walker.weight.powi(2)).sum::<f64>() > 2.0 * size as f64 {
            walkers = resample(&walkers, random);
        }
    }
    Ok(logs)
}

/// Systematic resampling. The weights must average 1.
fn resample(walkers: &[Walker], random: &mut ChaCha8Rng) -> Vec<Walker> {
    let mut reach: f64 = random.random();
    let mut drawn = Vec::with_capacity(walkers.len());
    for walker in walkers {
        reach += walker.weight;
        drawn.resize_with(reach as usize, || Walker { weight: 1.0, ..walker.clone() });
    }
    drawn
}
