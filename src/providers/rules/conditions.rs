//! The tests and the advice that the rules of several providers share.

use std::sync::Arc;

use crate::phrases::{quoted, series};
use crate::providers::inventory::{Referent, Site};
use crate::providers::rewrite::Remedy;
use crate::read::schemas::target::Use;
use crate::schema::{Draft, Keyword, Pattern, Patterns, Types};
use crate::text::json::Kind;
use crate::text::pattern::{self, Feature};
use crate::text::tree::{Among, Json};

const LISTED_NAMES: usize = 8;

pub const QUOTED: &str = "Errors quoted in public code";

pub const MEND_PATTERN: &str = "Correct this pattern: {detail} does not seem to be a regular expression.";
pub const OTHER_ENGINE: &str =
    "Misfit cannot read it, but the provider's engine may know a syntax that Misfit does not.";

pub const COMBINATORS: [&str; 3] = ["anyOf", "oneOf", "allOf"];

/// The formats that both strict modes take.
pub const STRICT_FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

/// What a rewrite does about a hit, and the advice that tells a person to do the same.
pub type Fix = (Remedy, &'static str);

pub const RESTATE: Fix = (Remedy::Drop, "Remove {keyword}, and say it in the description.");
pub const WRITE_ANY_OF: Fix = (Remedy::AnyOf, r#"Write "anyOf" in place of "oneOf"."#);
pub const DEFINE_TARGET: Fix =
    (Remedy::Define, r#"Put the schema that {detail} names into the root's "$defs", and point at it there."#);
pub const PUT_A_SCHEMA: Fix =
    (Remedy::Legalise, "Put a schema here, which is an object, in place of {detail}.");
pub const GIVE_LEGAL_VALUE: Fix =
    (Remedy::Legalise, "Give {keyword} a value that JSON Schema 2020-12 allows, in place of {detail}.");
pub const DECLARE: Fix = (Remedy::Declare, r#"Add {detail} to "properties", or take it out of "required"."#);
pub const UNLIST_ITEMS: Fix = (Remedy::Legalise, r#"Make "items" one schema, not a list."#);

pub fn is_object(site: Site) -> bool {
    site.has_type(Kind::Object)
}

/// A branch of `allOf` is only part of a schema, and it is the merged whole that must keep the rules.
pub fn is_part(site: Site) -> bool {
    site.under() == "allOf"
}

pub fn is_whole_object(site: Site) -> bool {
    is_object(site) && !is_part(site)
}

pub fn is_root_of_another_type(site: Site) -> bool {
    site.is_root() && !site.text_of("type").is_some_and(|name| name.eq_ignore_ascii_case("object"))
}

pub fn is_array_without_items(site: Site) -> bool {
    site.has_type(Kind::Array) && site.get("items").is_none_or(|items| items.is(Kind::Null))
}

pub fn has_item_list(site: Site) -> bool {
    site.get("items").is_some_and(|items| items.is(Kind::Array))
}

pub fn is_not_a_schema(site: Site) -> bool {
    !site.is_schema()
}

/// It may have no properties: that is how a tool says that it takes no arguments.
pub fn is_tool_root(site: Site) -> bool {
    site.is_root() && site.inventory.setting.usage == Use::Tool
}

pub fn can_only_be_empty(site: Site) -> bool {
    is_object(site)
        && site.is_closed()
        && site.list("properties").is_empty()
        && !site.is_map()
        && !is_tool_root(site)
}

pub fn has_missing_referent(site: Site) -> bool {
    site.referent() == Some(Referent::Missing)
}

pub fn has_deep_referent(site: Site) -> bool {
    matches!(site.referent(), Some(Referent::Elsewhere(_)))
}

pub fn pattern_uses(site: Site, features: &[Feature]) -> bool {
    site.text_of("pattern").is_some_and(|source| pattern::uses(source, features))
}

/// The schema's `pattern`, unless a rewrite wrote it.
pub fn pattern_of<'a>(schema: &Json<'a>) -> Option<Arc<Pattern<'a>>> {
    let written = schema.get("pattern").filter(|pattern| pattern.is(Kind::String))?;
    Some(Patterns::default().get(written.source?))
}

/// Such as `([a-z]`, but not one that only JavaScript refuses, such as `(?i)yes`.
pub fn has_broken_pattern(site: Site) -> bool {
    pattern_of(&site).is_some_and(|pattern| pattern.fault.is_some() && !pattern.is_readable())
}

pub fn has_string_format_outside(site: Site, known: &[&str]) -> bool {
    site.has_type(Kind::String) && site.text_of("format").is_some_and(|format| !known.contains(&format))
}

pub fn undeclared_names(site: Site) -> Option<String> {
    listed(&site.undeclared_names())
}

/// As a sentence lists them: `"a", "b" and "c"`. Nothing if there are none.
pub fn listed(names: &[&str]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    Some(series(names.iter().map(|name| quoted(name.as_bytes())), LISTED_NAMES, names.len(), "and"))
}

/// Whether a member fails the 2020-12 meta-schema. What a rewrite wrote never does.
pub fn is_illegal(member: &Json) -> bool {
    match (member.keyword(), member.source) {
        (Some(Keyword::LegacyId | Keyword::RecursiveAnchor), _) => false,
        (Some(keyword), Some(value)) => !keyword.shape().admits(value, Draft::V2020),
        _ => false,
    }
}

/// Like [`is_illegal`], but leaves out `items`: a list there has rules of its own.
pub fn has_illegal_value(_: Site, member: &Json) -> bool {
    member.name != "items" && is_illegal(member)
}

/// Whether a member asks for something that a model may ignore without strict mode. The keywords that give the
/// answer its shape, such as `type` and `properties`, are everywhere, so only the root's `type` is reported.
pub fn is_mere_advice(site: Site, member: &Json) -> bool {
    match member.keyword() {
        Some(Keyword::Type) => site.is_root(),
        Some(Keyword::Properties | Keyword::Items | Keyword::Ref | Keyword::AnyOf | Keyword::Nullable) => {
            false
        }
        Some(Keyword::Required) => !member.children.is_empty(),
        Some(Keyword::AdditionalProperties) => !member.accepts_anything(),
        Some(Keyword::Format) => true,
        _ => member.constrains(),
    }
}

/// Whether no value can fit both, by their own types and literals.
pub fn contradicts(one: &Json, other: &Json) -> bool {
    let types_of = |schema: &Json| {
        let null = if schema.has("nullable") { Types::of(Kind::Null) } else { Types::NONE };
        schema.types().map_or(Types::ANY, |types| types.with_integers() | null)
    };
    let common = types_of(one) & types_of(other);
    let allowed = other.literals().map(Among::new);
    match one.literals().or(other.literals()) {
        Some(values) => !values
            .iter()
            .any(|value| value.fits(common) && allowed.as_ref().is_none_or(|allowed| allowed.has(value))),
        None => common == Types::NONE,
    }
}
