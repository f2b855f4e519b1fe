//! Changes to a text that leave the rest of it as it was. Repair, defaults, formatting and rewrites all use these.

use super::excerpt::{Excerpt, ExcerptBuilder, Origin};
use super::json::Range;
use crate::order::Order;

/// New text for one stretch. An empty range inserts, and empty text removes.
pub struct Replacement {
    pub range: Range,
    pub text: String,
    /// What to tell the user, if anything.
    pub reason: String,
}

impl Replacement {
    pub fn new(range: Range, text: impl Into<String>) -> Self {
        Replacement { range, text: text.into(), reason: String::new() }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Replacement { reason: reason.into(), ..self }
    }
}

/// The text with its replacements made.
pub fn apply(text: &str, mut replacements: Vec<Replacement>) -> String {
    apply_within(text, &Origin::default(), 0..text.len(), &mut replacements).text.into_owned()
}

/// The part of `text` in `range` with its replacements made, as an excerpt that still points into the paste.
/// Of two that overlap the first wins, and the other is taken off the list.
pub fn apply_within(
    text: &str,
    origin: &Origin,
    range: Range,
    replacements: &mut Vec<Replacement>,
) -> Excerpt<'static> {
    // An insertion goes before a replacement that starts at the same place.
    replacements.order_by_key(|replacement| (replacement.range.start, !replacement.range.is_empty()));
    let mut builder = ExcerptBuilder::default();
    let mut at = range.start;
    replacements.retain(|replacement| {
        let is_clear = replacement.range.start >= at;
        if is_clear {
            builder.copy(text, at..replacement.range.start);
            builder.push(replacement.text.as_bytes(), replacement.range.clone());
            at = replacement.range.end;
        }
        is_clear
    });
    builder.copy(text, at..range.end.max(at));
    builder.finish(origin)
}
