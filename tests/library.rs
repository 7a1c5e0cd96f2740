//! The library, as a dependant uses it.

use std::sync::Mutex;
use std::time::Duration;

use lockcount::{
    By, Engine, Error, FaultKind, Layout, Options, Plan, Problem, ProblemBuilder, Progress, Refusal,
};

fn grid(name: &str) -> ProblemBuilder {
    Problem::builder(name.parse().unwrap())
}

#[test]
fn a_plan_says_why_it_would_be_refused_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Options::default().checkpoint(folder.path().join("job"));
    let refusal = |name: &str, options: Options| {
        let plan = Plan::new(&grid(name).build().unwrap(), &options).unwrap();
        assert!(matches!(plan.run(&()), Err(Error::Refused(message)) if !message.contains("--")));
        plan.refusal().unwrap().clone()
    };
    assert!(matches!(
        refusal("9x9", Options::default().memory(1 << 20)),
        Refusal::Memory { is_machines: false, .. }
    ));
    assert!(matches!(
        refusal("5x6", Options::default().time_limit(Some(Duration::ZERO))),
        Refusal::Time { .. }
    ));
    assert_eq!(refusal("2x70", Options::default().double_check(true)), Refusal::NoSecondRoute(Engine::Strip));
    let taken = tempfile::tempdir().unwrap();
    std::fs::write(taken.path().join("job.json"), "{}").unwrap();
    assert!(matches!(refusal("2x8", Options::default().checkpoint(taken.path())), Refusal::Checkpoint(_)));
    assert!(Plan::new(&grid("4x5").build().unwrap(), &checkpoint).unwrap().refusal().is_none());
    assert!(!folder.path().join("job").exists());
}

#[test]
fn progress_comes_close_to_one_and_then_reaches_it() {
    struct Shares(Mutex<Vec<f64>>);
    impl Progress for Shares {
        fn reached(&self, share: f64) {
            self.0.lock().unwrap().push(share);
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let on_one = Options::default().threads(1);
    for (name, by, options) in [
        ("4x6", None, on_one.clone().double_check(true)),
        ("4x5", Some(By::Start), on_one.clone().checkpoint(folder.path())),
        ("4x4", Some(By::End), on_one.clone().engine(Engine::Layered)),
        ("2x40", None, on_one.clone()),
        ("3x3", None, on_one.clone().engine(Engine::Walk)),
        ("4x4", None, on_one.clone().engine(Engine::Doubling)),
        ("2x5", None, on_one.engine(Engine::Naive)),
    ] {
        let problem = grid(name).build().unwrap();
        let shares = Shares(Mutex::default());
        by.map_or_else(|| Plan::new(&problem, &options), |by| Plan::by(&problem, by, &options))
            .unwrap()
            .run(&shares)
            .unwrap();
        let shares = shares.0.into_inner().unwrap();
        assert!(shares.windows(2).all(|pair| pair[0] <= pair[1] + 1e-9), "{name}");
        assert!(matches!(shares[..], [first, .., before, 1.0] if first < 0.2 && before > 0.8), "{name}");
    }
}

#[test]
fn a_fault_has_its_kind() {
    let narrow =
        grid("3x3").min_length(3).max_length(5).start([0, 1]).end([0, 4, 7]).include([4]).exclude([8]);
    let narrow = narrow.build().unwrap();
    let near = grid("3x3").prefix([0]).max_step(1).build().unwrap();
    let walled = Problem::builder(Layout::from_text("walled", "o#o").unwrap()).build().unwrap();
    for (problem, pattern, kind) in [
        (&narrow, "010", FaultKind::RepeatedDot),
        (&narrow, "024", FaultKind::SkippedDot),
        (&narrow, "214", FaultKind::WrongStart),
        (&narrow, "041", FaultKind::WrongEnd),
        (&narrow, "0487", FaultKind::ExcludedDot),
        (&narrow, "037", FaultKind::MissingDot),
        (&narrow, "04", FaultKind::TooShort),
        (&narrow, "012547", FaultKind::TooLong),
        (&near, "1452", FaultKind::WrongPrefix),
        (&near, "0543", FaultKind::LongStep),
        (&walled, "01", FaultKind::IllegalStep),
    ] {
        let fault = problem.check(&problem.parse_pattern(pattern).unwrap()).unwrap();
        assert_eq!(fault.map(|fault| fault.kind()), Some(kind), "{pattern}");
    }
}

#[test]
fn samples_end_after_their_error() {
    let samples: Vec<_> = grid("1x3").build().unwrap().samples(1).take(3).collect();
    assert!(matches!(samples[..], [Err(Error::Refused(_))]));
}

/// `arbitrary_precision` would break the first, and `preserve_order` the second.
#[test]
fn serde_json_works_as_it_does_without_us() {
    #[derive(serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Share { value: f64 },
    }
    let text = r#"{"value":0.5,"kind":"Share"}"#;
    assert!(matches!(serde_json::from_str(text), Ok(Tagged::Share { value: 0.5 })));
    assert!(serde_json::from_str::<serde_json::Value>(text).unwrap().to_string().starts_with(r#"{"kind""#));
}

#[test]
fn an_error_names_what_a_library_user_can_do() {
    struct RemovesAShard(std::path::PathBuf);
    impl Progress for RemovesAShard {
        fn reached(&self, _share: f64) {
            let _ = std::fs::remove_file(self.0.join("shards/0.json"));
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let plan =
        Plan::new(&grid("4x5").build().unwrap(), &Options::default().checkpoint(folder.path())).unwrap();
    let error = plan.run(&RemovesAShard(folder.path().to_owned())).unwrap_err().to_string();
    assert!(error.contains("incomplete") && error.contains("run the job in"), "{error}");
    let error = grid("3x3").max_length(2).build().unwrap_err().to_string();
    assert!(error.starts_with("the maximum length 2 is below the minimum length"), "{error}");
}
