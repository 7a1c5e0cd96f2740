//! The checks of recorded counts that need no counting.

use lockcount::{Problem, Rule};
use num_bigint::BigUint;
use num_traits::Zero;

/// What passed, or what contradicts the record.
pub type Check<T> = Result<T, String>;

/// A line for each length at which the record's counts differ from others, which are called `name`.
pub fn differences(counts: &[BigUint], name: &str, others: &[BigUint]) -> impl Iterator<Item = String> {
    let differing = counts.iter().zip(others).enumerate().filter(|(_, (own, other))| own != other);
    differing.map(move |(length, (own, other))| format!("length {length}: recorded {own}, {name} {other}"))
}

/// Fails with the first of those lines.
pub fn agree(counts: &[BigUint], name: &str, others: &[BigUint]) -> Check<()> {
    differences(counts, name, others).next().map_or(Ok(()), Err)
}

/// Another record may be a copy of this one, so to agree with it proves nothing, and is not listed.
pub fn other_records(counts: &[BigUint], others: &[(Vec<BigUint>, &str)]) -> Check<Option<String>> {
    for (other, source) in others {
        agree(counts, &format!("but in {source} the recorded count is"), other)?;
    }
    Ok(None)
}

/// Under most rules, a pattern that lacks one dot can always take it.
pub fn last_two_lengths(problem: &Problem, counts: &[BigUint]) -> Check<Option<String>> {
    match counts {
        _ if !matches!(problem.rule(), Rule::Gcd | Rule::LineageOs | Rule::AlwaysSkip)
            || counts.len() <= problem.dots() =>
        {
            Ok(None)
        }
        [.., before, last] if before != last => {
            Err(format!("the last two lengths must be equal, but are {before} and {last}"))
        }
        _ => Ok(Some("equal last lengths".to_owned())),
    }
}

/// Patterns come in whole sets of symmetric images. A symmetry that fixes a pattern fixes each of its dots. A
/// rotation fixes at most one dot, and a reflection no more than the longer side has.
pub fn divisibility(problem: &Problem, counts: &[BigUint]) -> Check<Option<String>> {
    let Some(&[rows @ (2..), columns @ (2..)]) = problem.layout().sides() else { return Ok(None) };
    let order = problem.symmetry_count();
    let mut passed = None;
    for (length, count) in counts.iter().enumerate().skip(2) {
        let images = if length > rows.max(columns) { order } else { order / 2 };
        if !(count % images).is_zero() {
            return Err(format!("length {length}: {count} must be divisible by {images}, for symmetry"));
        }
        passed = Some(images);
    }
    Ok(passed.map(|images| format!("divisibility by {images}")))
}
