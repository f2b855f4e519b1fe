//! Text that Python printed as literals: the `b'data: …'` lines of a stream, or a string that `pprint` has split.

use crate::text::excerpt::{Excerpt, ExcerptBuilder};
use crate::text::json::{self, Piece, Value, decoded_pieces};

/// The text that the literals stand for. Nothing for a lone `'…'`, which a model may have written itself.
pub fn unquote(text: &Excerpt) -> Option<Excerpt<'static>> {
    let start = text.text.trim_start();
    if text.origin.is_decoded() {
        None
    } else if start.starts_with("('") || start.starts_with("(\"") {
        split_string(text)
    } else if ["b'", "b\"", "'data:", "'event:"].iter().any(|opening| start.starts_with(opening)) {
        lines_of_literals(text)
    } else {
        None
    }
}

/// `pprint` puts brackets around a string only when it takes several lines.
fn split_string(text: &Excerpt) -> Option<Excerpt<'static>> {
    let reading = json::read(&text.text);
    let brackets = reading.value().filter(|brackets| brackets.len() == 1 && !brackets.is_open())?;
    let string =
        brackets.items().next().filter(|item| item.string().is_some() && item.source().contains('\n'))?;
    Some(Excerpt::decoded(string, &text.origin))
}

/// A line that is no literal, such as the error that ended the stream, stays as it is.
fn lines_of_literals(text: &Excerpt) -> Option<Excerpt<'static>> {
    let pasted = &*text.text;
    // `iter_lines` drops each line's end. `iter_bytes` keeps them, and breaks a line anywhere.
    let keeps_line_ends = pasted.lines().any(|line| line.trim_end().ends_with("\\n'"));
    let mut builder = ExcerptBuilder::default();
    let (mut end, mut has_literal) = (0, false);
    for line in pasted.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let reading = json::read_prefix(&pasted[..start + line.trim_end().len()], start);
        match reading.value().filter(|value| value.string().is_some()) {
            Some(literal) => {
                append(literal, &mut builder)?;
                has_literal = true;
                if !keeps_line_ends {
                    builder.push(b"\n", reading.end..reading.end);
                }
            }
            None => builder.copy(pasted, start..end),
        }
    }
    has_literal.then(|| builder.finish(&text.origin))
}

/// In bytes, `\xc3\xa9` is one character in UTF-8, and not two. Python prints no other character beyond ASCII there.
fn append(literal: Value, builder: &mut ExcerptBuilder) -> Option<()> {
    if !literal.source().starts_with('b') {
        builder.decode(literal);
        return Some(());
    }
    for piece in decoded_pieces(literal) {
        match piece {
            Piece::Plain(range) => builder.copy(literal.document().text(), range),
            Piece::Point(range, byte) => builder.push(&[u8::try_from(byte).ok()?], range),
        }
    }
    literal.source().is_ascii().then_some(())
}
