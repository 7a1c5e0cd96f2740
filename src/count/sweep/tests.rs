//! Every word, SIMD level, thread count, split and cut, against the simpler engines.

use fearless_simd::Level;
use num_bigint::BigUint;

use super::bench::levels;
use super::split::Splitter;
use super::{Merger, Recipe, Runner, Sweep, Tally, Word, rays_and_bound};
use crate::count::Engine;
use crate::count::tests::{counts, grid};
use crate::geometry::Rule;
use crate::problem::{Problem, Search, random};

/// `None` if no union of orbits has `cut` dots.
fn sweep(search: &Search, word: Word, most_inner: usize, cut: usize) -> Option<Sweep> {
    let (rays, bound) = rays_and_bound(search);
    let split = Splitter::new(search, &rays, cut % 2 == 1).split(most_inner, cut)?;
    Some(
        Sweep::new(
            search.problem(),
            None,
            Recipe { word, moduli: word.moduli(&bound, true, &[]).unwrap(), split },
        )
        .unwrap(),
    )
}

fn run(
    problem: &Problem,
    word: Word,
    most_inner: usize,
    cut: usize,
    threads: usize,
    level: Level,
) -> Option<Vec<BigUint>> {
    let search = Search::new(problem);
    let counts = sweep(&search, word, most_inner, cut)?.count(threads, level, f64::INFINITY, &()).unwrap();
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
    for (seed, most_dots, oracle) in
        (0..600).map(|seed| (seed, 9, Engine::Naive)).chain((0..300).map(|seed| (seed, 17, Engine::Layered)))
    {
        let problem = random::problem(seed, most_dots);
        let expected = counts(&problem, oracle, 1);
        let nth = seed as usize;
        for cut in [0, 2 + nth % 5] {
            let counts = run(
                &problem,
                Word::ALL[nth % 4],
                nth % 7,
                cut,
                1 + nth % 3,
                levels[nth / 4 % levels.len()].1,
            );
            assert!(
                counts.is_none_or(|counts| counts == expected),
                "seed {seed}, {cut} dots cut: {problem:?}"
            );
        }
    }
}

#[test]
fn the_spare_modulus_exposes_any_wrong_residue() {
    let search = Search::new(&grid("3x4", Rule::Gcd));
    for word in Word::ALL {
        let sweep = sweep(&search, word, 3, 4).unwrap();
        let mut runner = Runner::new(&sweep, 1, Level::new(), f64::INFINITY);
        let tallies: Vec<_> = (0..sweep.shards()).map(|shard| runner.run(shard, &()).unwrap()).collect();
        let merge = |tallies: &[Tally]| {
            let mut merger = Merger::new(&sweep);
            tallies.iter().for_each(|tally| merger.add(tally.clone()));
            merger.finish()
        };
        assert!(merge(&tallies).is_ok());
        for shard in 0..sweep.shards() {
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
        let first = word.moduli(&bound, true, &[]).unwrap();
        let second = word.moduli(&bound, true, &first).unwrap();
        assert!(word.accepts(&first[1..], &bound) && word.accepts(&second[1..], &bound));
        assert!(second.iter().all(|modulus| !first.contains(modulus)));
    }
    assert!(!Word::U16.accepts(&[65535, 65501], &1_u8.into()), "both are multiples of 17");
}
