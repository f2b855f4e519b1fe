//! Gemini's `partialArgs`: a call's arguments, streamed as leaves with their JSONPaths.

use hashbrown::HashMap;

use crate::limits;
use crate::read::keys::{any_field, field};
use crate::text::excerpt::ExcerptBuilder;
use crate::text::json::{JsonPath, Kind, Range, Selector, Value, wtf8};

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
        let mut json = ExcerptBuilder::default();
        if !self.is_damaged {
            self.root.write(&mut json);
        }
        json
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

    fn write(&self, json: &mut ExcerptBuilder) {
        let Some((first, _)) = self.children.first() else { return self.write_leaf(json) };
        let [open, close] = if matches!(first, Selector::Index(_)) { [b"[", b"]"] } else { [b"{", b"}"] };
        json.push(open, self.anchor.clone());
        for (position, (selector, child)) in self.children.iter().enumerate() {
            if position > 0 {
                json.push(b",", child.anchor.clone());
            }
            if let Selector::Name(name) = selector {
                json.push(format!("{}:", wtf8::quote(name.as_bytes())).as_bytes(), child.anchor.clone());
            }
            child.write(json);
        }
        json.push(close, self.anchor.clone());
    }

    fn write_leaf(&self, json: &mut ExcerptBuilder) {
        let quote: &[u8] = if self.is_string { b"\"" } else { b"" };
        let (Some((_, first)), Some((_, last))) = (self.pieces.first(), self.pieces.last()) else { return };
        json.push(quote, first.start..first.start + 1);
        for (text, range) in &self.pieces {
            json.push(text.as_bytes(), range.clone());
        }
        json.push(quote, last.end - 1..last.end);
    }
}
