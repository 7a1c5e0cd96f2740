//! Sets of up to 64 dots, as the bits of a word.

use std::iter;
use std::num::NonZero;

/// The members of a set, ascending.
#[inline(always)]
pub fn members(mut set: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(
        #[inline(always)]
        move || {
            let member = NonZero::new(set)?.trailing_zeros();
            set &= set - 1;
            Some(member as usize)
        },
    )
}

#[inline(always)]
pub fn size(set: u64) -> usize {
    set.count_ones() as usize
}

/// The set of the bits `from..to`, for `to` below 64.
#[inline(always)]
pub const fn span(from: usize, to: usize) -> u64 {
    (1 << to) - (1 << from)
}

pub fn set_of(members: impl IntoIterator<Item = usize>) -> u64 {
    members.into_iter().fold(0, |set, member| set | 1 << member)
}

/// All subsets of `set`, ascending.
pub fn subsets(set: u64) -> impl Iterator<Item = u64> {
    iter::successors(Some(0), move |&subset: &u64| (subset != set).then(|| subset.wrapping_sub(set) & set))
}

/// The numbers below 2^`bits` that have at most `most` ones, ascending.
pub fn sparse_numbers(bits: usize, most: usize) -> impl Iterator<Item = u64> {
    iter::successors(Some(0), move |&number: &u64| {
        let mut next = number + 1;
        while size(next) > most && next >> bits == 0 {
            next += next & next.wrapping_neg();
        }
        (next >> bits == 0).then_some(next)
    })
}

/// For each subset of `parts`, by its bits, the union of its parts.
pub fn unions(parts: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let mut unions = vec![0];
    for part in parts {
        unions.extend_from_within(..);
        let half = unions.len() / 2;
        for union in &mut unions[half..] {
            *union |= part;
        }
    }
    unions
}
