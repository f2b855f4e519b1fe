//! What models, Python and JavaScript write where JSON is wanted.

use super::reader::{Brackets, ReadResult, Reader};
use super::string::Quotes;
use super::tape::tag;
use super::{FaultKind, Range, Slip, SlipKind, scan};
use crate::limits;

const LITERALS: [(&str, u32, &str); 3] =
    [("True", tag::TRUE, "true"), ("False", tag::FALSE, "false"), ("None", tag::NULL, "null")];

/// A printed enum or date is never longer than this.
const PRINTED_BYTES: usize = 200;

/// Whether the text starts with a mark for what was left out: `... 4 more items`, or `<... 2 items at Max depth ...>`.
pub fn is_elision(text: &str) -> bool {
    ["...", "<...", "…"].iter().any(|mark| text.starts_with(mark))
}

/// Whether a comment reads like `// and 40 more`, so that removing it could hide that something is missing.
fn may_stand_for_more(comment: &str) -> bool {
    const WORDS: [&str; 9] =
        ["more", "additional", "etc", "omitted", "truncated", "remaining", "others", "snip", "continues"];
    let mut words = comment.split(|c: char| !c.is_alphabetic());
    words.any(|word| WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
        || ["...", "…", "and so on", "rest of"].iter().any(|mark| comment.contains(mark))
}

/// What Node prints in square brackets for a value that lies too deep.
pub(super) fn is_left_out(word: &str) -> bool {
    matches!(word, "Object" | "Array" | "Getter" | "Circular")
}

impl<'t> Reader<'t> {
    pub(super) fn slip(&mut self, kind: SlipKind, range: Range, replacement: Option<&str>) {
        // At the limit, the last slip gets no replacement, so that a repair does not mend only some of them.
        if self.slips.len() < limits::SLIPS {
            let is_last = self.slips.len() + 1 == limits::SLIPS;
            let replacement = if is_last { None } else { replacement.map(String::from) };
            self.slips.push(Slip { kind, range, replacement });
        }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// The name that starts here, which may be empty.
    fn word(&self) -> &'t str {
        let rest = self.rest();
        let is_inside = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.');
        &rest[..rest.find(|c| !is_inside(c)).unwrap_or(rest.len())]
    }

    /// Whether `name=` starts here.
    pub(super) fn is_at_printed_field(&self) -> bool {
        !self.word().is_empty() && self.rest()[self.word().len()..].starts_with('=')
    }

    /// Moves past comments and unusual spaces, and gives the byte after them.
    #[cold]
    pub(super) fn skip_comments(&mut self) -> u8 {
        loop {
            let rest = self.rest();
            let (kind, length, replacement) = if rest.starts_with("//") || rest.starts_with('#') {
                (SlipKind::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len()), "")
            } else if let Some(inside) = rest.strip_prefix("/*") {
                (SlipKind::Comment, inside.find("*/").map_or(rest.len(), |end| end + 4), "")
            } else {
                let is_space =
                    |c: &char| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'));
                let Some(space) = rest.chars().next().filter(is_space) else { return self.peek() };
                (SlipKind::Space, space.len_utf8(), " ")
            };
            // Without `// ... 500 more`, a list would look whole.
            if is_elision(rest[..length].trim_start_matches(['/', '*', '#', ' '])) {
                self.slip(SlipKind::Elided, self.at..self.at + length, None);
            } else if may_stand_for_more(&rest[..length]) {
                self.slip(kind, self.at..self.at + length, None);
            } else {
                self.slip(kind, self.at..self.at + length, Some(replacement));
            }
            self.at = scan::space_end(self.text.as_bytes(), self.at + length);
        }
    }

    #[cold]
    pub(super) fn foreign_key(&mut self) -> ReadResult {
        if let Some(quotes) = Quotes::opening(self.rest()) {
            return self.decode_string(quotes);
        }
        let (start, word) = (self.at, self.word());
        let after = scan::space_end(self.text.as_bytes(), start + word.len());
        if is_elision(self.rest()) {
            return Err(FaultKind::Slip(SlipKind::Elided));
        }
        if word.is_empty() || !matches!(self.text.as_bytes().get(after), Some(b':' | b'=')) {
            return Err(FaultKind::ExpectedKey);
        }
        self.at += word.len();
        self.slip(SlipKind::UnquotedKey, start..self.at, Some(&format!("\"{word}\"")));
        self.push_word(start, word);
        Ok(())
    }

    #[cold]
    pub(super) fn foreign_value(&mut self) -> ReadResult {
        if let Some(quotes) = Quotes::opening(self.rest()) {
            return self.decode_string(quotes);
        }
        let (start, word) = (self.at, self.word());
        let after = &self.rest()[word.len()..];
        if let Some((_, tag, json)) = LITERALS.into_iter().find(|literal| literal.0 == word) {
            self.at += word.len();
            self.slip(SlipKind::PythonLiteral, start..self.at, Some(json));
            self.push(tag, start);
            return Ok(());
        }
        if word == "undefined" {
            return self.stand_in(SlipKind::Undefined, word.len());
        }
        if self.takes_non_finite && matches!(word, "NaN" | "Infinity") {
            return self.non_finite(start);
        }
        if is_elision(self.rest()) {
            let length = self.rest().find([',', ']', '}', ')', '\r', '\n']).unwrap_or(self.rest().len());
            return self.stand_in(SlipKind::Elided, length);
        }
        if after.starts_with('(') {
            return if word.is_empty() { self.tuple() } else { self.printed_object(word.len()) };
        }
        let is_class = word.starts_with(char::is_uppercase);
        if is_left_out(word) && after.starts_with(']') && self.text[..start].ends_with('[') {
            return self.stand_in(SlipKind::Elided, word.len());
        }
        // Pydantic prints a generic class with its parameter, as in `ParsedChoice[~T](…)`.
        if is_class
            && after.starts_with('[')
            && let Some(end) = after[..after.floor_char_boundary(PRINTED_BYTES)].find("](")
        {
            return self.printed_object(word.len() + end + 1);
        }
        if is_class && after.starts_with(" {") {
            self.at += word.len() + " {".len();
            self.slip(SlipKind::PrintedObject, start..self.at, None);
            return self.object(start, Brackets::CURLY);
        }
        if word.is_empty() && after.starts_with('<') {
            return self.printed_enum();
        }
        // A class that writes its own print may leave a string unquoted, as vLLM does in `finish_reason=stop`.
        if word.starts_with(char::is_lowercase)
            && after.starts_with([',', ')'])
            && self.text[..start].ends_with('=')
        {
            self.at += word.len();
            self.slip(SlipKind::PrintedObject, start..self.at, None);
            self.push_word(start, word);
            return Ok(());
        }
        let is_cut_literal =
            LITERALS.iter().any(|(python, _, json)| python.starts_with(word) || json.starts_with(word));
        if after.is_empty() && is_cut_literal {
            self.at = self.text.len();
        }
        Err(FaultKind::ExpectedValue)
    }

    /// For a minus sign at `start` with no digit after it.
    #[cold]
    pub(super) fn lone_minus(&mut self, start: usize) -> ReadResult {
        if self.takes_non_finite && self.word() == "Infinity" {
            self.non_finite(start)
        } else {
            Err(FaultKind::Number)
        }
    }

    /// Reads `NaN` or `Infinity` as null, and records no slip. A slip here would make the record look printed by a
    /// console, and the model's own slips inside it would then be excused.
    fn non_finite(&mut self, start: usize) -> ReadResult {
        self.at += self.word().len();
        self.push(tag::NULL, start);
        Ok(())
    }

    /// Reads what has no JSON value as null: `undefined`, and Node's `[Object]` for what it does not print.
    fn stand_in(&mut self, kind: SlipKind, length: usize) -> ReadResult {
        self.at += length;
        self.slip(kind, self.at - length..self.at, None);
        self.push(tag::NULL, self.at - length);
        Ok(())
    }

    fn tuple(&mut self) -> ReadResult {
        let (start, index) = (self.at, self.document.slots.len());
        self.at += 1;
        self.array(start, Brackets::ROUND)?;
        // One value in brackets may be that value, or a list of one.
        let is_list = self.document.value(index as u32).len() != 1;
        self.slip(SlipKind::Tuple, start..start + 1, is_list.then_some("["));
        self.slip(SlipKind::Tuple, self.at - 1..self.at, Some("]"));
        Ok(())
    }

    /// `Name(key=value)` is read as an object, and `KeyError('a')` as its message. Any other call, such as a
    /// `datetime`, is passed over.
    fn printed_object(&mut self, name_length: usize) -> ReadResult {
        let start = self.at;
        self.at += name_length + 1;
        self.slip(SlipKind::PrintedObject, start..self.at, None);
        self.skip_blank();
        if self.is_at_printed_field() {
            return self.object(start, Brackets::ROUND);
        }
        // A string may be long, and have brackets of its own.
        let slots = self.document.slots.len();
        if let Some(quotes) = Quotes::opening(self.rest()) {
            self.decode_string(quotes)?;
        }
        let class = &self.text[start..start + name_length];
        if !class.ends_with("Error") && !class.ends_with("Exception") {
            self.document.slots.truncate(slots);
        }
        let mut open = 1;
        let closes = |byte| {
            match byte {
                b'(' => open += 1,
                b')' => open -= 1,
                _ => {}
            }
            open == 0
        };
        self.at +=
            self.rest().bytes().take(PRINTED_BYTES).position(closes).ok_or(FaultKind::ExpectedValue)? + 1;
        if self.document.slots.len() == slots {
            self.push(tag::NULL, start);
        }
        Ok(())
    }

    /// Pydantic prints its error as bare sentences, even within a dict. The count that opens them was just read, and
    /// stands in for the error.
    pub(super) fn pass_validation_error(&mut self, count: usize) -> ReadResult {
        const LINK: &str = "For further information visit ";
        let rest = self.rest();
        let last = rest.match_indices(", input_type=").nth(count.saturating_sub(1));
        let Some((_, after)) = last.and_then(|(at, _)| rest[at..].split_once(']')) else {
            self.at = self.text.len();
            return Err(FaultKind::End);
        };
        let link = after.trim_start().strip_prefix(LINK);
        let after = link.map_or(after, |link| {
            link.trim_start_matches(|c: char| !c.is_whitespace() && !",})]".contains(c))
        });
        let start = std::mem::replace(&mut self.at, self.text.len() - after.len());
        self.slip(SlipKind::PrintedObject, start..self.at, None);
        Ok(())
    }

    /// `<FinishReason.STOP: 'STOP'>` is read as the member's name, and `<function f at 0x1>` or the like as null.
    fn printed_enum(&mut self) -> ReadResult {
        let rest = self.rest();
        let nearby = &rest[..rest.floor_char_boundary(PRINTED_BYTES)];
        let (inside, _) = nearby.split_once('>').ok_or(FaultKind::ExpectedValue)?;
        let Some((_, name)) = inside.split_once(": ").and_then(|(path, _)| path.rsplit_once('.')) else {
            // A model's placeholder, such as `<number>`, has none of these.
            let is_opaque = [" at 0x", "<class '", "<dict: ", "<bound method ", "<Response ["]
                .iter()
                .any(|mark| inside.contains(mark));
            let length =
                nearby[inside.len()..].bytes().take_while(|&byte| byte == b'>').count() + inside.len();
            return if is_opaque {
                self.stand_in(SlipKind::PrintedObject, length)
            } else {
                Err(FaultKind::ExpectedValue)
            };
        };
        let start = self.at;
        self.at += inside.len() + 1;
        self.slip(SlipKind::PrintedObject, start..self.at, None);
        self.push_word(start, name);
        Ok(())
    }

    fn push_word(&mut self, start: usize, word: &str) {
        let decoded_start = self.document.decoded.len();
        self.document.decoded.extend_from_slice(word.as_bytes());
        self.push_decoded(start, decoded_start, 0);
    }
}
