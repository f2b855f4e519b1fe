//! What is wrong or unusual in a schema, as data.

use super::{Compiled, Draft, Keyword, NodeId, PatternFault, Supplied, Unreadable};
use crate::limits::Limit;
use crate::text::json::Value;

#[derive(Clone)]
pub struct Issue<'a> {
    pub kind: IssueKind<'a>,
    /// A keyword's value, a subschema or a key.
    pub at: Value<'a>,
    /// The schema cannot be used. A broken reference or pattern that nothing reaches is not fatal.
    pub is_fatal: bool,
}

impl<'a> Issue<'a> {
    /// A loop through these nodes, of which there is at least one.
    pub fn of_loop(schema: &Compiled<'a>, nodes: &[NodeId], is_fatal: bool) -> Self {
        let sources: Vec<_> = nodes.iter().map(|&node| schema[node].source).collect();
        Issue { at: sources[sources.len() - 1], kind: IssueKind::Loop(sources), is_fatal }
    }
}

#[derive(Clone)]
pub enum IssueKind<'a> {
    NotASchema,
    IllegalValue(Keyword, Draft),
    BrokenPattern(PatternFault),
    MissingDocument(String),
    UnreadableDocument(&'a Supplied, &'a Unreadable),
    BrokenReference,
    UnknownVocabulary(Value<'a>),
    /// Schemas that refer to each other for the same value, as `{"$ref": "#"}` does, so a check never ends.
    Loop(Vec<Value<'a>>),
    Limit(Limit),

    // Departures from the specification that Misfit accepts.
    Nullable,
    Dependencies,
    UnknownDialect,
    RepeatedId,
    OlderDraft(Draft),
    LoosePattern(PatternFault),

    // Things that are ignored, which may be slips.
    /// A key that is no keyword in any draft.
    UnknownKeyword,
    NotInDraft(Keyword, Draft),
    BesideRef(Draft),
    NullableWithoutType,
}
