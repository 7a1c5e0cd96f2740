//! One cell of a result table.

use std::f64::consts::LOG10_2;

use lockcount::Interval;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The base-2 logarithm of a count of any size. Minus infinity for 0.
pub fn log2(count: &BigUint) -> f64 {
    let dropped = count.bits().saturating_sub(64);
    (count >> dropped).to_f64().map_or(f64::NAN, f64::log2) + dropped as f64
}

static ZERO: BigUint = BigUint::ZERO;

/// What is known about one count.
#[derive(Clone, Debug)]
pub enum Figure {
    Exact(BigUint),
    Estimate(Interval),
    Unknown,
    /// No pattern can have this value. It is a dash for readers, and an exact 0 for programs.
    Impossible,
}

/// The significant digits of an estimate that its interval supports: down to the first digit of the half-width.
pub fn supported_digits(interval: &Interval) -> usize {
    let magnitude = |bits: f64| (bits * LOG10_2).floor();
    let digits = magnitude(interval.bits()) - magnitude(interval.bits() + interval.half_width().log2()) + 1.0;
    (digits as usize).clamp(2, 6)
}

impl Figure {
    pub fn status(&self) -> &'static str {
        match self {
            Self::Exact(_) | Self::Impossible => "exact",
            Self::Estimate(_) => "estimate",
            Self::Unknown => "unknown",
        }
    }

    pub fn exact(&self) -> Option<&BigUint> {
        match self {
            Self::Exact(count) => Some(count),
            Self::Impossible => Some(&ZERO),
            Self::Estimate(_) | Self::Unknown => None,
        }
    }

    pub fn interval(&self) -> Option<&Interval> {
        if let Self::Estimate(interval) = self { Some(interval) } else { None }
    }

    pub fn is_reliable(&self) -> bool {
        self.exact().is_some() || self.interval().is_some_and(Interval::reliable)
    }

    /// Whether it is an estimate whose interval is not to be believed.
    pub fn is_unreliable(&self) -> bool {
        self.interval().is_some_and(|interval| !interval.reliable())
    }

    /// Its share of `baseline`, unless one of them is unknown or the whole is zero. The error of an estimate
    /// cannot take it above 1, and the rounding of an exact part cannot take it to 1. Classes under fewer symmetries
    /// can outnumber the baseline's, and are then no share of those.
    pub fn share_of(&self, baseline: &Self) -> Option<f64> {
        let most = match self.exact().zip(baseline.exact()) {
            Some((part, whole)) if part > whole => return None,
            Some((part, whole)) if part < whole => 1.0 - 1e-15,
            _ => 1.0,
        };
        Some((self.log2()? - baseline.bits()?).exp2().min(most))
    }

    /// How many bits fewer it has than `baseline`, unless it is zero or has no share of that.
    pub fn bits_lost(&self, baseline: &Self) -> Option<f64> {
        self.share_of(baseline)?;
        Some((baseline.bits()? - self.bits()?).max(0.0))
    }

    /// The base-2 logarithm, unless the count is zero or unknown.
    pub fn bits(&self) -> Option<f64> {
        self.log2().filter(|bits| bits.is_finite())
    }

    fn log2(&self) -> Option<f64> {
        self.exact().map(log2).or(self.interval().map(Interval::bits))
    }
}
