//! The proof that no word of the engine overflows.

use super::value::DEGREE_BITS;
use super::weights::Weights;
use crate::problem::{By, Search};

/// The orders of the dots before the last, (K − 1)!, fit a `u16` up to this K.
pub const MAX_HEAD: usize = 9;
/// With stops, each order counts once for each choice of stops among at most K dots. That many, (K − 1)! times
/// binomial(K, K/2) for one coefficient, fit up to this K.
const MAX_HEAD_WITH_STOPS: usize = 7;

/// Whether every word holds what it must, with n dots.
///
/// - F(X, a) is at most the number of heads that end on a and hold X. For the largest sets that fits a `u16`, as
///   above. For the next it is n times as much, which fits a `u32`.
/// - No sum within one row of F, and no sum before its division, passes the n^K sequences of K dots, each with its
///   2^K choices of stops if there are any. That is held below 2^63, so it fits an `i64`.
/// - A move of m dots turns a term into at most 2^m terms with the same coefficient or its negative. That bounds the
///   sum of the magnitudes of all coefficients of j steps, and so every partial sum too. For the tails that are made,
///   it is held within the bits of a [`Monomial`](super::value::Monomial).
/// - Each term reads F at most 2^m times for each move, and all those products together are held within an `i128`.
pub fn fits_its_words(search: &Search, weights: &Weights, head_length: usize) -> bool {
    let has_stops = weights.feature() == Some(By::Turns);
    let dots = search.dots() as f64;
    let heads = (dots * if has_stops { 2.0 } else { 1.0 }).powi(head_length as i32);
    let products = |dots: usize| weights.max_moves[dots] as f64 * (dots as f64).exp2();
    let mut magnitudes = vec![dots];
    for steps in 1..search.max_length.saturating_sub(head_length) {
        let by_first_move =
            (1..=weights.longest_move().min(steps)).map(|dots| products(dots) * magnitudes[steps - dots]);
        magnitudes.push(by_first_move.sum());
    }
    let coefficients: f64 = magnitudes.iter().sum();
    let coefficient_bits = 62 - if weights.feature().is_some() { DEGREE_BITS } else { 0 };
    // The steps into one dot have distinct sources, so all of them together meet each head at most twice.
    let reads =
        3.0 + (2..=weights.longest_move()).map(products).sum::<f64>() + weights.first_moves.len() as f64;
    head_length <= if has_stops { MAX_HEAD_WITH_STOPS } else { MAX_HEAD }
        && heads < 63_f64.exp2()
        && coefficients < f64::from(coefficient_bits).exp2()
        && coefficients * reads * heads < 127_f64.exp2()
}
