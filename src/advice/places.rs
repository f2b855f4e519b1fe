//! Says where a part of a compiled schema stands: as a `schemaPath`, and in the pasted text.

use crate::json::{Paths, Positions, Range, Span, Step, Value};
use crate::paste::Origin;
use crate::schema::{Compiled, Keyword, NodeId};

pub struct SchemaPlaces<'s, 'a> {
    pub schema: &'s Compiled<'a>,
    origin: &'s Origin,
    positions: Positions<'s>,
    paths: Paths,
}

pub struct SchemaPlace {
    pub path: String,
    /// The value, with its key if it has one. Absent in another document.
    range: Option<Range>,
}

impl<'s, 'a> SchemaPlaces<'s, 'a> {
    pub fn new(schema: &'s Compiled<'a>, pasted: &'s str, origin: &'s Origin) -> Self {
        SchemaPlaces { schema, origin, positions: Positions::new(pasted), paths: Paths::default() }
    }

    pub fn of(&mut self, value: Value<'a>) -> SchemaPlace {
        let other = self.schema.documents.iter().find(|(_, root)| root.contains(value));
        let (address, root) = other.map_or(("", self.schema.source()), |(address, root)| (address, *root));
        let path = self.paths.find(root, value);
        let range = match path.0.last() {
            Some(Step::Member(member)) => member.range(),
            _ => value.range(),
        };
        SchemaPlace {
            path: [address, "#", &path.pointer()].concat(),
            range: other.is_none().then_some(range),
        }
    }

    pub fn of_keyword(&mut self, node: NodeId, keyword: Option<Keyword>) -> SchemaPlace {
        let source = self.schema[node].source;
        self.of(keyword.and_then(|keyword| source.get(keyword.name())).unwrap_or(source))
    }

    pub fn span(&mut self, place: &SchemaPlace) -> Option<Span> {
        Some(self.positions.span(self.origin.locate(place.range.clone()?)))
    }

    /// For what must have a span although it is in another document.
    pub fn start(&mut self) -> Span {
        let start = self.schema.source().range().start;
        self.positions.span(self.origin.locate(start..start))
    }
}
