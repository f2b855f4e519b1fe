//! Which schemas apply to each member of an object.

use hashbrown::HashSet;

use crate::schema::{Members, NameTable, Node, NodeId};
use crate::text::json::Member;

/// What some schemas say of an object's members, gathered so that a name is looked up once and not in each.
pub struct MemberRules<'s, 'a> {
    /// The schemas of each name.
    pub named: NameTable<'a, Vec<NodeId>>,
    /// The rules that may apply to a member that they do not name.
    pub open: Vec<&'s Members<'a>>,
}

impl<'s, 'a> MemberRules<'s, 'a> {
    pub fn of(nodes: &[&'s Node<'a>]) -> Self {
        let all = nodes.iter().filter_map(|node| node.members());
        let mut named =
            NameTable::<Vec<_>>::with_capacity(all.clone().map(|members| members.properties.len()).sum());
        for (name, property) in all.clone().flat_map(|members| members.properties.iter()) {
            let place = named.find(name, 0).unwrap_or_else(|| named.push(name, Vec::new()));
            named[place].extend(property.schema);
        }
        let open =
            all.filter(|members| members.additional.is_some() || !members.patterns.is_empty()).collect();
        MemberRules { named, open }
    }

    pub fn declared(&self, name: &[u8]) -> &[NodeId] {
        self.named.get(name).map_or(&[], Vec::as_slice)
    }

    /// The rules and patterns that [`Self::schemas_for`] tries on each member.
    pub fn tries(&self) -> usize {
        self.open.iter().map(|members| 1 + members.patterns.len()).sum()
    }

    pub fn schemas_for(&self, member: Member) -> Vec<NodeId> {
        let mut schemas = self.declared(member.name()).to_vec();
        schemas.extend(self.open.iter().flat_map(|members| members.schemas_for(member.key)));
        if schemas.len() > 1 {
            let mut seen = HashSet::new();
            schemas.retain(|&schema| seen.insert(schema));
        }
        schemas
    }
}
