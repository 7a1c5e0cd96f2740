//! The compiled part of the Python package. It takes and gives plain values, with dots as users number them. The
//! Python files check the arguments, and give the results their shape.

mod counting;
mod errors;
mod patterns;
mod problem;
mod worker;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::counting::{Options, Question, format_cost, parse_seconds, parse_size};
    #[pymodule_export]
    use crate::patterns::Patterns;
    #[pymodule_export]
    use crate::problem::Problem;

    /// The version of the package.
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
