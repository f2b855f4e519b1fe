//! A JavaScript regular expression, with its flags.

use std::sync::{Arc, OnceLock};

use misfit_engine::host::{self, Backtracking};

#[derive(Clone)]
pub struct Regex {
    /// As `RegExp.prototype.source` gives it.
    pub source: String,
    pub flags: String,
    compiled: Arc<OnceLock<Option<regress::Regex>>>,
}

impl Regex {
    pub fn new(pattern: &str, flags: &str) -> Regex {
        let (mut source, mut is_escaped, mut is_in_class) = (String::new(), false, false);
        for character in pattern.chars() {
            let needs_escape = matches!(character, '\n' | '\r') || character == '/' && !is_in_class;
            source.extend((needs_escape && !is_escaped).then_some('\\'));
            source.push(match character {
                '\n' => 'n',
                '\r' => 'r',
                _ => character,
            });
            if !is_escaped && matches!(character, '[' | ']') {
                is_in_class = character == '[';
            }
            is_escaped = !is_escaped && character == '\\';
        }
        if source.is_empty() {
            source.push_str("(?:)");
        }
        Regex { source, flags: flags.into(), compiled: Arc::default() }
    }

    /// Whether it treats this text as a JSON Schema pattern would, which always has the flag `u` and no other.
    pub fn acts_as_pattern_on(&self, text: &str) -> bool {
        let has_unicode_escapes = || [r"\p", r"\P", r"\u{"].iter().any(|escape| self.source.contains(escape));
        !self.flags.contains(['i', 'm', 's', 'v', 'y'])
            && (self.flags.contains('u') || !has_unicode_escapes() && !text.contains(is_astral))
    }

    /// As `test`. Nothing if the result cannot be known.
    pub fn test(&self, text: &str) -> Option<bool> {
        let compile = || regress::Regex::with_flags(&self.source, &*self.flags).ok();
        let compiled = self.compiled.get_or_init(compile).as_ref()?;
        let string = if self.flags.contains(['u', 'v']) || !text.contains(is_astral) {
            text
        } else if self.source.contains(is_astral) || self.source.contains(r"\u") {
            return None;
        } else {
            // Without `u`, an emoji is two units. Two private characters stand in for them.
            &text.replace(is_astral, "\u{E000}\u{E000}")
        };
        let is_sticky = self.flags.contains('y');
        if let Some(host) = host::installed() {
            // A sticky match is one with no character before it.
            let pattern = if is_sticky { &format!("(?<![^])(?:{})", self.source) } else { &self.source };
            return Some(host.backtrack(Backtracking {
                pattern: pattern.as_bytes(),
                flags: &self.flags,
                string,
            }));
        }
        Some(compiled.find(string).is_some_and(|found| found.start() == 0 || !is_sticky))
    }
}

fn is_astral(character: char) -> bool {
    character.len_utf16() == 2
}
