//! The grammar of ECMAScript 2023 patterns under the `u` flag.
//!
//! The engine knows newer syntax than Node 20 does and words its errors differently. Checking here
//! gives Node's answer, and lets the engine wait until a pattern is needed.

use std::fmt;

use crate::json::wtf8;
use crate::limits;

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

type Checked<T> = Result<T, PatternFault>;

#[derive(Default)]
pub struct Outline {
    pub repeats_a_choice: bool,
}

pub fn check(source: &[u8]) -> Checked<Outline> {
    let mut parser = Parser { rest: source, source, ..Parser::default() };
    parser.disjunction(0)?;
    if !parser.rest.is_empty() {
        return Err(Syntax("Unmatched ')'"));
    }
    if parser.references.iter().any(|name| !parser.names.contains(name)) {
        return Err(Syntax("Invalid named capture referenced"));
    }
    Ok(parser.outline)
}

#[derive(Default)]
struct Parser<'s> {
    source: &'s [u8],
    rest: &'s [u8],
    names: std::collections::BTreeSet<Vec<u32>>,
    references: Vec<Vec<u32>>,
    captures: Option<u64>,
    alternatives: usize,
    outline: Outline,
}

impl Parser<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix.as_bytes()).inspect(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<u32> {
        let point = wtf8::code_points(self.rest).next()?;
        self.rest = &self.rest[(self.rest[0].leading_ones() as usize).max(1)..];
        Some(point)
    }

    /// Up to `most` digits, if there are at least `least`.
    fn number(&mut self, radix: u32, least: usize, most: usize) -> Option<u64> {
        let digits = self.rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let count = digits.clone().count();
        let append =
            |number: u64, digit: u32| (number * u64::from(radix) + u64::from(digit)).min(i32::MAX as u64);
        let number = (count >= least).then(|| digits.fold(0, append))?;
        self.rest = &self.rest[count..];
        Some(number)
    }

    /// Reads up to a closing bracket, and says whether what it read can match in several ways.
    fn disjunction(&mut self, depth: usize) -> Checked<bool> {
        let mut has_choice = false;
        while let Some(&first) = self.rest.first().filter(|&&byte| byte != b')') {
            self.next();
            let mut atom_has_choice = false;
            let is_repeatable = match first {
                b'|' if self.alternatives == limits::PATTERN_ALTERNATIVES => {
                    return Err(PatternFault::TooLarge);
                }
                b'|' => {
                    self.alternatives += 1;
                    has_choice = true;
                    false
                }
                b'*' | b'+' | b'?' => return Err(Syntax("Nothing to repeat")),
                b'{' if self.interval().is_some() => return Err(Syntax("Nothing to repeat")),
                b'{' | b'}' | b']' => return Err(Syntax("Lone quantifier brackets")),
                b'^' | b'$' => false,
                b'[' => self.class().map(|()| true)?,
                b'\\' if self.eat("b") || self.eat("B") => false,
                b'\\' => self.atom_escape().map(|()| true)?,
                b'(' if depth + 1 >= limits::NESTING => return Err(PatternFault::TooLarge),
                b'(' => {
                    let is_lookaround = self.group_opening()?;
                    atom_has_choice = self.disjunction(depth + 1)?;
                    if !self.eat(")") {
                        return Err(Syntax("Unterminated group"));
                    }
                    if is_lookaround && self.quantifier()?.is_some() {
                        return Err(Syntax("Invalid quantifier"));
                    }
                    !is_lookaround
                }
                _ => true,
            };
            if is_repeatable && let Some((least, most)) = self.quantifier()? {
                self.outline.repeats_a_choice |= atom_has_choice && most > 1;
                has_choice |= least < most;
            }
            has_choice |= atom_has_choice;
        }
        Ok(has_choice)
    }

    fn quantifier(&mut self) -> Checked<Option<(u64, u64)>> {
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
        self.eat("?");
        Ok(Some((least, most)))
    }

    fn interval(&mut self) -> Option<(u64, u64)> {
        let least = self.number(10, 1, usize::MAX)?;
        let most = if self.eat(",") { self.number(10, 1, usize::MAX).unwrap_or(u64::MAX) } else { least };
        self.eat("}").then_some((least, most))
    }

    /// Says whether the group is a lookaround.
    fn group_opening(&mut self) -> Checked<bool> {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.eat(opening)) {
            return Ok(true);
        }
        if self.eat("?<") {
            let name = self.group_name()?;
            if !self.names.insert(name) {
                return Err(Syntax("Duplicate capture group name"));
            }
        } else if !self.eat("?:") && self.eat("?") {
            return Err(Syntax("Invalid group"));
        }
        Ok(false)
    }

    fn group_name(&mut self) -> Checked<Vec<u32>> {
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

    fn atom_escape(&mut self) -> Checked<()> {
        if matches!(self.rest.first(), Some(b'1'..=b'9')) {
            let captures = *self.captures.get_or_insert_with(|| count_captures(self.source));
            let group = self.number(10, 1, usize::MAX);
            return group.filter(|&group| group <= captures).map(drop).ok_or(Syntax("Invalid escape"));
        }
        if self.eat("k") {
            if !self.eat("<") {
                return Err(Syntax("Invalid named reference"));
            }
            let name = self.group_name()?;
            self.references.push(name);
            return Ok(());
        }
        self.escape(false).map(drop)
    }

    fn class(&mut self) -> Checked<()> {
        self.eat("^");
        while !self.eat("]") {
            let low = self.class_atom()?;
            if self.eat("-") && !self.rest.starts_with(b"]") {
                match (low, self.class_atom()?) {
                    (Some(low), Some(high)) if low <= high => {}
                    (Some(_), Some(_)) => return Err(Syntax("Range out of order in character class")),
                    _ => return Err(Syntax("Invalid character class")),
                }
            }
        }
        Ok(())
    }

    /// A code point, or nothing for a set such as `\d`.
    fn class_atom(&mut self) -> Checked<Option<u32>> {
        if self.eat("\\") {
            self.escape(true)
        } else {
            self.next().map(Some).ok_or(Syntax("Unterminated character class"))
        }
    }

    fn escape(&mut self, in_class: bool) -> Checked<Option<u32>> {
        let point = self.next().ok_or(Syntax("\\ at end of pattern"))?;
        let digit_follows = self.rest.first().is_some_and(u8::is_ascii_digit);
        Ok(Some(match char::from_u32(point).unwrap_or_default() {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Ok(None),
            'p' | 'P' if self.property() => return Ok(None),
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

    fn unicode_escape(&mut self) -> Checked<u32> {
        let point = if self.eat("{") {
            self.number(16, 1, usize::MAX).filter(|&point| point <= 0x10FFFF && self.eat("}"))
        } else {
            self.number(16, 4, 4).map(|high| self.low_surrogate(high).unwrap_or(high))
        };
        point.map(|point| point as u32).ok_or(Syntax("Invalid Unicode escape"))
    }

    /// Joins a high surrogate with the escape after it, if that is a low one.
    fn low_surrogate(&mut self, high: u64) -> Option<u64> {
        let before = self.rest;
        let low =
            ((0xD800..0xDC00).contains(&high) && self.eat("\\u")).then(|| self.number(16, 4, 4)).flatten();
        let Some(low @ 0xDC00..0xE000) = low else {
            self.rest = before;
            return None;
        };
        Some(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00))
    }

    /// Only the engine has the tables of Unicode properties, so it is asked.
    fn property(&mut self) -> bool {
        let Some(end) = self.rest.iter().position(|&byte| byte == b'}') else { return false };
        let (braced, rest) = self.rest.split_at(end + 1);
        self.rest = rest;
        super::engine(&[br"\p", braced].concat(), "u").is_some()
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
            (b'(', [b'?', b'<', b'=' | b'!', ..]) => {}
            (b'(', [b'?', b'<', ..]) => count += u64::from(!in_class),
            (b'(', [b'?', ..]) => {}
            (b'(', _) => count += u64::from(!in_class),
            _ => {}
        }
    }
    count
}
