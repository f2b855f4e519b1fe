//! Mends the closing brackets at the end of an answer, where the model miscounted them.

use crate::read::answers::{Answer, Ending};
use crate::schema::{Level, Outline};
use crate::text::edit::Replacement;
use crate::text::json::{FaultKind, Kind, Value};

/// The edit that sets the last brackets right, if there is one too many, or if there are too few and the model
/// stopped by itself. Its range ends where the JSON does.
pub fn mend(answer: &Answer, outline: &Outline) -> Option<Replacement> {
    let (text, reading) = (&*answer.body.text, answer.reading);
    let root = reading.partial().filter(|root| root.is_container())?;
    let start = match reading.fault {
        None => root.range().end,
        Some(fault) if matches!(fault.kind, FaultKind::ExpectedCommaOr(_)) => fault.at,
        Some(_) if reading.lacks_only_brackets() => text.len(),
        Some(_) => return None,
    };
    let rest = text[start..].trim_start_matches(|c: char| matches!(c, '}' | ']') || c.is_whitespace());
    let end = text[..text.len() - rest.len()].trim_end().len();
    let written: Vec<char> = text[start.min(end)..end].chars().filter(|c| !c.is_whitespace()).collect();
    let mut needed: Vec<char> = root.unclosed().map(closer).collect();
    needed.reverse();

    let reason = if written.len() == needed.len() + 1 && is_within(&needed, &written) {
        "Removed one closing bracket too many."
    } else if is_within(&written, &needed) && written != needed && has_stopped_normally(answer, rest) {
        "Added the closing brackets that were missing."
    } else {
        return None;
    };
    // A bracket cannot be put after a comment, which would swallow it.
    let is_after_comment = reading.slips.iter().any(|slip| slip.range.end >= end) && written.is_empty();
    if is_after_comment && text[..end].lines().last().is_some_and(|line| line.contains(['/', '#'])) {
        return None;
    }
    (!may_have_closed_earlier(root, outline))
        .then(|| Replacement::new(start.min(end)..end, String::from_iter(needed)).because(reason))
}

fn closer(container: Value) -> char {
    if container.is(Kind::Object) { '}' } else { ']' }
}

/// Whether `more` has all of `fewer`, in the same order.
fn is_within(fewer: &[char], more: &[char]) -> bool {
    let mut more = more.iter();
    fewer.iter().all(|bracket| more.any(|other| other == bracket))
}

/// The provider says so, or the model went on to close its code fence. Otherwise the text may have been cut off.
fn has_stopped_normally(answer: &Answer, rest: &str) -> bool {
    let is_reported = answer.context.stop.as_ref().is_some_and(|stop| stop.ending == Ending::Whole);
    rest.starts_with("```") || is_reported && rest.is_empty()
}

/// In `{"author": {"name": "Ann", "year": 1965}`, the missing brace belongs before `year` if that is a key of the
/// outer object. Adding it at the end would move the year.
fn may_have_closed_earlier(root: Value, outline: &Outline) -> bool {
    let is_the_roots = |key: &[u8]| outline.names(Level::Root, key) && root.get(key).is_none();
    root.is_open()
        && root.last_values().skip(1).any(|inner| inner.members().any(|member| is_the_roots(member.name())))
}
