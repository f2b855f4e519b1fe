//! Where each definition is explained, when several references lead to it.

use std::collections::VecDeque;

use hashbrown::HashMap;

use super::subschemas::all_below;
use crate::schema::{Compiled, NodeId, Rule, Types};

/// One use of a schema: the schema above it, and which of that one's subschemas it is. Nothing for the root.
pub type Use = Option<(NodeId, usize)>;

/// For each schema, its use that is nearest to the root. Explaining it at its first use instead would put the
/// second class of a recursive union inside the first, the third inside the second, and so on.
pub fn nearest_uses(schema: &Compiled, most_references: usize) -> HashMap<NodeId, Use> {
    let mut uses = HashMap::new();
    let mut waiting = VecDeque::from([(Compiled::ROOT, None)]);
    while let Some((start, used)) = waiting.pop_front() {
        let node = aliases(schema, start).take(most_references + 1).last().unwrap_or(start);
        if uses.try_insert(node, used).is_ok() {
            let below = all_below(schema, node).into_iter().enumerate();
            waiting.extend(below.map(|(index, subschema)| (subschema.node, Some((node, index)))));
        }
    }
    uses
}

/// This schema, and the target of each that is nothing but a reference. It has no end if they form a cycle.
pub fn aliases(schema: &Compiled, start: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(start), |&node| match schema[node].rules[..] {
        [Rule::Ref(link) | Rule::DynamicRef(link, _)] if schema[node].types == Types::ANY => {
            schema.target(link)
        }
        _ => None,
    })
}
