//! The list of engines. The planner asks them in this order, and takes the cheapest plan.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::method::{Method, Request};
use super::{doubling, layered, naive, strip, sweep, walk};
use crate::names::named;

macro_rules! engines {
    ($($(#[$doc:meta])* $variant:ident = $name:literal => $method:ty,)*) => {
        named! {
            /// A method of counting. All give the same counts.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
            #[serde(rename_all = "lowercase")]
            #[non_exhaustive]
            pub enum Engine { $($(#[$doc])* $variant = $name,)* }
        }

        impl Engine {
            pub(super) fn plan(self, request: &Request) -> Result<Arc<dyn Method>, String> {
                if request.search.requires_segments() && !matches!(self, Self::Layered | Self::Walk | Self::Naive) {
                    return Err("does not count patterns that must draw so many segments".into());
                }
                match self { $(Self::$variant => Ok(Arc::new(<$method>::plan(request)?)),)* }
            }
        }
    };
}

engines! {
    /// Counts one or two rows in polynomial time.
    Strip = "strip" => strip::Strip,
    /// Joins the heads of patterns to their tails. Best from about length 7 on 37 to 256 dots, and for the
    /// knight moves, overlaps or turns of short patterns on up to 128.
    Doubling = "doubling" => doubling::Doubling,
    /// Visits all sets in counting order. Best for all lengths on up to about 36 dots.
    Sweep = "sweep" => sweep::SweepPlan,
    /// Keeps the visited sets of one size at a time. Best for very short patterns, and under sparse rules.
    Layered = "layered" => layered::Layered,
    /// Walks every pattern from one dot of each orbit, on all threads. Best for crossings, and where there are few
    /// patterns.
    Walk = "walk" => walk::Walk,
    /// Walks every pattern by the definition. It is the oracle for the others, and is never chosen for a first count.
    Naive = "naive" => naive::Naive,
}

impl Engine {
    /// The share of a limited address space that the engine's tables may take. Tables that grow as they fill reserve more
    /// addresses than they use.
    pub(crate) fn address_share(self) -> f64 {
        if matches!(self, Self::Sweep | Self::Doubling) { 1.0 } else { 0.55 }
    }
}
