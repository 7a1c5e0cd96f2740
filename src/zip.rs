//! A `zip` for inner loops.

/// Like [`std::iter::zip`], which calls functions that lack `#[inline]`. Without link-time optimisation those stay
/// calls, and cost more than a short loop does.
#[inline(always)]
pub fn zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> impl Iterator<Item = (A::Item, B::Item)> {
    let mut a = a.into_iter();
    let mut b = b.into_iter();
    std::iter::from_fn(
        #[inline(always)]
        move || Some((a.next()?, b.next()?)),
    )
}
