//! Runs the tables in `tests/cases` on the core. `tests/module/cases.test.js` runs them on the module.

use std::fs;

use misfit::{Options, Report, Schema, Severity};
use serde_json::{Value, json};

const INPUTS: [&str; 4] = ["name", "schema", "answer", "options"];

#[test]
fn every_case_holds() {
    let mut failures = Vec::new();
    let mut count = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let table: Value = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        for case in table["case"].as_array().unwrap() {
            count += 1;
            let name = format!("{}: {}", path.file_name().unwrap().display(), case["name"]);
            failures.extend(
                differences(case, &table).into_iter().map(|difference| format!("{name}: {difference}")),
            );
        }
    }
    assert!(count > 0 && failures.is_empty(), "{count} cases\n{}", failures.join("\n"));
}

fn differences(case: &Value, table: &Value) -> Vec<String> {
    let options: Options = serde_json::from_value(case.get("options").cloned().unwrap_or(json!({}))).unwrap();
    let schema = Schema::new(case.get("schema").unwrap_or(&table["schema"]).as_str().unwrap(), options);
    let answer = case["answer"].as_str().unwrap();
    let report = schema.check(answer);
    let expectations = case.as_object().unwrap().iter().filter(|(key, _)| !INPUTS.contains(&key.as_str()));
    assert!(expectations.clone().count() > 0, "{} expects nothing", case["name"]);
    let difference = |(key, expected): (&String, &Value)| {
        let found = match key.as_str() {
            "repaired" => schema.repair(answer).map_or(json!(false), |repair| json!(repair.text)),
            "says" if words_of(&report).contains(expected.as_str().unwrap()) => expected.clone(),
            "says" => json!(words_of(&report)),
            _ => observed(key, &report),
        };
        (found != *expected).then(|| format!("{key} is {found}, not {expected}"))
    };
    expectations.filter_map(difference).collect()
}

fn words_of(report: &Report) -> String {
    let notes = report.notes.iter().map(|note| &*note.message);
    notes.chain(report.schema_issues.iter().map(|issue| &*issue.message)).collect::<Vec<_>>().join("\n")
}

fn observed(key: &str, report: &Report) -> Value {
    let (violations, notes) = (report.violations.iter(), report.notes.iter());
    match key {
        "status" => json!(report.status),
        "cause" => json!(report.cause),
        "verdict" => json!(report.verdict)["outcome"].take(),
        "faults" => violations.map(|violation| format!("{} {}", violation.path, violation.keyword)).collect(),
        "messages" => violations.map(|violation| violation.message.clone()).collect(),
        "hints" => violations
            .map(|violation| violation.hint.as_ref().map_or(json!(""), |hint| json!(hint.kind)))
            .collect(),
        "notes" => {
            notes.filter(|note| note.severity != Severity::Info).map(|note| json!(note.kind)).collect()
        }
        "issues" => report.schema_issues.iter().map(|issue| json!(issue.code)).collect(),
        "offers" => notes.filter_map(|note| note.at.clone()).collect(),
        "parts" => {
            let cause = |report: &Report| json!(report.cause).as_str().unwrap().to_string();
            report.parts.iter().map(|part| format!("{} {}", part.label, cause(&part.report))).collect()
        }
        _ => panic!("no case can expect {key}"),
    }
}
