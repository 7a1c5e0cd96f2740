//! Jobs of random questions, against the definition.

use super::{Job, Options, Plan};
use crate::count::Engine;
use crate::problem::tests::{random_question, random_question_with_segments};

#[test]
fn a_job_of_any_question_agrees_with_naive() {
    let mut with_several_counts = 0;
    for seed in 0..120 {
        let mut question =
            if seed % 5 == 0 { random_question_with_segments(seed, 7) } else { random_question(seed, 7) };
        if seed % 3 == 0 && !question.axes().any(|axis| axis.is_dot()) {
            question = question.up_to_symmetry();
        }
        if seed % 4 == 0 {
            question = question.with_share();
        }
        let expected =
            Plan::of(&question, &Options::default().engine(Engine::Naive)).unwrap().run(&()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let options =
            Options::default().memory(1 << 30).double_check(seed % 2 == 0).checkpoint(folder.path());
        Plan::of(&question, &options.clone().for_nodes()).unwrap().open_jobs().unwrap();

        let job = Job::open(folder.path()).unwrap().unwrap();
        let odd = Vec::from_iter((1..job.shards()).step_by(2));
        assert_eq!(job.run(&odd, &Options::default().threads(1), &()).unwrap(), odd.len());
        assert!(job.merge(&()).is_err(), "{question:?}");
        let resumed = Plan::of(&question, &options).unwrap().run(&()).unwrap();
        for counts in [resumed, job.merge(&()).unwrap()] {
            assert_eq!((&counts, counts.baseline()), (&expected, expected.baseline()), "{question:?}");
        }
        with_several_counts += usize::from(job.counts.len() > 2);
    }
    assert!(with_several_counts > 25, "only {with_several_counts} jobs had over two counts");
}
