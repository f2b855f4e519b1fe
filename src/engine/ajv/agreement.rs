//! Tells where Ajv is sure to accept whatever the specification accepts, so that a valid answer needs no second walk.
//!
//! Most schemas use nothing on which the two differ. Whatever is not listed here as safe gets both walks.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::javascript::is_inherited;
use crate::schema::{Compiled, Keyword, Node, NodeId, Rule};
use crate::text::json::Value;

/// Ajv remembers no result and can run out of stack, so with its references written out, the schema must stay this small.
const MOST_NODES: usize = 20_000;
const MOST_DEPTH: usize = 100;
/// Every short number is below this, so a greater bound may round as it likes.
const BEYOND_SHORT_NUMBERS: f64 = 1e15;

/// Holds for a schema that Ajv compiles.
pub struct Agreement {
    /// In bytes. On a longer string, a pattern might hang JavaScript's engine, even in a branch that does not count.
    longest_string: usize,
}

impl Agreement {
    pub fn of(schema: &Compiled) -> Option<Agreement> {
        let mut survey = Survey {
            schema,
            known: vec![None; schema.node_count()],
            longest_string: usize::MAX,
            has_references: false,
        };
        if !schema.is_plain_2020() || !schema.is_one_resource() {
            return None;
        }
        survey.node(Compiled::ROOT, 0)?;
        // Ajv takes an `$id` for a new base wherever it stands, also where the specification sees no schema.
        static ID: LazyLock<Finder> = LazyLock::new(|| Finder::new("$id"));
        let root = schema.source();
        let has_inner_id = || root.mentions(&ID) > usize::from(root.get("$id").is_some());
        (!survey.has_references || !has_inner_id())
            .then_some(Agreement { longest_string: survey.longest_string })
    }

    /// Ajv rounds numbers, which changes nothing while they are short.
    pub fn covers(&self, answer: Value) -> bool {
        answer.has_only_short_leaves(self.longest_string)
    }
}

/// What is known of a subschema, with all that it leads to.
#[derive(Clone, Copy)]
struct Summary {
    nodes: usize,
    depth: usize,
    /// Ajv may accept more than the specification does. That is harmless, unless a pass can make something else fail.
    is_lenient: bool,
}

struct Survey<'s, 'a> {
    schema: &'s Compiled<'a>,
    /// By node.
    known: Vec<Option<Summary>>,
    longest_string: usize,
    has_references: bool,
}

impl Survey<'_, '_> {
    /// Nothing if Ajv may differ. A recursive schema ends here too, since it has no greatest depth.
    fn node(&mut self, id: NodeId, depth: usize) -> Option<Summary> {
        let (schema, mut own) = (self.schema, Summary { nodes: 1, depth: 1, is_lenient: false });
        let node = &schema[id];
        if node.rules.is_empty() {
            return Some(own);
        } else if let Some(known) = self.known[id.index()] {
            return Some(known);
        } else if depth == MOST_DEPTH {
            return None;
        }
        let mut can_invert = false;
        for rule in &node.rules {
            self.is_safe(node, rule).then_some(())?;
            can_invert |= matches!(rule, Rule::Not(_) | Rule::If { .. } | Rule::Union(Keyword::OneOf, _));
            // On an empty or short value Ajv may skip the keywords after these, and some twins are none to it.
            own.is_lenient |= matches!(rule, Rule::UniqueItems | Rule::PropertyNames(_))
                || matches!(rule, Rule::Items(items) if !items.prefix.is_empty());
        }
        let mut is_safe = true;
        let mut add = |child| match is_safe.then(|| self.node(child, depth + 1)).flatten() {
            Some(child) if !(can_invert && child.is_lenient) => {
                own.nodes += child.nodes;
                own.depth = own.depth.max(child.depth + 1);
                own.is_lenient |= child.is_lenient;
                is_safe = own.nodes <= MOST_NODES && own.depth <= MOST_DEPTH;
            }
            _ => is_safe = false,
        };
        schema.each_in_place(id, &mut add);
        schema.each_within(id, &mut add);
        self.known[id.index()] = is_safe.then_some(own);
        self.known[id.index()]
    }

    /// Of the rule itself, without its subschemas.
    fn is_safe(&mut self, node: &Node, rule: &Rule) -> bool {
        let is_plain_name = |name: &[u8]| !name.is_empty() && !is_inherited(name);
        let is_plain_key = |key: Value| key.string().is_some_and(is_plain_name);
        let is_plain_value =
            |value: Value| value.has_only_short_leaves(usize::MAX) && !value.any_key(&is_inherited);
        match rule {
            Rule::Never
            | Rule::Size { .. }
            | Rule::FormatAnnotation(_)
            | Rule::AllOf(_)
            | Rule::Union(..)
            | Rule::Not(_)
            | Rule::If { .. }
            | Rule::Items(_)
            | Rule::UniqueItems
            | Rule::PropertyNames(_) => true,
            Rule::Ref(_) => {
                self.has_references = true;
                let pointer = node.source.get("$ref").and_then(Value::string).unwrap_or_default();
                pointer.starts_with(b"#/")
                    && !pointer.ends_with(b"/")
                    && !pointer[1..].iter().any(|byte| b"%#".contains(byte))
            }
            Rule::Const(value) => is_plain_value(*value),
            Rule::Enum(values, _) => is_plain_value(values.list),
            Rule::Bound { limit, double, .. } => limit.is_short() || double.abs() >= BEYOND_SHORT_NUMBERS,
            Rule::MultipleOf(divisor, _) => divisor.is_small_integer(),
            Rule::Pattern(pattern) => {
                self.longest_string = self.longest_string.min(pattern.harmless_length());
                true
            }
            Rule::Members(members) => {
                for (pattern, _) in &members.patterns {
                    self.longest_string = self.longest_string.min(pattern.harmless_length());
                }
                // Ajv can throw where it marks a key as matched, after a branch or a reference.
                let may_throw =
                    !members.patterns.is_empty() && members.additional.is_none() && node.rules.len() > 1;
                !may_throw
                    && members.properties.iter().all(|(name, _)| is_plain_name(name))
                    && members.patterns.iter().all(|(pattern, _)| is_plain_key(pattern.written))
            }
            Rule::DependentNames { trigger, names, .. } => {
                is_plain_key(*trigger) && names.items().all(is_plain_key)
            }
            Rule::DependentSchema { trigger, .. } => is_plain_key(*trigger),
            Rule::DynamicRef(..) | Rule::Format(_) | Rule::Contains { .. } | Rule::Unevaluated(..) => false,
        }
    }
}
