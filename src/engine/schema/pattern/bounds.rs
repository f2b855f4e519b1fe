//! Upper bounds on the time and stack that a backtracking engine needs, from the pattern alone.

use super::tree::{PatternTree, Quantifier, Term};
use crate::limits;

/// About a tenth of a second in regress.
const QUICK_STEPS: f64 = 1e7;
/// V8 takes one to three steps a nanosecond, so this is from three to ten times the deadline.
pub const HANGING_STEPS: u64 = 100_000_000_000;
/// V8's backtracking stack is 64 MiB, in entries of four bytes.
const V8_STACK_ENTRIES: usize = 16 << 20;
/// A repeat that is bounded by less than this cannot fill that stack.
const FEW_ROUNDS: u32 = 100_000;
/// With fewer empty rounds than this for each character, regress's memory is in proportion to the string.
const FEW_EMPTY_ROUNDS: usize = 100;

/// Lengths of string, in bytes, up to which nothing can go wrong.
#[derive(Clone, Copy, Default)]
pub struct SafeLengths {
    /// On a shorter string, the match is over in a moment. Some patterns take for ever even on an empty one.
    pub slow: usize,
    /// V8 does not hang.
    pub finite: usize,
    /// V8's stack suffices.
    pub stack: usize,
    /// V8's stack suffices for a string of Latin-1, which it keeps in one byte for each character.
    pub latin1_stack: usize,
}

impl SafeLengths {
    pub fn of(tree: &PatternTree) -> SafeLengths {
        let mut worst = Worst::of(&tree.root);
        // It is then tried from every character.
        if !tree.root.is_anchored() {
            worst.degree += 1.0;
        }
        // Measured in Node 20: at most four entries for each character, and two more for each capture.
        let deepest = V8_STACK_ENTRIES / (4 + 2 * tree.captures);
        let stack_if = |stacking| if worst.stacking >= stacking { deepest } else { usize::MAX };
        SafeLengths {
            slow: worst.length_within(QUICK_STEPS),
            finite: worst.length_within(HANGING_STEPS as f64),
            stack: stack_if(Stacking::PastLatin1),
            latin1_stack: stack_if(Stacking::Always),
        }
    }
}

/// The length of string, in bytes, from which a backtracking engine could go past [`limits::EMPTY_ROUNDS`].
pub fn too_long_to_backtrack(tree: &PatternTree) -> usize {
    match Emptiness::of(&tree.root).rounds {
        ..FEW_EMPTY_ROUNDS => usize::MAX,
        rounds => limits::EMPTY_ROUNDS / rounds,
    }
}

/// What a term can do without reading a character.
#[derive(Clone, Copy)]
struct Emptiness {
    can_match: bool,
    /// The rounds that its repeats must go even so: 20 for `(a?){20}`, and none for `a{20}` or `(a?)*`.
    rounds: usize,
}

impl Emptiness {
    const ALWAYS: Emptiness = Emptiness { can_match: true, rounds: 0 };
    const NEVER: Emptiness = Emptiness { can_match: false, rounds: 0 };

    fn of(term: &Term) -> Emptiness {
        match term {
            Term::Ascii(_) | Term::Class(_) => Emptiness::NEVER,
            Term::Boundary(_) | Term::BackReference => Emptiness::ALWAYS,
            Term::LookAround(inner) => Emptiness { can_match: true, ..Emptiness::of(inner) },
            Term::Sequence(terms) => terms.iter().map(Emptiness::of).fold(Emptiness::ALWAYS, Emptiness::then),
            Term::Choice(terms) => terms.iter().map(Emptiness::of).fold(Emptiness::NEVER, Emptiness::or),
            Term::Repeat(body, quantifier) => Emptiness::of(body).repeated(quantifier.least as usize),
        }
    }

    fn then(self, next: Emptiness) -> Emptiness {
        Emptiness {
            can_match: self.can_match && next.can_match,
            rounds: self.rounds.saturating_add(next.rounds),
        }
    }

    fn or(self, other: Emptiness) -> Emptiness {
        Emptiness { can_match: self.can_match || other.can_match, rounds: self.rounds.max(other.rounds) }
    }

    fn repeated(self, least: usize) -> Emptiness {
        match least {
            0 => Emptiness { can_match: true, ..self },
            _ if self.can_match => {
                Emptiness { rounds: self.rounds.saturating_add(1).saturating_mul(least), ..self }
            }
            _ => self,
        }
    }
}

/// When V8's stack grows with the string.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stacking {
    Never,
    /// `[a-z]*` steps back by arithmetic, if every character is one unit.
    PastLatin1,
    Always,
}

/// On `n` characters a term has at most `ways × n^degree` ways to go, of at most `size` steps each.
#[derive(Clone, Copy)]
struct Worst {
    ways: f64,
    degree: f64,
    size: f64,
    stacking: Stacking,
}

impl Worst {
    const STEP: Worst = Worst { ways: 1.0, degree: 0.0, size: 1.0, stacking: Stacking::Never };

    fn of(term: &Term) -> Worst {
        match term {
            Term::Ascii(_) | Term::Class(_) | Term::Boundary(_) => Worst::STEP,
            Term::BackReference => Worst { degree: 1.0, ..Worst::STEP },
            Term::LookAround(inner) => Worst::of(inner),
            Term::Sequence(terms) => terms.iter().map(Worst::of).fold(Worst::STEP, Worst::then),
            Term::Choice(terms) => terms.iter().map(Worst::of).reduce(Worst::or).unwrap_or(Worst::STEP),
            Term::Repeat(body, quantifier) => {
                let repeated = Worst::of(body).repeated(*quantifier);
                Worst { stacking: repeated.stacking.max(stacking_of(body, *quantifier)), ..repeated }
            }
        }
    }

    fn then(self, next: Worst) -> Worst {
        Worst {
            ways: self.ways * next.ways,
            degree: self.degree + next.degree,
            size: self.size + next.size,
            stacking: self.stacking.max(next.stacking),
        }
    }

    fn or(self, other: Worst) -> Worst {
        Worst {
            ways: self.ways + other.ways,
            degree: self.degree.max(other.degree),
            size: self.size.max(other.size) + 1.0,
            stacking: self.stacking.max(other.stacking),
        }
    }

    fn repeated(self, Quantifier { least, most, .. }: Quantifier) -> Worst {
        let size = (self.size + 1.0) * (f64::from(least) + 1.0);
        match most.map(f64::from) {
            Some(most) => Worst {
                ways: (most - f64::from(least) + 1.0) * self.ways.powf(most),
                degree: self.degree * most,
                size,
                ..self
            },
            None if self.ways == 1.0 && self.degree == 0.0 => Worst { degree: 1.0, size, ..self },
            None => Worst { ways: f64::INFINITY, size, ..self },
        }
    }

    fn length_within(self, steps: f64) -> usize {
        let room = steps / (self.ways * self.size);
        if room < 1.0 { 0 } else { (room.powf(1.0 / self.degree) as usize).saturating_sub(1) }
    }
}

fn stacking_of(body: &Term, Quantifier { least, most, .. }: Quantifier) -> Stacking {
    let is_one_character = matches!(body, Term::Ascii(_) | Term::Class(_));
    match most {
        Some(..FEW_ROUNDS) => Stacking::Never,
        None if is_one_character && least <= 1 => Stacking::PastLatin1,
        _ => Stacking::Always,
    }
}
