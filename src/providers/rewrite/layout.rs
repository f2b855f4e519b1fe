//! Prints a tree in its author's layout: what was not changed comes out byte for byte, and what is new
//! is laid out like its neighbours.

use crate::providers::tree::{Json, quote};
use crate::text::json::{Kind, Value};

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
    text: String,
    /// The current line's.
    indentation: String,
    /// The source is JSON, so its strings can be copied as they are written.
    is_json: bool,
    line_break: &'static str,
    /// One level of indentation.
    step: &'a str,
    colon: &'a str,
}

/// `original` is the value that the tree was read from.
pub fn print(tree: &Json, original: Value, is_json: bool) -> String {
    let indentation = indentation_at(original);
    let opening = opening_gap(original);
    let deeper = opening.rsplit_once('\n').map(|(_, own)| own.strip_prefix(indentation).unwrap_or(own));
    let colon =
        original.members().next().map(|member| colon_after(member.key)).filter(|colon| !colon.contains('\n'));
    let mut printer = Printer {
        text: String::new(),
        indentation: indentation.into(),
        is_json,
        line_break: if opening.contains('\r') { "\r\n" } else { "\n" },
        step: deeper.unwrap_or("  "),
        colon: colon.unwrap_or(": "),
    };
    printer.value(tree, deeper.is_some());
    printer.text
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
        self.text.push_str(gap);
    }

    fn scalar(&mut self, source: Option<Value>, fallback: impl FnOnce() -> String) {
        match source {
            Some(source) if self.is_json => self.text.push_str(source.source()),
            Some(source) => self.text.push_str(&source.to_json()),
            None => self.text.push_str(&fallback()),
        }
    }

    /// `has_lines` says whether the container around it has a line for each child.
    fn value(&mut self, node: &Json, has_lines: bool) {
        if !node.is_container() {
            return self.scalar(node.source, || node.to_json());
        }
        let (open, close) = if node.is(Kind::Object) { ('{', '}') } else { ('[', ']') };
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
        self.text.push(open);
        for (index, child) in node.children.iter().enumerate() {
            match child.separator {
                _ if index == 0 => self.write_gap(&gaps.open),
                Some(separator) if source.is_some() => self.write_gap(&shifted(separator)),
                _ => self.write_gap(&gaps.between),
            }
            if node.is(Kind::Object) {
                self.scalar(child.key, || quote(&child.name));
                self.write_gap(child.key.map_or(self.colon, colon_after));
            }
            self.value(child, gaps.open.contains('\n'));
        }
        if node.children.is_empty() && source.is_none() {
            return self.text.push(close);
        }
        self.write_gap(&gaps.close);
        self.text.push(close);
    }

    fn comma(&self) -> &'static str {
        if self.colon == ":" { "," } else { ", " }
    }

    fn new_gaps(&self, node: &Json, has_lines: bool) -> Gaps {
        let is_short = !node.children.iter().any(Json::is_container) && node.weight() <= ONE_LINE;
        if !has_lines || is_short {
            return Gaps { open: String::new(), between: self.comma().into(), close: String::new() };
        }
        let close = [self.line_break, &self.indentation].concat();
        let open = [&close, self.step].concat();
        Gaps { between: format!(",{open}"), open, close }
    }
}
