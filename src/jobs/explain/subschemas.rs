//! The schemas directly below a rule, each with its role.

use crate::order::Order;
use crate::phrases::shown;
use crate::report::advice::branch_name;
use crate::schema::{Compiled, NodeId, Rule};
use crate::text::json::{Value, pointer_segment, wtf8};

/// The role of the schema in `contains`, which holds for some items and not for each.
pub const MATCHING_ITEM: &str = "a matching item";

/// Which values a subschema has to hold for.
#[derive(Clone, Debug)]
pub enum Reach {
    /// The same value as its parent.
    Same,
    /// The same value, as one branch of the union that is this rule of its parent.
    Branch { rule: usize, index: usize },
    /// The member or the item of this name.
    Named(String),
    /// The members whose keys match a pattern.
    Matching,
    /// The members or items that are not named.
    Rest,
    /// None: it is only asked whether a value fits, as with `if`, and so it has no violations of its own.
    Test,
}

/// A subschema, and its role under its parent.
pub struct Subschema {
    pub node: NodeId,
    pub label: String,
    /// The step into the data. Absent if it is about the same value.
    pub segment: Option<String>,
    pub is_required: Option<bool>,
    pub reach: Reach,
}

impl Subschema {
    pub fn in_place(node: NodeId, label: impl Into<String>) -> Subschema {
        Subschema { node, label: label.into(), segment: None, is_required: None, reach: Reach::Same }
    }

    fn test(node: NodeId, label: &str) -> Subschema {
        Subschema { reach: Reach::Test, ..Subschema::in_place(node, label) }
    }

    fn within(node: NodeId, label: impl Into<String>, reach: Reach) -> Subschema {
        let segment = if let Reach::Named(name) = &reach { pointer_segment(name).into() } else { "*".into() };
        Subschema { segment: Some(segment), reach, ..Subschema::in_place(node, label) }
    }
}

/// The target of a reference comes first, and the rest in the order of the text.
pub fn all_below(schema: &Compiled, node: NodeId) -> Vec<Subschema> {
    let rules = schema[node].rules.iter().enumerate();
    let mut below: Vec<_> = rules.flat_map(|(position, rule)| subschemas(schema, rule, position)).collect();
    let start_within =
        |source: Value| if schema[node].source.contains(source) { source.range().start } else { 0 };
    below.order_by_key(|subschema| start_within(schema[subschema.node].source));
    below
}

/// Whether the rule has a subschema to explain.
pub fn has_any(schema: &Compiled, rule: &Rule) -> bool {
    match rule {
        // Not listed only to be counted, since a wide definition can be used many times.
        Rule::Members(members) if members.properties.iter().any(|(_, own)| own.schema.is_some()) => true,
        Rule::Union(..) | Rule::AllOf(_) => true,
        _ => !subschemas(schema, rule, 0).is_empty(),
    }
}

/// `position` is the rule's among those of its schema.
fn subschemas(schema: &Compiled, rule: &Rule, position: usize) -> Vec<Subschema> {
    let numbered = |nodes: &[NodeId], noun: &str| -> Vec<Subschema> {
        let label = |index: usize, node| match branch_name(schema, node) {
            Some(name) => format!("{name} ({noun} {})", index + 1),
            None => format!("{noun} {}", index + 1),
        };
        nodes.iter().enumerate().map(|(index, &node)| Subschema::in_place(node, label(index, node))).collect()
    };
    let rest = |node: Option<NodeId>, label: &str| {
        node.filter(|&node| !schema[node].is_never()).map(|node| Subschema::within(node, label, Reach::Rest))
    };
    match rule {
        Rule::Ref(link) | Rule::DynamicRef(link, _) => {
            schema.target(*link).map(|node| Subschema::in_place(node, "and also")).into_iter().collect()
        }
        Rule::AllOf(all) => numbered(all, "part"),
        Rule::Union(_, branches) => {
            let branch =
                |(index, option)| Subschema { reach: Reach::Branch { rule: position, index }, ..option };
            numbered(branches, "option").into_iter().enumerate().map(branch).collect()
        }
        Rule::Not(node) => vec![Subschema::test(*node, "must not be")],
        Rule::If { condition, then, otherwise } => {
            let clauses = [(*then, "then"), (*otherwise, "otherwise")];
            let clauses =
                clauses.into_iter().filter_map(|(node, label)| Some(Subschema::in_place(node?, label)));
            [Subschema::test(*condition, "if")].into_iter().chain(clauses).collect()
        }
        Rule::Items(items) => {
            let item = |(index, &node): (usize, _)| {
                Subschema::within(node, format!("item {index}"), Reach::Named(index.to_string()))
            };
            let others = if items.prefix.is_empty() { "each item" } else { "each later item" };
            items.prefix.iter().enumerate().map(item).chain(rest(items.rest, others)).collect()
        }
        Rule::Contains { schema, .. } => vec![Subschema::within(*schema, MATCHING_ITEM, Reach::Test)],
        Rule::Members(members) => {
            let named = members.properties.iter().filter_map(|(name, property)| {
                let name = wtf8::lossy(name);
                Some(Subschema {
                    is_required: Some(property.is_required),
                    ..Subschema::within(property.schema?, &*name, Reach::Named(name.to_string()))
                })
            });
            let matched = members.patterns.iter().map(|(pattern, node)| {
                Subschema::within(
                    *node,
                    format!("each key matching /{}/", pattern.written.to_text()),
                    Reach::Matching,
                )
            });
            named.chain(matched).chain(rest(members.additional, "each other property")).collect()
        }
        Rule::PropertyNames(node) => vec![Subschema::test(*node, "each key")],
        Rule::DependentSchema { trigger, schema } => {
            vec![Subschema::in_place(*schema, format!("with {}", shown(*trigger)))]
        }
        Rule::Unevaluated(_, node) => rest(Some(*node), "anything left").into_iter().collect(),
        _ => Vec::new(),
    }
}
