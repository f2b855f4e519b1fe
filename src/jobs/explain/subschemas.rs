//! The schemas directly below a rule, each with its role.

use crate::phrases::shown;
use crate::report::advice::branch_name;
use crate::schema::{Compiled, NodeId, Rule};
use crate::text::json::{pointer_segment, wtf8};

/// The role of the schema in `contains`, which holds for some items and not for each.
pub const MATCHING_ITEM: &str = "a matching item";

/// A subschema, and its role under its parent.
pub struct Subschema {
    pub node: NodeId,
    pub label: String,
    /// The step into the data. Absent if it is about the same value.
    pub segment: Option<String>,
    pub is_required: Option<bool>,
}

impl Subschema {
    pub fn in_place(node: NodeId, label: impl Into<String>) -> Subschema {
        Subschema { node, label: label.into(), segment: None, is_required: None }
    }

    fn within(node: NodeId, label: impl Into<String>, segment: impl Into<String>) -> Subschema {
        Subschema { segment: Some(segment.into()), ..Subschema::in_place(node, label) }
    }
}

pub fn subschemas(schema: &Compiled, rule: &Rule) -> Vec<Subschema> {
    let numbered = |nodes: &[NodeId], noun: &str| -> Vec<Subschema> {
        let label = |index: usize, node| match branch_name(schema, node) {
            Some(name) => format!("{name} ({noun} {})", index + 1),
            None => format!("{noun} {}", index + 1),
        };
        nodes.iter().enumerate().map(|(index, &node)| Subschema::in_place(node, label(index, node))).collect()
    };
    let rest = |node: Option<NodeId>, label: &str| {
        node.filter(|&node| !schema[node].is_never()).map(|node| Subschema::within(node, label, "*"))
    };
    match rule {
        Rule::Ref(link) | Rule::DynamicRef(link, _) => {
            schema.target(*link).map(|node| Subschema::in_place(node, "and also")).into_iter().collect()
        }
        Rule::AllOf(all) => numbered(all, "part"),
        Rule::Union(_, branches) => numbered(branches, "option"),
        Rule::Not(node) => vec![Subschema::in_place(*node, "must not be")],
        Rule::If { condition, then, otherwise } => {
            let clauses = [(Some(*condition), "if"), (*then, "then"), (*otherwise, "otherwise")];
            clauses.into_iter().filter_map(|(node, label)| Some(Subschema::in_place(node?, label))).collect()
        }
        Rule::Items(items) => {
            let item = |(index, &node): (usize, _)| {
                Subschema::within(node, format!("item {index}"), index.to_string())
            };
            let others = if items.prefix.is_empty() { "each item" } else { "each later item" };
            items.prefix.iter().enumerate().map(item).chain(rest(items.rest, others)).collect()
        }
        Rule::Contains { schema, .. } => vec![Subschema::within(*schema, MATCHING_ITEM, "*")],
        Rule::Members(members) => {
            let named = members.properties.iter().filter_map(|(name, property)| {
                let name = wtf8::lossy(name);
                Some(Subschema {
                    is_required: Some(property.is_required),
                    ..Subschema::within(property.schema?, &*name, pointer_segment(&name))
                })
            });
            let matched = members.patterns.iter().map(|(pattern, node)| {
                Subschema::within(*node, format!("each key matching /{}/", pattern.written.to_text()), "*")
            });
            named.chain(matched).chain(rest(members.additional, "each other property")).collect()
        }
        Rule::PropertyNames(node) => vec![Subschema::in_place(*node, "each key")],
        Rule::DependentSchema { trigger, schema } => {
            vec![Subschema::in_place(*schema, format!("with {}", shown(*trigger)))]
        }
        Rule::Unevaluated(_, node) => rest(Some(*node), "anything left").into_iter().collect(),
        _ => Vec::new(),
    }
}
