//! A schema as a tree of constraints in plain words.

use serde::Serialize;

use crate::advice::words::{self, capitalised, clip, counted, quoted, series, shown};
use crate::advice::{SchemaPlaces, branch_name, rule_phrase};
use crate::json::{Kind, PathBudget, Span, Value, pointer_segment, wtf8};
use crate::limits;
use crate::schema::{Compiled, Keyword, NodeId, Rule, Types};

const LISTED_NAMES: usize = 12;
const MATCHING_ITEM: &str = "a matching item";
const DESCRIPTION_CHARACTERS: usize = 200;

/// One schema of the tree. The tree is a list in document order, nested by `depth`.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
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
    /// It does not simply hold for the value at `path`, and `label` says how it does.
    #[serde(skip)]
    pub(crate) is_qualified: bool,
}

pub struct Tree {
    pub nodes: Vec<ExplainedNode>,
    pub is_truncated: bool,
}

/// A subschema, and how it hangs from its parent.
struct Child {
    node: NodeId,
    label: String,
    /// The step into the data. Absent if it is about the same value.
    segment: Option<String>,
    is_required: Option<bool>,
}

impl Child {
    fn in_place(node: NodeId, label: impl Into<String>) -> Child {
        Child { node, label: label.into(), segment: None, is_required: None }
    }

    fn within(node: NodeId, label: impl Into<String>, segment: impl Into<String>) -> Child {
        Child { segment: Some(segment.into()), ..Child::in_place(node, label) }
    }
}

struct Explainer<'s, 'a> {
    places: SchemaPlaces<'s, 'a>,
    most_nodes: usize,
    most_references: usize,
    /// The schemas being explained, outermost first.
    open: Vec<NodeId>,
    paths: PathBudget,
    tree: Tree,
}

pub fn explain(places: SchemaPlaces, most_nodes: usize, most_references: usize) -> Tree {
    let tree = Tree { nodes: Vec::new(), is_truncated: false };
    let mut explainer = Explainer {
        places,
        most_nodes,
        most_references,
        open: Vec::new(),
        paths: PathBudget::default(),
        tree,
    };
    explainer.visit(Child::in_place(Compiled::ROOT, "the answer"), "");
    explainer.tree
}

impl<'a> Explainer<'_, 'a> {
    fn visit(&mut self, child: Child, outer_path: &str) {
        let schema = self.places.schema;
        let aliases = std::iter::successors(Some(child.node), |&node| alias_target(schema, node));
        let mut chain: Vec<NodeId> = Vec::new();
        let mut loops = false;
        for node in aliases.take(self.most_references + 2) {
            loops = chain.contains(&node) || self.open.contains(&node);
            chain.push(node);
            if loops {
                break;
            }
        }
        if self.tree.nodes.len() == self.most_nodes
            || !self.paths.has_room()
            || self.open.len() > 2 * limits::NESTING
            || chain.len() > self.most_references + 1
        {
            self.tree.is_truncated = true;
            return;
        }
        let id = chain[chain.len() - 1];
        let place = self.places.of(schema[id].source);
        let summary = if loops {
            format!("The same as {} again: a cycle.", place.path)
        } else {
            summary(schema, &chain)
        };
        let presence =
            child.is_required.map_or("", |is_required| if is_required { "Required. " } else { "Optional. " });
        let is_qualified = child.segment.is_none() && !self.open.is_empty() || child.label == MATCHING_ITEM;
        let path = child.segment.map_or(outer_path.into(), |segment| format!("{outer_path}/{segment}"));
        self.paths.take(path.len() + place.path.len());
        self.tree.nodes.push(ExplainedNode {
            path: path.clone(),
            span: self.places.span(&place),
            schema_path: place.path,
            depth: self.open.len(),
            is_qualified,
            label: child.label,
            summary: [presence, &summary].concat(),
        });
        if loops {
            return;
        }
        let mut children: Vec<Child> =
            schema[id].rules.iter().flat_map(|rule| children(schema, rule)).collect();
        // In the order of the text, after the target of a reference.
        let start_within =
            |source: Value| if schema[id].source.contains(source) { source.range().start } else { 0 };
        children.sort_by_cached_key(|child| start_within(schema[child.node].source));
        self.open.push(id);
        children.into_iter().for_each(|child| self.visit(child, &path));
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

/// The chain ends in the schema with the rules. Those before it may add a description or a default.
fn summary(schema: &Compiled, chain: &[NodeId]) -> String {
    let node = &schema[chain[chain.len() - 1]];
    let annotation = |name| chain.iter().find_map(|&node| schema[node].source.get(name));
    let mut phrases: Vec<String> =
        (node.types != Types::ANY).then(|| words::types(node.types)).into_iter().collect();
    let mut rules = node.rules.iter().filter(|rule| !matches!(rule, Rule::FormatAnnotation(_)));
    phrases.extend(
        rules.clone().filter_map(|rule| rule_phrase(rule).or_else(|| structure_phrase(schema, rule))),
    );
    if phrases.is_empty() {
        phrases.push(if rules.next().is_none() { "any value" } else { "as below" }.into());
    }
    if !node.rules.iter().any(|rule| matches!(rule, Rule::Format(_))) {
        phrases.extend(annotation("format").map(|name| format!("format {} (not checked)", shown(name))));
    }
    phrases.extend(annotation("default").map(|default| format!("default {}", shown(default))));
    let description =
        annotation("description").map(|text| format!(" “{}”", clip(&text.to_text(), DESCRIPTION_CHARACTERS)));
    format!("{}.{}", capitalised(&phrases.join("; ")), description.unwrap_or_default())
}

fn structure_phrase(schema: &Compiled, rule: &Rule) -> Option<String> {
    let is_never = |node: &NodeId| schema[*node].is_never();
    Some(match rule {
        Rule::Never => "no value is allowed".into(),
        Rule::Union(Keyword::OneOf, branches) => format!("exactly one of {} options", branches.len()),
        Rule::Union(_, branches) => format!("at least one of {} options", branches.len()),
        Rule::Items(items) if items.rest.as_ref().is_some_and(is_never) => {
            format!("at most {}", counted(items.prefix.len(), Kind::Array))
        }
        Rule::Contains { least, most: usize::MAX, .. } => {
            format!("at least {} matching", counted(*least, Kind::Array))
        }
        Rule::Contains { least, most, .. } => format!("{least} to {} matching", counted(*most, Kind::Array)),
        Rule::Members(members) => {
            let required = members
                .properties
                .iter()
                .filter(|(_, property)| property.is_required)
                .map(|(name, _)| quoted(name));
            let required = (members.required_count > 0)
                .then(|| format!("needs {}", series(required, LISTED_NAMES, members.required_count, "and")));
            let closed = members.additional.filter(is_never).map(|_| "no other properties".to_string());
            return [required, closed]
                .into_iter()
                .flatten()
                .reduce(|first, second| format!("{first}; {second}"));
        }
        Rule::DependentNames { trigger, names, .. } if names.len() > 0 => {
            format!(
                "with {} it needs {}",
                shown(*trigger),
                series(names.items().map(shown), LISTED_NAMES, names.len(), "and")
            )
        }
        Rule::Unevaluated(_, rest) if is_never(rest) => "nothing beyond what is described".into(),
        _ => return None,
    })
}

fn children(schema: &Compiled, rule: &Rule) -> Vec<Child> {
    let numbered = |nodes: &[NodeId], noun: &str| -> Vec<Child> {
        let label = |index: usize, node| match branch_name(schema, node) {
            Some(name) => format!("{name} ({noun} {})", index + 1),
            None => format!("{noun} {}", index + 1),
        };
        nodes.iter().enumerate().map(|(index, &node)| Child::in_place(node, label(index, node))).collect()
    };
    let rest = |node: Option<NodeId>, label: &str| {
        node.filter(|&node| !schema[node].is_never()).map(|node| Child::within(node, label, "*"))
    };
    match rule {
        Rule::Ref(link) | Rule::DynamicRef(link, _) => {
            schema.target(*link).map(|node| Child::in_place(node, "and also")).into_iter().collect()
        }
        Rule::AllOf(all) => numbered(all, "part"),
        Rule::Union(_, branches) => numbered(branches, "option"),
        Rule::Not(node) => vec![Child::in_place(*node, "must not be")],
        Rule::If { condition, then, otherwise } => {
            let clauses = [(Some(*condition), "if"), (*then, "then"), (*otherwise, "otherwise")];
            clauses.into_iter().filter_map(|(node, label)| Some(Child::in_place(node?, label))).collect()
        }
        Rule::Items(items) => {
            let prefix = items
                .prefix
                .iter()
                .enumerate()
                .map(|(index, &node)| Child::within(node, format!("item {index}"), index.to_string()));
            prefix
                .chain(rest(
                    items.rest,
                    if items.prefix.is_empty() { "each item" } else { "each later item" },
                ))
                .collect()
        }
        Rule::Contains { schema, .. } => vec![Child::within(*schema, MATCHING_ITEM, "*")],
        Rule::Members(members) => {
            let named = members.properties.iter().filter_map(|(name, property)| {
                let name = wtf8::lossy(name);
                Some(Child {
                    is_required: Some(property.is_required),
                    ..Child::within(property.schema?, &*name, pointer_segment(&name))
                })
            });
            let matched = members.patterns.iter().map(|(pattern, node)| {
                Child::within(*node, format!("each key matching /{}/", pattern.written.to_text()), "*")
            });
            named.chain(matched).chain(rest(members.additional, "each other property")).collect()
        }
        Rule::PropertyNames(node) => vec![Child::in_place(*node, "each key")],
        Rule::DependentSchema { trigger, schema } => {
            vec![Child::in_place(*schema, format!("with {}", shown(*trigger)))]
        }
        Rule::Unevaluated(_, node) => rest(Some(*node), "anything left").into_iter().collect(),
        _ => Vec::new(),
    }
}
