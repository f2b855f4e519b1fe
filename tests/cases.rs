//! Runs the tables in `tests/cases` on the core. `tests/module/cases.test.js` runs them on the module.

use std::fs;

use misfit::{Options, Report, Schema, Severity, tool};
use serde_json::{Value, json};

const INPUTS: [&str; 7] = ["name", "schema", "schemas", "answer", "answers", "options", "call"];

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
            let name = format!("{}: {}", path.file_name().unwrap().display(), case["name"]);
            for trial in trials(case, &table) {
                count += 1;
                failures.extend(trial.differences().iter().map(|difference| format!("{name}: {difference}")));
            }
        }
    }
    assert!(count > 0 && failures.is_empty(), "{count} trials\n{}", failures.join("\n"));
}

/// A case with one of its schemas and one of its answers.
struct Trial<'a> {
    case: &'a Value,
    schema: &'a str,
    answer: &'a str,
}

fn trials<'a>(case: &'a Value, table: &'a Value) -> Vec<Trial<'a>> {
    let texts = |one: &str, several: &str| -> Vec<&'a str> {
        match case.get(several) {
            Some(texts) => texts.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect(),
            None => vec![case.get(one).unwrap_or(&table[one]).as_str().unwrap()],
        }
    };
    let answers = texts("answer", "answers");
    texts("schema", "schemas")
        .into_iter()
        .flat_map(|schema| answers.iter().map(move |answer| Trial { case, schema, answer }))
        .collect()
}

impl Trial<'_> {
    fn differences(&self) -> Vec<String> {
        let options = self.case.get("options").cloned().unwrap_or(json!({}));
        let schema = Schema::new(self.schema, serde_json::from_value::<Options>(options).unwrap());
        let report = schema.check(self.answer);
        let fields = self.case.as_object().unwrap();
        let expectations: Vec<_> = fields.iter().filter(|(key, _)| !INPUTS.contains(&key.as_str())).collect();
        assert!(!expectations.is_empty(), "{} expects nothing", self.case["name"]);

        let mut differences = Vec::new();
        for (key, expected) in expectations {
            let found = self.observe(key, &schema, &report);
            let holds = match key.as_str() {
                "says" => found.as_str().unwrap().contains(expected.as_str().unwrap()),
                "note" => found.as_array().unwrap().iter().any(|note| fits(note, expected)),
                "report" | "repair" | "filled" | "explanation" | "retry" | "result" => fits(&found, expected),
                _ => found == *expected,
            };
            if !holds {
                let Trial { schema, answer, .. } = self;
                differences.push(format!("{key} is {found}, not {expected}\n  {schema}\n  {answer}"));
            }
        }
        differences
    }

    fn observe(&self, key: &str, schema: &Schema, report: &Report) -> Value {
        match key {
            "repaired" => schema.repair(self.answer).map_or(json!(false), |repair| json!(repair.text)),
            "report" => self.with_span_texts(json!(report)),
            "note" => self.with_span_texts(json!(report.notes)),
            "repair" => self.with_span_texts(json!(schema.repair(self.answer))),
            "filled" => json!(schema.fill_defaults(self.answer)),
            "explanation" => json!(schema.explain()),
            "retry" => json!(misfit::retry_prompt(report)),
            "result" => self.call_tool(),
            _ => summarise(key, report),
        }
    }

    fn call_tool(&self) -> Value {
        let mut call = self.case.get("call").cloned().unwrap_or(json!({}));
        call["schema"] = json!(self.schema);
        call["data"] = json!(self.answer);
        serde_json::from_str(&tool::call(&serde_json::from_value(call).unwrap())).unwrap()
    }

    fn with_span_texts(&self, mut value: Value) -> Value {
        self.add_span_texts(&mut value);
        value
    }

    /// Gives each span the `text` that it selects.
    fn add_span_texts(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.add_span_texts(item)),
            Value::Object(fields) => {
                let source = if let Some(Value::String(address)) = fields.get("document") {
                    self.case["options"]["documents"][address].as_str().unwrap()
                } else if fields.contains_key("fatal") || fields.get("about") == Some(&json!("schema")) {
                    self.schema
                } else {
                    self.answer
                };
                for (key, field) in fields {
                    match key.as_str() {
                        "span" => field["text"] = selected(source, field),
                        "schemaSpan" => field["text"] = selected(self.schema, field),
                        _ => self.add_span_texts(field),
                    }
                }
            }
            _ => {}
        }
    }
}

/// As JSON, a span counts UTF-16 units.
fn selected(source: &str, span: &Value) -> Value {
    let units: Vec<u16> = source.encode_utf16().collect();
    let [start, end] = ["start", "end"].map(|edge| span[edge].as_u64().unwrap() as usize);
    json!(String::from_utf16_lossy(&units[start..end]))
}

fn summarise(key: &str, report: &Report) -> Value {
    let (violations, notes) = (report.violations.iter(), report.notes.iter());
    match key {
        "outcome" => json!(report.outcome),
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
        "says" => {
            let issues = report.schema_issues.iter().map(|issue| &*issue.message);
            json!(notes.map(|note| &*note.message).chain(issues).collect::<Vec<_>>().join("\n"))
        }
        "offers" => notes.filter_map(|note| note.at.clone()).collect(),
        "parts" => {
            let cause = |report: &Report| json!(report.cause).as_str().unwrap().to_string();
            report.parts.iter().map(|part| format!("{} {}", part.label, cause(&part.report))).collect()
        }
        _ => panic!("no case can expect {key}"),
    }
}

/// The rules for outlines are in `tests/cases/README.md`.
fn fits(found: &Value, outline: &Value) -> bool {
    match (found, outline) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(key, field)| fits(&found[key], field))
        }
        (Value::Array(_), Value::Object(items)) => {
            items.iter().all(|(index, item)| fits(&found[index.parse::<usize>().unwrap()], item))
        }
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len() && found.iter().zip(items).all(|(found, item)| fits(found, item))
        }
        (Value::String(text), Value::String(words)) => has_words(text, words),
        (_, Value::String(json)) => serde_json::from_str::<Value>(json).is_ok_and(|value| value == *found),
        _ => found == outline,
    }
}

/// Whether the text is these words, where "…" stands for any text.
fn has_words(text: &str, words: &str) -> bool {
    let Some((start, later_words)) = words.split_once('…') else { return text == words };
    let Some(rest) = text.strip_prefix(start) else { return false };
    (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|tail| has_words(tail, later_words))
}

#[test]
fn an_outline_can_fail() {
    let found = json!({"list": [1, 2], "words": "one two", "value": {"a": 1}});
    assert!(fits(
        &found,
        &json!({"list": {"1": 2}, "words": "…e t…", "value": r#"{"a": 1}"#, "gone": "null"})
    ));
    for outline in [
        json!({"list": [1]}),
        json!({"list": {"2": 2}}),
        json!({"words": "one"}),
        json!({"words": "…two…one"}),
        json!({"value": "{}"}),
        json!({"value": "null"}),
        json!({"gone": {}}),
        json!({"gone": "…"}),
    ] {
        assert!(!fits(&found, &outline), "{outline}");
    }
}
