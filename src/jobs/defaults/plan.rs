//! What a value's schemas say of its members and items, whatever the value is. The rows of a list share one plan.

use super::member_rules::MemberRules;
use crate::phrases::{quoted, shown};
use crate::schema::{Compiled, Items, NameTable, Node, NodeId};
use crate::text::json::{Equality, Exact, Value};

/// Each pair is for the schemas that surely apply, and for those in branches that the value does not decide.
pub struct Plan<'s, 'a> {
    pub items: [Vec<&'s Items>; 2],
    pub members: [MemberRules<'s, 'a>; 2],
    /// For each property that has a default, or why it cannot be used.
    pub defaults: NameTable<'a, Result<Filling<'a>, String>>,
    /// The schemas have a union or a condition, so the next value with the same ones may need another plan.
    pub has_choices: bool,
    /// The names and schemas that were looked at.
    pub size: usize,
}

pub struct Filling<'a> {
    pub default: Value<'a>,
    /// What to tell the user of the edit.
    pub reason: String,
}

impl<'s, 'a> Plan<'s, 'a> {
    /// The plan is not whole if its `size` is above `most`.
    pub fn new(
        schema: &'s Compiled<'a>,
        nodes: [Vec<&'s Node<'a>>; 2],
        has_choices: bool,
        most: usize,
    ) -> Self {
        let members = nodes.each_ref().map(|nodes| MemberRules::of(nodes));
        let [sure, undecided] = &members;
        let (mut defaults, mut size) = (NameTable::with_capacity(0), 1 + nodes[0].len() + nodes[1].len());
        let only_undecided = undecided.named.iter().filter(|(name, _)| sure.named.get(name).is_none());
        for (name, _) in sure.named.iter().chain(only_undecided) {
            if size > most {
                break;
            }
            if let Some(default) =
                default_for(schema, sure.declared(name), undecided.declared(name), &mut size)
            {
                let reason =
                    |default| format!("Added {} with its default, {}.", quoted(name), shown(default));
                defaults.push(name, default.map(|default| Filling { default, reason: reason(default) }));
            }
        }
        let items = nodes.map(|nodes| nodes.into_iter().filter_map(Node::items).collect());
        Plan { items, members, defaults, has_choices, size }
    }

    pub fn names(&self, name: &[u8]) -> bool {
        self.members.iter().any(|rules| rules.named.get(name).is_some())
    }
}

/// The default that these schemas of a property give, if any does, or why it cannot be used.
fn default_for<'a>(
    schema: &Compiled<'a>,
    sure: &[NodeId],
    undecided: &[NodeId],
    size: &mut usize,
) -> Option<Result<Value<'a>, String>> {
    *size += 1;
    let mut default_of = |node: &Node<'a>| {
        *size += 1;
        node.source.get("default")
    };
    let defaults: Vec<_> = schema.always_with(sure.iter().copied()).filter_map(&mut default_of).collect();
    let Some(&first) = defaults.first() else {
        let in_branches: Vec<_> =
            schema.possibly_with([sure, undecided].concat()).filter_map(default_of).collect();
        let default = shown(*in_branches.first()?);
        return Some(Err(format!("The default {default} is in a branch that the data does not decide.")));
    };
    Some(match defaults[1..].iter().find(|&&other| !Exact::equal(first, other)) {
        Some(&other) => Err(format!("The defaults {} and {} conflict.", shown(first), shown(other))),
        None => Ok(first),
    })
}
