//! Counts the steps that V8 would take on a string, without taking them.
//!
//! It backtracks as V8 does, but remembers what each costly dead end cost. When it comes to one again it adds
//! that cost and turns back, so an exponential count takes linear time.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::alphabet::SymbolSet;
use super::automaton::{Automaton, State, StateId};
use super::bounds::HANGING_STEPS;
use super::tree::Boundary;

/// A dead end that took less work than this is explored again, which is cheaper than remembering it.
const WORTH_REMEMBERING: u32 = 32;
/// These two keep one count within about a second and 200 MB.
const MOST_WORK: u32 = 60_000_000;
const MOST_OPEN_FORKS: usize = 1 << 22;
const RESERVED_FORKS: usize = 256;

pub enum Count {
    /// V8 is done in time, having read no further than this.
    Finite {
        furthest: usize,
    },
    Hanging,
    /// The string is too long to tell.
    Unknown,
}

/// For each state, the fewest characters that lead from it to a match, past the start of the string. V8 turns
/// back where the rest is shorter, and drops the parts of a pattern that a string of Latin-1 cannot match.
#[derive(Default)]
pub struct Distances {
    any: OnceLock<Vec<usize>>,
    latin1: OnceLock<Vec<usize>>,
}

impl Distances {
    pub fn get(&self, automaton: &Automaton, is_latin1: bool) -> &[usize] {
        let known = if is_latin1 { &self.latin1 } else { &self.any };
        known.get_or_init(|| {
            let mut possible = SymbolSet::default();
            for byte in 0..=u8::MAX {
                possible.insert(if is_latin1 { automaton.alphabet.symbol(byte.into()) } else { byte });
            }
            let mut distances = vec![usize::MAX; automaton.states.len()];
            for (id, &state) in automaton.states.iter().enumerate() {
                // A loop's body is not known yet, and is never the shorter way.
                let from = |next: StateId| distances[next as usize];
                distances[id] = match state {
                    State::Match => 0,
                    State::Fail | State::Boundary(Boundary::Start, _) => usize::MAX,
                    State::Class(class, _) if !automaton.alphabet.classes[class].overlaps(&possible) => {
                        usize::MAX
                    }
                    State::Ascii(_, next) | State::Class(_, next) => from(next).saturating_add(1),
                    State::Boundary(_, next) => from(next),
                    State::Fork(first, second) => from(first).min(from(second)),
                };
            }
            distances
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StateAt {
    state: StateId,
    at: u32,
}

struct OpenFork {
    position: StateAt,
    is_on_second_way: bool,
    steps_before: u64,
    unremembered_before: u32,
}

pub struct Counter<'c> {
    automaton: &'c Automaton,
    distances: &'c [usize],
    symbols: &'c [u8],
    forks: Vec<OpenFork>,
    /// The steps that lie beyond each fork that is known to lead nowhere.
    dead_ends: HashMap<StateAt, u64>,
    /// The steps that V8 would have taken.
    steps: u64,
    /// The steps that this count has really taken.
    pub work: u32,
    /// The part of the work that no remembered dead end covers.
    unremembered: u32,
}

impl<'c> Counter<'c> {
    pub fn new(automaton: &'c Automaton, distances: &'c [usize], symbols: &'c [u8]) -> Self {
        let (forks, dead_ends) = (Vec::with_capacity(symbols.len().min(RESERVED_FORKS)), HashMap::new());
        Counter { automaton, distances, symbols, forks, dead_ends, steps: 0, work: 0, unremembered: 0 }
    }

    pub fn count(&mut self) -> Count {
        let last_start = if self.automaton.is_anchored { 0 } else { self.symbols.len() as u32 };
        let mut furthest = 0;
        for at in 0..=last_start {
            let mut next = Some(StateAt { state: self.automaton.start, at });
            while let Some(position) = next {
                furthest = furthest.max(position.at as usize);
                if matches!(self.automaton.states[position.state as usize], State::Match) {
                    return Count::Finite { furthest };
                }
                next = self.advance(position).or_else(|| self.turn_back());
                if self.steps > HANGING_STEPS {
                    return Count::Hanging;
                }
                if self.work > MOST_WORK || self.forks.len() == MOST_OPEN_FORKS {
                    return Count::Unknown;
                }
            }
        }
        Count::Finite { furthest }
    }

    fn advance(&mut self, position: StateAt) -> Option<StateAt> {
        self.steps += 1;
        self.work += 1;
        self.unremembered += 1;
        let StateAt { state, at } = position;
        let rest = &self.symbols[at as usize..];
        if at > 0 && rest.len() < self.distances[state as usize] {
            return None;
        }
        match self.automaton.states[state as usize] {
            State::Match | State::Fail => None,
            State::Ascii(byte, state) => (*rest.first()? == byte).then_some(StateAt { state, at: at + 1 }),
            State::Class(class, state) => self.automaton.alphabet.classes[class]
                .contains(*rest.first()?)
                .then_some(StateAt { state, at: at + 1 }),
            State::Boundary(boundary, state) => {
                self.is_at(boundary, at as usize).then_some(StateAt { state, at })
            }
            State::Fork(state, _) => {
                if let Some(steps) = self.dead_ends.get(&position) {
                    self.steps += steps;
                    return None;
                }
                self.forks.push(OpenFork {
                    position,
                    is_on_second_way: false,
                    steps_before: self.steps,
                    unremembered_before: self.unremembered,
                });
                Some(StateAt { state, at })
            }
        }
    }

    /// The second way of the latest fork that still has one.
    fn turn_back(&mut self) -> Option<StateAt> {
        loop {
            let fork = self.forks.last_mut()?;
            if !fork.is_on_second_way
                && let State::Fork(_, state) = self.automaton.states[fork.position.state as usize]
            {
                fork.is_on_second_way = true;
                return Some(StateAt { state, ..fork.position });
            }
            if self.unremembered - fork.unremembered_before > WORTH_REMEMBERING {
                self.dead_ends.insert(fork.position, self.steps - fork.steps_before);
                self.unremembered = fork.unremembered_before;
            }
            self.forks.pop();
        }
    }

    fn is_at(&self, boundary: Boundary, at: usize) -> bool {
        let is_word =
            |symbol: Option<&u8>| symbol.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let (before, after) = self.symbols.split_at(at);
        match boundary {
            Boundary::Start => before.is_empty(),
            Boundary::End => after.is_empty(),
            Boundary::Word => is_word(before.last()) != is_word(after.first()),
            Boundary::NotWord => is_word(before.last()) == is_word(after.first()),
        }
    }
}
