//! What a refused count is told: what would work, and what is known already.

pub mod advice;
pub mod known;
