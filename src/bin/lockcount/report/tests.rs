//! How figures are written.

use super::Digits;
use crate::table::Figure;

#[test]
fn a_count_is_rounded_only_if_that_makes_it_shorter() {
    let written = |count: u64| Digits::Significant(3).write(&Figure::Exact(count.into()));
    assert_eq!(
        [1624, 99_999_999, 257_274_460, 999_500_000].map(written),
        ["1624", "99999999", "2.57×10⁸", "1.00×10⁹"]
    );
}
