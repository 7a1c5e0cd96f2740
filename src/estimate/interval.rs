//! An estimate with its 95% interval, kept as logarithms since it may pass the range of f64.

/// Below this many independent groups, or groups that carry the weight, the spread is itself a guess.
const RELIABLE_GROUPS: f64 = 16.0;

/// An estimated count, and a 95% confidence interval for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub(super) bits: f64,
    pub(super) half_width: f64,
    pub(super) reliable: bool,
}

/// log2(2^a + 2^b).
pub(super) fn add_logs(a: f64, b: f64) -> f64 {
    let (less, more) = (a.min(b), a.max(b));
    if less == f64::NEG_INFINITY {
        more
    } else {
        more + (less - more).exp2().ln_1p() / std::f64::consts::LN_2
    }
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
    /// From the base-2 logarithms of two or more independent estimates. `None` if all are zero.
    pub(super) fn of(logs: &[f64]) -> Option<Self> {
        let largest = logs.iter().copied().filter(|log| log.is_finite()).reduce(f64::max)?;
        let groups = logs.len() as f64;
        let values = || logs.iter().map(|log| (log - largest).exp2());
        let mean = values().sum::<f64>() / groups;
        let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / (groups - 1.0);
        let carrying = (mean * groups).powi(2) / values().map(|value| value * value).sum::<f64>();
        Some(Self {
            bits: largest + mean.log2(),
            half_width: student(groups - 1.0) * (variance / groups).sqrt() / mean,
            reliable: carrying >= RELIABLE_GROUPS,
        })
    }

    /// The base-2 logarithm of the estimate.
    pub fn bits(&self) -> f64 {
        self.bits
    }

    /// Half the interval's width, as a share of the estimate.
    pub fn half_width(&self) -> f64 {
        self.half_width
    }

    /// The interval's lower and upper end. They are infinite past the range of f64, where
    /// [`Interval::ends_in_bits`] still serves.
    pub fn ends(&self) -> (f64, f64) {
        let (low, high) = self.ends_in_bits();
        (low.exp2(), high.exp2())
    }

    /// The base-2 logarithms of the ends. The lower is minus infinity if the interval reaches 0.
    pub fn ends_in_bits(&self) -> (f64, f64) {
        (self.bits + (1.0 - self.half_width).max(0.0).log2(), self.bits + (1.0 + self.half_width).log2())
    }

    /// Whether enough independent samples carry the estimate for the interval to be believed.
    pub fn reliable(&self) -> bool {
        self.reliable
    }

    /// The estimate and the interval's ends, which are rounded outwards.
    #[cfg(feature = "cli")]
    pub(crate) fn texts(&self) -> [String; 3] {
        let (low, high) = self.ends_in_bits();
        let text = |bits, round| crate::units::scientific(bits, 6, round);
        [text(self.bits, f64::round), text(low, f64::floor), text(high, f64::ceil)]
    }
}
