//! From a schema object's legal keywords to its node's rules.

use std::sync::Arc;

use super::Compiler;
use crate::limits::{self, Limit};
use crate::schema::node::Property;
use crate::schema::{
    Draft, Format, IssueKind, Items, Keyword, KeywordSet, Keywords, Members, NameTable, NodeId, Pattern,
    PatternFault, Rule, Types, uri,
};
use crate::text::json::{Kind, Member, Value, ValueSet};

const ITEM_KEYWORDS: KeywordSet = KeywordSet::of(&[Keyword::PrefixItems, Keyword::Items]);
const MEMBER_KEYWORDS: KeywordSet = KeywordSet::of(&[
    Keyword::Properties,
    Keyword::PatternProperties,
    Keyword::AdditionalProperties,
    Keyword::Required,
]);

impl<'a> Compiler<'a, '_> {
    pub(super) fn add_rules(&mut self, keywords: &Keywords<'a>, node: NodeId) {
        let mut rules = Vec::new();
        for (keyword, value) in keywords.iter() {
            match keyword {
                Keyword::Dependencies | Keyword::DependentRequired | Keyword::DependentSchemas => {
                    if keyword == Keyword::Dependencies && self.dialect_at(node).draft >= Draft::V2019 {
                        self.note(IssueKind::Dependencies, value);
                    }
                    rules.extend(value.members().map(|entry| self.dependency(keyword, entry, node)));
                }
                _ => rules.extend(self.rule(keyword, keywords, node)),
            }
        }
        if keywords.present.meets(ITEM_KEYWORDS) {
            rules.push(Rule::Items(self.items(keywords, node)));
        }
        if keywords.present.meets(MEMBER_KEYWORDS) {
            rules.push(Rule::Members(Box::new(self.members(keywords, node))));
        }
        for keyword in [Keyword::UnevaluatedItems, Keyword::UnevaluatedProperties] {
            rules.extend(
                keywords.get(keyword).map(|schema| Rule::Unevaluated(keyword, self.child(schema, node))),
            );
        }
        let types = self.types(keywords);
        let node = &mut self.compiled.nodes[node.0 as usize];
        node.has_unevaluated = matches!(rules.last(), Some(Rule::Unevaluated(..)));
        node.types = types;
        node.rules = rules;
    }

    fn child(&mut self, schema: Value<'a>, parent: NodeId) -> NodeId {
        self.subschema(schema, self.compiled[parent].resource)
    }

    fn children(&mut self, schemas: Value<'a>, parent: NodeId) -> Vec<NodeId> {
        schemas.values().map(|schema| self.child(schema, parent)).collect()
    }

    fn types(&mut self, keywords: &Keywords<'a>) -> Types {
        let types = keywords.get(Keyword::Type).and_then(Types::listed_in).unwrap_or(Types::ANY);
        let Some(nullable) = keywords.get(Keyword::Nullable).filter(|value| value.boolean() == Some(true))
        else {
            return types;
        };
        self.note(
            if keywords.has(Keyword::Type) { IssueKind::Nullable } else { IssueKind::NullableWithoutType },
            nullable,
        );
        types | Types::of(Kind::Null)
    }

    /// The rule that a keyword makes, if it makes one of its own.
    fn rule(&mut self, keyword: Keyword, keywords: &Keywords<'a>, node: NodeId) -> Option<Rule<'a>> {
        let value = keywords.get(keyword)?;
        let max_size = |of| Some(Rule::Size { keyword, of, limit: count(value)?, is_upper: true });
        let min_size = |of| Some(Rule::Size { keyword, of, limit: count(value)?, is_upper: false });
        let bound = |is_exclusive| {
            Some(Rule::Bound {
                keyword,
                limit: value.number()?,
                double: value.number()?.to_f64(),
                is_upper: matches!(keyword, Keyword::Maximum | Keyword::ExclusiveMaximum),
                is_exclusive,
            })
        };
        let is_set = |flag| keywords.get(flag).and_then(Value::boolean) == Some(true);
        match keyword {
            Keyword::Ref => Some(Rule::Ref(self.link(value, node))),
            Keyword::DynamicRef | Keyword::RecursiveRef => {
                self.compiled.has_dynamic_references = true;
                let link = self.link(value, node);
                let (_, anchor) = uri::split(value.as_str().unwrap_or_default());
                Some(Rule::DynamicRef(link, anchor.as_bytes()))
            }
            Keyword::Const => Some(Rule::Const(value)),
            Keyword::Enum => {
                let kinds = value.items().fold(Types::NONE, |kinds, item| kinds | Types::of(item.kind()));
                Some(Rule::Enum(ValueSet::new(value), kinds))
            }
            // In draft 4, the exclusive keywords are flags on these two.
            Keyword::Maximum => bound(is_set(Keyword::ExclusiveMaximum)),
            Keyword::Minimum => bound(is_set(Keyword::ExclusiveMinimum)),
            Keyword::ExclusiveMaximum | Keyword::ExclusiveMinimum => bound(true),
            Keyword::MultipleOf => {
                let divisor = value.number()?.to_decimal();
                self.compiled.has_vanishing_divisor |= value.number()?.to_f64() == 0.0;
                if divisor.significant_digits() > limits::DIVISOR_DIGITS {
                    self.refuse_if_reached(node, IssueKind::Limit(Limit::DivisorDigits), value);
                }
                Some(Rule::MultipleOf(value, Box::new(divisor)))
            }
            Keyword::MaxLength => max_size(Kind::String),
            Keyword::MinLength => min_size(Kind::String),
            Keyword::MaxItems => max_size(Kind::Array),
            Keyword::MinItems => min_size(Kind::Array),
            Keyword::MaxProperties => max_size(Kind::Object),
            Keyword::MinProperties => min_size(Kind::Object),
            Keyword::Pattern => Some(Rule::Pattern(self.pattern(value, node))),
            Keyword::Format => self.format(value, node),
            Keyword::UniqueItems => is_set(keyword).then_some(Rule::UniqueItems),
            Keyword::AllOf => Some(Rule::AllOf(self.children(value, node))),
            Keyword::AnyOf | Keyword::OneOf => Some(Rule::Union(keyword, self.children(value, node))),
            Keyword::Not => Some(Rule::Not(self.child(value, node))),
            Keyword::PropertyNames => Some(Rule::PropertyNames(self.child(value, node))),
            Keyword::If => {
                let condition = self.child(value, node);
                let mut clause = |keyword| keywords.get(keyword).map(|schema| self.child(schema, node));
                Some(Rule::If { condition, then: clause(Keyword::Then), otherwise: clause(Keyword::Else) })
            }
            Keyword::Contains => Some(Rule::Contains {
                schema: self.child(value, node),
                least: keywords.get(Keyword::MinContains).and_then(count).unwrap_or(1),
                most: keywords.get(Keyword::MaxContains).and_then(count).unwrap_or(usize::MAX),
                counts_as_evaluated: self.dialect_at(node).draft == Draft::V2020,
            }),
            _ if is_idle(keyword, keywords) => {
                self.compile_idle(keyword, value, node);
                None
            }
            _ => None,
        }
    }

    /// Idle subschemas must still be legal, and references can reach them.
    fn compile_idle(&mut self, keyword: Keyword, value: Value<'a>, node: NodeId) {
        let outer = self.is_beyond_the_draft;
        self.is_beyond_the_draft |= !self.dialect_at(node).keywords.has(keyword);
        keyword.shape().each_subschema(value, |schema| _ = self.child(schema, node));
        self.is_beyond_the_draft = outer;
    }

    fn dependency(&mut self, keyword: Keyword, entry: Member<'a>, node: NodeId) -> Rule<'a> {
        if entry.value.is(Kind::Array) && keyword != Keyword::DependentSchemas {
            Rule::DependentNames { keyword, trigger: entry.key, names: entry.value }
        } else {
            Rule::DependentSchema { trigger: entry.key, schema: self.child(entry.value, node) }
        }
    }

    fn items(&mut self, keywords: &Keywords<'a>, node: NodeId) -> Items {
        let (prefix, rest_keyword) = match tuple(keywords) {
            Some(list) => (Some(list), Keyword::AdditionalItems),
            None => (keywords.get(Keyword::PrefixItems), Keyword::Items),
        };
        Items {
            prefix: prefix.map(|list| self.children(list, node)).unwrap_or_default(),
            rest: keywords.get(rest_keyword).map(|schema| self.child(schema, node)),
            rest_keyword,
        }
    }

    fn members(&mut self, keywords: &Keywords<'a>, node: NodeId) -> Members<'a> {
        let entries = |keyword| keywords.get(keyword).into_iter().flat_map(Value::members);
        let mut properties =
            NameTable::with_capacity(keywords.get(Keyword::Properties).map_or(0, Value::len));
        for entry in entries(Keyword::Properties) {
            properties.push(
                entry.name(),
                Property { schema: Some(self.child(entry.value, node)), is_required: false },
            );
        }
        let required = keywords.get(Keyword::Required);
        let mut likely = 0;
        for name in required.into_iter().flat_map(Value::items).filter_map(Value::string) {
            let found = properties.find(name, likely);
            let place =
                found.unwrap_or_else(|| properties.push(name, Property { schema: None, is_required: true }));
            properties[place].is_required = true;
            likely = place + 1;
        }
        Members {
            properties,
            required_count: required.map_or(0, Value::len),
            patterns: entries(Keyword::PatternProperties)
                .map(|entry| (self.pattern(entry.key, node), self.child(entry.value, node)))
                .collect(),
            additional: keywords.get(Keyword::AdditionalProperties).map(|schema| self.child(schema, node)),
            sketches: Default::default(),
        }
    }

    fn pattern(&mut self, written: Value<'a>, node: NodeId) -> Arc<Pattern<'a>> {
        let pattern = self.patterns.get(written);
        match pattern.fault {
            None => {}
            Some(PatternFault::TooLarge) => {
                self.refuse_if_reached(node, IssueKind::Limit(Limit::PatternSize), written)
            }
            Some(fault) if pattern.is_readable() => self.note(IssueKind::LoosePattern(fault), written),
            Some(fault) => self.refuse_if_reached(node, IssueKind::BrokenPattern(fault), written),
        }
        pattern
    }

    fn format(&mut self, name: Value<'a>, node: NodeId) -> Option<Rule<'a>> {
        let is_on = self.settings.checks_formats || self.dialect_at(node).asserts_formats;
        let format = name.as_str().and_then(Format::named);
        if is_on && format.is_some() {
            return format.map(Rule::Format);
        }
        if self.is_in_meta_schema {
            return None;
        }
        self.compiled.unchecked_formats.push(name);
        format.map(Rule::FormatAnnotation)
    }
}

/// Whether the keyword has subschemas that apply to no value, as those in `$defs`.
fn is_idle(keyword: Keyword, keywords: &Keywords) -> bool {
    match keyword {
        Keyword::Defs | Keyword::Definitions | Keyword::ContentSchema => true,
        Keyword::Then | Keyword::Else => !keywords.has(Keyword::If),
        Keyword::AdditionalItems => tuple(keywords).is_none(),
        _ => false,
    }
}

/// `items` as a list, the older drafts' `prefixItems`.
fn tuple<'a>(keywords: &Keywords<'a>) -> Option<Value<'a>> {
    keywords.get(Keyword::Items).filter(|items| items.is(Kind::Array))
}

/// A count too large for `usize` saturates, and no real length reaches it.
fn count(value: Value) -> Option<usize> {
    value.number().map(|number| number.to_f64() as usize)
}
