//! Finds a key whether it is spelt in snake_case or in camelCase.

use super::{Kind, Member, Value};

/// Whether `written` is the snake_case `name` in either spelling.
#[inline]
pub fn is_key(written: &[u8], name: &str) -> bool {
    let name = name.as_bytes();
    written.first() == name.first() && written.len() <= name.len() && has_same_letters(written, name)
}

/// Whether `written` is one of these snake_case `names` in either spelling.
#[inline]
pub fn is_any_key(written: &[u8], names: &[&str]) -> bool {
    names.iter().any(|name| is_key(written, name))
}

pub fn has_same_letters(a: &[u8], b: &[u8]) -> bool {
    let letter = |byte: &u8| (*byte != b'_').then(|| byte.to_ascii_lowercase());
    a.iter().filter_map(letter).eq(b.iter().filter_map(letter))
}

/// In any case of letters.
#[inline(never)]
pub fn is_among(word: &[u8], words: &[&str]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

/// The member's value. SDKs print absent fields as null, so that counts as absent too.
///
/// Telling a protocol calls this hundreds of times, and inlined it would be compiled for size with its caller.
#[inline(never)]
pub fn field<'a>(object: Value<'a>, name: &str) -> Option<Value<'a>> {
    let member = object.members().find(|member| is_key(member.name(), name))?;
    Some(member.value).filter(|value| !value.is(Kind::Null))
}

/// The first of these fields that is present.
#[inline(never)]
pub fn any_field<'a>(object: Value<'a>, names: &[&str]) -> Option<Value<'a>> {
    // Mostly there is none, which one pass shows.
    object.members().find(|member| is_any_key(member.name(), names))?;
    names.iter().find_map(|name| field(object, name))
}

const CELLS: usize = 4096;

/// Tells in one pass over an object which of several lists of keys it may have a key of, in either spelling or with a
/// capital. It goes by a key's length and its two ends, so it can name a list too many, but never one too few.
pub struct KeySieve {
    /// In each, one bit for each list.
    cells: Vec<u64>,
}

impl KeySieve {
    /// There can be 64 lists.
    pub fn new(lists: &[&[&str]]) -> KeySieve {
        assert!(lists.len() <= u64::BITS as usize);
        let mut cells = vec![0; CELLS];
        for (index, keys) in lists.iter().enumerate() {
            for key in keys.iter() {
                for length in key.len() - key.matches('_').count()..=key.len() {
                    cells[cell_of(key.as_bytes(), length)] |= 1 << index;
                }
            }
        }
        KeySieve { cells }
    }

    /// One bit for each such list, the lowest for the first.
    #[inline(never)]
    pub fn lists_met_by(&self, object: Value) -> u64 {
        object.members().map(Member::name).fold(0, |met, key| met | self.cells[cell_of(key, key.len())])
    }
}

#[inline(always)]
fn cell_of(key: &[u8], length: usize) -> usize {
    // The two cases of a letter are 32 apart.
    let letter = |byte: Option<&u8>| byte.map_or(0, |&byte| usize::from(byte % 32));
    let ends = 32 * letter(key.first()) + letter(key.iter().rfind(|&&byte| byte != b'_'));
    (ends + 1031 * length) % CELLS
}
