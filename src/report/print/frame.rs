//! A user's text under its name, and one line of it with a span underlined.

use std::cell::OnceCell;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::terminal::Style::{Dim, Plain};
use super::terminal::{Lines, Style, visible};
use crate::text::json::Span;

/// Columns that a quoted line gets, however narrow the terminal is.
const NARROWEST: usize = 20;
/// Enough bytes to fill a column, even with accents and emoji.
const BYTES_PER_COLUMN: usize = 8;
/// Characters between two places whose offsets are remembered.
const STRIDE: usize = 256;

/// A text that spans point into.
pub struct Source<'t> {
    pub(super) name: &'t str,
    text: &'t str,
    /// Places in UTF-16 units and in bytes. A report that came as JSON has only the former.
    offsets: OnceCell<Vec<(usize, usize)>>,
}

impl<'t> Source<'t> {
    /// `name` is what the output calls the text, such as the path of its file.
    pub fn new(name: &'t str, text: &'t str) -> Source<'t> {
        Source { name, text, offsets: OnceCell::new() }
    }

    /// `answer.json:3:22`, which editors and terminals make a link of.
    pub(crate) fn place(&self, span: Option<Span>) -> String {
        span.map_or(self.name.into(), |span| format!("{}:{}:{}", self.name, span.line, span.column))
    }

    /// Prints the span's first line, cut to the terminal's width, and carets under the span.
    pub(super) fn frame(&self, out: &mut Lines, span: Span, style: Style) {
        let gutter = format!("{:5}", span.line);
        let room = out.terminal.width.saturating_sub(gutter.len() + 4).max(NARROWEST);
        let (earlier, later) = self.text.split_at(self.byte_at(span.start));
        let reach = room.saturating_mul(BYTES_PER_COLUMN);
        let earlier = &earlier[earlier.floor_char_boundary(earlier.len().saturating_sub(reach))..];
        let earlier = earlier.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{FEFF}');
        let later = later[..later.floor_char_boundary(reach)].lines().next().unwrap_or_default();
        let (head, tail) = (shown(earlier), shown(later));
        if head.trim().is_empty() && tail.trim().is_empty() {
            return;
        }

        // The span gets two thirds of the room, and what comes before it whatever is left.
        let room_before = (room / 3).max(room.saturating_sub(tail.width()));
        let before = fitted(head.chars().rev(), room_before).into_iter().rev().collect::<String>();
        let indent = before.width();
        let after = String::from_iter(fitted(tail.chars(), room.saturating_sub(indent)));
        let length = self.byte_at(span.end).saturating_sub(self.byte_at(span.start));
        let marked = shown(&later[..length.min(later.len())]).width().min(after.width());
        out.line(&[(Dim, &format!("{gutter} | ")), (Plain, &before), (Plain, &after)]);
        let margin = format!("{} | ", " ".repeat(gutter.len()));
        out.line(&[(Dim, &margin), (Plain, &" ".repeat(indent)), (style, &"^".repeat(marked.max(1)))]);
    }

    fn byte_at(&self, wanted_units: usize) -> usize {
        let counts_code_points = misfit_engine::host::counts_code_points();
        let places_from = |(mut units, start): (usize, usize)| {
            self.text[start..].char_indices().map(move |(at, character)| {
                let length = if counts_code_points { 1 } else { character.len_utf16() };
                units += length;
                (units - length, start + at)
            })
        };
        let offsets = self.offsets.get_or_init(|| places_from((0, 0)).step_by(STRIDE).collect());
        let nearest = offsets[..offsets.partition_point(|&(units, _)| units <= wanted_units)].last();
        let place = nearest.and_then(|&from| places_from(from).find(|&(units, _)| units >= wanted_units));
        place.map_or(self.text.len(), |(_, byte)| byte)
    }
}

fn shown(text: &str) -> String {
    visible(&text.replace('\t', "  ")).into_owned()
}

/// As many of the characters as fit, ending in an ellipsis if that is not all.
fn fitted(characters: impl Iterator<Item = char>, columns: usize) -> Vec<char> {
    // This selector has no width itself, but makes a narrow symbol a wide emoji.
    let width = |character: char| if character == '\u{FE0F}' { 1 } else { character.width().unwrap_or(0) };
    let (mut kept, mut used) = (Vec::new(), 0);
    for character in characters {
        if used + width(character) > columns {
            while used >= columns
                && let Some(last) = kept.pop()
            {
                used -= width(last);
            }
            kept.push('…');
            break;
        }
        used += width(character);
        kept.push(character);
    }
    kept
}
