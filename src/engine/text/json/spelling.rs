//! Finds a key whether it is spelt in snake_case or in camelCase.

use super::{Kind, Value};

/// Whether `written` is the snake_case `name` in either spelling.
#[inline]
pub fn is_key(written: &[u8], name: &str) -> bool {
    let name = name.as_bytes();
    written.first() == name.first() && written.len() <= name.len() && has_same_letters(written, name)
}

pub fn has_same_letters(a: &[u8], b: &[u8]) -> bool {
    let letter = |byte: &u8| (*byte != b'_').then(|| byte.to_ascii_lowercase());
    a.iter().filter_map(letter).eq(b.iter().filter_map(letter))
}

/// The member's value. SDKs print absent fields as null, so that counts as absent too.
///
/// Telling a protocol calls this hundreds of times, and inlined it would be compiled for size with its caller.
#[inline(never)]
pub fn field<'a>(object: Value<'a>, name: &str) -> Option<Value<'a>> {
    let member = object.members().find(|member| is_key(member.name(), name))?;
    Some(member.value).filter(|value| !value.is(Kind::Null))
}
