//! Every word, SIMD level, thread count, split and cut, against the simpler engines.

use fearless_simd::Level;
use num_bigint::BigUint;

use super::bench::levels;
use super::split::Splitter;
use super::word::Moduli;
use super::{MAX_SWEPT_DOTS, Pass, Runner, ShardMerger, Sweep, SweepSettings, Tally, Word, rays_and_bound};
use crate::count::tests::{counts, grid, plan};
use crate::count::{Engine, Settings, Shards};
use crate::geometry::Rule;
use crate::problem::{By, Problem, Search, tests::*};

/// `None` if no union of orbits has `cut` dots.
fn sweep(search: &Search, word: Word, max_inner: usize, cut: usize) -> Option<Sweep> {
    let (rays, bound) = rays_and_bound(search);
    let split = Splitter::new(search, &rays, cut % 2 == 1).split(max_inner, cut)?;
    let moduli = Moduli::of(word).choose(&bound, word != Word::Exact, &[]).unwrap();
    Some(Sweep::new(search.clone(), SweepSettings { word, moduli, split, whole_orbit: false }).unwrap())
}

fn run(
    problem: &Problem,
    word: Word,
    max_inner: usize,
    cut: usize,
    threads: usize,
    level: Level,
) -> Option<Vec<BigUint>> {
    let search = Search::new(&problem.by(By::Length));
    let counts = sweep(&search, word, max_inner, cut)?.run_all(threads, level, f64::INFINITY, &()).unwrap();
    Some(counts.from_zero)
}

#[test]
fn every_word_level_and_thread_count_agrees_with_layered() {
    for name in ["1x1", "1x12", "2x2", "3x5", "4x4", "4x5", "2x3x3"] {
        for rule in Rule::ALL {
            let problem = grid(name, rule);
            let expected = Some(counts(&problem, Engine::Layered, 2));
            for (nth, level) in levels().into_iter().map(|(_, level)| level).enumerate() {
                for (word, threads) in Word::ALL.into_iter().zip([1, 2, 5].into_iter().cycle().skip(nth)) {
                    assert_eq!(
                        run(&problem, word, 8, 0, threads, level),
                        expected,
                        "{name} {rule} {word} {level:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn all_words_agree_where_each_needs_several_moduli() {
    let problem = grid("4x6", Rule::Gcd);
    let expected = run(&problem, Word::U64, 12, 0, 2, Level::new());
    assert!(expected.as_ref().unwrap()[24].bits() > 64);
    for (word, (_, level)) in Word::ALL.into_iter().zip(levels().into_iter().cycle().skip(2)) {
        assert_eq!(run(&problem, word, 8, 0, 2, level), expected, "{word}");
    }
}

#[test]
fn cuts_agree_with_the_whole() {
    let mut cuts_run = 0;
    for (name, longest) in [("4x4", 16), ("3x5", 15), ("3x6", 6), ("5x5", 5)] {
        for rule in Rule::ALL {
            let problem = grid(name, rule).with_lengths(0, longest);
            let expected = counts(&problem, Engine::Layered, 2);
            for (cut, word) in (2..=9).zip(Word::ALL.into_iter().cycle()) {
                let Some(counts) = run(&problem, word, 4, cut, 1, Level::new()) else { continue };
                assert_eq!(counts, expected, "{name} {rule}, {cut} dots cut");
                cuts_run += 1;
            }
        }
    }
    assert!(cuts_run >= 90, "only {cuts_run} cuts were possible");
}

/// Summed over all pivots, the short patterns are counted up to 924 times, far beyond the bound.
#[test]
fn a_deep_cut_of_short_patterns_does_not_overflow() {
    let problem = grid("5x5", Rule::AlwaysSkip).with_lengths(0, 7);
    let counts = run(&problem, Word::U16, 8, 12, 2, Level::new()).unwrap();
    assert_eq!(counts[7], (19..=25_u64).product::<u64>().into());
}

#[test]
fn random_problems_agree_with_and_without_a_cut() {
    let levels = levels();
    let mut sweeps = 0;
    for (seed, max_dots, oracle) in
        (0..600).map(|seed| (seed, 9, Engine::Naive)).chain((0..300).map(|seed| (seed, 17, Engine::Layered)))
    {
        let problem = random_problem(seed, max_dots);
        let expected = counts(&problem, oracle, 1);
        let nth = seed as usize;
        for cut in [0, 2 + nth % 5] {
            let counts = run(
                &problem,
                Word::ALL[nth % 5],
                nth % 7,
                cut,
                1 + nth % 3,
                levels[nth / 5 % levels.len()].1,
            );
            sweeps += usize::from(counts.is_some());
            assert!(
                counts.is_none_or(|counts| counts == expected),
                "seed {seed}, {cut} dots cut: {problem:?}"
            );
        }
    }
    assert!(sweeps > 950, "only {sweeps} sweeps were possible");
}

#[test]
fn the_check_modulus_exposes_any_wrong_residue() {
    let search = Search::new(&grid("3x4", Rule::Gcd).by(By::Length));
    for &word in &Word::ALL[1..] {
        let sweep = sweep(&search, word, 3, 4).unwrap();
        let tallies = tallies(&sweep, Level::new());
        let merge = |tallies: &[Tally]| {
            let mut merger = ShardMerger::new(&sweep);
            for tally in tallies {
                merger.add(tally.clone());
            }
            merger.finish()
        };
        assert!(merge(&tallies).is_ok());
        for shard in 0..sweep.count() {
            let mut changed = tallies.clone();
            changed[shard][2][9] ^= 1;
            assert!(merge(&changed).unwrap_err().suspects.contains(&shard), "{word}, shard {shard}");
        }
    }
}

#[test]
fn moduli_are_pairwise_coprime_and_exceed_the_bound() {
    let bound: BigUint = (1..=49_u32).map(BigUint::from).product();
    for word in [Word::U64, Word::U32, Word::U16] {
        let first = Moduli::of(word).choose(&bound, true, &[]).unwrap();
        let second = Moduli::of(word).choose(&bound, true, &first).unwrap();
        assert!(
            Moduli::of(word).accept(&first[1..], &bound) && Moduli::of(word).accept(&second[1..], &bound)
        );
        assert!(second.iter().all(|modulus| !first.contains(modulus)));
    }
    assert!(!Moduli::of(Word::U16).accept(&[65535, 65501], &1_u8.into()), "both are multiples of 17");
}

/// The tallies of all shards.
fn tallies(sweep: &Sweep, level: Level) -> Vec<Tally> {
    let mut runner = Runner::new(sweep, 2, level, f64::INFINITY);
    (0..sweep.count()).map(|shard| runner.run(shard, &()).unwrap()).collect()
}

#[test]
fn the_tuned_kernel_gives_the_tallies_of_the_plain_one() {
    let levels = levels();
    let mut compared = 0;
    for seed in 0..400 {
        let search = Search::new(&random_problem(seed, 17).by(By::Length));
        let nth = seed as usize;
        let level = levels[nth / 4 % levels.len()].1;
        let in_word = |word: Word| {
            let mut sweep = sweep(&search, word, nth % 9, [0, 0, 2, 4][nth % 4])?;
            sweep.passes = vec![Pass { modulus: 32749, ..sweep.passes[0] }];
            Some(tallies(&sweep, level))
        };
        let Some(plain) = in_word(Word::U32) else { continue };
        assert_eq!(in_word(Word::U16), Some(plain), "seed {seed}");
        compared += 1;
    }
    assert!(compared > 220, "only {compared} sweeps were compared");
}

/// `always-skip` meets the bound: each value of a set S is (|S| − 1)!.
#[test]
fn an_exact_pass_is_right_on_both_sides_of_the_last_set_that_fits_one_limb() {
    let levels = levels();
    for (nth, (name, longest)) in
        [("4x5", 20), ("3x7", 21), ("2x11", 22), ("5x5", 20), ("5x5", 21), ("5x5", 25)]
            .into_iter()
            .enumerate()
    {
        let problem = grid(name, Rule::AlwaysSkip).with_lengths(0, longest);
        let dots = problem.dots();
        let orders = |length: usize| (dots - length + 1..=dots).map(BigUint::from).product::<BigUint>();
        for (max_inner, level) in [(3, levels[nth % levels.len()].1), (12, levels[0].1)] {
            assert_eq!(
                run(&problem, Word::Exact, max_inner, 0, 2, level),
                Some((0..=longest).map(orders).collect()),
                "{name}"
            );
        }
    }
}

#[test]
fn large_tiles_keep_to_the_constraints_and_the_rule() {
    let builder = || Problem::builder("4x6".parse().unwrap()).min_length(0);
    for problem in [
        builder().include([1, 4, 19, 22]),
        builder().end([0, 5, 8, 9]).rule(Rule::Queen),
        builder().exclude([7]).start([2]),
    ] {
        let problem = problem.build().unwrap();
        assert_eq!(
            run(&problem, Word::Exact, 8, 0, 2, Level::new()),
            run(&problem, Word::U16, 12, 0, 2, Level::new())
        );
    }
}

/// Among them are the largest that each word takes, and those of format 1.
#[test]
fn every_kind_of_modulus_gives_the_residues_of_the_counts() {
    let problem = grid("4x6", Rule::Gcd);
    let counts = run(&problem, Word::Exact, 8, 0, 2, Level::new()).unwrap();
    let mut compared = 0;
    let kinds: [(Word, &[u128]); 4] = [
        (Word::U8, &[256, 255, 129, 2]),
        (Word::U16, &[65536, 65535, 32769, 32768, 32767]),
        (Word::U32, &[1 << 32, 1 << 31, (1 << 31) - 1, (1 << 26) - 1]),
        (Word::U64, &[1 << 64, (1 << 58) - 1, (1 << 58) - 1000]),
    ];
    for (word, moduli) in kinds {
        let mut sweep = sweep(&Search::new(&problem.by(By::Length)), word, 8, 0).unwrap();
        sweep.passes = moduli.iter().map(|&modulus| Pass { modulus, ..sweep.passes[0] }).collect();
        for (tally, &modulus) in tallies(&sweep, Level::new()).iter().zip(moduli) {
            assert!(
                tally[0].iter().zip(&counts).all(|(&residue, count)| count % modulus == residue.into()),
                "{word} {modulus}"
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 16);
}

#[test]
fn the_most_dots_fit_the_bits_of_a_set() {
    let problem = grid("2x29", Rule::Gcd).with_lengths(0, 3);
    assert_eq!(problem.dots(), MAX_SWEPT_DOTS);
    for word in Word::ALL {
        assert_eq!(
            run(&problem, word, 4, 0, 2, Level::new()),
            Some(counts(&problem, Engine::Strip, 1)),
            "{word}"
        );
    }
}

#[test]
fn a_lone_start_or_end_keeps_the_symmetries() {
    let builder = || Problem::builder("4x4".parse().unwrap());
    for (problem, symmetries) in
        [(builder().start([1]), 8), (builder().end([1, 2, 4]), 8), (builder().start([0]).end([1]), 2)]
    {
        let problem = problem.build().unwrap();
        let config = plan(&problem.by(By::Length), Engine::Sweep, 2).config;
        let Settings::Sweep(settings) = config.settings else { panic!("it is a sweep") };
        assert_eq!(Sweep::new(config.search, settings).unwrap().wiring.symmetries.len(), symmetries);
        assert_eq!(counts(&problem, Engine::Sweep, 2), counts(&problem, Engine::Layered, 2));
    }
}
