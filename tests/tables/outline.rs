//! Compares a result with the outline that a case gives of it. The rules are in `tests/cases/README.md`.

use serde_json::{Value, json};

pub fn fits(found: &Value, outline: &Value) -> bool {
    match (found, outline) {
        (_, Value::Object(fields)) if fields.is_empty() => found.is_object(),
        (_, Value::Object(fields)) => fields.keys().all(|key| fits_field(found, key, outline)),
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len() && found.iter().zip(items).all(|(found, item)| fits(found, item))
        }
        (Value::String(text), Value::String(words)) => has_words(text, words),
        (_, Value::String(json)) => serde_json::from_str::<Value>(json).is_ok_and(|value| value == *found),
        _ => found == outline,
    }
}

fn fits_field(found: &Value, key: &str, outline: &Value) -> bool {
    let wanted = &outline[key];
    let children: Option<Vec<&Value>> = match found {
        Value::Array(items) => Some(items.iter().collect()),
        Value::Object(fields) => Some(fields.values().collect()),
        _ => None,
    };
    match (key, found, children) {
        ("NOT", ..) => !fits(found, wanted),
        ("JSON", Value::String(text), _) => {
            serde_json::from_str(text).is_ok_and(|value| fits(&value, wanted))
        }
        ("LENGTH", _, Some(children)) => fits(&json!(children.len()), wanted),
        ("SOME", _, Some(children)) => children.iter().any(|child| fits(child, wanted)),
        ("EACH", _, Some(children)) => children.iter().all(|child| fits(child, wanted)),
        ("NONE", _, Some(children)) => !children.iter().any(|child| fits(child, wanted)),
        ("WHERE", _, Some(children)) => {
            let picked = children.into_iter().filter(|child| fits(child, wanted)).cloned().collect();
            fits(&Value::Array(picked), &outline["ARE"])
        }
        ("ARE", ..) => outline.get("WHERE").is_some(),
        (_, Value::Array(_), _) => key.parse::<usize>().is_ok_and(|index| fits(&found[index], wanted)),
        (_, Value::Object(_), _) => fits(&found[key], wanted),
        _ => false,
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
    let found = json!({"list": [1, 2], "words": "one two", "value": {"a": 1}, "text": "[1]"});
    let list = json!({"1": 2, "LENGTH": 2, "SOME": 1, "NONE": 3, "EACH": {"NOT": 0}, "WHERE": 2, "ARE": [2]});
    let outline = json!({"list": list, "words": "…e t…", "value": r#"{"a": 1}"#, "gone": "null", "text": {"JSON": [1]}});
    assert!(fits(&found, &outline));
    for outline in [
        json!({"list": [1]}),
        json!({"list": {"2": 2}}),
        json!({"list": {"LENGTH": 1}}),
        json!({"list": {"SOME": 3}}),
        json!({"list": {"EACH": 1}}),
        json!({"list": {"NONE": 1}}),
        json!({"list": {"WHERE": 1, "ARE": []}}),
        json!({"list": {"WHERE": 1}}),
        json!({"list": {"ARE": [1, 2]}}),
        json!({"words": "one"}),
        json!({"words": "…two…one"}),
        json!({"words": {"NOT": "one…"}}),
        json!({"text": {"JSON": [2]}}),
        json!({"value": "{}"}),
        json!({"value": "null"}),
        json!({"gone": {}}),
        json!({"gone": {"NONE": 1}}),
        json!({"gone": "…"}),
    ] {
        assert!(!fits(&found, &outline), "{outline}");
    }
}
