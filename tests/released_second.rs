//! A program written against the second release, which uses all that it added to the API. It must never need a change.

use std::collections::{BTreeSet, HashSet};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Mutex;
use std::time::Duration;

use lockcount::*;

fn is_plain<T: Clone + std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_comparable<T: PartialEq + Eq>() {}
fn is_copied<T: Copy + PartialEq>() {}

fn grid(name: &str) -> Result<ProblemBuilder> {
    Ok(Problem::builder(name.parse()?))
}

#[test]
fn the_types_keep_their_traits() -> Result<()> {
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
    let ((low, high), (low_bits, _)) = (interval.ends(), interval.ends_in_bits());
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
    let (folder, problem) = (tempfile::tempdir().unwrap(), grid("4x5")?.build()?);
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
    assert!(!matches!(alone, Refusal::Shards { shards, .. } if shards > 0.0));
    Ok(())
}
