//! Prints a tree in its author's layout: what was not changed comes out byte for byte, and what is new
//! is laid out like its neighbours.

use super::Json;
use crate::text::edit::Replacement;
use crate::text::json::{self, Kind, Value, wtf8};
use crate::text::writer::Writer;

/// A new array or object of scalars stays on one line if it is no longer than this.
const ONE_LINE: usize = 72;

/// The white space of one array or object.
struct Gaps {
    open: String,
    /// With its comma.
    between: String,
    close: String,
}

struct Printer<'a> {
    writer: Writer,
    /// The current line's.
    indentation: String,
    line_break: &'static str,
    /// One level of indentation.
    step: &'a str,
    colon: &'a str,
}

/// `original` is the value that the tree was read from.
pub fn print(tree: &Json, original: Value) -> Writer {
    // Looking for the start of the line is slow in a long one, and a value on one line needs no indentation.
    let indentation = if original.source().contains('\n') { indentation_at(original) } else { "" };
    let opening = opening_gap(original);
    let deeper = opening.rsplit_once('\n').map(|(_, own)| own.strip_prefix(indentation).unwrap_or(own));
    let colon =
        original.members().next().map(|member| colon_after(member.key)).filter(|colon| !colon.contains('\n'));
    let mut printer = Printer {
        writer: Writer::default(),
        indentation: indentation.into(),
        line_break: if opening.contains('\r') { "\r\n" } else { "\n" },
        step: deeper.unwrap_or("  "),
        colon: colon.unwrap_or(": "),
    };
    printer.value(tree, deeper.is_some());
    printer.writer
}

/// An edit that adds a last member to an object in a JSON text: on a line of its own, if the first member has one.
/// `is_first` says that the object is empty, and that no other edit has added to it.
pub fn add_member(object: Value, name: &[u8], value: Value, is_first: bool) -> Replacement {
    let mut writer = Writer::default();
    match opening_gap(object) {
        _ if is_first => {}
        line_break if object.len() > 0 && line_break.contains('\n') => writer.gap(&format!(",{line_break}")),
        _ => writer.gap(", "),
    }
    writer.key(&wtf8::quote(name), None);
    writer.gap(": ");
    writer.value(value);
    let end = object.range().end - "}".len() - closing_gap(object).len();
    Replacement::new(end..end, writer.into_text())
}

/// The author's own spelling of a key or a scalar, such as `"\u00e9"` for `"é"`, unless that is not JSON.
fn as_spelt(json: String, source: Option<Value>) -> String {
    match source.map(Value::source) {
        Some(spelling) if spelling != json && spelling.starts_with('"') && json::read(spelling).is_json() => {
            spelling.into()
        }
        _ => json,
    }
}

fn leading_space(text: &str) -> &str {
    &text[..text.len() - text.trim_ascii_start().len()]
}

/// The indentation of the line on which a value starts.
fn indentation_at(value: Value<'_>) -> &str {
    let before = &value.document().text()[..value.range().start];
    leading_space(&before[before.rfind('\n').map_or(0, |at| at + 1)..])
}

fn opening_gap(container: Value<'_>) -> &str {
    leading_space(container.source().strip_prefix(['{', '[']).unwrap_or_default())
}

fn closing_gap(container: Value<'_>) -> &str {
    let inside = container.source().strip_suffix(['}', ']']).unwrap_or_default();
    &inside[inside.trim_ascii_end().len()..]
}

fn colon_after(key: Value<'_>) -> &str {
    let rest = &key.document().text()[key.range().end..];
    match rest.trim_ascii_start().strip_prefix(':') {
        Some(after) => &rest[..rest.len() - after.trim_ascii_start().len()],
        None => ": ",
    }
}

impl Printer<'_> {
    fn write_gap(&mut self, gap: &str) {
        if let Some((_, last_line)) = gap.rsplit_once('\n') {
            self.indentation = leading_space(last_line).into();
        }
        self.writer.gap(gap);
    }

    /// `has_lines` says whether the container around it has a line for each child.
    fn value(&mut self, node: &Json, has_lines: bool) {
        if !node.is_container() {
            return self.writer.scalar(as_spelt(node.scalar_json(), node.source), node.place.clone());
        }
        // The old white space is no guide for a container that has been emptied, or that was empty.
        let source = node.source.filter(|source| (source.len() == 0) == node.children.is_empty());
        let own_indentation = self.indentation.clone();
        let mut old_indentation = None;
        // A subschema that has moved keeps its lines, shifted to where it now stands.
        let mut shifted = |gap: &str| match (gap.rsplit_once('\n'), source) {
            (Some((lines, last)), Some(source)) => {
                let old = *old_indentation.get_or_insert_with(|| indentation_at(source));
                last.strip_prefix(old).map_or(gap.into(), |rest| format!("{lines}\n{own_indentation}{rest}"))
            }
            _ => gap.to_string(),
        };
        let gaps = match source {
            Some(source) => {
                let open = shifted(opening_gap(source));
                let sample =
                    node.children.iter().filter_map(|child| child.separator).find(|gap| !gap.contains('\n'));
                let between = if open.contains('\n') {
                    format!(",{open}")
                } else {
                    sample.unwrap_or(self.comma()).into()
                };
                Gaps { open, between, close: shifted(closing_gap(source)) }
            }
            None => self.new_gaps(node, has_lines),
        };
        self.writer.open(node.kind, node.place.clone());
        for (index, child) in node.children.iter().enumerate() {
            match child.separator {
                _ if index == 0 => self.write_gap(&gaps.open),
                Some(separator) if source.is_some() => self.write_gap(&shifted(separator)),
                _ => self.write_gap(&gaps.between),
            }
            if node.is(Kind::Object) {
                self.writer.key(&as_spelt(child.key_json(), child.unchanged_key()), child.key_place());
                self.write_gap(child.key.map_or(self.colon, colon_after));
            }
            self.value(child, gaps.open.contains('\n'));
        }
        self.write_gap(&gaps.close);
        self.writer.close(node.kind, node.place.clone());
    }

    fn comma(&self) -> &'static str {
        if self.colon == ":" { "," } else { ", " }
    }

    fn new_gaps(&self, node: &Json, has_lines: bool) -> Gaps {
        let is_short = !node.children.iter().any(Json::is_container) && node.weight() <= ONE_LINE;
        if !has_lines || is_short || node.children.is_empty() {
            return Gaps { open: String::new(), between: self.comma().into(), close: String::new() };
        }
        let close = [self.line_break, &self.indentation].concat();
        let open = [&close, self.step].concat();
        Gaps { between: format!(",{open}"), open, close }
    }
}
