//! A program that uses all of the documented API. A change here is a break, and belongs in the changelog.

use std::collections::{BTreeSet, HashSet};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lockcount::*;

fn is_plain<T: Clone + std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_sendable<T: std::fmt::Debug + Send + 'static>() {}
fn is_comparable<T: PartialEq + Eq>() {}
fn is_copied<T: Copy + PartialEq>() {}

fn grid(name: &str) -> Result<ProblemBuilder> {
    Ok(Problem::builder(name.parse()?))
}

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

#[test]
fn the_names_of_values_parse_and_print() -> Result<()> {
    is_plain::<(By, Distribution, FaultKind, Features, Refusal)>();
    is_comparable::<(Counts, Distribution, Fault, Layout, Problem, Step)>();
    is_copied::<(By, FaultKind, Features, Interval, Engine, Rule)>();
    let tables = [By::Start, By::End, By::KnightMoves, By::Overlaps, By::Turns, By::Crossings, By::Stroke];
    assert_eq!(
        tables.map(|by| by.to_string()).join(" "),
        "start end knight-moves overlaps turns crossings stroke"
    );
    assert_eq!(("Knight_Moves".parse::<By>()?, "rook".parse::<Rule>()?), (By::KnightMoves, Rule::Rook));
    assert!(BTreeSet::from(tables).into_iter().eq(tables));
    assert_eq!(HashSet::from([FaultKind::TooLong, FaultKind::WrongPosition]).len(), 2);
    assert!(Rule::all().contains(&Rule::Rook) && Engine::Walk.to_string() == "walk");
    let error: Box<dyn std::error::Error + Send + Sync> = "3x".parse::<Layout>().unwrap_err().into();
    assert!(matches!(error.downcast_ref(), Some(Error::Invalid(message)) if *message == error.to_string()));
    Ok(())
}

#[test]
fn it_reads_layouts_and_patterns() -> Result<()> {
    let ring = Layout::from_text("ring", "ooo\no.o\nooo")?;
    assert_eq!((ring.coordinates(4), ring.coordinates(8)), (Some(&[1, 2][..]), None));
    assert_eq!(Layout::grid(&[2, 3])?.coordinates(5), Some(&[1, 2][..]));
    assert_eq!(Layout::grid(&[2, 3])?, "2x3".parse()?);

    let phone = grid("3x3")?.numbered_from(1).at(1, [1, 4]).build()?;
    let pattern: Vec<usize> = phone.parse_pattern("[1, 5, 9, 6]")?;
    assert_eq!((phone.format_pattern(&pattern), phone.check(&pattern)?), ("1-5-9-6".to_owned(), None));
    assert_eq!(phone.check(&[0, 3, 4, 5])?.map(|fault| fault.kind()), Some(FaultKind::WrongPosition));
    assert!(matches!(phone.parse_pattern("0-1"), Err(Error::Invalid(_))));
    let Features { knight_moves, overlaps, turns, crossings, stroke, .. } = phone.features(&pattern)?;
    assert_eq!((knight_moves, overlaps, turns, crossings, stroke as u64), (0, 0, 1, 0, 3));
    Ok(())
}

#[test]
fn it_gives_tables() -> Result<()> {
    let phone = grid("3x3")?.build()?;
    let plain = count(&phone)?;
    assert_eq!((plain.of_length(4), plain.of_length(3)), (Some(&1624_u32.into()), None));
    assert!(plain.to_string().ends_with("9 140704\ntotal 389112") && plain.distribution().is_none());

    let counts = Plan::by(&phone, By::Start, &Options::default())?.run(&())?;
    let table: &Distribution = counts.distribution().unwrap();
    assert_eq!(
        (table.by(), table.values().nth(4), table.mean()),
        (By::Start, Some((4, 64240_u32.into())), None)
    );
    let counts = Plan::by(&phone, By::Turns, &Options::default().engine(Engine::Walk))?.run(&())?;
    assert_eq!(counts.distribution().unwrap().values().next(), Some((1, 168_u32.into())));

    let estimate = Estimator::new(&phone).by(By::Turns).run(20_000, &())?;
    let (value, interval): (u64, Interval) = estimate.values().last().unwrap();
    assert_eq!((estimate.by(), value), (Some(By::Turns), 7));
    assert!((estimate.mean().unwrap() - counts.distribution().unwrap().mean().unwrap()).abs() < 0.1);
    let (low, high) = interval.ends();
    let (low_bits, _) = interval.ends_in_bits();
    assert!(90e3 < low && low < high && high < 120e3 && (low.log2() - low_bits).abs() < 1e-9);
    assert_eq!(Estimator::new(&phone).run(10, &())?.by(), None);
    Ok(())
}

#[test]
fn it_keeps_checkpoints_and_checks_twice() -> Result<()> {
    struct Parts(Mutex<Vec<String>>);
    impl Progress for Parts {
        fn started(&self, part: &str) {
            self.0.lock().unwrap().push(part.to_owned());
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let problem = grid("4x5")?.build()?;
    let options = Options::default().checkpoint(folder.path()).double_check(true);
    assert_eq!(Plan::new(&problem, &options)?.run(&Parts(Mutex::default()))?, count(&problem)?);
    let other = Plan::new(&grid("4x4")?.build()?, &options)?;
    assert!(matches!(other.refusal(), Some(Refusal::Checkpoint(why)) if why.contains("another question")));
    Ok(())
}

#[test]
fn it_says_why_it_refuses() -> Result<()> {
    let plan = |name: &str, options: Options| Plan::new(&grid(name)?.build()?, &options);
    let cramped = plan("9x9", Options::default().memory(1 << 20))?;
    let Some(&Refusal::Memory { needed_bytes, allowed_bytes, is_machines, .. }) = cramped.refusal() else {
        panic!("{:?}", cramped.refusal())
    };
    assert!(needed_bytes > allowed_bytes && !is_machines && cramped.longest_that_fits() >= Some(4));
    let hurried = plan("5x6", Options::default().time_limit(Some(Duration::ZERO)))?;
    let Some(&Refusal::Time { needed_seconds, allowed_seconds, needed_bytes, .. }) = hurried.refusal() else {
        panic!("{:?}", hurried.refusal())
    };
    assert!(needed_seconds > allowed_seconds && needed_bytes > 0.0);
    let alone = plan("2x70", Options::default().double_check(true))?.refusal().unwrap().clone();
    assert!(alone == Refusal::NoSecondRoute(Engine::Strip) && alone.to_string().contains("strip"));
    Ok(())
}

#[test]
fn the_next_dots_are_those_that_a_listed_pattern_goes_on_with() -> Result<()> {
    let clauses =
        [("exclude", "6"), ("at", "3=1..5"), ("avoids", "1-2"), ("start", "1,2,5"), ("max-step", "2")];
    let clauses = clauses.map(|(name, value)| Clause::parse(name, value).unwrap());
    for (rule, given) in Rule::ALL.into_iter().flat_map(|rule| [(rule, &clauses[..]), (rule, &[])]) {
        let problem =
            grid("3x4")?.numbered_from(1).rule(rule).clauses(given)?.min_length(1).max_length(4).build()?;
        let patterns: BTreeSet<_> = problem.patterns().collect::<Result<_>>()?;
        for pattern in patterns.iter().chain([&vec![]]) {
            let listed = (0..12).filter(|&dot| patterns.contains(&[&pattern[..], &[dot]].concat()));
            assert_eq!(problem.next_dots(pattern)?, Vec::from_iter(listed), "{problem}: {pattern:?}");
        }
        assert!(problem.next_dots(&[0, 0])?.is_empty() && problem.next_dots(&[12]).is_err());
    }
    Ok(())
}

#[test]
fn it_gathers_a_table_in_bins() -> Result<()> {
    let question = Question::new(&grid("3x3")?.build()?, &[By::Length, By::Turns])?;
    let pairs = |question: &Question| -> Result<Vec<_>> {
        Ok(Plan::of(question, &Options::default())?.run(&())?.distribution().unwrap().pairs().collect())
    };
    let single = pairs(&question)?;
    let binned = pairs(&question.with_bins(3))?;
    assert!(binned.len() < single.len());
    for ([length, least], count) in binned {
        let within =
            single.iter().filter(|(key, _)| key[0] == length && (least..least + 3).contains(&key[1]));
        assert_eq!((least % 3, within.map(|(_, count)| count).sum::<BigUint>()), (0, count));
    }
    Ok(())
}

#[test]
fn it_sums_up_a_plan_and_its_job() -> Result<()> {
    is_plain::<(Clause, Condition, Question, Summary, TaskSize, EngineConfig, Provenance, Memory)>();
    let folder = tempfile::tempdir().unwrap();
    let options = Options::default().for_nodes().memory(1 << 30).threads(1).checkpoint(folder.path());
    let plan = Plan::new(&grid("7x7")?.max_length(9).build()?, &options)?;
    let job: Job = plan.open_jobs()?.remove(0);
    assert_eq!((plan.summary().shards, plan.config()), (job.shards() as f64, job.config()));
    assert_eq!(serde_json::json!(job.config())["engine"], plan.engine().name());
    assert!(job.task_size().table_bytes <= 1 << 30 && job.question() == plan.question());
    assert_eq!((job.run(&[0, 0], &options, &())?, job.run(&[0], &options, &())?), (1, 0));
    let status: JobStatus = job.status(&())?;
    assert_eq!(status.pending(), Vec::from_iter(1..job.shards()));
    assert_eq!((Bytes(1536.0).to_string(), Seconds(9000.0).to_string()), ("1.5 KiB".into(), "2.5 h".into()));
    Ok(())
}
