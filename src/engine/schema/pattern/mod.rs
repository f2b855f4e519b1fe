//! Patterns: parsed when the schema is compiled, built when a string first reaches them, and shared by the
//! validator and the model of Ajv.
//!
//! A pattern is matched in linear time if it has an automaton, and otherwise by a sweep. Both count their steps. Only
//! one that looks around or refers back, or whose syntax only regress reads, goes to regress, which backtracks.

mod alphabet;
mod automaton;
mod backtracking;
mod bounds;
mod linear;
mod loose;
mod room;
mod sweep;
mod syntax;
mod tree;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use automaton::Automaton;
use backtracking::{Count, Counter, Distances};
use bounds::SafeLengths;
use hashbrown::HashMap;
use linear::Linear;
use regress::{Flags, Regex};
use room::AutomatonRoom;
pub use sweep::{Modes, Sweeper};
pub use syntax::PatternFault;
use tree::PatternTree;
pub use watch::{SlowMatch, watch_patterns, watched};

use crate::host::{self, Backtracking};
use crate::limits::{self, stack};
use crate::text::json::{Value, ValueId, wtf8};

/// The linear engine is quick while the string's length times the automaton's size is below this.
const QUICK_LINEAR_STEPS: usize = 10_000_000;

/// Builds a pattern for regress.
fn backtracker(source: &[u8], flags: &str) -> Option<Regex> {
    // The engine's optimiser mistakes an optional lone surrogate for one that must match.
    let no_opt = source
        .windows(3)
        .any(|part| matches!(part, [0xED, 0xA0..=0xBF, _] | [b'\\', b'u', b'd' | b'D' | b'{']));
    Regex::from_unicode(wtf8::code_points(source), Flags { no_opt, ..flags.into() }).ok()
}

impl Backtracking<'_> {
    /// Whether the pattern matches. This may never return.
    pub fn run(self) -> bool {
        stack::with_room(|| {
            backtracker(self.pattern, self.flags).is_some_and(|regex| regex.find(self.string).is_some())
        })
    }
}

/// Every pattern of a schema by its text, so that each is built once however often it is written.
#[derive(Default)]
pub struct Patterns<'a> {
    by_source: Mutex<HashMap<&'a [u8], Copies<'a>>>,
    room: AutomatonRoom,
}

/// One text of a pattern, and each place where the schema has it.
struct Copies<'a> {
    built: Arc<Built>,
    written: Vec<Value<'a>>,
}

impl<'a> Patterns<'a> {
    pub fn get(&self, written: Value<'a>) -> Arc<Pattern<'a>> {
        let source = written.string().unwrap_or_default();
        let mut by_source = self.by_source();
        let copies = by_source.entry(source).or_insert_with(|| {
            let built = Built {
                tree: syntax::parse(source).map(Arc::new),
                room: self.room.clone(),
                matcher: OnceLock::new(),
            };
            Copies { built: Arc::new(built), written: Vec::new() }
        });
        copies.written.push(written);
        Arc::new(Pattern {
            written,
            fault: copies.built.tree.as_ref().err().copied(),
            built: copies.built.clone(),
        })
    }

    /// The pattern with this text, if the schema has one.
    pub fn with_source(&self, source: &str) -> Option<Pattern<'a>> {
        let by_source = self.by_source();
        let Copies { built, written } = by_source.get(source.as_bytes())?;
        Some(Pattern {
            written: *written.first()?,
            fault: built.tree.as_ref().err().copied(),
            built: built.clone(),
        })
    }

    /// Each place where a pattern with this text was seen.
    pub fn copies_of(&self, source: &str) -> Vec<Value<'a>> {
        self.by_source().get(source.as_bytes()).map(|copies| copies.written.clone()).unwrap_or_default()
    }

    pub fn written_at(&self, id: ValueId) -> Option<Value<'a>> {
        self.by_source()
            .values()
            .flat_map(|copies| &copies.written)
            .find(|written| written.id() == id)
            .copied()
    }

    fn by_source(&self) -> MutexGuard<'_, HashMap<&'a [u8], Copies<'a>>> {
        self.by_source.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A pattern at one place of the schema.
pub struct Pattern<'a> {
    pub written: Value<'a>,
    /// Why JavaScript refuses it under the `u` flag.
    pub fault: Option<PatternFault>,
    built: Arc<Built>,
}

/// What all copies of a pattern share.
struct Built {
    tree: Result<Arc<PatternTree>, PatternFault>,
    room: AutomatonRoom,
    matcher: OnceLock<Option<Box<Matcher>>>,
}

struct Matcher {
    engine: Engine,
    safe: SafeLengths,
    distances: Distances,
    /// Regress takes part in matching and reads only UTF-8, and U+FFFD in place of a lone surrogate could change
    /// the answer.
    needs_utf8: bool,
    /// See [`bounds::too_long_to_backtrack`]. It holds for a sweep too, since nobody knows what V8 would do there.
    too_long: usize,
}

enum Engine {
    Linear(Box<Linear>),
    Sweep(Sweeper),
    Backtracking {
        regex: Regex,
        /// The pattern and the flags that it was built from, for a host that runs it in another process.
        source: (Box<[u8]>, Box<str>),
    },
}

/// Why a match has no answer.
#[derive(Clone, Copy)]
pub enum Unmatchable {
    TooLarge,
    EmptyRounds,
    Steps,
    LoneSurrogate,
}

/// What becomes of JavaScript's engine on a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forecast {
    /// As far as is known, it answers in time. Finding that out took this many steps.
    Answers(usize),
    Hangs,
    MayOverflow,
}

impl Pattern<'_> {
    /// Whether it can be run, either as JavaScript reads it or in the looser syntax of other engines.
    pub fn is_readable(&self) -> bool {
        self.matcher().is_some()
    }

    fn matcher(&self) -> Option<&Matcher> {
        let build = || {
            let source = self.written.string().unwrap_or_default();
            let matcher = match &self.built.tree {
                Ok(tree) => Matcher::new(tree, source, &self.built.room),
                Err(PatternFault::TooLarge) => None,
                Err(_) => loose::build(&wtf8::lossy(source), &self.built.room),
            };
            matcher.map(Box::new)
        };
        // Building recurses deeply, and may be first needed when a walk is deep already.
        self.built.matcher.get_or_init(|| stack::with_room(build)).as_deref()
    }

    /// For a match outside any walk, which gets a budget of its own.
    pub fn matches(&self, string: Value) -> Result<bool, Unmatchable> {
        self.matches_within(string, &mut limits::step_budget(string.range().len()))
    }

    /// Whether it takes only a table's look-up for each character, whatever the string. Finding that out takes a while.
    pub(super) fn is_always_quick(&self) -> bool {
        self.linear().and_then(Linear::count_few_states).is_some()
    }

    /// For a pattern that [is always quick](Self::is_always_quick), and so needs no budget.
    pub(super) fn matches_quickly(&self, string: &[u8]) -> bool {
        self.linear().and_then(|linear| linear.matches(string, &mut { u64::MAX })) == Some(true)
    }

    fn linear(&self) -> Option<&Linear> {
        if let Engine::Linear(linear) = &self.matcher()?.engine { Some(linear) } else { None }
    }

    /// Takes from `steps` what a sweep costs, or the building of states that this string is the first to reach.
    pub fn matches_within(&self, string: Value, steps: &mut u64) -> Result<bool, Unmatchable> {
        let matcher = self.matcher().ok_or(Unmatchable::TooLarge)?;
        if matcher.needs_utf8 && string.as_str().is_none() {
            return Err(Unmatchable::LoneSurrogate);
        }
        let bytes = string.string().unwrap_or_default().len();
        if bytes < matcher.safe.slow {
            return matcher.matches(string, steps);
        }
        watched(&self.written.to_text(), self.written.index(), bytes, &mut || matcher.matches(string, steps))
    }

    /// The bytes of string up to which JavaScript's engine is sure to answer. Finding that out builds nothing.
    pub fn harmless_length(&self) -> usize {
        let safe = self.built.tree.as_ref().map(|tree| SafeLengths::of(tree)).unwrap_or_default();
        safe.finite.min(safe.stack)
    }

    #[inline]
    pub fn forecast(&self, string: Value) -> Forecast {
        let string = string.string().unwrap_or_default();
        match self.matcher() {
            Some(matcher) if string.len() > matcher.safe.finite.min(matcher.safe.stack) => {
                matcher.forecast(string)
            }
            _ => Forecast::Answers(0),
        }
    }
}

impl Matcher {
    fn new(tree: &Arc<PatternTree>, source: &[u8], room: &AutomatonRoom) -> Option<Matcher> {
        let safe = SafeLengths::of(tree);
        if tree.root.needs_backtracking() {
            return Some(Matcher { safe, ..Matcher::backtracking(Some(tree), source, "u")? });
        }
        let automaton = if room.take(tree, source) { Automaton::new(tree) } else { None };
        let Some(linear) = automaton.and_then(Linear::new) else {
            return Some(Matcher::sweeping(tree, Modes::default()));
        };
        Some(Matcher {
            safe: SafeLengths { slow: QUICK_LINEAR_STEPS / linear.automaton.states.len(), ..safe },
            engine: Engine::Linear(Box::new(linear)),
            distances: Distances::default(),
            needs_utf8: !tree.properties.is_empty(),
            too_long: usize::MAX,
        })
    }

    fn sweeping(tree: &Arc<PatternTree>, modes: Modes) -> Matcher {
        Matcher {
            engine: Engine::Sweep(Sweeper::new(tree.clone(), modes)),
            safe: SafeLengths { slow: usize::MAX, ..SafeLengths::of(tree) },
            distances: Distances::default(),
            needs_utf8: !tree.properties.is_empty(),
            too_long: bounds::too_long_to_backtrack(tree),
        }
    }

    fn backtracking(tree: Option<&PatternTree>, source: &[u8], flags: &str) -> Option<Matcher> {
        // These escapes can tell a lone surrogate from U+FFFD.
        let is_telling = |pair: &[u8]| matches!(pair, [b'\\', b'u' | b'p' | b'P' | b'k' | b'1'..=b'9']);
        Some(Matcher {
            engine: Engine::Backtracking {
                regex: backtracker(source, flags)?,
                source: (source.into(), flags.into()),
            },
            too_long: tree.map_or(usize::MAX, bounds::too_long_to_backtrack),
            safe: SafeLengths::default(),
            distances: Distances::default(),
            needs_utf8: !source.is_ascii() || source.windows(2).any(is_telling),
        })
    }

    fn matches(&self, string: Value, steps: &mut u64) -> Result<bool, Unmatchable> {
        let bytes = string.string().unwrap_or_default();
        match &self.engine {
            Engine::Linear(linear) => linear.matches(bytes, steps).ok_or(Unmatchable::Steps),
            _ if bytes.len() >= self.too_long => Err(Unmatchable::EmptyRounds),
            Engine::Sweep(sweeper) => sweeper.matches(bytes, steps).ok_or(Unmatchable::Steps),
            Engine::Backtracking { regex, source: (pattern, flags) } => {
                let string = &*string.to_text();
                host::pulse();
                Ok(match host::installed().filter(|_| bytes.len() >= self.safe.slow) {
                    Some(host) => host.backtrack(Backtracking { pattern, flags, string }),
                    None => regex.find(string).is_some(),
                })
            }
        }
    }

    #[inline(never)]
    fn forecast(&self, string: &[u8]) -> Forecast {
        // In UTF-8, every character past Latin-1 begins with a greater byte.
        let is_latin1 = string.iter().all(|&byte| byte < 0xC4);
        let stack = if is_latin1 { self.safe.latin1_stack } else { self.safe.stack };
        let (count, work) = match &self.engine {
            Engine::Linear(linear) if string.len() > self.safe.finite.min(stack) => {
                let automaton = &linear.automaton;
                let symbols = automaton.alphabet.spell(string);
                let mut counter = Counter::new(automaton, self.distances.get(automaton, is_latin1), &symbols);
                (counter.count(), counter.work as usize)
            }
            _ => (Count::Unknown, 0),
        };
        match count {
            Count::Hanging => Forecast::Hangs,
            Count::Finite { furthest } if furthest > stack => Forecast::MayOverflow,
            Count::Unknown if wtf8::compare_length(string, stack).is_gt() => Forecast::MayOverflow,
            _ => Forecast::Answers(work),
        }
    }
}
