//! A program written against release 0.1.0, which uses all of its API. It must never need a change.

use std::collections::{BTreeSet, HashSet};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lockcount::*;

fn is_plain<T: Clone + std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_sendable<T: std::fmt::Debug + Send + 'static>() {}

#[test]
fn the_types_keep_their_traits() {
    is_plain::<(Counts, Engine, Options, Plan, Estimate, Interval, Layout, Rule, Step, Fault, Problem)>();
    is_plain::<ProblemBuilder>();
    is_sendable::<(Error, Estimator, Patterns, Samples)>();
    assert_eq!(BTreeSet::from([Rule::Queen, Rule::default()]).first(), Some(&Rule::Gcd));
    assert_eq!(HashSet::from([Engine::Naive, Engine::Layered, Engine::Sweep, Engine::Strip]).len(), 4);
    assert_eq!(serde_json::to_string(&Engine::Sweep).unwrap(), "\"sweep\"");
    assert_eq!(serde_json::from_str::<Engine>("\"strip\"").unwrap().to_string(), "strip");
    let rules = [Rule::Gcd, Rule::LineageOs, Rule::NeverSkip, Rule::AlwaysSkip, Rule::King, Rule::Queen];
    assert_eq!(rules.map(|rule| rule.to_string().parse::<Rule>().unwrap()), rules);
}

#[test]
fn it_counts() -> Result<()> {
    let phone = Problem::builder(Layout::grid(&[3, 3])?).build()?;
    assert_eq!((phone.layout().dots(), phone.rule(), phone.lengths()), (9, Rule::Gcd, 4..=9));
    let counts: Counts = count(&phone)?;
    assert_eq!(counts.total(), BigUint::from(389_112_u32));
    assert_eq!(counts.by_length().next(), Some((4, &BigUint::from(1624_u32))));

    let narrow = Problem::builder("3x3".parse()?).rule(Rule::Gcd).min_length(4).max_length(9).start([0]);
    let narrow = narrow.prefix([0, 1]).include(vec![4, 6]).exclude([]).end(8..9).max_step(2).build()?;
    let options = Options::default().engine(Engine::Layered).threads(1).memory(1 << 20).time_limit(None);
    let plan = Plan::new(&narrow, &options)?;
    assert!(plan.engine() == Engine::Layered && plan.memory_bytes() > 0 && plan.time() < Duration::MAX);
    assert_eq!(plan.run(&())?.total().to_string(), "801");

    let row = Layout::from_points("row", vec![vec![0], vec![1], vec![2]], vec![])?.with_free_points(1)?;
    assert_eq!(
        (row.to_string(), count(&Problem::builder(row).build()?)?.total()),
        ("row".to_owned(), 18_u8.into())
    );
    Ok(())
}

#[test]
fn it_fails_in_these_ways() -> Result<()> {
    struct Watcher(AtomicBool);
    impl Progress for Watcher {
        fn reached(&self, _share: f64) {
            self.0.store(true, Ordering::Relaxed);
        }

        fn cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let plan = |grid: &str| Plan::new(&Problem::builder(grid.parse()?).build()?, &Options::default());
    let kind = |error: Error| match error {
        Error::Invalid(message) => ("invalid", message),
        Error::Refused(message) => ("refused", message),
        Error::CheckFailed(message) => ("failed", message),
        Error::Io { action, path, source, .. } => (action, format!("{} {source}", path.display())),
        Error::Cancelled => ("cancelled", String::new()),
        other => ("other", other.to_string()),
    };
    assert_eq!(kind(plan("3x").unwrap_err()).0, "invalid");
    assert_eq!(kind(plan("9x9")?.run(&()).unwrap_err()).0, "refused");
    assert_eq!(kind(plan("4x5")?.run(&Watcher(AtomicBool::new(false))).unwrap_err()).0, "cancelled");
    Ok(())
}

#[test]
fn it_checks_lists_samples_and_estimates() -> Result<()> {
    let phone = Problem::builder("3x3".parse()?).build()?;
    assert_eq!((phone.step(0, 2)?, phone.step(0, 0)?), (Step::Blockers(vec![1]), Step::Never));
    let fault: Fault = phone.check(&[0, 2, 5, 8])?.unwrap();
    assert_eq!(fault.position(), Some(1));
    assert_eq!(fault.to_string(), "the step 0→2 skips dot 1, which is not yet visited");
    assert_eq!(phone.patterns().next().transpose()?, Some(vec![0, 1, 2, 3]));
    assert_eq!(phone.check(&phone.samples(1).next().unwrap()?)?, None);

    let estimate: Estimate = Estimator::new(&phone).seed(1).threads(1).run(50_000, &())?;
    let total: Interval = estimate.total().unwrap();
    assert!((total.bits() - 18.57).abs() < 0.1 && total.half_width() < 0.05 && total.reliable());
    assert_eq!(
        estimate.by_length().map(|(length, interval)| (length, interval.is_some())).next(),
        Some((4, true))
    );
    Ok(())
}
