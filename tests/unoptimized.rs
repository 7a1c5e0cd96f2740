//! The counts that need most stack. `.ci/run` also runs this without optimisation, as a user's debug build is.

use lockcount::bench;
use lockcount::{Engine, Options, Plan, Problem};

fn grid(name: &str) -> Problem {
    Problem::builder(name.parse().unwrap()).build().unwrap()
}

#[test]
fn every_word_runs_at_every_simd_level() {
    for (_, level) in bench::levels() {
        assert_eq!(bench::time_passes(&grid("3x4"), level, 1, 1).unwrap().len(), 5);
    }
}

#[test]
fn every_engine_runs_on_the_small_stack_of_a_test() {
    for engine in Engine::ALL {
        let plan = Plan::new(&grid("2x4"), &Options::default().engine(engine).threads(1)).unwrap();
        assert_eq!(plan.run(&()).unwrap().total().to_string(), "44552");
    }
}

#[test]
fn counts_of_two_limbs_run() {
    assert_eq!(lockcount::count(&grid("3x7")).unwrap().total().to_string(), "1480241972412973552");
}
