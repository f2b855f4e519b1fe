//! The one reader of the tables in `tests/cases`. Their README describes the format.

use std::fs;

use serde_json::{Value, json};

/// A case with one of its schemas and one of its answers.
pub struct Trial {
    /// The file's name, without `.toml`.
    pub table: String,
    /// With the table's defaults filled in.
    pub case: Value,
    pub schema: String,
    /// Absent in a case that is about the schema alone.
    pub answer: Option<String>,
}

/// Every trial of every table, always in the same order.
pub fn trials() -> Vec<Trial> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let mut files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();

    let mut trials = Vec::new();
    for file in files {
        let table = file.file_stem().unwrap().to_str().unwrap();
        let mut defaults: Value = toml::from_str(&fs::read_to_string(&file).unwrap())
            .unwrap_or_else(|error| panic!("{table}.toml: {error}"));
        let cases = defaults.as_object_mut().unwrap().remove("case").unwrap();
        for mut case in cases.as_array().unwrap().iter().cloned() {
            fill_in(&mut case, &defaults);
            let (schemas, answers) = (texts(&case, "schema", "schemas"), answers(&case));
            assert!(!schemas.is_empty(), "{table}.toml: {} has no schema", case["name"]);
            for schema in schemas {
                for answer in answers.iter().cloned() {
                    trials.push(Trial {
                        table: table.into(),
                        case: case.clone(),
                        schema: schema.clone(),
                        answer,
                    });
                }
            }
        }
    }
    trials
}

fn fill_in(own: &mut Value, defaults: &Value) {
    if let (Value::Object(own), Value::Object(defaults)) = (own, defaults) {
        for (key, default) in defaults {
            fill_in(own.entry(key).or_insert_with(|| default.clone()), default);
        }
    }
}

fn texts(case: &Value, one: &str, several: &str) -> Vec<String> {
    let written = case[several].as_array().map_or(Vec::from_iter(case.get(one)), |all| all.iter().collect());
    written.into_iter().map(|text| expanded(text.as_str().unwrap())).collect()
}

/// Each answer in each of the `wrappings`.
fn answers(case: &Value) -> Vec<Option<String>> {
    let answers = texts(case, "answer", "answers");
    if answers.is_empty() {
        return vec![None];
    }
    let Some(wrappings) = case["wrappings"].as_array() else {
        return answers.into_iter().map(Some).collect();
    };
    let in_each = |answer| wrappings.iter().map(move |wrapping| wrapped(answer, wrapping.as_str().unwrap()));
    answers.iter().flat_map(|answer| in_each(answer)).map(Some).collect()
}

fn wrapped(answer: &str, wrapping: &str) -> String {
    let escaped = |text: &str| {
        let quoted = json!(text).to_string();
        quoted[1..quoted.len() - 1].to_string()
    };
    wrapping
        .replace("⟦answer⟧", answer)
        .replace("⟦escaped⟧", &escaped(answer))
        .replace("⟦escaped twice⟧", &escaped(&escaped(answer)))
        .replace("⟦escaped for Python⟧", &answer.replace('\\', r"\\").replace('\'', r"\'"))
}

/// Writes out each repetition: `⟦3 × "a№"⟧` gives `"a0", "a1", "a2"`.
fn expanded(text: &str) -> String {
    let Some((before, rest)) = text.split_once('⟦') else { return text.into() };
    let (repetition, after) = rest.split_once('⟧').unwrap();
    let (count, piece) = repetition.split_once(" × ").unwrap();
    let pieces: Vec<_> =
        (0..count.parse().unwrap()).map(|n: usize| piece.replace('№', &n.to_string())).collect();
    [before, &pieces.join(", "), &expanded(after)].concat()
}
