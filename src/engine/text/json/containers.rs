//! The reader's part for arrays and objects, which also notices repeated keys.

use super::reader::{Brackets, END, ReadResult, Reader};
use super::tape::{TapeSlot, flag, tag};
use super::{FaultKind, SlipKind, wtf8};
use crate::limits::{self, Limit};

/// After so many keys that only looked like repeats, one hashed pass over the object is faster than a search for each.
const FEW_SEARCHES: u32 = 8;

impl Reader<'_> {
    #[inline(never)]
    pub fn array(&mut self, start: usize, brackets: Brackets) -> ReadResult {
        self.container(
            tag::ARRAY,
            start,
            brackets,
            #[inline(always)]
            |reader, first| reader.value_from(first),
        )
    }

    #[inline(never)]
    pub fn object(&mut self, start: usize, brackets: Brackets) -> ReadResult {
        let index = self.document.slots.len();
        // Each key sets one bit in each filter. Only a key whose two bits are set already can be a repeat.
        let mut filters = [0u64; 2];
        let (mut searches, mut may_repeat) = (0, false);
        let result = self.container(
            tag::OBJECT,
            start,
            brackets,
            #[inline(always)]
            |reader, first| {
                let key = reader.document.slots.len();
                let print = reader.key(first)?;
                let bits = [1 << (print >> 26), 1 << (print >> 20 & 63)];
                if filters[0] & bits[0] != 0 && filters[1] & bits[1] != 0 && !may_repeat {
                    searches += 1;
                    may_repeat = searches > FEW_SEARCHES || reader.is_repeat(index, key);
                }
                filters = [filters[0] | bits[0], filters[1] | bits[1]];
                if reader.peek() != brackets.colon && reader.skip_blank() != brackets.colon {
                    return Err(FaultKind::ExpectedColon);
                }
                reader.at += 1;
                reader.value()
            },
        );
        if may_repeat {
            self.document.shadow_repeated_keys(index as u32);
        }
        result
    }

    /// Whether the object that is being read has this key already. Both are given by their slots.
    #[inline(never)]
    fn is_repeat(&self, object: usize, key: usize) -> bool {
        let name_at = |slot: u32| self.document.value(slot).string().unwrap_or_default();
        let mut earlier = self.document.value(object as u32).first_child();
        while earlier < key as u32 {
            if wtf8::same(name_at(earlier), name_at(key as u32)) {
                return true;
            }
            earlier = self.document.value(self.document.value(earlier).after()).after();
        }
        false
    }

    /// Reads the key that starts here with this byte, and gives its fingerprint.
    #[inline(always)]
    fn key(&mut self, first: u8) -> Result<u32, FaultKind> {
        if first == b'"'
            && let Some(name) = self.plain_string()
        {
            return Ok(fingerprint(name));
        }
        self.unusual_key(first)
    }

    #[cold]
    #[inline(never)]
    fn unusual_key(&mut self, first: u8) -> Result<u32, FaultKind> {
        let key = self.document.slots.len() as u32;
        if first == b'"' {
            self.string()?
        } else {
            self.foreign_key()?
        }
        Ok(fingerprint(self.document.value(key).string().unwrap_or_default()))
    }

    /// Reads children up to the closing bracket. After a fault, what was read stays a sound tree.
    #[inline(always)]
    fn container(
        &mut self,
        tag: u32,
        start: usize,
        brackets: Brackets,
        mut child: impl FnMut(&mut Self, u8) -> ReadResult,
    ) -> ReadResult {
        if self.depth == limits::NESTING {
            self.at = start;
            return Err(FaultKind::Limit(Limit::Nesting(limits::NESTING)));
        }
        self.depth += 1;
        let index = self.document.slots.len();
        self.append([TapeSlot::default(); 2]);
        let mut count = 0;
        let mut result = Ok(());
        let mut next = self.skip_blank();
        while next != brackets.close {
            let first_slot = self.document.slots.len();
            result = child(self, next);
            if result.is_err() || self.at == self.text.len() {
                let may_be_cut = result.is_ok() && brackets.close != END;
                if self.keep_unfinished(tag, first_slot, may_be_cut) {
                    count += 1;
                }
                if result.is_err() {
                    break;
                }
            } else {
                count += 1;
            }
            next = self.skip_blank();
            if next == b',' {
                next = self.pass_comma(brackets);
            } else if next != brackets.close {
                result = self.read_past_gap(first_slot, brackets, tag == tag::OBJECT);
                if result.is_err() {
                    break;
                }
                next = self.peek();
            }
        }
        if result.is_ok() && next != END {
            self.at += 1;
        }
        self.depth -= 1;
        let slots = &mut self.document.slots;
        slots[index] = TapeSlot::new(tag, start, self.at);
        if result.is_err() {
            slots[index].set(flag::OPEN);
        }
        slots[index + 1] = TapeSlot(slots.len() as u32, count);
        result
    }

    /// Gives the first byte of the token after the comma.
    #[inline(always)]
    pub fn pass_comma(&mut self, brackets: Brackets) -> u8 {
        let comma = self.at;
        self.at += 1;
        let next = self.skip_blank();
        if next == brackets.close {
            self.slip(SlipKind::TrailingComma, comma..comma + 1, Some(""));
        }
        next
    }

    /// Drops a key that got no value, and says whether a child is left. A number at the very end of
    /// the text may have lost digits, so it is marked as open.
    #[cold]
    fn keep_unfinished(&mut self, container: u32, first_slot: usize, may_be_cut: bool) -> bool {
        let slots = self.document.slots.len();
        let has_key = container == tag::OBJECT && first_slot < slots;
        let value =
            if has_key { self.document.value(first_slot as u32).after() as usize } else { first_slot };
        match self.document.slots.get_mut(value) {
            Some(slot) if may_be_cut && matches!(slot.tag(), tag::SMALL_INTEGER | tag::NUMBER) => {
                slot.set(flag::OPEN)
            }
            Some(_) => {}
            None => self.document.slots.truncate(first_slot),
        }
        value < slots
    }
}

/// A quick hash of a key's length, ends and middle. Equal fingerprints only mean that the keys must be compared.
#[inline(always)]
fn fingerprint(key: &[u8]) -> u32 {
    let word = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes);
    let sample =
        match (key.first_chunk(), key[key.len().saturating_sub(4) / 2..].first_chunk(), key.last_chunk()) {
            (Some(first), Some(middle), Some(last)) => {
                word(first) ^ word(middle).rotate_left(5) ^ word(last).rotate_left(13)
            }
            _ => key.iter().fold(0, |sample, &byte| sample << 8 | u32::from(byte)),
        };
    // Multiplying by the golden ratio spreads every bit into the top ones, which the filters use.
    sample.wrapping_add(key.len() as u32).wrapping_mul(0x9E37_79B1)
}
