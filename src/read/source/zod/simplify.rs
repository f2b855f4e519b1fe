//! What Zod does to its JSON Schema once the parts are printed.

use hashbrown::HashMap;

use crate::text::json::Kind;
use crate::text::tree::{Json, distinct};

type Schema = Json<'static>;

/// Plain objects become one, since closed ones would refuse each other's keys. One union among them is multiplied out.
pub fn all_of(parts: Vec<Schema>) -> Schema {
    let union_keyword = |part: &Schema| ["oneOf", "anyOf"].into_iter().find(|keyword| part.has(keyword));
    let folded = match parts.iter().enumerate().find_map(|(at, part)| Some((at, union_keyword(part)?))) {
        None => fold(&parts.iter().collect::<Vec<_>>()),
        Some((at, keyword)) if parts[at].children.len() == 1 => {
            let others = || parts[..at].iter().chain(&parts[at + 1..]);
            let each = parts[at]
                .list(keyword)
                .iter()
                .map(|option| fold(&others().chain([option]).collect::<Vec<_>>()));
            each.collect::<Option<_>>().map(|options| Json::object().with(keyword, Json::array(options)))
        }
        Some(_) => None,
    };
    folded.unwrap_or_else(|| Json::object().with("allOf", Json::array(parts)))
}

fn fold(objects: &[&Schema]) -> Option<Schema> {
    let is_plain = |object: &&Schema| {
        let is_known = |member: &Schema| {
            ["type", "properties", "required", "additionalProperties"].contains(&&*member.name)
        };
        object.text_of("type") == Some("object") && object.members().iter().all(is_known)
    };
    if !objects.iter().all(is_plain) {
        return None;
    }
    let declared: Vec<HashMap<_, _>> = objects
        .iter()
        .map(|object| object.get("properties").map(Json::by_name).unwrap_or_default())
        .collect();
    let mut properties = Json::object();
    for (index, object) in objects.iter().enumerate() {
        for name in object.list("properties").iter().map(|property| &*property.name) {
            if declared[..index].iter().any(|earlier| earlier.contains_key(name)) {
                continue;
            }
            let each = objects.iter().zip(&declared);
            let own =
                each.filter_map(|(other, fields)| fields.get(name).copied().or_else(|| catchall(other)));
            let mut parts = distinct(own);
            let merged = if parts.len() == 1 { parts.pop() } else { fold(&parts.iter().collect::<Vec<_>>()) };
            properties.push(name, merged.unwrap_or_else(|| Json::object().with("allOf", Json::array(parts))));
        }
    }
    let mut folded = Json::of_type("object").with("properties", properties);
    folded.require(distinct(objects.iter().flat_map(|object| object.list("required"))));
    let mut catchalls = distinct(objects.iter().filter_map(|object| catchall(object)));
    if objects.iter().all(|object| object.get("additionalProperties").is_some_and(Json::is_false)) {
        folded.push("additionalProperties", Json::boolean(false));
    } else if catchalls.len() > 1 {
        folded.push("additionalProperties", Json::object().with("allOf", Json::array(catchalls)));
    } else if let Some(only) = catchalls.pop() {
        folded.push("additionalProperties", only);
    }
    Some(folded)
}

/// What an object asks of the keys that it does not declare, if that is a type.
fn catchall(object: &Schema) -> Option<&Schema> {
    object.get("additionalProperties").filter(|rest| !rest.members().is_empty())
}

/// A record's keys are strings, so numbers among them are spelt out.
pub fn spell_out_numbers(keys: &mut Schema) {
    for union in ["anyOf", "oneOf"] {
        keys.get_mut(union).into_iter().flat_map(|options| &mut options.children).for_each(spell_out_numbers);
    }
    let has_type =
        |name| keys.text_of("type") == Some(name) || keys.list("type").iter().any(|one| one.text == name);
    let pattern = match (has_type("string"), has_type("number"), has_type("integer")) {
        (false, true, _) => Some(r"^-?\d+(?:\.\d+)?$"),
        (false, _, true) => Some(r"^-?\d+$"),
        _ => None,
    };
    let spell =
        |value: &mut Schema| value.kind = if value.is(Kind::Number) { Kind::String } else { value.kind };
    keys.get_mut("const").into_iter().for_each(spell);
    keys.get_mut("enum").into_iter().flat_map(|values| &mut values.children).for_each(spell);
    if let Some(pattern) = pattern {
        let on_numbers =
            ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "format"];
        keys.children.retain(|keyword| !on_numbers.contains(&&*keyword.name));
        keys.set("type", Json::string("string"));
        if !keys.has_any(&["enum", "const"]) {
            keys.set("pattern", Json::string(pattern));
        }
    }
}
