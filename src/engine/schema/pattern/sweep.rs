//! Matches a pattern that has no automaton, without backtracking and without writing out its counted repeats.
//!
//! Each term is given all the places where it may start, and gives all those where it may then end. So on `aab`, `a*`
//! turns the places `[0]` into `[0, 1, 2]`, and `b` turns those into `[3]`. Every place that is tried costs a step.

use std::borrow::Cow;
use std::sync::Arc;

use hashbrown::HashSet;

use super::syntax;
use super::tree::{Boundary, LINE_ENDS, PatternTree, Quantifier, Term, WORD_CHARACTERS, is_in};
use crate::host;
use crate::order::Order;
use crate::text::json::wtf8;

// What work costs, in steps of the budget.
const RANGES_PER_STEP: usize = 8;
const STEPS_PER_PROPERTY: usize = 10;
const STEPS_PER_ROUND: usize = 4;

/// Counts of characters from the start of the string, in order and each once.
type Places = Vec<u32>;

/// The flags `i` and `m`, of a regular expression in code or of Python's `(?i)`. JSON Schema's own patterns have neither.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub ignores_case: bool,
    pub is_multiline: bool,
}

pub struct Sweeper {
    tree: Arc<PatternTree>,
    modes: Modes,
}

impl Sweeper {
    /// The tree must not look around or refer back.
    pub(super) fn new(tree: Arc<PatternTree>, modes: Modes) -> Sweeper {
        Sweeper { tree, modes }
    }

    /// Nothing for a pattern that looks around or refers back, or that JavaScript refuses under the `u` flag.
    pub fn of(source: &str, modes: Modes) -> Option<Sweeper> {
        let tree = syntax::parse(source.as_bytes()).ok().filter(|tree| !tree.root.needs_backtracking())?;
        Some(Sweeper::new(tree.into(), modes))
    }

    /// Nothing if the steps run out.
    pub fn matches(&self, string: &[u8], steps: &mut u64) -> Option<bool> {
        let points: Vec<u32> = wtf8::code_points(string).collect();
        let is_anchored = self.tree.root.is_anchored() && !self.modes.is_multiline;
        let starts: Places = (0..=if is_anchored { 0 } else { points.len() as u32 }).collect();
        let mut sweep = Sweep { tree: &self.tree, modes: self.modes, points: &points, steps };
        Some(!sweep.ends(&self.tree.root, &starts)?.is_empty())
    }
}

struct Sweep<'s> {
    tree: &'s PatternTree,
    modes: Modes,
    points: &'s [u32],
    steps: &'s mut u64,
}

impl Sweep<'_> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        let left = host::spend(*self.steps, steps);
        *self.steps = left.unwrap_or(0);
        left.map(drop)
    }

    fn ends(&mut self, term: &Term, starts: &[u32]) -> Option<Places> {
        match term {
            Term::Ascii(_) | Term::Class(_) => self.run_of_one(term, 1, 1, starts),
            Term::Boundary(boundary) => {
                self.spend(starts.len())?;
                Some(starts.iter().copied().filter(|&at| self.is_at(*boundary, at as usize)).collect())
            }
            Term::Sequence(terms) => {
                if terms.is_empty() {
                    self.spend(starts.len())?;
                }
                let mut places = Cow::Borrowed(starts);
                for term in terms {
                    places = self.ends(term, &places)?.into();
                    if places.is_empty() {
                        break;
                    }
                }
                Some(places.into_owned())
            }
            Term::Choice(terms) => {
                let mut ends = Places::new();
                for term in terms {
                    let own = self.ends(term, starts)?;
                    self.spend(own.len())?;
                    ends.extend(own);
                }
                Some(in_order(ends))
            }
            Term::Repeat(body, Quantifier { least, most, .. }) => {
                let most = most.unwrap_or(u32::MAX);
                match **body {
                    Term::Ascii(_) | Term::Class(_) => self.run_of_one(body, *least, most, starts),
                    _ => self.repeat(body, *least, most, starts.to_vec()),
                }
            }
            Term::LookAround(_) | Term::BackReference => None,
        }
    }

    /// A repeat of one character. It reads the string once, however many of the starts lie in the same run.
    fn run_of_one(&mut self, term: &Term, least: u32, most: u32, starts: &[u32]) -> Option<Places> {
        self.spend(starts.len())?;
        let (mut ends, mut run_end) = (Places::new(), 0);
        for &start in starts {
            run_end = run_end.max(start);
            while run_end - start < most && self.takes(term, run_end)? {
                self.spend(1)?;
                run_end += 1;
            }
            let first_new = ends.last().map_or(0, |last| last + 1);
            ends.extend(first_new.max(start.saturating_add(least))..=run_end);
        }
        Some(ends)
    }

    fn repeat(&mut self, body: &Term, least: u32, most: u32, mut places: Places) -> Option<Places> {
        for _ in 0..least {
            self.spend(STEPS_PER_ROUND + places.len())?;
            let next = self.ends(body, &places)?;
            if next == places {
                break;
            }
            places = next;
        }
        // Only a place that is new needs another round: one that was reached before had more rounds left then.
        let mut reached = HashSet::new();
        let mut ends = Places::new();
        for round in least..=most {
            self.spend(STEPS_PER_ROUND + places.len())?;
            places.retain(|&at| reached.insert(at));
            ends.extend(&places);
            if places.is_empty() || round == most {
                break;
            }
            places = self.ends(body, &places)?;
        }
        Some(in_order(ends))
    }

    /// Whether a term of one character matches at this place.
    fn takes(&mut self, term: &Term, at: u32) -> Option<bool> {
        let Some(&point) = self.points.get(at as usize) else { return Some(false) };
        let cases = if self.modes.ignores_case { &cases_of(point)[..] } else { &[point] };
        let (is_taken, cost) = match *term {
            Term::Class(index) => {
                let (class, properties) = (&self.tree.classes[index], &self.tree.properties);
                let is_listed = cases.iter().any(|&case| class.lists(case, properties));
                let cost = class.ranges.len() / RANGES_PER_STEP + class.properties.len() * STEPS_PER_PROPERTY;
                (is_listed != class.is_negated, cost * cases.len())
            }
            _ => (matches!(*term, Term::Ascii(byte) if cases.contains(&byte.into())), 0),
        };
        self.spend(cost)?;
        Some(is_taken)
    }

    fn is_at(&self, boundary: Boundary, at: usize) -> bool {
        let (before, after) = self.points.split_at(at);
        let is_edge = |point: Option<&u32>| {
            point.is_none_or(|&point| self.modes.is_multiline && is_in(LINE_ENDS, point))
        };
        let is_word = |point: Option<&u32>| point.is_some_and(|&point| is_in(WORD_CHARACTERS, point));
        match boundary {
            Boundary::Start => is_edge(before.last()),
            Boundary::End => is_edge(after.first()),
            Boundary::Word => is_word(before.last()) != is_word(after.first()),
            Boundary::NotWord => is_word(before.last()) == is_word(after.first()),
        }
    }
}

fn in_order(mut places: Places) -> Places {
    places.order_by(Ord::cmp);
    places.dedup();
    places
}

/// The character in each case that is one character too: `ß` is no `SS` here.
fn cases_of(point: u32) -> [u32; 4] {
    fn only(mut letters: impl ExactSizeIterator<Item = char>, otherwise: char) -> char {
        if letters.len() == 1 { letters.next().unwrap_or(otherwise) } else { otherwise }
    }
    let Some(letter) = char::from_u32(point) else { return [point; 4] };
    let upper = only(letter.to_uppercase(), letter);
    let lower = only(upper.to_lowercase(), letter);
    // Sigma has a second small form, for the end of a word.
    let other = if lower == 'σ' { 'ς' } else { only(lower.to_uppercase(), letter) };
    [letter, upper, lower, other].map(u32::from)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::backtracker;
    use super::*;

    fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
        choices[rng.usize(..choices.len())]
    }

    fn pattern(rng: &mut Rng, depth: usize) -> String {
        let term = |rng: &mut Rng| match rng.usize(..6) {
            0 => pick(rng, &["^", "$", r"\b", r"\B"]).to_string(),
            kind => {
                let atom = match kind {
                    1 if depth > 0 => format!("(?:{}|{})", pattern(rng, depth - 1), pattern(rng, depth - 1)),
                    2 if depth > 0 => format!("(?:{})", pattern(rng, depth - 1)),
                    _ => pick(rng, &["a", "B", "é", "ς", ".", "[^a]", "[a-c]", r"\W", r"\p{Ll}"]).into(),
                };
                atom + pick(rng, &["", "", "?", "*", "+", "+?", "{2}", "{0,2}", "{2,}", "{1,3}"])
            }
        };
        (0..rng.usize(1..4)).map(|_| term(rng)).collect()
    }

    #[test]
    fn agrees_with_the_backtracking_engine() {
        let mut outcomes = [0, 0];
        for seed in 0..3_000 {
            let rng = &mut Rng::with_seed(seed);
            let (source, flags) = (pattern(rng, 1), pick(rng, &["u", "iu", "mu"]));
            let source = if rng.bool() { format!("^{source}$") } else { source };
            let modes = Modes { ignores_case: flags.contains('i'), is_multiline: flags.contains('m') };
            let (sweeper, regex) =
                (Sweeper::of(&source, modes).unwrap(), backtracker(source.as_bytes(), flags));
            for _ in 0..8 {
                let letters = ["a", "a", "A", "b", "B", "é", "É", "Σ", " ", "\n"];
                let string: String = (0..rng.usize(..6)).map(|_| pick(rng, &letters)).collect();
                let expected = regex.as_ref().unwrap().find(&string).is_some();
                let found = sweeper.matches(string.as_bytes(), &mut 1_000_000);
                assert_eq!(found, Some(expected), "/{source}/{flags} on {string:?}");
                outcomes[usize::from(expected)] += 1;
            }
        }
        assert!(outcomes.iter().all(|&count| count > 5_000), "{outcomes:?}");
    }
}
