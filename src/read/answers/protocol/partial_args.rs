//! Gemini's `partialArgs`: a call's arguments, streamed as leaves with their JSONPaths.

use hashbrown::HashMap;

use crate::limits;
use crate::read::keys::{any_field, field};
use crate::text::excerpt::ExcerptBuilder;
use crate::text::json::{JsonPath, Kind, Range, Selector, Value};
use crate::text::tree::quote;
use crate::text::writer::Writer;

/// The arguments so far, as a tree. It is written out as JSON whose values point into the paste.
#[derive(Default)]
pub struct PartialArguments {
    root: ArgumentTree,
    /// A leaf could not be placed, so the tree is not what the model sent.
    is_damaged: bool,
}

#[derive(Default)]
struct ArgumentTree {
    children: Vec<(Selector, ArgumentTree)>,
    positions: HashMap<Selector, usize>,
    /// The JSON of a scalar, or of each piece of a string without its quotes.
    pieces: Vec<(String, Range)>,
    is_string: bool,
    /// The path that first led here.
    anchor: Range,
}

impl PartialArguments {
    pub fn add(&mut self, leaf: Value) {
        self.is_damaged |= self.place(leaf).is_none();
    }

    fn place(&mut self, leaf: Value) -> Option<()> {
        let written_path = field(leaf, "json_path")?;
        let path: JsonPath = written_path.as_str()?.parse().ok()?;
        if path.selectors().len() >= limits::NESTING {
            return None;
        }
        let mut node = &mut self.root;
        for selector in path.selectors() {
            node = node.child(selector, written_path.range())?;
        }
        let value = any_field(leaf, &["string_value", "number_value", "bool_value"]);
        let is_string = value.is_some_and(|value| value.is(Kind::String));
        if !(is_string && node.is_string) {
            node.pieces.clear();
        }
        let json = value.map_or("null".into(), Value::to_json);
        node.pieces.push(match value {
            Some(string) if is_string => (json[1..json.len() - 1].into(), string.range()),
            Some(scalar) => (json, scalar.range()),
            None => (json, leaf.range()),
        });
        node.is_string = is_string;
        Some(())
    }

    /// Text that is not JSON if a leaf could not be placed.
    pub fn write(self) -> ExcerptBuilder {
        let mut writer = Writer::default();
        if !self.is_damaged {
            self.root.write(&mut writer);
        }
        writer.into_builder()
    }
}

impl ArgumentTree {
    fn child(&mut self, selector: &Selector, anchor: Range) -> Option<&mut ArgumentTree> {
        if !self.positions.contains_key(selector) {
            let is_array = self.children.first().map(|(first, _)| matches!(first, Selector::Index(_)));
            let fits = match selector {
                Selector::Index(index) => is_array != Some(false) && *index == self.children.len() as isize,
                Selector::Name(_) => is_array != Some(true),
            };
            if !fits {
                return None;
            }
            if self.children.is_empty() {
                self.anchor = anchor.clone();
            }
            self.positions.insert(selector.clone(), self.children.len());
            self.children.push((selector.clone(), ArgumentTree { anchor, ..ArgumentTree::default() }));
        }
        Some(&mut self.children[self.positions[selector]].1)
    }

    fn write(&self, writer: &mut Writer) {
        let kind = match self.children.first() {
            Some((Selector::Index(_), _)) => Kind::Array,
            Some((Selector::Name(_), _)) => Kind::Object,
            None => return self.write_leaf(writer),
        };
        writer.open(kind, Some(self.anchor.clone()));
        for (selector, child) in &self.children {
            if let Selector::Name(name) = selector {
                writer.key(&quote(name), Some(child.anchor.clone()));
            }
            child.write(writer);
        }
        writer.close(kind, Some(self.anchor.clone()));
    }

    fn write_leaf(&self, writer: &mut Writer) {
        let mark: &[u8] = if self.is_string { b"\"" } else { b"" };
        let (Some((_, first)), Some((_, last))) = (self.pieces.first(), self.pieces.last()) else { return };
        writer.scalar(mark, Some(first.start..first.start + 1));
        for (text, range) in &self.pieces {
            writer.append(text.as_bytes(), Some(range.clone()));
        }
        writer.append(mark, Some(last.end - 1..last.end));
    }
}
