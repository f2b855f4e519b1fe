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

/// Tells in one pass over an object which of several lists of keys it may have a key of, in either spelling or with a
/// capital. It goes by the first and the last letter, so it can name a list too many, but never one too few.
pub struct KeySieve {
    /// For each pair of letters, one bit for each list.
    lists: Box<[u64; 32 * 32]>,
}

impl KeySieve {
    /// There can be 64 lists.
    pub fn new(lists: &[&[&str]]) -> KeySieve {
        assert!(lists.len() <= u64::BITS as usize);
        let mut sieve = KeySieve { lists: Box::new([0; _]) };
        for (index, keys) in lists.iter().enumerate() {
            keys.iter().for_each(|key| sieve.lists[ends_of(key.as_bytes())] |= 1 << index);
        }
        sieve
    }

    /// One bit for each such list, the lowest for the first.
    #[inline(never)]
    pub fn lists_met_by(&self, object: Value) -> u64 {
        object.members().fold(0, |met, member| met | self.lists[ends_of(member.name())])
    }
}

#[inline(always)]
fn ends_of(key: &[u8]) -> usize {
    let letter = |byte: Option<&u8>| byte.map_or(0, |&byte| usize::from(byte % 32));
    32 * letter(key.first()) + letter(key.iter().rfind(|&&byte| byte != b'_'))
}
