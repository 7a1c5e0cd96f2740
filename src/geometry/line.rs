//! The steps of a pattern as straight lines, in any number of dimensions. All of it is exact.

use num_bigint::BigUint;

/// A step, by its two ends.
pub type Ends<'a> = [&'a [i64]; 2];

/// The bits after the point in [`length`].
pub const FRACTION_BITS: u32 = 30;

fn offset([from, to]: Ends<'_>) -> impl Iterator<Item = i64> {
    from.iter().zip(to).map(|(from, to)| to - from)
}

fn squared_length(step: Ends) -> u128 {
    offset(step).map(|x| u128::from(x.unsigned_abs()).pow(2)).sum()
}

/// Whether a step has exactly two offsets that are not zero, 1 and 2 in size.
pub fn is_knight_move(step: Ends) -> bool {
    squared_length(step) == 5 && offset(step).any(|x| x.abs() == 2)
}

/// Whether the step from `b` to `c` differs in direction from that from `a` to `b`.
pub fn turns(a: &[i64], b: &[i64], c: &[i64]) -> bool {
    let axes = || offset([a, b]).zip(offset([b, c]));
    let (first, second) = axes().find(|&(first, second)| first != 0 || second != 0).unwrap_or((1, 1));
    first.signum() != second.signum() || axes().any(|(x, y)| x * second != y * first)
}

/// Whether two steps cross at one point, strictly inside both.
pub fn cross(one: Ends, other: Ends) -> bool {
    // They meet where one[0] + t·r = other[0] + u·s. Any two axes on which they are not parallel give t and u.
    let axes = || {
        let gaps = offset([one[0], other[0]]);
        offset(one).zip(offset(other)).zip(gaps).map(|((r, s), gap)| [r, s, gap].map(i128::from))
    };
    let Some([r, s, gap]) = axes().find(|&[r, s, _]| r != 0 || s != 0) else { return false };
    let solve = |[r2, s2, gap2]: [i128; 3]| [r * s2 - r2 * s, gap * s2 - gap2 * s, gap * r2 - gap2 * r];
    let Some([whole, t, u]) = axes().map(solve).find(|solution| solution[0] != 0) else { return false };
    let [whole, t, u] = if whole < 0 { [-whole, -t, -u] } else { [whole, t, u] };
    (1..whole).contains(&t)
        && (1..whole).contains(&u)
        && axes().all(|[r, s, gap]| t * r - u * s == gap * whole)
}

/// A step's length in units of 2^−30, rounded down.
pub fn length(step: Ends) -> u128 {
    (squared_length(step) << (2 * FRACTION_BITS)).isqrt()
}

/// A step as a number of equal strides between lattice points, and the squared length of one stride.
pub fn strides(step: Ends) -> (u64, u128) {
    let strides = offset(step).fold(0, |common, x| num_integer::gcd(common, x.unsigned_abs())).max(1);
    (strides, squared_length(step) / u128::from(strides).pow(2))
}

/// The length of all `steps` together. It is summed with 80 bits after the point and rounded once, so
/// that it does not depend on how the line is divided into steps, or on their order.
pub fn real_length<'a>(steps: impl Iterator<Item = Ends<'a>>) -> f64 {
    const UNIT: f64 = (1_u128 << 80) as f64;
    let length = |step| {
        let square = squared_length(step) as i128;
        let rounded = square as f64;
        let root = (square as f64).sqrt();
        // One step of Newton's method gives what the root lost by rounding.
        let missing = (-root).mul_add(root, rounded) + (square - rounded as i128) as f64;
        (root * UNIT) as i128 + (missing / (2.0 * root.max(1.0)) * UNIT) as i128
    };
    steps.map(length).sum::<i128>() as f64 / UNIT
}

/// The whole part of the length of all `steps` together, however close that is to a whole number.
/// A sum of square roots is whole only if each is, so more and more bits always decide.
pub fn whole_length<'a>(steps: impl Iterator<Item = Ends<'a>> + Clone) -> u64 {
    let mut bits = 2 * FRACTION_BITS;
    loop {
        let least: BigUint =
            steps.clone().map(|step| (BigUint::from(squared_length(step)) << (2 * bits)).sqrt()).sum();
        if (&least + steps.clone().count()) >> bits == &least >> bits {
            return (least >> bits).try_into().expect("coordinates and lengths are limited");
        }
        bits *= 2;
    }
}
