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

/// Measuring the cache takes a tenth as long as a short match, so it is done once for this many symbols.
const SYMBOLS_PER_PAYMENT: usize = 256;

pub struct Linear {
    pub automaton: Automaton,
    /// It gives up when its cache is full, so that no search can take long unnoticed.
    dfa: DFA,
    reached: Mutex<Reached>,
}

/// The DFA's states that strings have reached so far.
struct Reached {
    cache: Cache,
    /// The size of the cache when it was last paid for.
    paid_bytes: usize,
    /// How many have been searched since then.
    unpaid_symbols: usize,
}

impl Reached {
    fn nothing(dfa: &DFA) -> Reached {
        let cache = dfa.create_cache();
        Reached { paid_bytes: cache.memory_usage(), unpaid_symbols: 0, cache }
    }

    /// Takes a step for each byte of the new states, since the time to build a state goes with its size.
    fn pay(&mut self, steps: &mut u64) -> Option<()> {
        let bytes = self.cache.memory_usage();
        let left = crate::host::spend(*steps, bytes.saturating_sub(self.paid_bytes));
        (self.paid_bytes, *steps) = (bytes, left.unwrap_or(0));
        left.map(drop)
    }
}

impl Linear {
    pub fn new(automaton: Automaton) -> Option<Linear> {
        let dfa = to_dfa(to_nfa(&automaton)?, Some(0))?;
        Some(Linear { reached: Mutex::new(Reached::nothing(&dfa)), automaton, dfa })
    }

    /// Builds all of the DFA's states. Nothing if they are many, as the million of `a[ab]{20}c` are.
    pub fn count_few_states(&self) -> Option<usize> {
        const FEW: usize = 256;
        if self.automaton.states.len() > FEW {
            return None;
        }
        let cache = &mut self.dfa.create_cache();
        let (mut states, mut done) = (vec![self.dfa.start_state_forward(cache, &self.input(b"")).ok()?], 0);
        while let Some(&state) = states.get(done).filter(|_| states.len() <= FEW) {
            done += 1;
            for symbol in self.dfa.byte_classes().representatives(..).filter_map(|unit| unit.as_u8()) {
                let next = self.dfa.next_state(cache, state, symbol).ok()?;
                if !next.is_match() && !states.contains(&next) {
                    states.push(next);
                }
            }
        }
        (done == states.len()).then_some(done)
    }

    fn input<'s>(&self, symbols: &'s [u8]) -> Input<'s> {
        let anchored = if self.automaton.is_anchored { Anchored::Yes } else { Anchored::No };
        Input::new(symbols).anchored(anchored).earliest(true)
    }

    /// Nothing if the steps run out.
    pub fn matches(&self, string: &[u8], steps: &mut u64) -> Option<bool> {
        let symbols = self.automaton.alphabet.spell(string);
        let input = self.input(&symbols);
        let mut reached = self.reached.lock().unwrap_or_else(PoisonError::into_inner);
        let found = self.dfa.try_search_fwd(&mut reached.cache, &input);
        reached.unpaid_symbols += symbols.len();
        if reached.unpaid_symbols >= SYMBOLS_PER_PAYMENT || found.is_err() {
            reached.unpaid_symbols = 0;
            reached.pay(steps)?;
        }
        match found {
            Ok(found) => Some(found.is_some()),
            Err(_) => {
                *reached = Reached::nothing(&self.dfa);
                self.matches_stepwise(&input, steps)
            }
        }
    }

    /// For a string whose states may not fit in the cache. It pays after each symbol, and clears the cache as needed.
    #[cold]
    fn matches_stepwise(&self, input: &Input, steps: &mut u64) -> Option<bool> {
        let dfa = to_dfa(self.dfa.get_nfa().clone(), None)?;
        let mut reached = Reached::nothing(&dfa);
        let mut state = dfa.start_state_forward(&mut reached.cache, input).ok()?;
        for &symbol in input.haystack() {
            let clears = reached.cache.clear_count();
            state = dfa.next_state(&mut reached.cache, state, symbol).ok()?;
            if state.is_match() || state.is_dead() {
                return Some(state.is_match());
            }
            if reached.cache.clear_count() > clears {
                reached.paid_bytes = 0;
            }
            reached.pay(steps)?;
        }
        Some(dfa.next_eoi_state(&mut reached.cache, state).ok()?.is_match())
    }
}

/// A search gives up once it has cleared its cache `most_clears` times.
fn to_dfa(nfa: NFA, most_clears: Option<usize>) -> Option<DFA> {
    let config = DFA::config().skip_cache_capacity_check(true).minimum_cache_clear_count(most_clears);
    DFA::builder().configure(config).build_from_nfa(nfa).ok()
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
