//! Tables of results: what is asked of each grid, how its cells are filled, and what is then known.

mod family;
mod figure;
mod notes;
pub mod policies_file;
mod policy;
mod result_table;
mod sequence;
mod series;
pub mod tabulate;
mod title;

pub use family::{GridSequence, MinLength};
pub use figure::{Figure, log2, supported_digits};
pub use notes::{FRACTION_COLUMNS, Note, SAMPLING_COLUMNS};
pub use policy::{Policy, builder};
pub use result_table::{Grids, Order, ResultTable};
pub use sequence::{ANTIDIAGONALS, CONTINUED, Indexing, Sequence};
pub use series::{Limit, Series, Source};
pub use title::Title;
