//! Runs the tables in `tests/cases` on the core, through the same calls that the module makes.
//!
//! `TABLE=repair` runs one table. `RECORD=file` also writes each call and its result there, as a line of JSON.

#[path = "tables/outline.rs"]
mod outline;
mod tables;

use std::collections::BTreeSet;
use std::{env, fs};

use misfit::{Options, Schema};
use outline::fits;
use serde_json::{Value, json};
use tables::Trial;

/// The keys of a case that expect nothing.
const INPUTS: [&str; 9] =
    ["name", "schema", "schemas", "answer", "answers", "wrappings", "options", "call", "toolCall"];
/// A failure shows so many characters of each text.
const SHOWN: usize = 1500;

#[test]
fn every_case_holds() {
    let mut trials = tables::trials();
    if let Ok(table) = env::var("TABLE") {
        trials.retain(|trial| trial.table == table);
        assert!(!trials.is_empty(), "there is no tests/cases/{table}.toml");
    }
    let (mut failures, mut record) = (Vec::new(), String::new());
    for trial in &trials {
        let mut run = Run::of(trial);
        failures.extend(run.failures());
        record.extend(run.calls.iter().map(|call| format!("{call}\n")));
    }
    if let Ok(file) = env::var("RECORD") {
        fs::write(file, record).unwrap();
    }
    assert!(
        failures.is_empty(),
        "{} failures in {} trials\n{}",
        failures.len(),
        trials.len(),
        failures.join("\n")
    );
}

#[test]
fn each_rule_of_the_providers_has_a_case() {
    let rows = include_str!("../docs/provider-rules.md").lines();
    let listed: BTreeSet<_> =
        rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once("` |")?.0)).collect();
    let cases: String = tables::trials().iter().map(|trial| trial.case["result"].to_string()).collect();
    let tested: BTreeSet<_> =
        cases.split(r#""rule":""#).skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(listed, tested);
}

/// A trial, and the calls that were made for it so far.
struct Run<'t> {
    trial: &'t Trial,
    schema: Schema,
    options: &'t Value,
    schema_units: Vec<u16>,
    answer_units: Option<Vec<u16>>,
    calls: Vec<Value>,
}

impl<'t> Run<'t> {
    fn of(trial: &'t Trial) -> Self {
        let options = &trial.case["options"];
        let read =
            if options.is_null() { Ok(Options::default()) } else { Options::from_json(&options.to_string()) };
        let read = read.unwrap_or_else(|mistake| panic!("{}: {mistake}", trial.case["name"]));
        Run {
            trial,
            schema: Schema::new(&*trial.schema, read),
            options,
            schema_units: units(&trial.schema),
            answer_units: trial.answer.as_deref().map(units),
            calls: Vec::new(),
        }
    }

    fn failures(&mut self) -> Vec<String> {
        let Trial { table, case, schema, answer } = self.trial;
        let fields = case.as_object().unwrap();
        let expectations: Vec<_> = fields.iter().filter(|(key, _)| !INPUTS.contains(&key.as_str())).collect();
        assert!(!expectations.is_empty(), "{} expects nothing", case["name"]);

        let mut failures = Vec::new();
        for (key, expected) in expectations {
            let (found, holds) = self.observe(key, expected);
            if !holds {
                let found = found.to_string();
                let [found, schema, answer] = [&found, schema, answer.as_deref().unwrap_or("")]
                    .map(|text| &text[..text.floor_char_boundary(SHOWN)]);
                let name = &case["name"];
                failures.push(format!(
                    "{table}.toml: {name}: {key} is {found}\n  not {expected}\n  {schema}\n  {answer}"
                ));
            }
        }
        failures
    }

    /// What the key stands for, and whether it is as expected.
    fn observe(&mut self, key: &str, expected: &Value) -> (Value, bool) {
        let call = match key {
            "result" => self.trial.case["call"].clone(),
            "report" => json!("check"),
            "repair" => json!("repair"),
            "filled" => json!("fillDefaults"),
            "plain" => json!("schemaOf"),
            "explanation" => json!("explain"),
            "retry" => json!({"retryPrompt": self.call(json!("check"))}),
            "tool" => {
                let mut call = self.trial.case["toolCall"].clone();
                (call["schema"], call["data"]) = (json!(self.trial.schema), json!(self.trial.answer));
                json!({"tool": call})
            }
            _ => return self.observe_summary(key, expected),
        };
        let mut found = self.call(call);
        if !matches!(key, "filled" | "tool") {
            self.add_span_texts(&mut found);
        }
        let holds = fits(&found, expected);
        (found, holds)
    }

    fn observe_summary(&mut self, key: &str, expected: &Value) -> (Value, bool) {
        let mut found = match key {
            "repaired" => self.call(json!("repair")).get("text").cloned().unwrap_or(json!(false)),
            _ => summarise(key, &self.call(json!("check"))),
        };
        self.add_span_texts(&mut found);
        let holds = match key {
            "says" => found.as_str().unwrap().contains(expected.as_str().unwrap()),
            "note" => fits(&found, &json!({"SOME": expected})),
            _ => found == *expected,
        };
        (found, holds)
    }

    fn call(&mut self, call: Value) -> Value {
        if let Some(made) = self.calls.iter().find(|made| made["call"] == call) {
            return made["result"].clone();
        }
        let Trial { table, case, schema, answer } = self.trial;
        let result =
            misfit::call(&call.to_string(), Some(&self.schema), answer.as_deref().unwrap_or("").into());
        let result = result.unwrap_or_else(|mistake| panic!("{table}.toml: {}: {mistake}", case["name"]));
        let result: Value = serde_json::from_str(&result).unwrap();
        self.calls.push(json!({
            "table": table, "name": case["name"], "call": call,
            "schema": schema, "options": self.options, "answer": answer, "result": result,
        }));
        result
    }

    /// Gives each span the `text` that it selects.
    fn add_span_texts(&self, value: &mut Value) {
        let (schema, answer) = (&self.schema_units, &self.answer_units);
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.add_span_texts(item)),
            Value::Object(fields) => {
                let source = if let Some(Value::String(address)) = fields.get("document") {
                    &units(self.options["documents"][address].as_str().unwrap())
                } else if fields.contains_key("fatal") || fields.get("about") == Some(&json!("schema")) {
                    schema
                } else {
                    answer.as_ref().unwrap_or(schema)
                };
                for (key, field) in fields {
                    match key.as_str() {
                        "span" => field["text"] = selected(source, field),
                        "schemaSpan" => field["text"] = selected(schema, field),
                        _ => self.add_span_texts(field),
                    }
                }
            }
            _ => {}
        }
    }
}

/// As JSON, a span counts UTF-16 units.
fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// Null for a span that is not in this text.
fn selected(units: &[u16], span: &Value) -> Value {
    let [start, end] = ["start", "end"].map(|edge| span[edge].as_u64().unwrap() as usize);
    json!(units.get(start..end).map(String::from_utf16_lossy))
}

/// The short forms of what cases most often expect of a report.
fn summarise(key: &str, report: &Value) -> Value {
    let each = |list: &str| report[list].as_array().into_iter().flatten();
    let words = |value: &Value| value.as_str().unwrap_or("").to_string();
    let pair = |a: &Value, b: &Value| format!("{} {}", words(a), words(b));
    match key {
        "outcome" | "status" | "cause" => report[key].clone(),
        "verdict" => report["verdict"]["outcome"].clone(),
        "faults" => each("violations").map(|fault| pair(&fault["path"], &fault["keyword"])).collect(),
        "messages" => each("violations").map(|fault| words(&fault["message"])).collect(),
        "hints" => each("violations").map(|fault| words(&fault["hint"]["kind"])).collect(),
        "note" => report["notes"].clone(),
        "notes" => {
            each("notes").filter(|note| note["severity"] != "info").map(|note| words(&note["kind"])).collect()
        }
        "issues" => each("schemaIssues").map(|issue| words(&issue["code"])).collect(),
        "says" => {
            let messages: Vec<_> =
                each("notes").chain(each("schemaIssues")).map(|it| words(&it["message"])).collect();
            json!(messages.join("\n"))
        }
        "offers" => each("notes").filter_map(|note| note.get("at").cloned()).collect(),
        "parts" => each("parts").map(|part| pair(&part["label"], &part["report"]["cause"])).collect(),
        "gates" => {
            let gates = report["gates"].as_object().into_iter().flatten();
            gates.map(|(name, gate)| (name.clone(), gate["outcome"].clone())).collect()
        }
        "blamed" => {
            let blames = each("notes").filter(|note| note["kind"] == "refused-here");
            blames.map(|note| words(&note["schemaPath"])).collect()
        }
        _ => panic!("no case can expect {key}"),
    }
}
