//! Collects notes about one of the two texts, and gives each its span.

use crate::report::{Note, NoteKind, Side};
use crate::text::excerpt::Excerpt;
use crate::text::json::{Positions, Range, Span};

pub struct Notes<'t> {
    pub list: Vec<Note>,
    pub positions: Positions<'t>,
    about: Side,
}

impl<'t> Notes<'t> {
    pub fn new(about: Side, pasted: &'t str) -> Self {
        Notes { list: Vec::new(), positions: Positions::new(pasted), about }
    }

    /// The range is in the pasted text.
    pub fn add(&mut self, kind: NoteKind, message: String, range: Option<Range>) -> &mut Note {
        let span = range.map(|range| self.positions.span(range));
        self.list.push_mut(Note::new(kind, self.about, message, span))
    }
}

/// Adds notes whose ranges are in the model's own text, which may have been decoded from the paste.
pub struct BodyNotes<'n, 't> {
    pub notes: &'n mut Notes<'t>,
    body: &'n Excerpt<'n>,
    decoded: Option<Positions<'n>>,
}

impl<'n, 't> BodyNotes<'n, 't> {
    /// With `is_decoded`, each note gets a span in the body too.
    pub fn new(notes: &'n mut Notes<'t>, body: &'n Excerpt<'n>, is_decoded: bool) -> Self {
        BodyNotes { notes, body, decoded: is_decoded.then(|| Positions::new(&body.text)) }
    }

    /// Where a range of the body is in the pasted text.
    pub fn span(&mut self, range: Range) -> Span {
        self.notes.positions.span(self.body.origin.locate(range))
    }

    pub fn decoded_span(&mut self, range: Range) -> Option<Span> {
        self.decoded.as_mut().map(|decoded| decoded.span(range))
    }

    pub fn add(&mut self, kind: NoteKind, message: String, range: Range) -> &mut Note {
        let decoded_span = self.decoded_span(range.clone());
        let note = self.notes.add(kind, message, Some(self.body.origin.locate(range)));
        note.decoded_span = decoded_span;
        note
    }
}
