//! Patterns: checked when the schema is compiled, built when a string first reaches them, and shared by both walks.

mod loose;
mod syntax;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use hashbrown::HashMap;
use regress::{Flags, Regex};
pub use syntax::PatternFault;

use crate::json::{Value, wtf8};

fn engine(source: &[u8], flags: &str) -> Option<Regex> {
    // The engine's optimiser mistakes an optional lone surrogate for one that must match.
    let no_opt = source
        .windows(3)
        .any(|part| matches!(part, [0xED, 0xA0..=0xBF, _] | [b'\\', b'u', b'd' | b'D' | b'{']));
    Regex::from_unicode(wtf8::code_points(source), Flags { no_opt, ..flags.into() }).ok()
}

#[derive(Default)]
pub struct Patterns<'a>(RefCell<HashMap<&'a [u8], Rc<Pattern<'a>>>>);

impl<'a> Patterns<'a> {
    pub fn get(&self, written: Value<'a>) -> Rc<Pattern<'a>> {
        let source = written.string().unwrap_or_default();
        let new = || {
            let outline = syntax::check(source);
            let may_backtrack = outline.as_ref().is_ok_and(|outline| outline.repeats_a_choice);
            Rc::new(Pattern { written, fault: outline.err(), may_backtrack, regex: OnceCell::new() })
        };
        self.0.borrow_mut().entry(source).or_insert_with(new).clone()
    }

    /// The patterns seen so far, in the order of the text.
    pub fn all(&self) -> Vec<Rc<Pattern<'a>>> {
        let mut patterns: Vec<_> = self.0.borrow().values().cloned().collect();
        patterns.sort_by_cached_key(|pattern| pattern.written.range().start);
        patterns
    }
}

pub struct Pattern<'a> {
    /// Its first appearance.
    pub written: Value<'a>,
    /// Why JavaScript refuses it under the `u` flag.
    pub fault: Option<PatternFault>,
    /// It repeats a group that can match in several ways, as `(a+)+` does.
    pub may_backtrack: bool,
    regex: OnceCell<Option<Regex>>,
}

/// Why a match has no answer.
#[derive(Clone, Copy)]
pub enum Unmatchable {
    TooLarge,
    /// The engine takes only UTF-8, and this pattern could tell a lone surrogate from U+FFFD.
    LoneSurrogate,
}

impl Pattern<'_> {
    /// Whether it has a meaning, if not in JavaScript then as its author wrote it.
    pub fn is_readable(&self) -> bool {
        self.regex().is_some()
    }

    fn regex(&self) -> Option<&Regex> {
        let source = self.written.string().unwrap_or_default();
        let build = || match self.fault {
            None => engine(source, "u"),
            Some(PatternFault::TooLarge) => None,
            Some(_) => loose::build(&wtf8::lossy(source)),
        };
        self.regex.get_or_init(build).as_ref()
    }

    pub fn matches(&self, string: Value) -> Result<bool, Unmatchable> {
        let regex = self.regex().ok_or(Unmatchable::TooLarge)?;
        match string.as_str() {
            Some(text) => Ok(regex.find(text).is_some()),
            None if self.tells_surrogates_apart() => Err(Unmatchable::LoneSurrogate),
            None => Ok(regex.find(&string.to_text()).is_some()),
        }
    }

    fn tells_surrogates_apart(&self) -> bool {
        let source = self.written.string().unwrap_or_default();
        let is_telling = |pair: &[u8]| matches!(pair, [b'\\', b'u' | b'p' | b'P' | b'k' | b'1'..=b'9']);
        !source.is_ascii() || source.windows(2).any(is_telling)
    }
}
