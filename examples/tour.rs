//! A tour of the library: `cargo run --example tour`.

use std::time::Duration;

use lockcount::{By, Estimator, FaultKind, Layout, Options, Plan, Problem, Refusal, Rule};

fn main() -> lockcount::Result<()> {
    let ring = Layout::from_text("ring", "ooo\no.o\nooo")?;
    println!("the last dot of {ring} is at {:?}", ring.coordinates(ring.dots() - 1));
    for &rule in Rule::all() {
        let counts = lockcount::count(&Problem::builder(ring.clone()).rule(rule).build()?)?;
        println!("{rule:12} {:6} patterns, {:?} of length 4", counts.total(), counts.of_length(4));
    }

    let phone = Problem::builder("3x3".parse()?).numbered_from(1).build()?;
    for text in ["2-1-3-6", "[1, 3, 6, 9]", "12"] {
        let pattern = phone.parse_pattern(text)?;
        let verdict = match phone.check(&pattern)? {
            None => "legal".to_owned(),
            Some(fault) if fault.kind() == FaultKind::TooShort => "unfinished".to_owned(),
            Some(fault) => fault.to_string(),
        };
        println!("{}: {verdict}", phone.format_pattern(&pattern));
    }

    let checked = Plan::new(&phone, &Options::default().double_check(true))?.run(&())?;
    assert_eq!(checked, lockcount::count(&phone)?);
    println!("{checked}");
    let by_start = Plan::by(&phone, By::Start, &Options::default())?.run(&())?;
    for (dot, count) in by_start.distribution().into_iter().flat_map(|table| table.values()) {
        println!("{count} start on the dot with index {dot}");
    }

    let large = Problem::builder("6x6".parse()?).build()?;
    let plan = Plan::new(&large, &Options::default().time_limit(Some(Duration::from_secs(1))))?;
    if let Some(Refusal::Time { needed_seconds, .. }) = plan.refusal() {
        println!("6x6 needs {needed_seconds:.0} s; lengths up to {:?} would fit", plan.longest_that_fits());
    }
    if let Some(total) = Estimator::new(&large).run(10_000, &())?.total() {
        let (low, high) = total.ends();
        println!("it has about {low:.3e} to {high:.3e} patterns");
    }
    Ok(())
}

#[test]
fn the_tour_runs() {
    main().unwrap();
}
