//! Rules that hold only once a provider's error has shown them. The provider knows better than our table.

use super::Condition::{Is, Member, Totals};
use super::anthropic::{
    MOST_OPTIONAL_WITHOUT_DOUBT, MOST_UNIONS_WITHOUT_DOUBT, optional_properties, union_properties,
};
use super::gemini::is_object_without_properties;
use super::{Condition, ProviderRule, rule};
use crate::providers::Effect::Refused;
use crate::providers::inventory::Site;
use crate::providers::rewrite::Remedy;
use crate::providers::setting::CallSetting;
use crate::read::schemas::gemini::standard_name;
use crate::read::schemas::target::Target;
use crate::text::tree::Json;

pub const PASTED_ERROR: &str = "The provider's error";

const REFERENCES: [&str; 3] = ["$ref", "$defs", "definitions"];

/// Without these the schema would no longer describe the answer, so they are not dropped even if an error names them.
const SHAPING: [&str; 10] = [
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "anyOf",
    "oneOf",
    "allOf",
    "ref",
    "defs",
];

const fn learned(condition: Condition, holds: fn(&CallSetting) -> Option<bool>) -> ProviderRule {
    let row = rule(Refused, "provider-error", &Target::ALL, condition);
    ProviderRule { is_learned: true, ..row.when(holds).source(PASTED_ERROR, "") }
}

#[rustfmt::skip]
pub const RULES: &[ProviderRule] = &[
    learned(Member(|site, member| is_named(site, member) && can_go(member)), names_keywords)
        .advice("Remove {keyword}: the provider refuses it, though no rule that Misfit knows does.").remedy(Remedy::Drop),
    learned(Member(|site, member| is_named(site, member) && REFERENCES.contains(&&*member.name)), names_keywords)
        .advice("Write each reference out: the provider refuses {keyword}.").remedy(Remedy::InlineAll),
    learned(Member(|site, member| is_named(site, member) && member.name == "oneOf"), names_keywords)
        .advice(r#"Write "anyOf" in place of "oneOf", which the provider refuses."#).remedy(Remedy::AnyOf),
    learned(Member(|site, member| is_named(site, member) && member.name == "allOf"), names_keywords)
        .advice(r#"Merge the branches of "allOf", which the provider refuses."#).remedy(Remedy::Merge),
    learned(Is("properties", |site| is_object_without_properties(site) && !site.is_root()), wants_properties)
        .advice(r#"List this object's "properties", or make it a string that holds JSON."#).remedy(Remedy::Close),
    learned(Is("properties", |site| is_object_without_properties(site) && site.is_root()), wants_properties)
        .advice(r#"List the root's "properties". For a tool without arguments, leave "parameters" out."#),
    learned(Totals(optional_properties, MOST_OPTIONAL_WITHOUT_DOUBT + 1..=usize::MAX), has_large_grammar)
        .advice("Require more properties: {detail} are optional, and the grammar was too large to compile.")
        .remedy(Remedy::FewerOptional),
    learned(Totals(union_properties, MOST_UNIONS_WITHOUT_DOUBT + 1..=usize::MAX), has_large_grammar)
        .advice("Give more properties a single type: {detail} are unions, and the grammar was too large to compile.")
        .remedy(Remedy::FewerUnions),
];

fn names_keywords(setting: &CallSetting) -> Option<bool> {
    Some(setting.lesson.names_keywords())
}

fn wants_properties(setting: &CallSetting) -> Option<bool> {
    Some(setting.lesson.wants_properties)
}

fn has_large_grammar(setting: &CallSetting) -> Option<bool> {
    Some(setting.lesson.has_large_grammar)
}

fn is_named(site: Site, member: &Json) -> bool {
    site.inventory.setting.lesson.refuses(member)
}

fn can_go(member: &Json) -> bool {
    !SHAPING.contains(&standard_name(member)) && !REFERENCES.contains(&&*member.name)
}
