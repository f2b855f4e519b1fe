//! The keywords that Ajv acts on, in the order that it does.

use super::javascript::{is_inherited, is_truthy};
use super::{NoVerdict, SchemaFault, Unbuilt};
use crate::schema::Keyword::{self, *};
use crate::schema::{KeywordSet, Types, ValueShape};
use crate::text::json::{Kind, Value};

pub struct KeywordGroup {
    pub kind: Option<Kind>,
    pub order: &'static [Keyword],
    pub keywords: KeywordSet,
}

const fn group(kind: Option<Kind>, order: &'static [Keyword]) -> KeywordGroup {
    KeywordGroup { kind, order, keywords: KeywordSet::of(order) }
}

#[rustfmt::skip]
pub static GROUPS: [KeywordGroup; 5] = [
    group(None, &[
        DynamicAnchor, DynamicRef, RecursiveAnchor, RecursiveRef, Comment, LegacyId, Ref, Type, Nullable,
        Const, Enum, Not, AnyOf, OneOf, AllOf, If, Then, Else,
    ]),
    group(Some(Kind::Number), &[Maximum, Minimum, ExclusiveMaximum, ExclusiveMinimum, MultipleOf, Format]),
    group(Some(Kind::String), &[MaxLength, MinLength, Pattern, Format]),
    group(Some(Kind::Array), &[
        MaxItems, MinItems, PrefixItems, Items, Contains, UniqueItems, MaxContains, MinContains, UnevaluatedItems,
    ]),
    group(Some(Kind::Object), &[
        MaxProperties, MinProperties, Required, PropertyNames, AdditionalProperties, Dependencies, Properties,
        PatternProperties, DependentRequired, DependentSchemas, UnevaluatedProperties,
    ]),
];

/// Whether Ajv takes this key of a schema for a keyword that it has code for.
pub fn is_active(name: &[u8]) -> bool {
    // Ajv looks the name up in a plain object, so inherited names are found too.
    match Keyword::named(name) {
        Some(keyword) => GROUPS.iter().any(|group| group.keywords.has(keyword)),
        None => is_inherited(name),
    }
}

/// `true`, or a schema with no active keyword. Ajv generates nothing for one.
pub fn is_trivial(schema: Value) -> bool {
    // Ajv throws on `null`, so it is kept for the builder to find.
    schema
        .boolean()
        .unwrap_or_else(|| !schema.is(Kind::Null) && !schema.members().any(|member| is_active(member.name())))
}

/// The type of a schema that has only that and a description.
pub fn bare_type(schema: Value) -> Option<Types> {
    let mut types = None;
    for member in schema.members() {
        match member.name() {
            b"type" => types = Some(Types::named(member.value.string()?)?),
            b"description" | b"title" | b"default" => {}
            _ => return None,
        }
    }
    types
}

/// Whether a `$ref` target is called as a unit, and not inlined.
pub fn holds_references(schema: Value) -> bool {
    schema.any_key(&|name| {
        matches!(name, b"$ref" | b"$dynamicRef" | b"$dynamicAnchor" | b"$recursiveRef" | b"$recursiveAnchor")
    })
}

/// Ajv's own check of a keyword's value, which matters where the meta-schema does not look.
pub fn check_value(keyword: Keyword, value: Value) -> Result<(), Unbuilt> {
    use Kind::{Array, Boolean, Number, Object, String};
    let (kinds, wanted): (&[Kind], _) = match (keyword, keyword.shape()) {
        (Comment | LegacyId | Const, _) => return Ok(()),
        (Type, _) => (&[String, Array], r#"["string","array"]"#),
        (AdditionalProperties | UnevaluatedItems | UnevaluatedProperties, _) => {
            (&[Boolean, Object], r#"["boolean","object"]"#)
        }
        (_, ValueShape::Schema | ValueShape::Items) => (&[Object, Boolean], r#"["object","boolean"]"#),
        (Nullable, _) | (_, ValueShape::Boolean) => (&[Boolean], r#"["boolean"]"#),
        (_, ValueShape::Text | ValueShape::Anchor) => (&[String], r#"["string"]"#),
        (_, ValueShape::List | ValueShape::Names | ValueShape::SchemaList) => (&[Array], r#"["array"]"#),
        (_, ValueShape::SchemaMap | ValueShape::NamesMap | ValueShape::SchemaOrNamesMap) => {
            (&[Object], r#"["object"]"#)
        }
        _ => (&[Number], r#"["number"]"#),
    };
    if kinds.contains(&value.kind()) {
        return Ok(());
    }
    Err(SchemaFault::IllegalValue.saying(format!("{} value must be {wanted}", keyword.name())))
}

/// The types that `type` and `nullable` allow together. None at all means that none is checked.
pub fn types(written: Option<Value>, nullable: Option<Value>) -> Result<Types, Unbuilt> {
    let types = match written.filter(|&written| is_truthy(written)) {
        Some(written) => Types::listed_in(written).ok_or_else(|| unknown_type(written))?,
        None => Types::NONE,
    };
    match nullable.map(Value::boolean) {
        Some(Some(false)) if types.has(Kind::Null) => {
            Err(SchemaFault::Nullable.saying("type: null contradicts nullable: false"))
        }
        Some(_) if types == Types::NONE => {
            Err(SchemaFault::Nullable.saying(r#""nullable" cannot be used without "type""#))
        }
        Some(Some(true)) => Ok(types | Types::of(Kind::Null)),
        _ => Ok(types),
    }
}

fn unknown_type(written: Value) -> Unbuilt {
    let printed = |name: Value| match name.kind() {
        Kind::Object => Some("[object Object]".into()),
        _ => name.as_str().map(String::from),
    };
    let names: Option<Vec<_>> = if written.is(Kind::Array) {
        written.items().map(printed).collect()
    } else {
        printed(written).map(|name| vec![name])
    };
    let Some(names) = names else { return NoVerdict::Unmodelled("a type that is not a name").into() };
    SchemaFault::IllegalValue.saying(format!("type must be JSONType or JSONType[]: {}", names.join(",")))
}
