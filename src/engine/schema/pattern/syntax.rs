//! The grammar of ECMAScript 2023 patterns under the `u` flag.
//!
//! Regress knows newer syntax than Node 20 does and words its errors differently. Parsing here gives
//! Node's answer, and the tree that an automaton is built from.

use std::fmt;

use regress::Regex;

use super::tree::{
    Boundary, Class, DIGITS, LAST_POINT, LINE_ENDS, PatternTree, Quantifier, SPACES, Term, WORD_CHARACTERS,
};
use crate::limits;
use crate::text::json::wtf8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternFault {
    /// In V8's words.
    Syntax(&'static str),
    TooLarge,
}

impl fmt::Display for PatternFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            PatternFault::Syntax(reason) => reason,
            PatternFault::TooLarge => "Regular expression too large",
        })
    }
}

use PatternFault::Syntax;

type ParseResult<T> = Result<T, PatternFault>;

pub fn parse(source: &[u8]) -> ParseResult<PatternTree> {
    let mut parser = Parser { rest: source, source, ..Parser::default() };
    let root = parser.disjunction(0)?;
    if !parser.rest.is_empty() {
        return Err(Syntax("Unmatched ')'"));
    }
    if parser.references.iter().any(|name| !parser.names.contains(name)) {
        return Err(Syntax("Invalid named capture referenced"));
    }
    Ok(PatternTree {
        root,
        classes: parser.classes,
        properties: parser.properties,
        captures: parser.opened_captures,
    })
}

#[derive(Default)]
struct Parser<'s> {
    source: &'s [u8],
    rest: &'s [u8],
    names: std::collections::BTreeSet<Vec<u32>>,
    references: Vec<Vec<u32>>,
    /// In the whole pattern. Counted when a backreference first needs it.
    captures: Option<u64>,
    alternatives: usize,
    opened_captures: usize,
    classes: Vec<Class>,
    properties: Vec<Regex>,
    /// How each of `properties` was written.
    property_sources: Vec<&'s [u8]>,
}

impl<'s> Parser<'s> {
    fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix.as_bytes()) else { return false };
        self.rest = rest;
        true
    }

    fn next(&mut self) -> Option<u32> {
        let point = wtf8::code_points(self.rest).next()?;
        self.rest = &self.rest[(self.rest[0].leading_ones() as usize).max(1)..];
        Some(point)
    }

    /// Up to `most` digits, if there are at least `least`. As in V8, the number stops growing at `i32::MAX`.
    fn number(&mut self, radix: u32, least: usize, most: usize) -> Option<u64> {
        let digits = self.rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let count = digits.clone().count();
        let append =
            |number: u64, digit: u32| (number * u64::from(radix) + u64::from(digit)).min(i32::MAX as u64);
        if count < least {
            return None;
        }
        let number = digits.fold(0, append);
        self.rest = &self.rest[count..];
        Some(number)
    }

    /// Reads up to a closing bracket.
    fn disjunction(&mut self, depth: usize) -> ParseResult<Term> {
        let first = self.sequence(depth)?;
        if !self.rest.starts_with(b"|") {
            return Ok(first);
        }
        let mut choices = vec![first];
        while self.eat("|") {
            if self.alternatives == limits::PATTERN_ALTERNATIVES {
                return Err(PatternFault::TooLarge);
            }
            self.alternatives += 1;
            choices.push(self.sequence(depth)?);
        }
        Ok(Term::Choice(choices))
    }

    fn sequence(&mut self, depth: usize) -> ParseResult<Term> {
        let mut terms = Vec::new();
        while !matches!(self.rest.first(), None | Some(b'|' | b')')) {
            let atom = if self.eat("(") { self.group(depth + 1)? } else { self.atom()? };
            let quantifier = if matches!(atom, Term::Boundary(_)) { None } else { self.quantifier()? };
            terms.push(match (atom, quantifier) {
                (atom, None) => atom,
                (Term::LookAround(_), Some(_)) => return Err(Syntax("Invalid quantifier")),
                (atom, Some(quantifier)) => Term::Repeat(Box::new(atom), quantifier),
            });
        }
        Ok(Term::Sequence(terms))
    }

    fn group(&mut self, depth: usize) -> ParseResult<Term> {
        if depth >= limits::NESTING {
            return Err(PatternFault::TooLarge);
        }
        let is_lookaround = self.group_opening()?;
        let inner = self.disjunction(depth)?;
        if !self.eat(")") {
            return Err(Syntax("Unterminated group"));
        }
        Ok(if is_lookaround { Term::LookAround(Box::new(inner)) } else { inner })
    }

    /// Anything but a group.
    #[inline(never)]
    fn atom(&mut self) -> ParseResult<Term> {
        let point = self.next().unwrap_or_default();
        match char::from_u32(point).unwrap_or_default() {
            '*' | '+' | '?' => Err(Syntax("Nothing to repeat")),
            '{' if self.interval().is_some() => Err(Syntax("Nothing to repeat")),
            '{' | '}' | ']' => Err(Syntax("Lone quantifier brackets")),
            '^' => Ok(Term::Boundary(Boundary::Start)),
            '$' => Ok(Term::Boundary(Boundary::End)),
            '.' => Ok(self.keep(Class { ranges: LINE_ENDS.to_vec(), is_negated: true, ..Class::default() })),
            '[' => self.class(),
            '\\' if self.eat("b") => Ok(Term::Boundary(Boundary::Word)),
            '\\' if self.eat("B") => Ok(Term::Boundary(Boundary::NotWord)),
            '\\' => self.atom_escape(),
            _ => Ok(self.literal(point)),
        }
    }

    fn literal(&mut self, point: u32) -> Term {
        match u8::try_from(point) {
            Ok(byte) if byte.is_ascii() => Term::Ascii(byte),
            _ => self.keep(Class { ranges: vec![(point, point)], ..Class::default() }),
        }
    }

    fn keep(&mut self, class: Class) -> Term {
        self.classes.push(class);
        Term::Class(self.classes.len() - 1)
    }

    fn quantifier(&mut self) -> ParseResult<Option<Quantifier>> {
        let Some(&first @ (b'*' | b'+' | b'?' | b'{')) = self.rest.first() else { return Ok(None) };
        self.next();
        let (least, most) = match first {
            b'*' => (0, u64::MAX),
            b'+' => (1, u64::MAX),
            b'?' => (0, 1),
            _ => self.interval().ok_or(Syntax("Incomplete quantifier"))?,
        };
        if least > most {
            return Err(Syntax("numbers out of order in {} quantifier"));
        }
        Ok(Some(Quantifier { least: least as u32, most: most.try_into().ok(), is_greedy: !self.eat("?") }))
    }

    fn interval(&mut self) -> Option<(u64, u64)> {
        let least = self.number(10, 1, usize::MAX)?;
        let most = if self.eat(",") { self.number(10, 1, usize::MAX).unwrap_or(u64::MAX) } else { least };
        self.eat("}").then_some((least, most))
    }

    /// Says whether the group is a lookaround.
    fn group_opening(&mut self) -> ParseResult<bool> {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.eat(opening)) {
            return Ok(true);
        }
        if self.eat("?<") {
            let name = self.group_name()?;
            if !self.names.insert(name) {
                return Err(Syntax("Duplicate capture group name"));
            }
        } else if self.eat("?:") {
            return Ok(false);
        } else if self.eat("?") {
            return Err(Syntax("Invalid group"));
        }
        self.opened_captures += 1;
        Ok(false)
    }

    fn group_name(&mut self) -> ParseResult<Vec<u32>> {
        let mut name = Vec::new();
        while name.is_empty() || !self.eat(">") {
            let point = if self.eat("\\u") { Some(self.unicode_escape()?) } else { self.next() };
            let fits =
                |c: &char| c.is_alphabetic() || matches!(c, '$' | '_') || c.is_numeric() && !name.is_empty();
            let letter =
                point.and_then(char::from_u32).filter(fits).ok_or(Syntax("Invalid capture group name"))?;
            name.push(letter.into());
        }
        Ok(name)
    }

    fn atom_escape(&mut self) -> ParseResult<Term> {
        if matches!(self.rest.first(), Some(b'1'..=b'9')) {
            let captures = *self.captures.get_or_insert_with(|| count_captures(self.source));
            return match self.number(10, 1, usize::MAX) {
                Some(group) if group <= captures => Ok(Term::BackReference),
                _ => Err(Syntax("Invalid escape")),
            };
        }
        if self.eat("k") {
            if !self.eat("<") {
                return Err(Syntax("Invalid named reference"));
            }
            let name = self.group_name()?;
            self.references.push(name);
            return Ok(Term::BackReference);
        }
        let mut class = Class::default();
        Ok(match self.escape(&mut class, false)? {
            Some(point) => self.literal(point),
            None => self.keep(class),
        })
    }

    fn class(&mut self) -> ParseResult<Term> {
        let mut class = Class { is_negated: self.eat("^"), ..Class::default() };
        while !self.eat("]") {
            let low = self.class_atom(&mut class)?;
            if self.rest.starts_with(b"-]") || !self.eat("-") {
                class.ranges.extend(low.map(|point| (point, point)));
                continue;
            }
            match (low, self.class_atom(&mut class)?) {
                (Some(low), Some(high)) if low <= high => class.ranges.push((low, high)),
                (Some(_), Some(_)) => return Err(Syntax("Range out of order in character class")),
                _ => return Err(Syntax("Invalid character class")),
            }
        }
        Ok(self.keep(class))
    }

    fn class_atom(&mut self, class: &mut Class) -> ParseResult<Option<u32>> {
        if self.eat("\\") {
            self.escape(class, true)
        } else {
            self.next().map(Some).ok_or(Syntax("Unterminated character class"))
        }
    }

    /// A code point, or nothing for a set such as `\d`, which is added to the class.
    fn escape(&mut self, class: &mut Class, in_class: bool) -> ParseResult<Option<u32>> {
        let from_letter = self.rest;
        let point = self.next().ok_or(Syntax("\\ at end of pattern"))?;
        let digit_follows = self.rest.first().is_some_and(u8::is_ascii_digit);
        Ok(Some(match char::from_u32(point).unwrap_or_default() {
            letter @ ('d' | 'D' | 's' | 'S' | 'w' | 'W') => {
                let ranges = match letter.to_ascii_lowercase() {
                    'd' => DIGITS,
                    's' => SPACES,
                    _ => WORD_CHARACTERS,
                };
                if letter.is_ascii_uppercase() {
                    class.add_all_but(ranges);
                } else {
                    class.ranges.extend(ranges);
                }
                return Ok(None);
            }
            'p' | 'P' if let Some(property) = self.property(from_letter) => {
                class.properties.push(property);
                return Ok(None);
            }
            'p' | 'P' if in_class => return Err(Syntax("Invalid property name in character class")),
            'p' | 'P' => return Err(Syntax("Invalid property name")),
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0A,
            'v' => 0x0B,
            'f' => 0x0C,
            'r' => 0x0D,
            'c' if self.rest.first().is_some_and(u8::is_ascii_alphabetic) => self.next().unwrap_or(0) % 32,
            'c' => return Err(Syntax("Invalid Unicode escape")),
            '0' if !digit_follows => 0,
            '0'..='7' if in_class => return Err(Syntax("Invalid class escape")),
            '0' => return Err(Syntax("Invalid decimal escape")),
            'x' => self.number(16, 2, 2).ok_or(Syntax("Invalid escape"))? as u32,
            'u' => self.unicode_escape()?,
            '-' if in_class => point,
            other if r"^$\.*+?()[]{}|/".contains(other) => point,
            _ => return Err(Syntax("Invalid escape")),
        }))
    }

    fn unicode_escape(&mut self) -> ParseResult<u32> {
        let point = if self.eat("{") {
            self.number(16, 1, usize::MAX).filter(|&point| point <= LAST_POINT.into() && self.eat("}"))
        } else {
            self.number(16, 4, 4).map(|high| self.low_surrogate(high).unwrap_or(high))
        };
        point.map(|point| point as u32).ok_or(Syntax("Invalid Unicode escape"))
    }

    /// Joins a high surrogate with the escape after it, if that is a low one.
    fn low_surrogate(&mut self, high: u64) -> Option<u64> {
        let before = self.rest;
        let is_pair = (0xD800..0xDC00).contains(&high) && self.eat("\\u");
        let low = if is_pair { self.number(16, 4, 4) } else { None };
        let Some(low @ 0xDC00..0xE000) = low else {
            self.rest = before;
            return None;
        };
        Some(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00))
    }

    /// Reads `p{…}` or `P{…}`, and gives its index among the properties.
    fn property(&mut self, from_letter: &'s [u8]) -> Option<usize> {
        let end = from_letter.iter().position(|&byte| byte == b'}')?;
        let (source, rest) = from_letter.split_at(end + 1);
        self.rest = rest;
        if let Some(known) = self.property_sources.iter().position(|&known| known == source) {
            return Some(known);
        }
        self.properties.push(super::backtracker(&[br"\", source].concat(), "u")?);
        self.property_sources.push(source);
        Some(self.properties.len() - 1)
    }
}

/// A backreference may come before its group, so the groups are counted ahead of the parse.
fn count_captures(mut source: &[u8]) -> u64 {
    let (mut count, mut in_class) = (0, false);
    while let [first, rest @ ..] = source {
        source = rest;
        match (first, rest) {
            (b'\\', [_, rest @ ..]) => source = rest,
            (b'[' | b']', _) => in_class = *first == b'[',
            (b'(', _) if in_class => {}
            (b'(', [b'?', b'<', b'=' | b'!', ..]) => {}
            (b'(', [b'?', b'<', ..]) => count += 1,
            (b'(', [b'?', ..]) => {}
            (b'(', _) => count += 1,
            _ => {}
        }
    }
    count
}
