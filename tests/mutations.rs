//! A quick, seeded stand-in for the fuzzer: no mutation of the seeds may panic.

#[path = "fuzz/exercise.rs"]
mod exercise;

use std::fs;

use fastrand::Rng;
use serde_json::Value;

const MUTANTS: u64 = 5_000;

/// The fuzzer's own seeds, and every case that has one schema and one answer.
fn seeds() -> Vec<String> {
    let own = include_str!("fuzz/seeds.txt").lines();
    let mut seeds: Vec<_> = own.map(|line| line.replace(" ⇒ ", "\0").replace('⏎', "\n")).collect();
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let mut files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    for file in files {
        let table: Value = toml::from_str(&fs::read_to_string(file).unwrap()).unwrap();
        for case in table["case"].as_array().unwrap() {
            let text = |key| case.get(key).unwrap_or(&table[key]).as_str();
            if let (Some(schema), Some(answer)) = (text("schema"), text("answer")) {
                seeds.push(format!("{schema}\0{answer}"));
            }
        }
    }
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
