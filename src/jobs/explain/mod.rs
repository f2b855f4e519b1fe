//! A schema as a tree of constraints in plain words.

mod subschemas;
mod summary;

use serde::Serialize;
use subschemas::{MATCHING_ITEM, Subschema, subschemas};
use summary::summary;

use crate::assess::prepared::Prepared;
use crate::limits;
use crate::read::answers::Context;
use crate::report::advice::{SchemaPlaces, schema_notes};
use crate::report::{Note, Report, SchemaIssue, compose};
use crate::schema::{Compiled, NodeId, Rule, Types};
use crate::text::json::{PathBudget, Span, Value};

/// References can lead deeper than the text nests.
const DEEPEST: usize = 2 * limits::NESTING;

/// A schema as a tree of constraints in plain words.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Explanation {
    /// Empty if the schema cannot be used, or no tool is chosen.
    pub nodes: Vec<ExplainedNode>,
    /// As in a report.
    pub schema_issues: Vec<SchemaIssue>,
    /// How the schema was read.
    pub notes: Vec<Note>,
    /// The tree is larger than what is given.
    pub truncated: bool,
}

/// One schema of the tree. The tree is a list in document order, nested by `depth`.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExplainedNode {
    /// An RFC 6901 pointer into the data, with `*` for any item or other member.
    pub path: String,
    /// Where the rules are, after following `$ref`.
    pub schema_path: String,
    /// Zero for the root.
    pub depth: usize,
    /// Its role under its parent.
    pub label: String,
    /// What it asks for.
    pub summary: String,
    /// In the pasted schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// It holds only as its `label` says, such as "must not be", and not outright for the value at `path`.
    #[serde(skip)]
    pub(crate) is_qualified: bool,
}

struct Explainer<'s, 'a> {
    places: SchemaPlaces<'s, 'a>,
    most_nodes: usize,
    most_references: usize,
    /// The schemas being explained, outermost first.
    open: Vec<NodeId>,
    paths: PathBudget,
    tree: Explanation,
}

pub fn explain(prepared: &Prepared) -> Explanation {
    if let Some(Report { schema_issues, notes, .. }) = compose::unreadable_schema(prepared.pasted) {
        return Explanation { schema_issues, notes, ..Explanation::default() };
    }
    let choice = match prepared.choose_for(&Context::default()) {
        Ok(choice) => choice,
        Err(unchosen) => {
            let note = schema_notes::of_unchosen(prepared.pasted, unchosen);
            return Explanation { notes: vec![note], ..Explanation::default() };
        }
    };
    let review = prepared.review(Some(choice));
    let tree = if prepared.compiled(choice).is_usable() {
        tree(prepared.places(choice), limits::EXPLAINED_NODES, limits::NESTING)
    } else {
        Explanation::default()
    };
    Explanation { schema_issues: review.issues.clone(), notes: review.notes.clone(), ..tree }
}

/// Only the nodes, with no issues or notes.
pub fn tree(places: SchemaPlaces, most_nodes: usize, most_references: usize) -> Explanation {
    let mut explainer = Explainer {
        places,
        most_nodes,
        most_references,
        open: Vec::new(),
        paths: PathBudget::default(),
        tree: Explanation::default(),
    };
    explainer.visit(Subschema::in_place(Compiled::ROOT, "the answer"), "");
    explainer.tree
}

impl Explainer<'_, '_> {
    fn visit(&mut self, subschema: Subschema, outer_path: &str) {
        let schema = self.places.schema;
        let (chain, loops) = self.follow_aliases(subschema.node);
        let references = chain.len() - 1;
        if self.tree.nodes.len() == self.most_nodes
            || !self.paths.has_room()
            || self.open.len() > DEEPEST
            || references > self.most_references
        {
            self.tree.truncated = true;
            return;
        }
        let node = chain[references];
        let place = self.places.of(schema[node].source);
        let summary = if loops {
            format!("The same as {} again: a cycle.", place.path)
        } else {
            summary(schema, &chain)
        };
        let presence = match subschema.is_required {
            Some(true) => "Required. ",
            Some(false) => "Optional. ",
            None => "",
        };
        let is_about_parents_value = subschema.segment.is_none() && !self.open.is_empty();
        let path = subschema.segment.map_or(outer_path.into(), |segment| format!("{outer_path}/{segment}"));
        self.paths.take(path.len() + place.path.len());
        self.tree.nodes.push(ExplainedNode {
            path: path.clone(),
            span: self.places.span(&place),
            schema_path: place.path,
            depth: self.open.len(),
            is_qualified: is_about_parents_value || subschema.label == MATCHING_ITEM,
            label: subschema.label,
            summary: [presence, &summary].concat(),
        });
        if !loops {
            self.visit_below(node, &path);
        }
    }

    /// The chain of schemas that are only a `$ref` to the next, and whether it runs into a cycle.
    /// It stops one reference past the limit.
    fn follow_aliases(&self, start: NodeId) -> (Vec<NodeId>, bool) {
        let aliases = std::iter::successors(Some(start), |&node| alias_target(self.places.schema, node));
        let mut chain = Vec::new();
        for node in aliases.take(self.most_references + 2) {
            let loops = chain.contains(&node) || self.open.contains(&node);
            chain.push(node);
            if loops {
                return (chain, true);
            }
        }
        (chain, false)
    }

    fn visit_below(&mut self, node: NodeId, path: &str) {
        let schema = self.places.schema;
        let mut below: Vec<_> = schema[node].rules.iter().flat_map(|rule| subschemas(schema, rule)).collect();
        // The target of a reference comes first, and the rest in the order of the text.
        let start_within =
            |source: Value| if schema[node].source.contains(source) { source.range().start } else { 0 };
        below.sort_by_cached_key(|subschema| start_within(schema[subschema.node].source));
        self.open.push(node);
        for subschema in below {
            self.visit(subschema, path);
        }
        self.open.pop();
    }
}

/// The target of a schema that is nothing but a reference.
fn alias_target(schema: &Compiled, node: NodeId) -> Option<NodeId> {
    match schema[node].rules[..] {
        [Rule::Ref(link) | Rule::DynamicRef(link, _)] if schema[node].types == Types::ANY => {
            schema.target(link)
        }
        _ => None,
    }
}
