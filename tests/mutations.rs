//! A quick, seeded stand-in for the fuzzer: no mutation of the seeds may panic.

#[path = "fuzz/exercise.rs"]
mod exercise;
#[expect(dead_code, reason = "only the inputs of the cases are needed here")]
mod tables;

use fastrand::Rng;

const MUTANTS: u64 = 5_000;
/// Longer cases would make this test slow.
const SEED_BYTES: usize = 2_000;

/// The fuzzer's own seeds, and the inputs of the cases.
fn seeds() -> Vec<String> {
    let own = include_str!("fuzz/seeds.txt").lines();
    let mut seeds: Vec<_> = own.map(|line| line.replace(" ⇒ ", "\0").replace('⏎', "\n")).collect();
    let cases = tables::trials().into_iter().filter(|trial| trial.case["wrappings"].is_null());
    let cases = cases.map(|trial| format!("{}\0{}", trial.schema, trial.answer.unwrap_or_default()));
    seeds.extend(cases.filter(|seed| seed.len() <= SEED_BYTES));
    seeds
}

#[test]
fn mutated_pastes_give_sound_reports() {
    let seeds = seeds();
    for seed in 0..MUTANTS {
        let mut rng = Rng::with_seed(seed);
        let mut input = seeds[rng.usize(..seeds.len())].clone().into_bytes();
        for _ in 0..rng.usize(..4) {
            let donor = seeds[rng.usize(..seeds.len())].as_bytes();
            let (at, from) = (rng.usize(..=input.len()), rng.usize(..donor.len()));
            let graft = donor[from..].iter().take(rng.usize(..12)).copied();
            input.splice(at..input.len().min(at + rng.usize(..6)), graft);
        }
        let outcome = std::panic::catch_unwind(|| exercise::exercise(&input));
        assert!(outcome.is_ok(), "seed {seed}: {:?}", String::from_utf8_lossy(&input));
    }
}
