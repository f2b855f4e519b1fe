//! Says where a part of a compiled schema stands: as a `schemaPath`, and in the pasted text.

use std::collections::BTreeMap;

use crate::limits;
use crate::read::source::Unread;
use crate::report::DocumentSpan;
use crate::schema::{Compiled, Keyword, NodeId, Supplied};
use crate::text::excerpt::Origin;
use crate::text::json::{PathStep, Paths, Positions, Range, Span, Value};
use crate::validate::{Problem, RawViolation};

pub struct SchemaPlaces<'s, 'a> {
    pub schema: &'s Compiled<'a>,
    /// The schema was printed from source code, so its places lead there.
    pub is_from_code: bool,
    /// What was not read of that code.
    pub unread: &'s [Unread],
    origin: &'s Origin,
    positions: Positions<'s>,
    paths: Paths,
    /// By the address of a supplied document.
    supplied_positions: BTreeMap<&'a str, Positions<'a>>,
}

pub struct SchemaPlace {
    pub path: String,
    /// The value, with its key if it has one. Absent in another document.
    range: Option<Range>,
    /// Where the value is, if it is in a supplied document.
    pub in_document: Option<DocumentSpan>,
}

impl<'s, 'a> SchemaPlaces<'s, 'a> {
    pub fn new(schema: &'s Compiled<'a>, pasted: &'s str, origin: &'s Origin) -> Self {
        SchemaPlaces {
            schema,
            is_from_code: false,
            unread: &[],
            origin,
            positions: Positions::new(pasted),
            paths: Paths::default(),
            supplied_positions: BTreeMap::new(),
        }
    }

    pub fn of(&mut self, value: Value<'a>) -> SchemaPlace {
        let other = self.schema.documents.iter().find(|document| document.root.contains(value));
        let (address, root) = other.map_or(("", self.schema.source()), |other| (&other.address, other.root));
        let path = self.paths.find(root, value);
        let range = match path.0.last() {
            Some(PathStep::Member(member)) => member.range(),
            _ => value.range(),
        };
        let supplied = other.and_then(|other| other.supplied);
        SchemaPlace {
            path: [address, "#", &path.pointer()].concat(),
            in_document: supplied.map(|supplied| self.within(supplied, supplied.locate(range.clone()))),
            range: other.is_none().then_some(range),
        }
    }

    /// The range is in the document's own text.
    pub fn within(&mut self, supplied: &'a Supplied, range: Range) -> DocumentSpan {
        let positions = self
            .supplied_positions
            .entry(&supplied.address)
            .or_insert_with(|| Positions::new(&supplied.text));
        DocumentSpan { document: supplied.address.clone(), span: positions.span(range) }
    }

    pub fn of_keyword(&mut self, node: NodeId, keyword: Option<Keyword>) -> SchemaPlace {
        let source = self.schema[node].source;
        self.of(keyword.and_then(|keyword| source.get(keyword.name())).unwrap_or(source))
    }

    /// The rule that a violation breaks. Code has no list of required keys, so there it is the missing field itself.
    pub fn of_violation(&mut self, violation: &RawViolation) -> SchemaPlace {
        let mut place = self.of_keyword(violation.node, violation.keyword);
        if let Problem::Missing { name } = violation.problem
            && self.is_from_code
            && let Some(required) = self.schema[violation.node].source.get("required")
            && let Some(field) = required.items().find(|item| item.string() == Some(name))
        {
            place.range = place.range.and(Some(field.range()));
        }
        place
    }

    pub fn span(&mut self, place: &SchemaPlace) -> Option<Span> {
        Some(self.positions.span(self.origin.locate(place.range.clone()?)))
    }

    /// The first thing there that could not be read, and that the schema therefore lacks.
    pub fn gap_in(&self, place: &SchemaPlace) -> Option<&'s Unread> {
        let range = self.origin.locate(place.range.clone()?);
        let overlaps = |unread: &Unread| unread.range.start < range.end && range.start < unread.range.end;
        let mut listed = self.unread.iter().take(limits::SCHEMA_REMARKS);
        listed.find(|unread| unread.hides_a_rule() && overlaps(unread))
    }

    /// The start of the pasted schema. An issue in another document points there, since it must have a span.
    pub fn start(&mut self) -> Span {
        let start = self.schema.source().range().start;
        self.positions.span(self.origin.locate(start..start))
    }
}
