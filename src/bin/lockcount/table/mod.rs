//! Tables of results: what is asked of each grid, how its cells are filled, and what is then known.

mod figure;
mod notes;
pub mod policies_file;
mod policy;
mod result_table;
mod sequence;
mod series;
pub mod tabulate;

pub use figure::{Figure, supported_digits};
pub use notes::{FRACTION_COLUMNS, Note, SAMPLING_COLUMNS};
pub use policy::Policy;
pub use result_table::{Grids, Order, ResultTable};
pub use sequence::{CONTINUED, Indexing, Sequence, TermSubject};
pub use series::{Limit, Series, Source};
