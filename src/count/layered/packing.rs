//! The features of a pattern, packed into one number, so that a step is one addition.
//!
//! From the lowest bit up it has the pattern's *heading*, a field for each feature, and last the stroke
//! in fixed point. A step of k equal strides counts as k times one rounded stride, so that equal strokes
//! nearly always have equal numbers, and their patterns are counted together.

use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::geometry::line;
use crate::problem::{By, FeatureCalculator, Search, TABULATED_DOTS, ValueSet};

/// A stroke is packed only if its rounding error is below 2 to the minus this.
const STROKE_BITS: u32 = 30;

fn bits_for(most: u64) -> u32 {
    u64::BITS - most.leading_zeros()
}

/// The bits that hold a heading, which is one of `dots` dots, or *nowhere*.
pub fn heading_mask(dots: usize) -> u64 {
    (1 << bits_for(dots as u64)) - 1
}

#[derive(Debug)]
struct BitField {
    feature: By,
    calculator: FeatureCalculator,
    mask: u64,
    /// The bit that stands for a value of 1.
    shift: u32,
}

/// What a condition does to a field that is greater than `most`.
#[derive(Debug)]
struct Limit {
    mask: u64,
    most: u64,
    /// Whether such patterns are kept as if they had `most`. If not, they are dropped.
    is_open: bool,
}

#[derive(Debug)]
pub struct Packing {
    fields: Vec<BitField>,
    limits: Vec<Limit>,
    /// A stroke is too low by less than this, in its place.
    stroke_error: u64,
}

impl Packing {
    /// `None` if the strokes have no room, or would take too long to work out for every step.
    pub fn new(search: &Search) -> Option<Self> {
        let problem = search.problem();
        let mut lowest = bits_for(search.dots() as u64);
        let mut packing = Self { fields: vec![], limits: vec![], stroke_error: 0 };
        for &feature in &search.features {
            // There is room for one step even if no pattern has one, since every step is tabulated.
            let most = *problem.with_lengths(0, problem.max_length().max(2)).possible_values(feature).end();
            let mut shift = lowest;
            if feature == By::Stroke {
                // Each stride is too low by less than one unit, and is at least 1 long.
                shift = (u64::BITS - 1).checked_sub(bits_for(most))?;
                if shift < lowest + bits_for(most) + STROKE_BITS || search.dots() > TABULATED_DOTS {
                    return None;
                }
                packing.stroke_error = most << lowest;
            }
            let mask = (1 << (shift + bits_for(most))) - (1 << lowest);
            let upper_bound = problem.condition_on(feature).and_then(ValueSet::upper_bound);
            if let Some(upper_bound) = upper_bound.filter(|&upper_bound| upper_bound < most) {
                packing.limits.push(Limit { mask, most: ((upper_bound + 1) << shift) - 1, is_open: false });
            } else if let Some(first) = search.question.open_from(feature).filter(|&first| first <= most) {
                packing.limits.push(Limit { mask, most: first << shift, is_open: true });
            }
            packing.fields.push(BitField {
                feature,
                calculator: FeatureCalculator::by_definition(problem.layout(), feature),
                mask,
                shift,
            });
            lowest = shift + bits_for(most);
        }
        Some(packing)
    }

    fn field(&self, feature: By) -> Option<&BitField> {
        self.fields.iter().find(|field| field.feature == feature)
    }

    /// What a turn adds, which is 0 if turns are not measured.
    pub fn turn(&self) -> u64 {
        self.field(By::Turns).map_or(0, |field| 1 << field.shift)
    }

    /// What the step to `next` adds to `pattern`. Dots are the layout's.
    pub fn gain(&self, search: &Search, pattern: &[usize], next: usize) -> u64 {
        let gain = |field: &BitField| match (field.feature, pattern.last()) {
            (By::Stroke, Some(&last)) => {
                let points = search.problem().layout().points();
                let lowest = field.mask.trailing_zeros();
                let (strides, square) = line::strides([&points[last], &points[next]]);
                let stride = (BigUint::from(square) << (2 * (field.shift - lowest))).sqrt();
                (strides * u64::try_from(stride).expect("the field holds the longest step")) << lowest
            }
            _ => (field.calculator.gain(pattern, next) as u64) << field.shift,
        };
        self.fields.iter().map(gain).sum()
    }

    /// The number as the conditions keep it, or `None` if it has passed an upper bound.
    pub fn limited(&self, mut packed: u64) -> Option<u64> {
        for &Limit { mask, most, is_open } in &self.limits {
            if packed & mask > most {
                packed = is_open.then_some(packed & !mask | most)?;
            }
        }
        Some(packed)
    }

    pub fn value(&self, packed: u64, feature: By) -> u64 {
        self.field(feature).map_or(0, |field| (packed & field.mask) >> field.shift)
    }

    /// The real stroke, or 0 if that is not measured. It fails in the very rare case that rounding
    /// leaves the whole part in doubt.
    pub fn stroke(&self, packed: u64) -> Result<f64> {
        let Some(BitField { mask, shift, .. }) = self.field(By::Stroke) else { return Ok(0.0) };
        if ((packed & mask) + self.stroke_error) >> shift != (packed & mask) >> shift {
            let why = "a stroke is too close to a whole number for the layered engine";
            return Err(Error::Refused(format!("{why}; use the walk engine")));
        }
        Ok((packed & mask) as f64 / (1_u64 << shift) as f64)
    }
}
