//! Matches in linear time, with regex-automata's lazy DFA.

use std::sync::{Mutex, PoisonError};

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{Builder, NFA, Transition};
use regex_automata::util::look::Look;
use regex_automata::util::primitives::StateID;
use regex_automata::{Anchored, Input};

use super::alphabet::SymbolSet;
use super::automaton::{Automaton, State, StateId};
use super::tree::Boundary;

pub struct Linear {
    pub automaton: Automaton,
    dfa: DFA,
    /// The DFA's states that strings have reached so far.
    cache: Mutex<Cache>,
}

impl Linear {
    pub fn new(automaton: Automaton) -> Option<Linear> {
        let config = DFA::config().skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(to_nfa(&automaton)?).ok()?;
        Some(Linear { cache: Mutex::new(dfa.create_cache()), automaton, dfa })
    }

    pub fn matches(&self, string: &[u8]) -> bool {
        let symbols = self.automaton.alphabet.spell(string);
        let anchored = if self.automaton.is_anchored { Anchored::Yes } else { Anchored::No };
        let input = Input::new(&symbols).anchored(anchored).earliest(true);
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let found = self.dfa.try_search_fwd(&mut cache, &input);
        found.expect("the DFA is given no byte to quit at, and no reason to give up").is_some()
    }
}

/// The builder numbers states in the order that they are added, so each keeps its number.
fn to_nfa(automaton: &Automaton) -> Option<NFA> {
    let id = |state: StateId| StateID::must(state as usize);
    let classes: Vec<_> = automaton.alphabet.classes.iter().map(SymbolSet::runs).collect();
    let mut builder = Builder::new();
    builder.start_pattern().ok()?;
    for &state in &automaton.states {
        let added = match state {
            State::Match => builder.add_match(),
            State::Fail => builder.add_fail(),
            State::Ascii(byte, next) => {
                builder.add_range(Transition { start: byte, end: byte, next: id(next) })
            }
            State::Class(class, next) => {
                let runs = classes[class].iter();
                builder
                    .add_sparse(runs.map(|&(start, end)| Transition { start, end, next: id(next) }).collect())
            }
            State::Boundary(boundary, next) => builder.add_look(id(next), to_look(boundary)),
            State::Fork(first, second) => builder.add_union(vec![id(first), id(second)]),
        };
        added.ok()?;
    }
    let start = id(automaton.start);
    // The start for a search that is not anchored: a loop that passes over any symbol.
    let anywhere = builder.add_union(vec![start]).ok()?;
    let skip = builder.add_range(Transition { start: 0, end: u8::MAX, next: anywhere }).ok()?;
    builder.patch(anywhere, skip).ok()?;
    builder.finish_pattern(start).ok()?;
    builder.build(start, anywhere).ok()
}

fn to_look(boundary: Boundary) -> Look {
    match boundary {
        Boundary::Start => Look::Start,
        Boundary::End => Look::End,
        Boundary::Word => Look::WordAscii,
        Boundary::NotWord => Look::WordAsciiNegate,
    }
}
