//! A pattern as a graph of states, whose forks are in the order that JavaScript tries them.

use super::alphabet::Alphabet;
use super::tree::{Boundary, PatternTree, Quantifier, Term};

pub type StateId = u32;

const MATCH: StateId = 0;
const FAIL: StateId = 1;

/// Each state leads to earlier ones, except that a loop's fork leads to its body.
#[derive(Clone, Copy)]
pub enum State {
    Match,
    Fail,
    Ascii(u8, StateId),
    Class(usize, StateId),
    Boundary(Boundary, StateId),
    Fork(StateId, StateId),
}

pub struct Automaton {
    pub alphabet: Alphabet,
    pub states: Vec<State>,
    pub start: StateId,
    pub is_anchored: bool,
}

impl Automaton {
    /// Nothing for a pattern that looks around or refers back, or has too many kinds of character. Counted repeats
    /// are written out, so the caller must have found room for them.
    pub fn new(tree: &PatternTree) -> Option<Automaton> {
        let mut builder = AutomatonBuilder { states: vec![State::Match, State::Fail] };
        let start = builder.term(&tree.root, WaysIn::always(MATCH))?.fresh;
        Some(Automaton {
            alphabet: Alphabet::new(tree)?,
            states: builder.states,
            start,
            is_anchored: tree.root.is_anchored(),
        })
    }
}

/// JavaScript drops an optional round of a repeat that matches nothing. So a term has two ways in, by whether
/// its round has read a character yet. That leaves no cycle that reads nothing.
#[derive(Clone, Copy)]
struct WaysIn {
    /// While the round has read nothing.
    fresh: StateId,
    /// Once it has.
    advanced: StateId,
}

impl WaysIn {
    fn always(state: StateId) -> WaysIn {
        WaysIn { fresh: state, advanced: state }
    }
}

/// Builds from the end of the pattern, so that each term knows what follows it.
struct AutomatonBuilder {
    states: Vec<State>,
}

impl AutomatonBuilder {
    fn add(&mut self, state: State) -> StateId {
        self.states.push(state);
        self.states.len() as StateId - 1
    }

    fn term(&mut self, term: &Term, next: WaysIn) -> Option<WaysIn> {
        match term {
            Term::Ascii(byte) => Some(WaysIn::always(self.add(State::Ascii(*byte, next.advanced)))),
            Term::Class(class) => Some(WaysIn::always(self.add(State::Class(*class, next.advanced)))),
            Term::Boundary(boundary) => Some(WaysIn {
                fresh: self.add(State::Boundary(*boundary, next.fresh)),
                advanced: self.add(State::Boundary(*boundary, next.advanced)),
            }),
            Term::Sequence(terms) => terms.iter().rev().try_fold(next, |next, term| self.term(term, next)),
            Term::Choice(terms) => {
                let (last, earlier) = terms.split_last()?;
                let mut ways_in = self.term(last, next)?;
                for term in earlier.iter().rev() {
                    let preferred = self.term(term, next)?;
                    ways_in = self.fork(preferred, ways_in);
                }
                Some(ways_in)
            }
            Term::Repeat(body, quantifier) => self.repeat(body, *quantifier, next),
            Term::LookAround(_) | Term::BackReference => None,
        }
    }

    fn fork(&mut self, first: WaysIn, second: WaysIn) -> WaysIn {
        let advanced = self.add(State::Fork(first.advanced, second.advanced));
        if first.fresh == first.advanced && second.fresh == second.advanced {
            return WaysIn::always(advanced);
        }
        WaysIn { fresh: self.add(State::Fork(first.fresh, second.fresh)), advanced }
    }

    fn repeat(&mut self, body: &Term, quantifier: Quantifier, next: WaysIn) -> Option<WaysIn> {
        let mut ways_in = next;
        match quantifier.most {
            Some(most) => {
                for _ in quantifier.least..most {
                    ways_in = self.optional_round(body, quantifier, ways_in.advanced, next)?;
                }
            }
            None => {
                // A stand-in, which becomes the loop's fork once the body exists.
                let again = self.add(State::Fail);
                ways_in = self.optional_round(body, quantifier, again, next)?;
                self.states[again as usize] = self.states[ways_in.advanced as usize];
            }
        }
        (0..quantifier.least).try_fold(ways_in, |next, _| self.term(body, next))
    }

    /// Either the body and then `after`, or `skip`.
    fn optional_round(
        &mut self,
        body: &Term,
        quantifier: Quantifier,
        after: StateId,
        skip: WaysIn,
    ) -> Option<WaysIn> {
        let round = WaysIn::always(self.term(body, WaysIn { fresh: FAIL, advanced: after })?.fresh);
        Some(if quantifier.is_greedy { self.fork(round, skip) } else { self.fork(skip, round) })
    }
}
