//! A text taken or decoded from another, that remembers where each part came from.

use std::borrow::Cow;
use std::sync::Arc;

use crate::json::{Piece, Range, Value, decoded_pieces, wtf8};

/// Maps an excerpt's ranges to the pasted text. The default is the pasted text itself.
#[derive(Clone, Default)]
pub struct Origin(Option<Arc<Map>>);

struct Map {
    segments: Vec<Segment>,
    length: usize,
    outer: Origin,
}

/// The text from `start` up to the next segment came from the outer text's `from..to`.
#[derive(Clone, Copy)]
struct Segment {
    start: u32,
    from: u32,
    to: u32,
}

impl Origin {
    /// For a text that stands nowhere in what was pasted.
    pub fn nowhere() -> Origin {
        ExcerptBuilder::default().finish(&Origin::default()).origin
    }

    pub fn locate(&self, range: Range) -> Range {
        let Some(map) = &self.0 else { return range };
        let outer = |offset: usize, is_end: bool| {
            let after = map
                .segments
                .partition_point(|segment| (segment.start as usize + usize::from(is_end)) <= offset);
            let Some(segment) = map.segments.get(after.saturating_sub(1)) else { return 0 };
            let end = map.segments.get(after.max(1)).map_or(map.length, |next| next.start as usize);
            let inside = segment.from as usize + offset.saturating_sub(segment.start as usize);
            if offset >= end { segment.to as usize } else { inside.min(segment.to as usize) }
        };
        let start = outer(range.start, false);
        map.outer.locate(start..if range.is_empty() { start } else { outer(range.end, true).max(start) })
    }

    /// Whether the excerpt is more than a plain stretch of the pasted text.
    pub fn is_decoded(&self) -> bool {
        self.0.as_ref().is_some_and(|map| map.segments.len() > 1 || map.outer.is_decoded())
    }
}

#[derive(Clone)]
pub struct Excerpt<'t> {
    pub text: Cow<'t, str>,
    pub origin: Origin,
}

impl<'t> Excerpt<'t> {
    pub fn pasted(text: &'t str) -> Self {
        Excerpt { text: text.into(), origin: Origin::default() }
    }

    pub fn slice(text: &'t str, origin: &Origin, range: Range) -> Self {
        let segments = vec![Segment { start: 0, from: range.start as u32, to: range.end as u32 }];
        let map = Map { segments, length: range.len(), outer: origin.clone() };
        Excerpt { text: text[range].into(), origin: Origin(Some(Arc::new(map))) }
    }

    /// A file's byte-order mark is no part of its text.
    pub fn without_byte_order_mark(text: &'t str) -> Self {
        match text.strip_prefix('\u{FEFF}') {
            Some(rest) => Excerpt::slice(text, &Origin::default(), text.len() - rest.len()..text.len()),
            None => Excerpt::pasted(text),
        }
    }

    pub fn into_owned(self) -> Excerpt<'static> {
        Excerpt { text: self.text.into_owned().into(), origin: self.origin }
    }
}

#[derive(Default)]
pub struct ExcerptBuilder {
    /// As `wtf8`, because a stream can split a surrogate pair between two events.
    bytes: Vec<u8>,
    segments: Vec<Segment>,
}

impl ExcerptBuilder {
    pub fn starts_as_json(&self) -> bool {
        matches!(self.bytes.trim_ascii_start(), [b'{', ..] | [b'`', b'`', b'`', b'j', b's', b'o', b'n', ..])
    }

    pub fn ends_as_json(&self) -> bool {
        matches!(self.bytes.trim_ascii_end(), [.., b'}' | b']' | b'`'])
    }

    pub fn append(&mut self, later: ExcerptBuilder) {
        let shift = self.bytes.len() as u32;
        self.segments.extend(
            later.segments.into_iter().map(|segment| Segment { start: segment.start + shift, ..segment }),
        );
        self.bytes.extend(later.bytes);
    }

    pub fn copy(&mut self, text: &str, range: Range) {
        self.push(&text.as_bytes()[range.clone()], range);
    }

    pub fn push(&mut self, bytes: &[u8], from: Range) {
        if !bytes.is_empty() || self.segments.is_empty() {
            self.begin_segment(from);
            self.bytes.extend_from_slice(bytes);
        }
    }

    fn begin_segment(&mut self, from: Range) {
        self.segments.push(Segment {
            start: self.bytes.len() as u32,
            from: from.start as u32,
            to: from.end as u32,
        });
    }

    /// Appends a string value's content.
    pub fn decode(&mut self, string: Value) {
        let start = string.range().start + 1;
        self.push(&[], start..start);
        for piece in decoded_pieces(string) {
            match piece {
                Piece::Plain(range) => self.copy(string.document().text(), range),
                Piece::Point(range, point) => {
                    self.begin_segment(range);
                    wtf8::push(&mut self.bytes, 0, point);
                }
            }
        }
    }

    pub fn finish(mut self, outer: &Origin) -> Excerpt<'static> {
        // An empty first segment only served to give an empty excerpt a place.
        if self.segments.get(1).is_some_and(|second| second.start == 0) {
            self.segments.remove(0);
        }
        let text =
            String::from_utf8(self.bytes).unwrap_or_else(|error| wtf8::lossy(error.as_bytes()).into_owned());
        let map = Map { segments: self.segments, length: text.len(), outer: outer.clone() };
        Excerpt { text: text.into(), origin: Origin(Some(Arc::new(map))) }
    }
}
