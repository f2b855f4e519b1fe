//! Parses a whole file, or a piece that was copied out of one.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::depth::is_too_deep;
use crate::limits::{self, Limit};
use crate::read::source::Unparsed;
use crate::text::json::Range;

pub struct Parsed<'a> {
    pub program: &'a Program<'a>,
    /// The length of what was put before the code to complete it.
    pub shift: u32,
}

pub(super) const TOO_DEEP: Unparsed = Unparsed::Limit(Limit::Nesting(limits::NESTING));

/// What is put before and after a piece to make a whole file of it.
type Completion = (&'static str, &'static str);

const WHOLE: Completion = ("", "");
const EXPRESSIONS: Completion = ("[", "\n]");
const PROPERTIES: Completion = ("({", "\n})");
const CLASS_MEMBERS: Completion = ("class Piece {", "\n}");

/// If no way of reading it works, the error is that of the one that got furthest.
pub(super) fn parse<'a>(allocator: &'a Allocator, code: &str) -> Result<Parsed<'a>, Unparsed> {
    if is_too_deep(code) {
        return Err(TOO_DEEP);
    }
    let (plain, with_jsx) = (SourceType::ts(), SourceType::tsx());
    let mut attempts = [
        (WHOLE, plain),
        (WHOLE, with_jsx),
        (EXPRESSIONS, plain),
        (PROPERTIES, plain),
        (CLASS_MEMBERS, plain),
    ];
    // `{ name: z.string() }` would parse as a block with a label, and lose its key.
    if starts_as_properties(code) {
        attempts.rotate_left(2);
    }
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..Default::default() };
    let mut furthest: Option<(String, Range)> = None;
    for ((before, after), dialect) in attempts {
        let text = allocator.alloc_str(&[before, code, after].concat());
        let parsed = Parser::new(allocator, text, dialect).with_options(options).parse();
        let Some(error) = parsed.diagnostics.first() else {
            return Ok(Parsed { program: allocator.alloc(parsed.program), shift: before.len() as u32 });
        };
        let label = error.labels.iter().max_by_key(|label| label.offset());
        let in_code = |offset: u32| (offset as usize).saturating_sub(before.len()).min(code.len());
        let range = label.map_or(0..0, |label| in_code(label.span().start)..in_code(label.span().end));
        if furthest.as_ref().is_none_or(|(_, known)| range.start > known.start) {
            furthest = Some((error.message.to_string(), range));
        }
    }
    let (message, range) = furthest.unwrap_or_default();
    Err(Unparsed::Syntax(message, range))
}

/// It starts with `{` or `key:`, after any comments.
fn starts_as_properties(code: &str) -> bool {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with(['/', '*']);
    let first = code.lines().map(str::trim).find(is_code).unwrap_or_default();
    let after_key = first.trim_start_matches(|c: char| c.is_alphanumeric() || "_$\"'".contains(c));
    first.starts_with('{') || after_key.starts_with(':')
}
