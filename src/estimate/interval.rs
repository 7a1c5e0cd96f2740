//! An estimate with its 95% interval, kept as logarithms since it may pass the range of f64.

use std::f64::consts::LN_2;

/// Below this many independent groups, or groups that carry the weight, the spread is itself a guess.
const RELIABLE_GROUPS: f64 = 16.0;

/// What no sample hit may still be hit this often on average, with 95% confidence: the rule of three.
const MISSED_HITS: f64 = 3.0;
/// An estimate that is worth fewer hits than this is not reliable, however steady the groups are.
const RELIABLE_HITS: f64 = 20.0;

/// A skewed estimate needs this many groups to carry it, or half of all if that is fewer.
const SKEWED_GROUPS: f64 = 40.0;
/// The upper end of a skewed estimate lies higher by this many times the square of its spread.
const SKEW: f64 = 4.0;

/// An estimated count, and a 95% confidence interval for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub(super) bits: f64,
    /// How far the lower end is below the estimate, as a share of it.
    below: f64,
    high_bits: f64,
    pub(super) reliable: bool,
}

/// log2(2^a + 2^b).
pub(super) fn add_logs(a: f64, b: f64) -> f64 {
    let less = a.min(b);
    let more = a.max(b);
    if less == f64::NEG_INFINITY { more } else { more + (less - more).exp2().ln_1p() / LN_2 }
}

/// Student's 97.5% quantile: exact for 1 and 2 degrees of freedom, and within 1% by Fisher's series above.
fn student(freedom: f64) -> f64 {
    match freedom {
        ..1.5 => 12.706,
        ..2.5 => 4.303,
        _ => 1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3),
    }
}

impl Interval {
    /// From the base-2 logarithms of the independent estimates of two or more groups, of which `logs` may
    /// leave out the zeros. `None` if all are zero.
    ///
    /// `hit` is the logarithm of what one more hit at each length would add. The spread of the groups cannot
    /// show what none of them has hit, so a few such hits are added to the interval.
    ///
    /// An estimate `is_skewed` under an upper bound. There most long patterns grow from a few short ones that have used
    /// little of it, and groups that lack those are both low and steady.
    pub(super) fn of(logs: &[f64], groups: usize, hit: f64, is_skewed: bool) -> Option<Self> {
        let largest = logs.iter().copied().filter(|log| log.is_finite()).reduce(f64::max)?;
        let values = || logs.iter().map(|log| (log - largest).exp2());
        let zeros = (groups - logs.len()) as f64;
        let groups = groups as f64;
        let mean = values().sum::<f64>() / groups;
        let variance = (values().map(|value| (value - mean).powi(2)).sum::<f64>() + zeros * mean * mean)
            / (groups - 1.0);
        let carrying = (mean * groups).powi(2) / values().map(|value| value * value).sum::<f64>();
        let bits = largest + mean.log2();
        let spread = student(groups - 1.0) * (variance / groups).sqrt() / mean;
        let hits = (bits - hit).exp2();
        let missed = hit + MISSED_HITS.log2();
        let (enough, above) = if is_skewed {
            ((groups / 2.0).clamp(RELIABLE_GROUPS, SKEWED_GROUPS), spread + SKEW * spread * spread)
        } else {
            (RELIABLE_GROUPS, spread)
        };
        let reliable = carrying >= enough && hits >= RELIABLE_HITS;
        Some(Self {
            bits,
            // An estimate that has only just enough hits is likelier to be too high. One with far fewer keeps its
            // lower end.
            below: spread + if reliable { MISSED_HITS / hits } else { 0.0 },
            high_bits: add_logs(bits + (1.0 + above).log2(), missed),
            reliable,
        })
    }

    /// The base-2 logarithm of the estimate.
    pub fn bits(&self) -> f64 {
        self.bits
    }

    /// Half the interval's width, as a share of the estimate. It is infinite if the interval is not reliable.
    pub fn half_width(&self) -> f64 {
        (self.below + (self.ends_in_bits().1 - self.bits).exp2() - 1.0).max(0.0) / 2.0
    }

    /// The interval's lower and upper end. They are infinite past the range of f64, where
    /// [`Interval::ends_in_bits`] still serves.
    pub fn ends(&self) -> (f64, f64) {
        let (low, high) = self.ends_in_bits();
        (low.exp2(), high.exp2())
    }

    /// The base-2 logarithms of the ends. The lower is minus infinity if the interval reaches 0. The upper is
    /// infinite if it is not reliable, since nothing then bounds what the samples missed.
    pub fn ends_in_bits(&self) -> (f64, f64) {
        (
            self.bits + (1.0 - self.below).max(0.0).log2(),
            if self.reliable { self.high_bits } else { f64::INFINITY },
        )
    }

    /// Whether enough independent samples carry the estimate, and little enough could have been missed,
    /// for the interval to be believed.
    pub fn reliable(&self) -> bool {
        self.reliable
    }
}
