//! A text taken or decoded from another, that remembers where each part came from.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::json::{Piece, Range, Value, decoded_pieces, pieces_of_literal, wtf8};

/// Maps an excerpt's ranges to the pasted text. The default is the pasted text itself.
#[derive(Clone, Default)]
pub struct Origin {
    /// The start and the length of the excerpt, where it is only a part of the text that `map` is for.
    window: Option<(u32, u32)>,
    map: Option<Arc<Map>>,
}

struct Map {
    /// Those of a `literal` are found only when a place is asked for, which in a batch is seldom.
    stretches: OnceLock<Vec<Stretch>>,
    /// A copy of the string that was decoded, and where it starts in the outer text.
    literal: Option<(Box<str>, u32)>,
    length: usize,
    outer: Origin,
}

/// The text from `start` up to the next stretch came from the outer text's `from..to`.
#[derive(Clone, Copy)]
struct Stretch {
    start: u32,
    from: u32,
    to: u32,
}

impl Map {
    fn stretches(&self) -> &[Stretch] {
        self.stretches.get_or_init(|| {
            let Some((literal, start)) = &self.literal else { return Vec::new() };
            let mut builder = ExcerptBuilder::default();
            builder.add_pieces(literal, &mut pieces_of_literal(literal, 0));
            let moved =
                |stretch: Stretch| Stretch { from: stretch.from + start, to: stretch.to + start, ..stretch };
            builder.stretches.into_iter().map(moved).collect()
        })
    }

    /// Where an offset lies in the outer text, by the stretch that holds the byte at `by`.
    fn outer_offset(&self, offset: usize, by: usize) -> usize {
        let stretches = self.stretches();
        let position = stretches.partition_point(|stretch| stretch.start as usize <= by).saturating_sub(1);
        let Some(stretch) = stretches.get(position) else { return 0 };
        let end = stretches.get(position + 1).map_or(self.length, |next| next.start as usize);
        let inside = stretch.from as usize + offset.saturating_sub(stretch.start as usize);
        if offset >= end { stretch.to as usize } else { inside.min(stretch.to as usize) }
    }
}

impl Origin {
    /// For a text that stands nowhere in what was pasted.
    pub fn nowhere() -> Origin {
        ExcerptBuilder::default().finish(&Origin::default()).origin
    }

    pub fn locate(&self, range: Range) -> Range {
        let range = self.beyond_window(range);
        let Some(map) = &self.map else { return range };
        let start = map.outer_offset(range.start, range.start);
        // An end belongs to the stretch of the last byte before it.
        let end = if range.is_empty() { start } else { map.outer_offset(range.end, range.end - 1) };
        map.outer.locate(start..end.max(start))
    }

    /// Where one offset lies in the pasted text.
    pub fn offset(&self, at: usize) -> usize {
        self.locate(at..at).start
    }

    /// The range in the text of which the excerpt is a part.
    fn beyond_window(&self, range: Range) -> Range {
        let Some((start, length)) = self.window else { return range };
        let moved = |offset: usize| start as usize + offset.min(length as usize);
        moved(range.start)..moved(range.end.max(range.start))
    }

    fn within(&self, range: &Range) -> Origin {
        let range = self.beyond_window(range.clone());
        Origin { window: Some((range.start as u32, range.len() as u32)), map: self.map.clone() }
    }

    fn through(map: Map) -> Origin {
        Origin { window: None, map: Some(Arc::new(map)) }
    }

    /// Whether the excerpt is more than a plain stretch of the pasted text.
    pub fn is_decoded(&self) -> bool {
        self.map
            .as_ref()
            .is_some_and(|map| map.literal.is_some() || map.stretches().len() > 1 || map.outer.is_decoded())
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

    pub fn slice(&self, range: Range) -> Excerpt<'_> {
        Excerpt { origin: self.origin.within(&range), text: self.text[range].into() }
    }

    /// A string value's content.
    pub fn decoded(string: Value, origin: &Origin) -> Excerpt<'static> {
        let (text, literal) = (string.to_text(), string.source());
        let has_escapes = literal.starts_with('"') && literal.contains('\\') && !string.is_open();
        // A single escape is one stretch, and so does not count as decoded.
        if has_escapes && text.len() > char::MAX.len_utf8() {
            let literal = Some((literal.into(), string.range().start as u32));
            let map = Map { stretches: OnceLock::new(), literal, length: text.len(), outer: origin.clone() };
            return Excerpt { text: text.into_owned().into(), origin: Origin::through(map) };
        }
        let mut builder = ExcerptBuilder::default();
        builder.decode(string);
        builder.finish(origin)
    }

    /// A file's byte-order mark is no part of its text.
    pub fn without_byte_order_mark(text: &'t str) -> Self {
        match text.strip_prefix('\u{FEFF}') {
            Some(rest) => Excerpt {
                text: rest.into(),
                origin: Origin::default().within(&(text.len() - rest.len()..text.len())),
            },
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
    stretches: Vec<Stretch>,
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
        self.stretches.extend(
            later.stretches.into_iter().map(|stretch| Stretch { start: stretch.start + shift, ..stretch }),
        );
        self.bytes.extend(later.bytes);
    }

    pub fn copy(&mut self, text: &str, range: Range) {
        self.push(&text.as_bytes()[range.clone()], range);
    }

    pub fn push(&mut self, bytes: &[u8], from: Range) {
        if !bytes.is_empty() || self.stretches.is_empty() {
            self.begin_stretch(from);
            self.bytes.extend_from_slice(bytes);
        }
    }

    /// Appends to the last stretch.
    pub fn extend(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn begin_stretch(&mut self, from: Range) {
        self.stretches.push(Stretch {
            start: self.bytes.len() as u32,
            from: from.start as u32,
            to: from.end as u32,
        });
    }

    /// Appends a string value's content.
    pub fn decode(&mut self, string: Value) {
        let start = string.range().start + 1;
        self.push(&[], start..start);
        self.add_pieces(string.document().text(), &mut decoded_pieces(string));
    }

    fn add_pieces(&mut self, text: &str, pieces: &mut dyn Iterator<Item = Piece>) {
        for piece in pieces {
            match piece {
                Piece::Plain(range) => self.copy(text, range),
                Piece::Point(range, point) => {
                    self.begin_stretch(range);
                    wtf8::push(&mut self.bytes, 0, point);
                }
            }
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn into_text(self) -> String {
        String::from_utf8(self.bytes).unwrap_or_else(|error| wtf8::lossy(error.as_bytes()).into_owned())
    }

    pub fn finish(mut self, outer: &Origin) -> Excerpt<'static> {
        // An empty first stretch only served to give an empty excerpt a place.
        if self.stretches.get(1).is_some_and(|second| second.start == 0) {
            self.stretches.remove(0);
        }
        let stretches = std::mem::take(&mut self.stretches);
        let text = self.into_text();
        let map =
            Map { stretches: stretches.into(), literal: None, length: text.len(), outer: outer.clone() };
        Excerpt { text: text.into(), origin: Origin::through(map) }
    }
}
