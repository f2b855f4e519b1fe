//! The parser's events as a tree. An alias is only an index here, so the tree is no larger than the text.

use hashbrown::{HashMap, HashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span};

use super::{YamlFault, YamlFaultKind, scalar, surrogates};
use crate::limits::{self, Limit};
use crate::text::json::{Range, wtf8};

/// An index into [`YamlTree::nodes`].
pub type YamlNodeId = usize;
/// Keys and their values.
type Members = Vec<(YamlNodeId, YamlNodeId)>;

#[derive(Default)]
pub struct YamlTree {
    pub nodes: Vec<YamlNode>,
    pub documents: Vec<YamlNodeId>,
}

pub struct YamlNode {
    pub content: YamlValue,
    pub source: Range,
}

pub enum YamlValue {
    /// As JSON.
    Scalar(String),
    Sequence(Vec<YamlNodeId>),
    /// With those of `<<` merged in.
    Mapping(Members),
    Alias(YamlNodeId),
}

/// The bytes that may still be written or merged. A few lines of aliases can stand for gigabytes.
pub struct AliasBudget(pub usize);

impl AliasBudget {
    pub fn spend(&mut self, bytes: usize, at: usize) -> Result<(), YamlFault> {
        self.0 = self.0.checked_sub(bytes).ok_or(YamlFaultKind::Limit(Limit::Aliases).at(at))?;
        Ok(())
    }
}

impl YamlTree {
    /// What the node stands for.
    pub fn content(&self, index: YamlNodeId) -> &YamlValue {
        match &self.nodes[index].content {
            YamlValue::Alias(target) => &self.nodes[*target].content,
            content => content,
        }
    }

    /// A key, as JSON.
    pub fn name(&self, key: YamlNodeId) -> Result<&str, YamlFault> {
        match self.content(key) {
            YamlValue::Scalar(json) => Ok(json),
            _ => Err(YamlFaultKind::CollectionAsKey.at(self.nodes[key].source.start)),
        }
    }
}

/// A sequence or a mapping whose end is still to come.
struct OpenCollection {
    is_mapping: bool,
    anchor: usize,
    start: usize,
    children: Vec<YamlNodeId>,
}

#[derive(Default)]
struct TreeBuilder<'t> {
    text: &'t str,
    tree: YamlTree,
    open: Vec<OpenCollection>,
    anchors: HashMap<usize, YamlNodeId>,
    last_offset: Offset,
}

/// One place in the text. The parser counts characters, and spans need bytes.
#[derive(Clone, Copy, Default)]
struct Offset {
    characters: usize,
    bytes: usize,
}

/// Stands for the key `<<` when it has no quotes. Other keys are kept as JSON, so none can be taken for it.
const MERGE_KEY: &str = "<<";
/// The parser numbers anchors from one.
const NO_ANCHOR: usize = 0;

pub fn build(text: &str, budget: &mut AliasBudget) -> Result<YamlTree, YamlFault> {
    let mut builder = TreeBuilder { text, ..TreeBuilder::default() };
    let disguises = surrogates::disguises(text);
    let mut second_events = disguises.as_ref().map(|[_, second]| Parser::new_from_str(second));
    for outcome in Parser::new_from_str(disguises.as_ref().map_or(text, |[first, _]| first)) {
        let (event, span) = outcome.map_err(|error| {
            YamlFaultKind::Syntax(error.info().into()).at(builder.offset(*error.marker()))
        })?;
        let restored = match (&event, second_events.as_mut().and_then(Iterator::next)) {
            (Event::Scalar(first, ..), Some(Ok((Event::Scalar(second, ..), _)))) if *first != second => {
                Some(surrogates::restore(first, &second))
            }
            _ => None,
        };
        builder.take(event, restored, span, budget)?;
    }
    Ok(builder.tree)
}

impl TreeBuilder<'_> {
    /// `restored` is the JSON of a scalar that has the escape of a surrogate.
    fn take(
        &mut self,
        event: Event,
        restored: Option<String>,
        span: Span,
        budget: &mut AliasBudget,
    ) -> Result<(), YamlFault> {
        let source = self.range(span);
        let start = source.start;
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                // A key is a string in JSON, so `200:` is the key "200".
                let json = if let Some(restored) = restored {
                    restored
                } else if !self.is_at_key() {
                    scalar::to_json(&text, style, tag.as_deref())
                } else if text == MERGE_KEY && style == ScalarStyle::Plain {
                    MERGE_KEY.into()
                } else {
                    wtf8::quote(text.as_bytes())
                };
                let length = quoted_length(&self.text[source.clone()], style).unwrap_or(source.len());
                self.add(YamlValue::Scalar(json), start..start + length, anchor);
            }
            Event::Alias(anchor) => {
                let target = *self.anchors.get(&anchor).ok_or(YamlFaultKind::Cycle.at(start))?;
                self.add(YamlValue::Alias(target), source, NO_ANCHOR);
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if self.open.len() == limits::NESTING {
                    return Err(YamlFaultKind::TOO_DEEP.at(start));
                }
                let is_mapping = matches!(event, Event::MappingStart(..));
                self.open.push(OpenCollection { is_mapping, anchor, start, children: Vec::new() });
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(source, budget)?,
            _ => {}
        }
        Ok(())
    }

    fn is_at_key(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_mapping && open.children.len() % 2 == 0)
    }

    fn add(&mut self, content: YamlValue, source: Range, anchor: usize) {
        let index = self.tree.nodes.len();
        if anchor != NO_ANCHOR {
            self.anchors.insert(anchor, index);
        }
        let is_null = matches!(&content, YamlValue::Scalar(json) if json == "null");
        match self.open.last_mut() {
            Some(parent) => parent.children.push(index),
            None if is_null => {}
            None => self.tree.documents.push(index),
        }
        self.tree.nodes.push(YamlNode { content, source });
    }

    fn close(&mut self, end: Range, budget: &mut AliasBudget) -> Result<(), YamlFault> {
        let Some(OpenCollection { is_mapping, anchor, start, children }) = self.open.pop() else {
            return Ok(());
        };
        let source_of = |child: &YamlNodeId| &self.tree.nodes[*child].source;
        // Without brackets, the events of its start and end stand at whatever token comes next.
        let has_brackets = self.text[end.clone()].starts_with(['}', ']']);
        let source = if has_brackets {
            start..end.start + 1
        } else {
            let first = children.first().map_or(start, |child| source_of(child).start.min(start));
            first..children.iter().map(|child| source_of(child).end).fold(first, usize::max)
        };
        let content = if is_mapping {
            YamlValue::Mapping(self.members(&children, budget)?)
        } else {
            YamlValue::Sequence(children)
        };
        self.add(content, source, anchor);
        Ok(())
    }

    /// `<<` is from YAML 1.1, but the usual readers all still take it. A mapping's own keys win, and then the first.
    fn members(&self, children: &[YamlNodeId], budget: &mut AliasBudget) -> Result<Members, YamlFault> {
        let (mut own, mut merges) = (Vec::new(), Vec::new());
        for &[key, value] in children.as_chunks().0 {
            match self.tree.name(key)? {
                MERGE_KEY => merges.push(value),
                _ => own.push((key, value)),
            }
        }
        if merges.is_empty() {
            return Ok(own);
        }
        let mut names = own.iter().map(|&(key, _)| self.tree.name(key)).collect::<Result<HashSet<_>, _>>()?;
        let mut members = Vec::new();
        for merge in &merges {
            let at = self.tree.nodes[*merge].source.start;
            let mappings = match self.tree.content(*merge) {
                YamlValue::Sequence(items) => items.as_slice(),
                _ => std::slice::from_ref(merge),
            };
            budget.spend(mappings.len(), at)?;
            for &mapping in mappings {
                let YamlValue::Mapping(merged) = self.tree.content(mapping) else {
                    return Err(YamlFaultKind::BadMerge.at(at));
                };
                for &(key, value) in merged {
                    let name = self.tree.name(key)?;
                    budget.spend(name.len(), at)?;
                    if names.insert(name) {
                        members.push((key, value));
                    }
                }
            }
        }
        members.append(&mut own);
        Ok(members)
    }

    fn range(&mut self, span: Span) -> Range {
        let start = self.offset(span.start);
        let end = self.offset(span.end).max(start);
        start..start + self.text[start..end].trim_end().len()
    }

    /// Events come nearly in the order of the text, so each step from the last is short.
    fn offset(&mut self, marker: Marker) -> usize {
        let Offset { mut characters, mut bytes } = self.last_offset;
        while characters < marker.index() && bytes < self.text.len() {
            (characters, bytes) = (characters + 1, self.text.ceil_char_boundary(bytes + 1));
        }
        while characters > marker.index() {
            (characters, bytes) = (characters - 1, self.text.floor_char_boundary(bytes - 1));
        }
        self.last_offset = Offset { characters, bytes };
        bytes
    }
}

/// The parser's span for a scalar in quotes takes in a comment after it.
fn quoted_length(source: &str, style: ScalarStyle) -> Option<usize> {
    let quote = match style {
        ScalarStyle::SingleQuoted => b'\'',
        ScalarStyle::DoubleQuoted => b'"',
        _ => return None,
    };
    let mut at = source.find(char::from(quote))? + 1;
    loop {
        match (quote, source.as_bytes().get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (_, [byte, ..]) if *byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}
