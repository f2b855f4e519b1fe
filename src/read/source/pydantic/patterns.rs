//! Which patterns Misfit can run for Pydantic.
//!
//! Misfit's engine is JavaScript's. Pydantic uses Rust's `regex`, or on request Python's `re`. So only the syntax that
//! is listed here as common to both is run. `[a-z&&b]`, for one, matches any letter in JavaScript and only `b` in Rust.

/// Why a pattern is not run.
pub enum Obstacle<'p> {
    /// Rust's engine has neither.
    LooksAroundOrRefersBack,
    /// This part may mean something else to Pydantic's engine, or be an error there.
    Syntax(&'p str),
    /// Rust's engine writes out each counted repeat, and gives up at 10 MB. `\w{1,255}` is too much.
    TooLarge,
}

/// In bytes, as are the sizes below. They were found by raising `n` in `\w{1,n}` and the like until Pydantic failed.
const MOST_SIZE: usize = 10_250_000;
const SIZE_OF_LETTER: usize = 350;
const SIZE_OF_ANY_CHARACTER: usize = 1_000;

fn size_of_class(escape: char) -> Option<usize> {
    Some(match escape {
        'w' | 'W' | 'p' | 'P' => 50_800,
        'D' => 12_700,
        'd' => 5_200,
        's' | 'S' => 2_000,
        _ => return None,
    })
}

/// Nothing if Pydantic's engine builds the pattern, and reads its syntax as JavaScript does.
pub fn obstacle(pattern: &str, is_python_re: bool) -> Option<Obstacle<'_>> {
    let are_groups_sure = is_python_re
        && pattern.contains(')')
        && !["|", ")?", ")*", "){0"].iter().any(|way| pattern.contains(way));
    let mut scan = Scan { rest: pattern, is_python_re, are_groups_sure };
    scan.leading_flags();
    match scan.size() {
        Ok(size) => (size > MOST_SIZE && !is_python_re).then_some(Obstacle::TooLarge),
        Err(obstacle) => Some(obstacle),
    }
}

struct Scan<'p> {
    rest: &'p str,
    is_python_re: bool,
    /// The pattern has a group, and no way to match without passing through each.
    are_groups_sure: bool,
}

impl<'p> Scan<'p> {
    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    /// `(?i)`, `(?s)` and `(?m)`.
    fn leading_flags(&mut self) {
        let flags = self.rest.strip_prefix("(?").map(|rest| rest.trim_start_matches(['i', 's', 'm']));
        self.rest = flags.and_then(|rest| rest.strip_prefix(')')).unwrap_or(self.rest);
    }

    /// Goes through all that is left.
    fn size(&mut self) -> Result<usize, Obstacle<'p>> {
        // The sizes of the innermost open group so far, of its last term, and of the groups around it.
        let (mut group, mut last, mut outer) = (0_usize, 0_usize, Vec::new());
        loop {
            let start = self.rest;
            let Some(first) = self.next() else { return Ok(group) };
            last = match first {
                '\\' => self.escape(start, false)?,
                '[' => self.class(start)?,
                '(' => {
                    self.group_opener(start)?;
                    outer.push(std::mem::take(&mut group));
                    0
                }
                ')' => std::mem::replace(&mut group, outer.pop().ok_or(syntax(start, 1))?),
                '{' => last.saturating_mul(self.most_repeats().ok_or(syntax(start, 4))?.saturating_sub(1)),
                '.' => SIZE_OF_ANY_CHARACTER,
                '^' | '$' | '|' | '*' | '+' | '?' => 0,
                _ => SIZE_OF_LETTER,
            };
            group = group.saturating_add(last);
        }
    }

    /// After the `{` of `{2}`, `{2,}` or `{2,5}`.
    fn most_repeats(&mut self) -> Option<usize> {
        let bounds;
        (bounds, self.rest) = self.rest.split_once('}').filter(|(bounds, _)| !bounds.contains('+'))?;
        let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
        least.parse().ok().and_then(|least| if most.is_empty() { Some(least) } else { most.parse().ok() })
    }

    fn group_opener(&mut self, start: &'p str) -> Result<(), Obstacle<'p>> {
        let looks_behind = self.take("?<=") || self.take("?<!");
        if looks_behind || self.take("?=") || self.take("?!") || self.take("?P=") {
            // Python looks behind only by a fixed length.
            let has_choice = || self.rest.chars().find(|&c| "*+?|{()".contains(c)) != Some(')');
            return match self.is_python_re {
                false => Err(Obstacle::LooksAroundOrRefersBack),
                true if looks_behind && has_choice() => Err(syntax(start, 4)),
                true => Ok(()),
            };
        }
        let is_known = ["?:", "?i:", "?P<"].iter().any(|opener| self.take(opener))
            || !self.is_python_re && self.take("?<");
        if is_known || !self.rest.starts_with('?') { Ok(()) } else { Err(syntax(start, 3)) }
    }

    fn escape(&mut self, start: &'p str, is_in_class: bool) -> Result<usize, Obstacle<'p>> {
        let escaped = self.next().ok_or(syntax(start, 1))?;
        let code = |digits| u32::from_str_radix(self.rest.get(..digits)?, 16).ok().and_then(char::from_u32);
        let is_common = match escaped {
            'd' | 'D' | 'w' | 'W' | 's' | 'S' | 'f' | 'n' | 'r' | 't' | 'v' => true,
            // Python's `\B` does not match in an empty string.
            'B' if self.is_python_re => false,
            'A' | 'b' | 'B' => !is_in_class && !self.rest.starts_with(['*', '+', '?', '{']),
            'z' => !is_in_class && !self.is_python_re,
            'Z' => !is_in_class && self.is_python_re,
            'x' => code(2).is_some(),
            'u' => code(4).is_some(),
            'p' | 'P' if !self.is_python_re && self.take("{") => {
                self.rest.split_once('}').map(|(_, rest)| self.rest = rest).is_some()
            }
            '1'..='9' if !is_in_class && !self.is_python_re => return Err(Obstacle::LooksAroundOrRefersBack),
            // A reference to a group that took no part matches in JavaScript, and fails in Python.
            '1'..='9' => !is_in_class && self.are_groups_sure,
            // In Rust, these are the edges of a word.
            '<' | '>' => self.is_python_re,
            _ => escaped == ' ' || escaped.is_ascii_punctuation(),
        };
        if is_common { Ok(size_of_class(escaped).unwrap_or(SIZE_OF_LETTER)) } else { Err(syntax(start, 2)) }
    }

    fn class(&mut self, start: &'p str) -> Result<usize, Obstacle<'p>> {
        let mut size = if self.take("^") { SIZE_OF_ANY_CHARACTER } else { SIZE_OF_LETTER };
        // Only JavaScript has an empty class. Elsewhere this bracket is a member.
        if self.rest.starts_with(']') {
            return Err(syntax(start, 3));
        }
        let is_class_escape = |text: &str| {
            text.strip_prefix('\\').and_then(|rest| size_of_class(rest.chars().next()?)).is_some()
        };
        while !self.take("]") {
            let member = self.rest;
            if ["[", "&&", "--", "~~"].iter().any(|operator| member.starts_with(operator)) {
                return Err(syntax(member, 2));
            }
            size = size.max(match self.next().ok_or(syntax(start, 1))? {
                '\\' => self.escape(member, true)?,
                first if first.is_ascii() => SIZE_OF_LETTER,
                _ => SIZE_OF_ANY_CHARACTER,
            });
            // `[\w-.]` and `[.-\w]` are ranges from or to a class.
            let range_end = self.rest.strip_prefix('-').filter(|end| !end.starts_with(']'));
            if range_end.is_some_and(|end| is_class_escape(member) || is_class_escape(end)) {
                return Err(syntax(member, 4));
            }
        }
        Ok(size)
    }
}

/// The first so many characters of a text are to blame.
fn syntax(text: &str, characters: usize) -> Obstacle<'_> {
    Obstacle::Syntax(&text[..text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)])
}
