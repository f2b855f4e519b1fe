//! A compiled schema. Nodes refer to each other by index, so recursion needs no shared pointers.

use std::sync::{Arc, OnceLock};

use hashbrown::{HashMap, HashSet};

use super::draft::Dialect;
use super::{Draft, Format, Issue, IssueKind, Keyword, NameTable, Pattern, Sketch, Supplied, Types};
use crate::limits::Limit;
use crate::text::json::{Decimal, Equality, Exact, Kind, Number, Value, ValueSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A reference's place in the list of targets, which is filled in once every node exists.
#[derive(Clone, Copy)]
pub struct LinkId(pub(super) u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ResourceId(pub(super) u32);

/// One subschema.
pub struct Node<'a> {
    pub source: Value<'a>,
    pub resource: ResourceId,
    pub types: Types,
    /// In draft 4, `1.0` is no integer.
    pub integers_are_written_whole: bool,
    /// The `unevaluated*` rules come last.
    pub rules: Vec<Rule<'a>>,
    pub has_unevaluated: bool,
}

/// What a keyword, or a few that work together, ask of a value.
pub enum Rule<'a> {
    /// The schema `false`.
    Never,
    Ref(LinkId),
    /// `$dynamicRef` with its anchor, or `$recursiveRef` with the empty one.
    DynamicRef(LinkId, &'a [u8]),
    Const(Value<'a>),
    /// The values, and their kinds.
    Enum(ValueSet<'a, Exact>, Types),
    Bound {
        keyword: Keyword,
        limit: Number<'a>,
        /// `limit` as a double, for speed. The exact digits are compared only when the doubles are equal.
        double: f64,
        is_upper: bool,
        is_exclusive: bool,
    },
    MultipleOf(Value<'a>, Box<Decimal>),
    /// The length of a string, an array or an object.
    Size {
        keyword: Keyword,
        of: Kind,
        limit: usize,
        is_upper: bool,
    },
    Pattern(Arc<Pattern<'a>>),
    Format(Format),
    /// A `format` while formats are not checked. A value that does not fit it passes, with a warning.
    FormatAnnotation(Format),
    AllOf(Vec<NodeId>),
    /// `anyOf` or `oneOf`.
    Union(Keyword, Vec<NodeId>),
    Not(NodeId),
    If {
        condition: NodeId,
        then: Option<NodeId>,
        otherwise: Option<NodeId>,
    },
    Items(Items),
    Contains {
        schema: NodeId,
        least: usize,
        most: usize,
        counts_as_evaluated: bool,
    },
    UniqueItems,
    Members(Box<Members<'a>>),
    PropertyNames(NodeId),
    DependentNames {
        keyword: Keyword,
        trigger: Value<'a>,
        names: Value<'a>,
    },
    DependentSchema {
        trigger: Value<'a>,
        schema: NodeId,
    },
    /// `unevaluatedItems` or `unevaluatedProperties`.
    Unevaluated(Keyword, NodeId),
}

/// `prefixItems` and `items`, or their older spellings.
pub struct Items {
    pub prefix: Vec<NodeId>,
    pub rest: Option<NodeId>,
    pub rest_keyword: Keyword,
}

/// `properties`, `required`, `patternProperties` and `additionalProperties`, checked in one pass.
pub struct Members<'a> {
    pub properties: NameTable<'a, Property>,
    pub required_count: usize,
    pub patterns: Vec<(Arc<Pattern<'a>>, NodeId)>,
    pub additional: Option<NodeId>,
    /// Of the properties that are not required, with their places.
    pub(super) sketches: OnceLock<Box<[(Sketch, usize)]>>,
}

pub struct Property {
    /// Absent for a name that only `required` mentions.
    pub schema: Option<NodeId>,
    pub is_required: bool,
}

/// A schema with an address of its own.
pub(super) struct Resource<'a> {
    pub base: String,
    pub dialect: Dialect,
    pub root: NodeId,
    pub anchors: HashMap<&'a [u8], NodeId>,
    /// `$recursiveAnchor` is kept here under the empty name.
    pub dynamic_anchors: HashMap<&'a [u8], NodeId>,
}

/// A document that a reference led to.
pub struct OtherDocument<'a> {
    pub address: String,
    pub root: Value<'a>,
    /// Absent for a meta-schema.
    pub supplied: Option<&'a Supplied>,
}

#[derive(Default)]
pub struct Compiled<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) links: Vec<Option<NodeId>>,
    pub(super) resources: Vec<Resource<'a>>,
    pub documents: Vec<OtherDocument<'a>>,
    pub issues: Vec<Issue<'a>>,
    /// The value of each `format` that is not checked.
    pub unchecked_formats: Vec<Value<'a>>,
    pub has_dynamic_references: bool,
    /// A `multipleOf` is so small that it rounds to zero.
    pub(super) has_vanishing_divisor: bool,
}

impl<'a> Compiled<'a> {
    pub const ROOT: NodeId = NodeId(0);

    /// The schema as it was written.
    pub fn source(&self) -> Value<'a> {
        self[Self::ROOT].source
    }

    pub fn draft(&self) -> Draft {
        self.resources[0].dialect.draft
    }

    /// Whether no subschema has an address of its own, and no other document is used.
    pub fn is_one_resource(&self) -> bool {
        self.resources.len() == 1
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Nothing only in a part of the schema that is never reached, or in one that cannot be used.
    pub fn target(&self, link: LinkId) -> Option<NodeId> {
        self.links[link.0 as usize]
    }

    /// The value of each `$ref` that leads somewhere, with the schema there.
    pub fn references(&self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        self.nodes.iter().filter_map(|node| {
            let link = node
                .rules
                .iter()
                .find_map(|rule| if let Rule::Ref(link) = rule { Some(*link) } else { None })?;
            Some((node.source.get("$ref")?, self[self.target(link)?].source))
        })
    }

    pub fn dynamic_anchor(&self, resource: ResourceId, name: &[u8]) -> Option<NodeId> {
        self.resources[resource.0 as usize].dynamic_anchors.get(name).copied()
    }

    pub fn is_usable(&self) -> bool {
        !self.issues.iter().any(|issue| issue.is_fatal)
    }

    /// Goes on without each keyword whose value is illegal or whose pattern cannot be read. That is safe only where
    /// the code that the schema came from is run too, and decides.
    pub fn skip_unreadable_keywords(&mut self) {
        let mut skipped = HashSet::new();
        for node in &mut self.nodes {
            node.rules.retain(|rule| match rule {
                Rule::Pattern(pattern) if pattern.fault.is_some() && !pattern.is_readable() => {
                    skipped.insert(pattern.written.id());
                    false
                }
                _ => true,
            });
        }
        for issue in &mut self.issues {
            issue.is_fatal &=
                !matches!(issue.kind, IssueKind::IllegalValue(..)) && !skipped.contains(&issue.at.id());
        }
    }

    /// Whether the 2020-12 meta-schema is sure to accept the schema, even with its numbers rounded as Ajv rounds them.
    pub fn is_plain_2020(&self) -> bool {
        let is_harmless = |issue: &Issue| match issue.kind {
            IssueKind::NotInDraft(keyword, _) => {
                matches!(keyword, Keyword::LegacyId | Keyword::AdditionalItems)
            }
            IssueKind::IllegalValue(..) => false,
            _ => !issue.is_fatal,
        };
        self.resources.iter().all(|resource| resource.dialect.keywords == Draft::V2020.keywords())
            && self.issues.iter().all(is_harmless)
            && !self.has_vanishing_divisor
    }

    pub fn limit(&self) -> Option<Limit> {
        self.issues.iter().find_map(|issue| match issue.kind {
            IssueKind::Limit(limit) if issue.is_fatal => Some(limit),
            _ => None,
        })
    }
}

impl<'a> std::ops::Index<NodeId> for Compiled<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id.0 as usize]
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub fn admits_type_of(&self, value: Value) -> bool {
        let is_integer =
            |n: Number| if self.integers_are_written_whole { n.is_written_whole() } else { n.is_whole() };
        self.types.admits(value, is_integer)
    }

    pub fn is_never(&self) -> bool {
        matches!(self.rules[..], [Rule::Never])
    }

    pub fn members(&self) -> Option<&Members<'a>> {
        self.rules
            .iter()
            .find_map(|rule| if let Rule::Members(members) = rule { Some(&**members) } else { None })
    }

    pub fn items(&self) -> Option<&Items> {
        self.rules.iter().find_map(|rule| if let Rule::Items(items) = rule { Some(items) } else { None })
    }
}

impl<'a> Rule<'a> {
    /// The values that `const` or `enum` allows. Other rules list none.
    pub fn listed_values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let single = if let Rule::Const(value) = self { Some(*value) } else { None };
        let list = if let Rule::Enum(set, _) = self { Some(set.list) } else { None };
        single.into_iter().chain(list.into_iter().flat_map(Value::items))
    }

    pub fn listed_count(&self) -> usize {
        if let Rule::Enum(set, _) = self { set.list.len() } else { self.listed_values().count() }
    }

    #[inline]
    pub fn lists(&self, value: Value) -> bool {
        match self {
            Rule::Const(wanted) => Exact::equal(*wanted, value),
            Rule::Enum(set, _) => set.contains(value),
            _ => false,
        }
    }
}

impl<'a> Members<'a> {
    /// The optional properties of which this key may be a misspelling, at a glance.
    #[inline(never)]
    pub fn optional_near(&self, key: Value) -> Vec<&'a [u8]> {
        let optional = (0..self.properties.len()).filter(|&place| !self.properties[place].is_required);
        let sketched = |place| (Sketch::of(self.properties.name(place)), place);
        let sketches = self.sketches.get_or_init(|| optional.map(sketched).collect());
        let written = Sketch::of(key.string().unwrap_or_default());
        let near = sketches.iter().filter(|(meant, _)| written.may_misspell(meant));
        near.map(|&(_, place)| self.properties.name(place)).collect()
    }

    /// The schemas that apply to a member with this key.
    pub fn schemas_for(&self, key: Value) -> Vec<NodeId> {
        let named = key.string().and_then(|name| self.properties.get(name)?.schema);
        let matched = self
            .patterns
            .iter()
            .filter(|(pattern, _)| pattern.matches(key).unwrap_or(false))
            .map(|(_, schema)| *schema);
        let schemas: Vec<_> = named.into_iter().chain(matched).collect();
        if schemas.is_empty() { self.additional.into_iter().collect() } else { schemas }
    }
}

impl Items {
    pub fn schemas(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.prefix.iter().copied().chain(self.rest)
    }

    pub fn schema_at(&self, index: usize) -> Option<NodeId> {
        self.prefix.get(index).copied().or(self.rest)
    }
}
