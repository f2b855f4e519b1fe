//! Providers' keys are spelt in camelCase on one wire and in snake_case in the next SDK.

pub use crate::text::json::spelling::{
    KeySieve, any_field, field, has_same_letters, is_among, is_any_key, is_key,
};
use crate::text::json::{Kind, Value};

/// The field at the end of a chain of fields.
pub fn nested_field<'a>(object: Value<'a>, names: &[&str]) -> Option<Value<'a>> {
    names.iter().try_fold(object, |outer, name| field(outer, name))
}

pub fn text_field<'a>(object: Value<'a>, name: &str) -> Option<&'a str> {
    field(object, name)?.as_str()
}

/// The items of a field that is a list. Any other field has none.
pub fn items_of<'a>(object: Value<'a>, name: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
    field(object, name).into_iter().flat_map(Value::items)
}

pub fn has_field(object: Value, name: &str, kind: Kind) -> bool {
    field(object, name).is_some_and(|value| value.is(kind))
}

pub fn is_true(object: Value, name: &str) -> bool {
    field(object, name).and_then(Value::boolean) == Some(true)
}

/// Streams send `""` for a field that has nothing to say yet.
pub fn is_filled(value: &Value) -> bool {
    value.string() != Some(b"")
}

/// Whether the object has no key but these.
pub fn has_only(object: Value, names: &[&str]) -> bool {
    object.members().all(|member| is_any_key(member.name(), names))
}

/// The `type` by which most protocols tell their blocks and events apart. Empty if there is none.
pub fn type_of(object: Value<'_>) -> &str {
    text_field(object, "type").unwrap_or_default()
}

/// Whether this is a string that starts as a JSON object does.
pub fn holds_object(string: Value) -> bool {
    string.string().is_some_and(|text| text.trim_ascii_start().starts_with(b"{"))
}

/// Whether this is what logs and tables write where they have nothing to say.
pub fn is_blank_word(text: &str) -> bool {
    const WORDS: [&str; 12] = ["", "none", "null", "nan", "na", "n/a", "<na>", "-", "0", "0.0", "[]", "{}"];
    is_among(text.as_bytes(), &WORDS)
}
