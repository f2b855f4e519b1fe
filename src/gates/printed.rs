//! Finds keywords that Pydantic or Zod never generates, such as `if`. The code behind such a schema cannot be guessed.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::form::{Declared, Form, keys_of};
use super::{Doubt, GateName};
use crate::schema::Keyword::{self, *};
use crate::schema::{Compiled, KeywordSet, Keywords, NodeId, Rule};
use crate::text::json::{Paths, Value};

const ON_SCALARS: KeywordSet = KeywordSet::of(&[
    Type,
    MultipleOf,
    Maximum,
    Minimum,
    ExclusiveMaximum,
    ExclusiveMinimum,
    MaxLength,
    MinLength,
    Pattern,
]);
const ON_ARRAYS: KeywordSet =
    KeywordSet::of(&[Type, PrefixItems, Items, AdditionalItems, MinItems, MaxItems]);
const ON_MODELS: KeywordSet = KeywordSet::of(&[Type, Properties, Required, AdditionalProperties]);
const ON_MAPS: KeywordSet = KeywordSet::of(&[Type, AdditionalProperties, PropertyNames, PatternProperties]);

/// The first thing that an answer could reach and that the library would not have printed.
pub fn first_foreign(schema: &Compiled, library: GateName) -> Option<Doubt> {
    if !schema.is_usable() {
        return Some(Doubt::UnusableSchema);
    }
    let mut queue = VecDeque::from([Declared::at(schema, Compiled::ROOT)]);
    let mut seen = HashSet::new();
    while let Some(declared) = queue.pop_front() {
        let (node, form) = (&schema[declared.node], declared.form(schema));
        if let Some(keyword) = foreign_keyword(schema, declared.node, &form, library) {
            return Some(Doubt::NotPrinted { keyword, schema_path: path_of(schema, node.source) });
        }
        for inner in within(schema, declared, form) {
            // A node with several types comes once more for each of them.
            let is_narrowed = inner.node == declared.node && inner.types.len() < declared.types.len();
            if is_narrowed || seen.insert(inner.node) {
                queue.push_back(inner);
            }
        }
    }
    None
}

fn foreign_keyword(schema: &Compiled, id: NodeId, form: &Form, library: GateName) -> Option<&'static str> {
    let (node, is_zod) = (&schema[id], library == GateName::Zod);
    let keywords = Keywords::read(node.source, |_| {});
    let allowed = match form {
        Form::Never if !is_zod => return Some(if keywords.has(Not) { "not" } else { "false" }),
        Form::Intersection(_) if !is_zod => return Some("allOf"),
        Form::Model(members) if members.properties.iter().any(|(_, field)| field.schema.is_none()) => {
            return Some("required");
        }
        // Without its `discriminator`, a function of the user's picks the option.
        Form::Union(union) if !is_zod && union.is_exclusive && node.source.get("discriminator").is_none() => {
            return Some("oneOf");
        }
        Form::Listed(values) if is_zod && values.listed_values().any(Value::is_container) => {
            return Some(if keywords.has(Const) { "const" } else { "enum" });
        }
        // `z.looseRecord` prints patterns alone, and `z.record` of an enum requires all of its keys or none.
        Form::Map if is_zod && keywords.has(PatternProperties) => KeywordSet::of(&[Type, PatternProperties]),
        Form::Map if is_zod && requires_each_key(schema, id) => ON_MAPS.union(KeywordSet::of(&[Required])),
        // Each of its types is looked at in turn.
        Form::Union(_) if keywords.has(Type) => return None,
        Form::Union(union) => KeywordSet::of(&[if union.is_exclusive { OneOf } else { AnyOf }]),
        Form::Any => KeywordSet::default(),
        Form::Never => KeywordSet::of(&[Not]),
        Form::Alias(_) if keywords.has(Ref) => KeywordSet::of(&[Ref]),
        Form::Alias(_) | Form::Intersection(_) => KeywordSet::of(&[AllOf]),
        Form::Listed(_) => KeywordSet::of(&[Type, Const, Enum]),
        Form::String if is_zod => ON_SCALARS.union(KeywordSet::of(&[AllOf, AnyOf])),
        Form::Null | Form::Boolean | Form::Integer | Form::Number | Form::String => ON_SCALARS,
        Form::List(_) if !is_zod => ON_ARRAYS.union(KeywordSet::of(&[UniqueItems])),
        Form::List(_) | Form::Tuple(_) => ON_ARRAYS,
        Form::Model(_) => ON_MODELS,

        Form::Map if is_zod => ON_MAPS,
        Form::Map => ON_MAPS.union(KeywordSet::of(&[MinProperties, MaxProperties])),
    };
    let is_foreign = |keyword: &Keyword| match keyword {
        Nullable => !is_zod,
        // Pydantic 1 prints this, and leaves null out of what is optional.
        Definitions => !is_zod,
        _ => keyword.constrains() && !allowed.has(*keyword),
    };
    keywords.present.iter().find(is_foreign).map(Keyword::name)
}

fn requires_each_key(schema: &Compiled, map: NodeId) -> bool {
    let required = schema[map].members().map_or(0, |members| members.required_count);
    match keys_of(schema, map).map(|keys| keys.resolved(schema).form(schema)) {
        Some(Form::Listed(keys)) => keys.listed_count() == required,
        keys => matches!(keys, Some(Form::Union(_))),
    }
}

/// The subschemas that reading a value of this form may go on to.
fn within(schema: &Compiled, declared: Declared, form: Form) -> Vec<Declared> {
    let node = &schema[declared.node];
    let mut nodes = Vec::new();
    let mut inner = Vec::new();
    match form {
        Form::Alias(target) => inner.push(target),
        Form::Union(union) => inner = union.options,
        Form::Intersection(parts) => nodes.extend(parts),
        Form::List(items) => nodes.extend(items),
        Form::Tuple(items) => {
            nodes.extend(&items.prefix);
            nodes.extend(items.rest.filter(|&rest| !schema[rest].is_never()));
        }
        Form::Model(_) | Form::Map => {
            inner.extend(keys_of(schema, declared.node));
            if let Some(members) = node.members() {
                nodes.extend(members.properties.iter().filter_map(|(_, field)| field.schema));
                nodes.extend(members.patterns.iter().map(|(_, values)| *values));
                nodes.extend(members.additional.filter(|&rest| !schema[rest].is_never()));
            }
        }
        Form::String => {
            for rule in &node.rules {
                if let Rule::AllOf(parts) | Rule::Union(_, parts) = rule {
                    inner.extend(parts.iter().map(|&part| Declared::string_at(schema, part)));
                }
            }
        }
        _ => {}
    }
    inner.extend(nodes.into_iter().map(|node| Declared::at(schema, node)));
    inner
}

/// Nothing for a subschema of another document.
fn path_of(schema: &Compiled, subschema: Value) -> Option<String> {
    let root = schema.source();
    root.contains(subschema).then(|| format!("#{}", Paths::default().find(root, subschema).pointer()))
}
