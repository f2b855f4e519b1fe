//! A parsed pattern. It keeps what decides whether a string matches, and in which order the ways are tried.

use regress::Regex;

pub const LAST_POINT: u32 = 0x10FFFF;

/// The first and last code point.
pub type PointRange = (u32, u32);

pub const DIGITS: &[PointRange] = &[(0x30, 0x39)];
pub const WORD_CHARACTERS: &[PointRange] = &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
pub const LINE_ENDS: &[PointRange] = &[(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];
pub const SPACES: &[PointRange] = &[
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

pub struct PatternTree {
    pub root: Term,
    pub classes: Vec<Class>,
    /// Each distinct `\p{…}` or `\P{…}`. Only regress has Unicode's tables, so it is asked.
    pub properties: Vec<Regex>,
    pub captures: usize,
}

pub enum Term {
    Ascii(u8),
    /// An index into [`PatternTree::classes`]. A character past ASCII is a class of one.
    Class(usize),
    Boundary(Boundary),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
    Repeat(Box<Term>, Quantifier),
    LookAround(Box<Term>),
    BackReference,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Boundary {
    Start,
    End,
    Word,
    NotWord,
}

#[derive(Clone, Copy)]
pub struct Quantifier {
    pub least: u32,
    pub most: Option<u32>,
    pub is_greedy: bool,
}

#[derive(Default)]
pub struct Class {
    pub ranges: Vec<PointRange>,
    /// Indexes into [`PatternTree::properties`].
    pub properties: Vec<usize>,
    pub is_negated: bool,
}

pub fn is_in(ranges: &[PointRange], point: u32) -> bool {
    ranges.iter().any(|&(first, last)| (first..=last).contains(&point))
}

pub fn has_property(property: &Regex, point: u32) -> bool {
    char::from_u32(point).is_some_and(|character| property.find(character.encode_utf8(&mut [0; 4])).is_some())
}

impl Class {
    /// Whether a range or a property has the character. Negation is left to the caller.
    pub fn lists(&self, point: u32, properties: &[Regex]) -> bool {
        is_in(&self.ranges, point)
            || self.properties.iter().any(|&index| has_property(&properties[index], point))
    }

    /// Adds all that lies outside these ranges, which are in order.
    pub fn add_all_but(&mut self, ranges: &[PointRange]) {
        let mut start = 0;
        for &(first, last) in ranges {
            self.ranges.push((start, first - 1));
            start = last + 1;
        }
        self.ranges.push((start, LAST_POINT));
    }
}

impl Term {
    /// How many terms it has once its counted repeats are written out.
    pub fn written_out(&self) -> usize {
        let inner = match self {
            Term::Sequence(terms) | Term::Choice(terms) => {
                terms.iter().map(Term::written_out).fold(0, usize::saturating_add)
            }
            Term::Repeat(body, Quantifier { least, most, .. }) => {
                body.written_out().saturating_mul(most.unwrap_or(least.saturating_add(1)) as usize)
            }
            _ => 0,
        };
        inner.saturating_add(1)
    }

    /// Whether it looks around or refers back, which only a backtracking engine can do.
    pub fn needs_backtracking(&self) -> bool {
        match self {
            Term::LookAround(_) | Term::BackReference => true,
            Term::Sequence(terms) | Term::Choice(terms) => terms.iter().any(Term::needs_backtracking),
            Term::Repeat(body, _) => body.needs_backtracking(),
            Term::Ascii(_) | Term::Class(_) | Term::Boundary(_) => false,
        }
    }

    /// Whether every match begins at the start of the string.
    pub fn is_anchored(&self) -> bool {
        match self {
            Term::Boundary(boundary) => *boundary == Boundary::Start,
            Term::Sequence(terms) => terms.first().is_some_and(Term::is_anchored),
            Term::Choice(terms) => terms.iter().all(Term::is_anchored),
            _ => false,
        }
    }
}
