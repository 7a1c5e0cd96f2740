//! What the engine counts with: polynomials in y, of which a plain count is the case with one coefficient.
//!
//! A value of F is kept whole, as its coefficients from y^0 up. A coefficient of G is sparse, so each of its
//! *monomials* c · y^d is a term of its own, and takes no more room than a plain coefficient.

use std::array;

/// The form of the values. Their coefficients are handled `LANES` at a time. With one lane they are plain numbers,
/// and all that concerns degrees compiles to nothing.
#[derive(Clone, Copy)]
pub struct Value<const LANES: usize> {
    width: usize,
    max_degree: usize,
}

/// The lanes of polynomials. Eight of the narrowest words fill a vector.
pub const POLYNOMIAL_LANES: usize = 8;
/// The low bits of a [`Monomial`] that hold its degree, unless it is plain.
pub const DEGREE_BITS: u32 = 10;

/// The room for the coefficients of a polynomial of this degree: a whole number of vectors.
pub fn width_for(degree: usize) -> usize {
    (degree + 1).next_multiple_of(POLYNOMIAL_LANES)
}

impl<const LANES: usize> Value<LANES> {
    pub const IS_PLAIN: bool = LANES == 1;

    /// Heads have at most `head_degree`. No count needs a coefficient above `max_degree`.
    pub fn new(head_degree: usize, max_degree: usize) -> Self {
        Self { width: width_for(head_degree), max_degree }
    }

    /// The coefficients in a value of F.
    #[inline(always)]
    pub fn width(self) -> usize {
        if Self::IS_PLAIN { 1 } else { self.width }
    }

    #[inline(always)]
    pub fn max_degree(self) -> usize {
        if Self::IS_PLAIN { 0 } else { self.max_degree }
    }

    /// The room for a value times y to at most the highest degree that is kept.
    #[inline(always)]
    pub fn product_width(self) -> usize {
        self.max_degree() + self.width()
    }

    /// Copies the value at the start of `from`.
    #[inline(always)]
    pub fn copy(self, to: &mut [u16], from: &[u16]) {
        // Whole vectors are copied in line, where a slice of unknown length would take a call.
        for (to, from) in
            to.as_chunks_mut::<LANES>().0.iter_mut().zip(from[..self.width()].as_chunks::<LANES>().0)
        {
            *to = *from;
        }
    }

    /// Adds a value to the first of `sums`.
    #[inline(always)]
    pub fn add(self, sums: &mut [u16], value: &[u16]) {
        let sums = sums[..self.width()].as_chunks_mut::<LANES>().0;
        for (sums, value) in sums.iter_mut().zip(value.as_chunks::<LANES>().0) {
            *sums = array::from_fn(|lane| sums[lane] + value[lane]);
        }
    }
}

/// c · y^d in one word, with d in its low bits.
#[derive(Clone, Copy)]
pub struct Monomial<const LANES: usize>(pub i64);

impl<const LANES: usize> Monomial<LANES> {
    const SHIFT: u32 = if Value::<LANES>::IS_PLAIN { 0 } else { DEGREE_BITS };
    const DEGREES: i64 = (1 << Self::SHIFT) - 1;

    #[inline(always)]
    pub fn constant(coefficient: i64) -> Self {
        Self(coefficient << Self::SHIFT)
    }

    #[inline(always)]
    pub fn coefficient(self) -> i64 {
        self.0 >> Self::SHIFT
    }

    #[inline(always)]
    pub fn degree(self) -> usize {
        (self.0 & Self::DEGREES) as usize
    }

    /// This times y to the power `degree`.
    #[inline(always)]
    pub fn raised(self, degree: usize) -> Self {
        Self(self.0 + (degree as i64 & Self::DEGREES))
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        Self::constant(-self.coefficient()).raised(self.degree())
    }

    /// The sum with a monomial that has the same degree, or is zero.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + (other.0 & !Self::DEGREES))
    }
}
