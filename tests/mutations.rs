//! A quick, seeded stand-in for the fuzzer: no mutation of the seeds may panic.

#[path = "fuzz/exercise.rs"]
mod exercise;

use fastrand::Rng;

const MUTANTS: u64 = 5_000;

#[test]
fn mutated_pastes_give_sound_reports() {
    let seeds: Vec<_> =
        include_str!("fuzz/seeds.txt").lines().map(|line| line.replace(" ⇒ ", "\0")).collect();
    for seed in 0..MUTANTS {
        let mut rng = Rng::with_seed(seed);
        let mut input = seeds[rng.usize(..seeds.len())].clone().into_bytes();
        for _ in 0..rng.usize(..4) {
            let donor = seeds[rng.usize(..seeds.len())].as_bytes();
            let (at, from) = (rng.usize(..input.len()), rng.usize(..donor.len()));
            let graft = donor[from..].iter().take(rng.usize(..12)).copied();
            input.splice(at..input.len().min(at + rng.usize(..6)), graft);
        }
        let outcome = std::panic::catch_unwind(|| exercise::exercise(&input));
        assert!(outcome.is_ok(), "seed {seed}: {:?}", String::from_utf8_lossy(&input));
    }
}
