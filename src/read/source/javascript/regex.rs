//! A JavaScript regular expression, with its flags.

use std::sync::{Arc, OnceLock};

use misfit_engine::host::{self, Backtracking};

use crate::schema::{Modes, Sweeper, watched};

#[derive(Clone)]
pub struct Regex {
    /// As `RegExp.prototype.source` gives it.
    pub source: String,
    pub flags: String,
    compiled: Arc<OnceLock<Option<regress::Regex>>>,
    sweeper: Arc<OnceLock<Option<Sweeper>>>,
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
        Regex { source, flags: flags.into(), compiled: Arc::default(), sweeper: Arc::default() }
    }

    /// Whether it treats this text as a JSON Schema pattern would, which always has the flag `u` and no other.
    pub fn acts_as_pattern_on(&self, text: &str) -> bool {
        !self.flags.contains(['i', 'm', 's', 'v', 'y'])
            && (self.flags.contains('u') || !self.has_unicode_escapes() && !text.contains(is_astral))
    }

    fn has_unicode_escapes(&self) -> bool {
        [r"\p", r"\P", r"\u{"].iter().any(|escape| self.source.contains(escape))
    }

    /// As `test`. Nothing if the result cannot be known, or not in so many steps.
    pub fn test(&self, text: &str, steps: &mut u64) -> Option<bool> {
        // Only under `u` are the Kelvin sign and the long s the same as `k` and `s`, but regress always takes them so.
        if self.flags.contains('i')
            && !self.flags.contains(['u', 'v'])
            && text.contains(['\u{212A}', '\u{17F}'])
        {
            return None;
        }
        let string = if self.flags.contains(['u', 'v']) || !text.contains(is_astral) {
            text
        } else if self.source.contains(is_astral) || self.source.contains(r"\u") {
            return None;
        } else {
            // Without `u`, an emoji is two units. Two private characters stand in for them.
            &text.replace(is_astral, "\u{E000}\u{E000}")
        };
        match self.sweeper_for(string) {
            Some(sweeper) => sweeper.matches(string.as_bytes(), steps),
            None => watched(&self.source, 0, string.len(), &mut || self.backtrack(string)),
        }
    }

    /// The engine that counts its steps, where it is sure to answer as JavaScript does.
    fn sweeper_for(&self, string: &str) -> Option<&Sweeper> {
        let modes = Modes { ignores_case: self.flags.contains('i'), is_multiline: self.flags.contains('m') };
        let build = || {
            // It reads the syntax of the flag `u`, under which `k` and the Kelvin sign differ only in case.
            let has_pairs = self.source.contains(is_astral) || self.source.to_lowercase().contains(r"\ud");
            let differs = if self.flags.contains('u') {
                modes.ignores_case
            } else {
                has_pairs || self.has_unicode_escapes()
            };
            if differs || self.flags.contains(['s', 'v', 'y']) {
                None
            } else {
                Sweeper::of(&self.source, modes)
            }
        };
        self.sweeper.get_or_init(build).as_ref().filter(|_| !modes.ignores_case || string.is_ascii())
    }

    fn backtrack(&self, string: &str) -> Option<bool> {
        let compile = || regress::Regex::with_flags(&self.source, &*self.flags).ok();
        let compiled = self.compiled.get_or_init(compile).as_ref()?;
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

/// The pattern that matches just this text.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend(r".*+?^${}()|[]\".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}
