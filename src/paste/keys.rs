//! Providers' keys are spelt in camelCase on one wire and in snake_case in the next SDK.

use crate::json::{Kind, Value};

/// Whether `written` is the snake_case `name` in either spelling.
pub fn is_key(written: &[u8], name: &str) -> bool {
    let is_letter = |byte: &u8| *byte != b'_';
    written.first() == name.as_bytes().first()
        && written.iter().map(u8::to_ascii_lowercase).filter(is_letter).eq(name.bytes().filter(is_letter))
}

/// The member's value. SDKs print absent fields as null, so that counts as absent too.
pub fn field<'a>(object: Value<'a>, name: &str) -> Option<Value<'a>> {
    let member = object.members().find(|member| is_key(member.name(), name))?;
    Some(member.value).filter(|value| !value.is(Kind::Null))
}

pub fn text_field<'a>(object: Value<'a>, name: &str) -> Option<&'a str> {
    field(object, name)?.as_str()
}
