//! A failing answer that is hidden in a record must keep that record from passing, whatever the record is.

use fastrand::Rng;
use misfit::{Options, Outcome, Schema};
use serde_json::{Map, Value, json};

const TRIALS: u64 = 3_000;
/// Keys of logs, traces and providers' protocols, and some that mean nothing.
#[rustfmt::skip]
const RECORD_KEYS: &[&str] = &[
    "id", "name", "type", "role", "model", "status", "usage", "text", "content", "output", "input", "prompt", "expected",
    "result", "message", "data", "attributes", "gen_ai.completion", "x", "payload", "Übersicht", "a b",
];

fn pick<'k>(rng: &mut Rng, keys: &[&'k str]) -> &'k str {
    keys[rng.usize(..keys.len())]
}

/// The value as an object, or as text in one of the ways in which logs keep it.
fn disguised(rng: &mut Rng, value: Value) -> Value {
    match rng.u8(..7) {
        0 => json!(value.to_string()),
        1 => json!(json!(value.to_string()).to_string()),
        2 => json!(format!("```json\n{value:#}\n```")),
        3 => json!([{"kind": "start"}, value]),
        _ => value,
    }
}

/// A record that has the value under `holder`, and a few other members.
fn record_around(rng: &mut Rng, value: Value, holder: &str) -> Map<String, Value> {
    let mut record = Map::new();
    for _ in 0..rng.usize(..5) {
        record.insert(pick(rng, RECORD_KEYS).into(), json!("plain"));
    }
    if rng.bool() {
        // The reference answer, which fits.
        record.insert("label".into(), json!("pos"));
    }
    record.insert(holder.into(), disguised(rng, value));
    record
}

#[test]
fn no_record_passes_with_a_failing_answer_inside() {
    let (mut fitting_records, mut reached) = (0, 0);
    for seed in 0..TRIALS {
        let rng = &mut Rng::with_seed(seed);
        let mut value = json!({"label": "meh"});
        for _ in 0..rng.usize(1..4) {
            let holder = pick(rng, RECORD_KEYS);
            value = record_around(rng, value, holder).into();
        }
        // The schema may name any of the record's keys, those of the hiding places too.
        let in_ten = [0, 5, 9, 10][rng.usize(..4)];
        let shared = RECORD_KEYS.iter().filter(|_| rng.u8(..10) < in_ten);
        let mut properties: Map<_, _> = shared.map(|key| (key.to_string(), json!({}))).collect();
        let (mut patterns, rule) = (Map::new(), json!({"enum": ["pos", "neg"]}));
        match rng.u8(..4) {
            0 => patterns.insert("^lab".into(), rule),
            _ => properties.insert("label".into(), rule),
        };
        let schema = json!({"type": "object", "properties": properties, "patternProperties": patterns});
        let (schema, record) = (schema.to_string(), value.to_string());

        let report = misfit::check(&*schema, &*record, &Options::default());
        assert_ne!(report.outcome, Outcome::Passed, "seed {seed}\n{schema}\n{record}");

        let as_it_stands = Schema::new(&*schema, Options { unwrap: false, ..Options::default() });
        fitting_records += u64::from(as_it_stands.check(&*record).outcome == Outcome::Passed);
        for at in report.notes.iter().filter_map(|note| note.at.as_ref()) {
            let options = Options { at: Some(at.parse().unwrap()), ..Options::default() };
            let inside = misfit::check(&*schema, &*record, &options);
            assert_ne!(inside.outcome, Outcome::Passed, "seed {seed} at {at}\n{schema}\n{record}");
            reached += u64::from(inside.violations.iter().any(|violation| violation.path == "$.label"));
        }
    }
    // Otherwise the records would fail for reasons of their own, and the test would show nothing.
    assert!(fitting_records > TRIALS / 2 && reached > TRIALS / 2, "{fitting_records} fit, {reached} reached");
}
