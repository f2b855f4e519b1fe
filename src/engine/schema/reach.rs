//! What a compiled schema leads to and allows, as far as that shows without an answer.

use hashbrown::HashSet;

use super::{Compiled, Members, Node, NodeId, Rule, Types};
use crate::text::json::{Kind, Member, Value};

/// How far `kinds` looks. It only steers advice, so a rough answer for a tangled schema will do.
const KINDS_VISITS: usize = 256;
const FEW_NODES: usize = 32;

impl<'a> Compiled<'a> {
    /// Calls `visit` on each schema that this one applies to the same value.
    pub(crate) fn each_in_place(&self, node: NodeId, mut visit: impl FnMut(NodeId)) {
        for rule in &self[node].rules {
            match rule {
                Rule::Ref(link) | Rule::DynamicRef(link, _) => {
                    self.target(*link).into_iter().for_each(&mut visit)
                }
                Rule::AllOf(schemas) | Rule::Union(_, schemas) => {
                    schemas.iter().copied().for_each(&mut visit)
                }
                Rule::Not(schema) | Rule::DependentSchema { schema, .. } => visit(*schema),
                Rule::If { condition, then, otherwise } => {
                    [Some(*condition), *then, *otherwise].into_iter().flatten().for_each(&mut visit);
                }
                _ => {}
            }
        }
    }

    /// Calls `visit` on each schema that this one applies to a part of the value.
    pub(crate) fn each_within(&self, node: NodeId, mut visit: impl FnMut(NodeId)) {
        for rule in &self[node].rules {
            match rule {
                Rule::Items(items) => items.schemas().for_each(&mut visit),
                Rule::Members(members) => {
                    let named = members.properties.iter().filter_map(|(_, property)| property.schema);
                    let matched = members.patterns.iter().map(|(_, schema)| *schema);
                    named.chain(matched).chain(members.additional).for_each(&mut visit);
                }
                Rule::Contains { schema, .. }
                | Rule::PropertyNames(schema)
                | Rule::Unevaluated(_, schema) => visit(*schema),
                _ => {}
            }
        }
    }

    /// Every node that some answer could reach.
    pub(super) fn reachable(&self) -> HashSet<NodeId> {
        let dynamic = self.resources.iter().flat_map(|resource| resource.dynamic_anchors.values().copied());
        let reached = closure(dynamic.chain([Self::ROOT]), |node, add| {
            self.each_in_place(node, &mut *add);
            self.each_within(node, add);
        });
        reached.into_iter().collect()
    }

    /// The nodes and those that always apply with them, through `$ref` and `allOf`.
    pub fn always_with(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> impl Iterator<Item = &Node<'a>> + Clone {
        let nodes = closure(nodes, |node, add| {
            for rule in &self[node].rules {
                match rule {
                    Rule::Ref(link) | Rule::DynamicRef(link, _) => {
                        self.target(*link).into_iter().for_each(&mut *add)
                    }
                    Rule::AllOf(schemas) => schemas.iter().copied().for_each(&mut *add),
                    _ => {}
                }
            }
        });
        nodes.into_iter().map(|node| &self[node])
    }

    /// The nodes and all that may apply with them, through unions and conditions too.
    pub fn possibly_with(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> impl Iterator<Item = &Node<'a>> + Clone {
        closure(nodes, |node, add| self.each_in_place(node, add)).into_iter().map(|node| &self[node])
    }

    pub fn possibly_at_root(&self) -> Vec<NodeId> {
        closure([Self::ROOT], |node, add| self.each_in_place(node, add))
    }

    /// All that may apply to the member with this key, or without one to any item, of a value under these nodes.
    pub fn possibly_for_part(&self, nodes: &[NodeId], key: Option<Value>) -> Vec<NodeId> {
        let mut direct = Vec::new();
        for rule in nodes.iter().flat_map(|&node| &self[node].rules) {
            match (rule, key) {
                (Rule::Members(members), Some(key)) => direct.extend(members.schemas_for(key)),
                (Rule::Items(items), None) => direct.extend(items.schemas()),
                _ => {}
            }
        }
        closure(direct, |node, add| self.each_in_place(node, add))
    }

    /// Whether the rule asks something of members or items. `"additionalProperties": true` and `"items": {}` do not.
    pub fn describes_inside(&self, rule: &Rule) -> bool {
        let asks = |node: NodeId| self[node].types != Types::ANY || !self[node].rules.is_empty();
        match rule {
            Rule::Members(members) => {
                members.properties.len() > 0
                    || !members.patterns.is_empty()
                    || members.additional.is_some_and(asks)
            }
            Rule::Items(items) => items.schemas().any(asks),
            _ => false,
        }
    }

    /// The kinds of value that can pass, as far as `type`, `const` and `enum` tell.
    pub fn kinds(&self, node: NodeId) -> Types {
        self.kinds_within(node, &mut (0..KINDS_VISITS))
    }

    /// Each visit takes one number from `visits`, and none is made once they run out.
    fn kinds_within(&self, node: NodeId, visits: &mut std::ops::Range<usize>) -> Types {
        let mut kinds = self[node].types.with_integers();
        if visits.next().is_none() {
            return kinds;
        }
        for rule in &self[node].rules {
            let mut of = |node: &NodeId| self.kinds_within(*node, visits);
            kinds = kinds
                & match rule {
                    Rule::Never => Types::NONE,
                    Rule::Const(value) => Types::of(value.kind()).with_integers(),
                    Rule::Enum(_, kinds) => kinds.with_integers(),
                    Rule::Ref(link) => self.target(*link).as_ref().map_or(Types::ANY, of),
                    Rule::AllOf(schemas) => schemas.iter().fold(Types::ANY, |all, schema| all & of(schema)),
                    Rule::Union(_, schemas) => {
                        schemas.iter().fold(Types::NONE, |any, schema| any | of(schema))
                    }
                    _ => Types::ANY,
                };
        }
        kinds
    }

    /// What the root is meant to be. A schema with `properties` and no `type` still means an object.
    pub fn intended_kinds(&self) -> Types {
        let kinds = self.kinds(Self::ROOT);
        let mut hinted = Types::NONE;
        for node in self.possibly_with([Self::ROOT]) {
            if node.members().is_some() {
                hinted = hinted | Types::of(Kind::Object);
            }
            if node.items().is_some() {
                hinted = hinted | Types::of(Kind::Array);
            }
        }
        if kinds == Types::ANY && hinted != Types::NONE { hinted } else { kinds }
    }

    /// Whether some subschema, at any level, names every key of this object and allows its value's kind.
    pub fn has_subschema_like(&self, object: Value) -> bool {
        let allows = |members: &Members, member: Member| {
            let property = members.properties.get(member.name());
            property.is_some_and(|property| {
                property.schema.is_none_or(|node| self.kinds(node).has_some(member.value.kind()))
            })
        };
        let mut objects = self.nodes.iter().filter_map(Node::members);
        object.is(Kind::Object)
            && object.len() > 0
            && objects.any(|members| object.members().all(|member| allows(members, member)))
    }

    /// Every name in any `properties`.
    pub fn property_names(&self) -> HashSet<&'a [u8]> {
        let properties =
            self.nodes.iter().filter_map(Node::members).flat_map(|members| members.properties.iter());
        properties.map(|(name, _)| name).collect()
    }
}

/// The starting nodes and all that `next` leads to, each once, nearest first.
fn closure(
    start: impl IntoIterator<Item = NodeId>,
    next: impl Fn(NodeId, &mut dyn FnMut(NodeId)),
) -> Vec<NodeId> {
    let mut found: Vec<NodeId> = start.into_iter().collect();
    let mut seen = HashSet::new();
    let mut done = 0;
    while let Some(&node) = found.get(done) {
        done += 1;
        next(node, &mut |node| {
            // Most nodes lead to a few others at most, and so need no set.
            if seen.is_empty() && found.len() > FEW_NODES {
                seen.extend(found.iter().copied());
            }
            let is_new = if seen.is_empty() { !found.contains(&node) } else { seen.insert(node) };
            if is_new {
                found.push(node);
            }
        });
    }
    found
}
