//! A schema as a tree of constraints in plain words.

mod definitions;
mod marks;
mod subschemas;
mod summary;

use definitions::{Use, aliases, nearest_uses};
use hashbrown::HashMap;
use serde::Serialize;
use subschemas::{MATCHING_ITEM, Reach, Subschema, all_below};
use summary::summary;

use crate::assess::choose::Unwrapping;
use crate::assess::prepared::Prepared;
use crate::assess::{self, Assessment};
use crate::limits;
use crate::read::Text;
use crate::read::answers::Context;
use crate::report::advice::{SchemaPlaces, schema_notes};
use crate::report::{Note, Report, SchemaIssue, compose};
use crate::schema::{Compiled, NodeId};
use crate::text::json::{PathBudget, Span};
use crate::validate::Allowance;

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
    /// The index of the node that explains the same definition. This one then has no nodes below it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<usize>,
    /// With an answer: the indices of its violations that break these rules, or are inside `same_as` from here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub violations: Vec<usize>,
    /// It holds only as its `label` says, such as "must not be", and not outright for the value at `path`.
    #[serde(skip)]
    pub(crate) is_qualified: bool,
    #[serde(skip)]
    node: NodeId,
    #[serde(skip)]
    reach: Reach,
}

struct Explainer<'s, 'a> {
    places: SchemaPlaces<'s, 'a>,
    most_nodes: usize,
    most_references: usize,
    /// The schemas being explained, outermost first.
    open: Vec<NodeId>,
    /// Where each schema is explained. Without this, it is explained wherever it is used.
    homes: Option<HashMap<NodeId, Use>>,
    /// The index of each node that has been explained in full, and of each that points to one.
    explained: HashMap<NodeId, usize>,
    repeats: Vec<usize>,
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
    explain_choice(prepared, choice)
}

/// As [`explain`], for the schema that this part of the answer is held to, and with its violations marked.
pub fn explain_with(prepared: &Prepared, answer: Text, part: usize) -> Explanation {
    let mut position = 0;
    let mut marked = None;
    let visit = &mut |assessment: &Assessment| {
        if position == part
            && let (Ok(choice), Some(root)) = (assessment.choice, assessment.value)
        {
            let tree = marked.insert(explain_choice(prepared, choice));
            if !tree.nodes.is_empty() {
                let allowance = Allowance::for_input(prepared.input_bytes(&assessment.answer.body.text), 0);
                let violations = &assessment.findings.violations;
                marks::mark(&mut tree.nodes, prepared.compiled(choice), root, violations, allowance);
            }
        }
        position += 1;
        if position == part { prepared.options.max_errors.max(1) } else { 1 }
    };
    // A text past a limit has no violations to mark.
    _ = assess::each(prepared, assess::decode(answer), Unwrapping::of(prepared.options), visit);
    marked.unwrap_or_else(|| explain(prepared))
}

fn explain_choice(prepared: &Prepared, choice: usize) -> Explanation {
    let (review, schema) = (prepared.review(Some(choice)), prepared.compiled(choice));
    let tree = if schema.is_usable() {
        let homes = nearest_uses(schema, limits::NESTING);
        Explainer::run(prepared.places(choice), limits::EXPLAINED_NODES, limits::NESTING, Some(homes))
    } else {
        Explanation::default()
    };
    Explanation { schema_issues: review.issues.clone(), notes: review.notes.clone(), ..tree }
}

/// Only the nodes, for a reader that looks rules up by their path in the data. So a definition is spelt out
/// wherever it is used, except inside itself.
pub fn tree(places: SchemaPlaces, most_nodes: usize, most_references: usize) -> Explanation {
    Explainer::run(places, most_nodes, most_references, None)
}

impl<'s, 'a> Explainer<'s, 'a> {
    fn run(
        places: SchemaPlaces<'s, 'a>,
        most_nodes: usize,
        most_references: usize,
        homes: Option<HashMap<NodeId, Use>>,
    ) -> Explanation {
        let mut explainer = Explainer {
            places,
            most_nodes,
            most_references,
            open: Vec::new(),
            homes,
            explained: HashMap::new(),
            repeats: Vec::new(),
            paths: PathBudget::default(),
            tree: Explanation::default(),
        };
        explainer.visit(Subschema::in_place(Compiled::ROOT, "the answer"), None, "");
        let Explainer { mut tree, explained, repeats, homes, .. } = explainer;
        // Only now, since a definition can be explained further down than its first use.
        for repeat in repeats.into_iter().filter(|_| homes.is_some()) {
            let node = &mut tree.nodes[repeat];
            node.same_as = explained.get(&node.node).copied();
        }
        tree
    }

    fn visit(&mut self, subschema: Subschema, used: Use, outer_path: &str) {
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
        // A definition with nothing below it, such as an enum, takes one line either way, so it is repeated.
        let is_elsewhere = self.homes.as_ref().is_some_and(|homes| homes.get(&node) != Some(&used))
            && schema[node].rules.iter().any(|rule| subschemas::has_any(schema, rule));
        let summary = if loops {
            format!("The same as {} again: a cycle.", place.path)
        } else if is_elsewhere {
            format!("The same as {}.{}", place.path, summary::description(schema, &chain[..references]))
        } else {
            summary(schema, &chain, self.places.gap_in(&place))
        };
        let presence = match subschema.is_required {
            Some(true) => "Required. ",
            Some(false) => "Optional. ",
            None => "",
        };
        let is_about_parents_value = subschema.segment.is_none() && !self.open.is_empty();
        let path = subschema.segment.map_or(outer_path.into(), |segment| format!("{outer_path}/{segment}"));
        self.paths.take(path.len() + place.path.len());
        let index = self.tree.nodes.len();
        self.tree.nodes.push(ExplainedNode {
            path: path.clone(),
            span: self.places.span(&place),
            schema_path: place.path,
            depth: self.open.len(),
            is_qualified: is_about_parents_value || subschema.label == MATCHING_ITEM,
            label: subschema.label,
            summary: [presence, &summary].concat(),
            same_as: None,
            violations: Vec::new(),
            node,
            reach: subschema.reach,
        });
        if loops || is_elsewhere {
            self.repeats.push(index);
            return;
        }
        self.explained.insert(node, index);
        self.open.push(node);
        for (position, below) in all_below(schema, node).into_iter().enumerate() {
            self.visit(below, Some((node, position)), &path);
        }
        self.open.pop();
    }

    /// The chain of schemas that are only a `$ref` to the next, and whether it runs into a cycle.
    /// It stops one reference past the limit.
    fn follow_aliases(&self, start: NodeId) -> (Vec<NodeId>, bool) {
        let mut chain = Vec::new();
        for node in aliases(self.places.schema, start).take(self.most_references + 2) {
            let loops = chain.contains(&node) || self.open.contains(&node);
            chain.push(node);
            if loops {
                return (chain, true);
            }
        }
        (chain, false)
    }
}
