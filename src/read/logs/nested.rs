//! Finds the records in a list that stands inside a larger document, as in `{"results": […]}`.
//!
//! The rest of the document is passed over token by token, so it may be of any size too.

use serde::{Deserialize, Serialize};

use super::{Flaw, Scan, values};
use crate::text::json::{self, Selector, Value};

/// Where in the document the cursor is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Descent {
    /// The objects and arrays that are open along the path, the outermost first.
    entered: Vec<Entered>,
    /// How deep the cursor is in a value that the path does not lead into.
    aside: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Entered {
    /// The index of the current item.
    index: u64,
    /// The current member's name is the path's next step.
    named: bool,
    /// The path has been followed into one of its members or items.
    followed: bool,
    /// The current item has begun.
    has_item: bool,
}

impl Descent {
    /// For the end of the file. Says whether that came in the middle of a document.
    pub fn abandon(&mut self) -> bool {
        let Descent { entered, aside } = std::mem::take(self);
        !entered.is_empty() || aside > 0
    }

    /// `way` has the path's steps up to the records. For `$.results[*].output` they are `results` and `None`, for `[*]`.
    pub fn next_item(&mut self, bytes: &[u8], is_last: bool, way: &[Option<Selector>]) -> Scan {
        if self.entered.len() < way.len() {
            return self.next_token(bytes, is_last, way);
        }
        let mut is_in_list = true;
        let scan = values::next_item(bytes, is_last, &mut is_in_list);
        match scan {
            Scan::Record(_) | Scan::Flawed(..) if is_in_list => {
                if let Some(list) = self.entered.last_mut() {
                    list.followed = true;
                }
            }
            _ if is_in_list => {}
            // A response that was refused has an empty list of blocks, and must not be passed over in silence.
            Scan::Gap(length) if self.entered.pop().is_some_and(|list| !list.followed) => {
                return Scan::Flawed(length - 1..length, Flaw::NoList);
            }
            Scan::Gap(_) => {}
            // The file ends in this item, which says so itself.
            _ => self.entered.clear(),
        }
        scan
    }

    fn next_token(&mut self, bytes: &[u8], is_last: bool, way: &[Option<Selector>]) -> Scan {
        let Some(level) = self.entered.len().checked_sub(1) else {
            return self.next_document(bytes, is_last, way);
        };
        // In `$.runs[*].outputs[*]`, a run that is `null` has no list, and must not be passed over in silence.
        let starts_item = way[level].is_none()
            && !self.entered[level].has_item
            && !bytes[0].is_ascii_whitespace()
            && !b",]".contains(&bytes[0]);
        if starts_item {
            self.entered[level].has_item = true;
            if !opens(bytes[0], &way[level + 1]) {
                return Scan::Flawed(0..0, Flaw::NoList);
            }
        }
        match bytes[0] {
            b'"' | b'\'' => return self.string(bytes, is_last, way[level].as_ref()),
            b'{' | b'['
                if self.aside == 0 && self.is_on_way(way, level) && opens(bytes[0], &way[level + 1]) =>
            {
                self.entered[level].followed = true;
                self.entered.push(Entered::default());
            }
            b'{' | b'[' => self.aside += 1,
            b'}' | b']' if self.aside > 0 => self.aside -= 1,
            b'}' | b']' => {
                // An item without a list has been counted where it began.
                let has_counted = |left: &Entered| way[level].is_none() && (left.has_item || left.index > 0);
                if self.entered.pop().is_some_and(|left| !left.followed && !has_counted(&left)) {
                    return Scan::Flawed(0..1, Flaw::NoList);
                }
            }
            b',' if self.aside == 0 => {
                self.entered[level].index += 1;
                self.entered[level].has_item = false;
            }
            // White space ends where an item may begin.
            byte if byte.is_ascii_whitespace() => {
                return Scan::Gap(bytes.len() - bytes.trim_ascii_start().len());
            }
            _ => {
                let plain = bytes[1..].iter().take_while(|byte| !b"\"'{}[],".contains(byte)).count();
                return Scan::Gap(1 + plain);
            }
        }
        Scan::Gap(1)
    }

    fn next_document(&mut self, bytes: &[u8], is_last: bool, way: &[Option<Selector>]) -> Scan {
        if opens(bytes[0], &way[0]) {
            self.entered.push(Entered::default());
            return Scan::Gap(1);
        }
        match values::next_line(bytes, is_last) {
            Scan::Record(line) => Scan::Flawed(line, Flaw::NoList),
            other => other,
        }
    }

    fn is_on_way(&self, way: &[Option<Selector>], level: usize) -> bool {
        match way[level] {
            Some(Selector::Name(_)) => self.entered[level].named,
            Some(Selector::Index(index)) => index as u64 == self.entered[level].index,
            None => true,
        }
    }

    /// The last string before an object's value is that value's key.
    fn string(&mut self, bytes: &[u8], is_last: bool, step: Option<&Selector>) -> Scan {
        let end = values::end_of_string(bytes, 0);
        if end == bytes.len() && !is_last {
            return Scan::Unfinished;
        }
        if let (0, Some(Selector::Name(name)), Some(current)) = (self.aside, step, self.entered.last_mut()) {
            let written = String::from_utf8_lossy(&bytes[..end]);
            current.named = json::read(&written).value().and_then(Value::as_str) == Some(name);
        }
        Scan::Gap(end)
    }
}

/// Whether this bracket opens the kind of value that the step looks into.
fn opens(bracket: u8, step: &Option<Selector>) -> bool {
    bracket == if matches!(step, Some(Selector::Name(_))) { b'{' } else { b'[' }
}
