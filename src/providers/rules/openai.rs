//! OpenAI's rules. Azure shares its validator.

use super::Condition::{Exceeds, Finds, Has, HasWhere, Is, Member};
use super::conditions::*;
use super::{ProviderRule, degraded, doubtful, refused, unenforced};
use crate::providers::inventory::{DEFINITIONS, Inventory, Site};
use crate::providers::pattern::{self, Feature};
use crate::providers::rewrite::Remedy;
use crate::providers::setting::CallSetting;
use crate::read::schemas::Api;
use crate::read::schemas::target::Target;
use crate::schema::Patterns;
use crate::text::json::Kind;
use crate::text::tree::Json;

const STRICT: &[Target] = &[Target::OpenAi];
const PLAIN: &[Target] = &[Target::OpenAiTools];
const BOTH: &[Target] = &[Target::OpenAi, Target::OpenAiTools];

const GUIDE: &str = "OpenAI's Structured Outputs guide";
const PROBES: &str = "Live probes in 1nder-labs/schemalint";
const QUOTED: &str = "Errors quoted in public code";
const SDK: &str = "The openai package's transform.ts";

pub const MOST_OBJECT_DEPTH: usize = 10;
const MOST_PROPERTIES: usize = 5_000;
const MOST_CHARACTERS: usize = 120_000;
const MOST_ENUM_VALUES: usize = 1_000;

/// One enum may be past either of these, but not past both.
const LONG_ENUM_VALUES: usize = 250;
const LONG_ENUM_CHARACTERS: usize = 15_000;

const NOT_PERMITTED: &[&str] = &["'{keyword}' is not permitted", "Unsupported keywords (*'{keyword}'"];
const NOT_AN_OBJECT: &[&str] = &["schema must be a JSON Schema of 'type: "];
const AT_THE_TOP_LEVEL: &[&str] = &["schema must have type 'object' and not have"];
const NO_ITEMS: &[&str] = &["array schema missing items"];
const LOOKAROUND: &[&str] = &["regex lookaround is not supported"];
const NOT_LEGAL: &[&str] = &[
    "Invalid schema for*is not of type",
    "Invalid schema for*is not valid under any of the given schemas",
    "Invalid schema for*has non-unique elements",
];

#[rustfmt::skip]
pub const RULES: &[ProviderRule] = &[
    refused("oa-root", STRICT, Is("type", is_root_of_another_type))
        .advice(r#"Give the root "type": "object", and put anything else in one of its properties."#)
        .remedy(Remedy::ObjectRoot).errors(NOT_AN_OBJECT).source(PROBES, "2026-06"),
    refused("oa-root", STRICT, HasWhere(&["anyOf"], |site| site.is_root() && !is_root_of_another_type(site)))
        .advice(r#"Move "anyOf" into a property: the root may not be a union."#)
        .remedy(Remedy::ObjectRoot).errors(AT_THE_TOP_LEVEL).source(GUIDE, "2026-08"),
    refused("oa-closed", STRICT, Is("additionalProperties", |site| is_whole_object(site) && !site.is_closed() && !is_map_property(site)))
        .advice(r#"Set "additionalProperties": false on this object."#)
        .remedy(Remedy::Close).errors(&["'additionalProperties' is required to be supplied and to be false"])
        .source(PROBES, "2026-06"),
    refused("oa-map", STRICT, Is("additionalProperties", |site| is_map_property(site) && !site.is_closed()))
        .advice("Send this map as an array of key and value pairs: every object must have fixed keys.")
        .remedy(Remedy::Close).errors(&["Extra required key", "'additionalProperties' is required to be supplied"])
        .source(QUOTED, ""),
    refused("oa-properties", STRICT, Is("properties", |site| is_whole_object(site) && !site.has("properties") && !site.is_map()))
        .advice(r#"List this object's "properties", or make it a string that holds JSON."#)
        .remedy(Remedy::Close).errors(&["object schema missing properties", "Extra required key"])
        .source(PROBES, "2026-06"),
    refused("oa-required", STRICT, Finds("required", optional_names))
        .advice(r#"Add {detail} to "required", and allow null where a value may be absent."#)
        .remedy(Remedy::RequireAll).errors(&["including every key in properties. Missing", "'required' is required to be supplied*Missing"])
        .source(PROBES, "2026-06"),
    refused("oa-required-extra", STRICT, Finds("required", |site| if is_whole_object(site) { undeclared_names(site) } else { None }))
        .advice(r#"Add {detail} to "properties", or take it out of "required"."#)
        .remedy(Remedy::Declare).errors(&["Extra required key"]).source(QUOTED, ""),
    refused("oa-type", STRICT, Is("type", is_untyped))
        .advice(r#"Give this subschema a "type": even an enum or a constant needs one."#)
        .remedy(Remedy::AddType).errors(&["schema must have a 'type' key"]).source(PROBES, "2026-06"),
    refused("oa-items", STRICT, Is("items", |site| is_array_without_items(site) && !is_part(site)))
        .advice(r#"Give this array "items", even beside "prefixItems"."#)
        .remedy(Remedy::AddItems).errors(NO_ITEMS).source(PROBES, "2026-06"),
    refused("oa-oneof", STRICT, Has(&["oneOf"]))
        .advice(r#"Write "anyOf" in place of "oneOf"."#)
        .remedy(Remedy::AnyOf).errors(NOT_PERMITTED).source(PROBES, "2026-06"),
    refused("oa-allof", STRICT, Has(&["allOf"]))
        .advice(r#"Merge the branches of "allOf" into one schema, even if there is only one."#)
        .remedy(Remedy::Merge).errors(NOT_PERMITTED).source(PROBES, "2026-06"),
    refused("oa-keyword", STRICT, Has(&[
        "not", "if", "then", "else", "dependentRequired", "dependentSchemas", "uniqueItems", "contains", "minContains",
        "maxContains", "propertyNames", "minProperties", "maxProperties", "unevaluatedProperties", "unevaluatedItems",
    ]))
        .advice("Remove {keyword}, and say it in the description.")
        .doubt("minContains, maxContains and unevaluatedItems are inferred from their relatives.")
        .remedy(Remedy::Drop).errors(NOT_PERMITTED).source(PROBES, "2026-06"),
    doubtful("oa-sdk-only", STRICT, Has(&[
        "patternProperties", "dependencies", "additionalItems", "contentEncoding", "contentMediaType", "contentSchema",
        "$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef",
    ]))
        .advice("Remove {keyword}.")
        .doubt("OpenAI's SDK throws on it, but no refusal by the API is known.")
        .remedy(Remedy::Drop).errors(NOT_PERMITTED).source(SDK, "2026-12"),
    doubtful("oa-sdk-only", STRICT, HasWhere(&["$id"], |site| !site.is_root()))
        .advice(r#"Keep "$id" for the root."#)
        .doubt("OpenAI's SDK throws on it, but no refusal by the API is known.")
        .remedy(Remedy::Drop).errors(NOT_PERMITTED).source(SDK, "2026-12"),
    doubtful("oa-sdk-only", STRICT, HasWhere(&["prefixItems"], |site| !is_array_without_items(site)))
        .advice(r#"Give all the items one schema, in "items"."#)
        .doubt("OpenAI's SDK throws on a tuple, but no refusal by the API is known.")
        .remedy(Remedy::UniformItems).errors(NOT_PERMITTED).source(SDK, "2026-12"),
    refused("oa-format", STRICT, HasWhere(&["format"], |site| has_string_format_outside(site, &STRICT_FORMATS)))
        .advice("Remove the format {detail}: only date-time, time, date, duration, email, hostname, ipv4, ipv6 and uuid are taken.")
        .remedy(Remedy::Drop).errors(&["' is not a valid format"]).source(PROBES, "2026-06"),
    refused("oa-ref-sibling", STRICT, Finds("$ref", siblings_of_reference))
        .advice(r#"Leave "$ref" alone in its object: put it in an "anyOf" of one branch, with {detail} beside that."#)
        .remedy(Remedy::IsolateReference).errors(&["$ref cannot have keywords"])
        .source("defog-ai/defog#244, langchain-ai/langchainjs#11382", "2026-08"),
    refused("oa-ref-target", STRICT, HasWhere(&["$ref"], has_deep_referent))
        .advice(r#"Move what {detail} points at into the root's "$defs"."#)
        .remedy(Remedy::Define).errors(&["reference can only point to definitions defined at the top level"])
        .source("dotnet/extensions#6918", ""),
    refused("oa-ref-target", STRICT, HasWhere(&["$ref"], has_missing_referent))
        .advice(r#"Put the schema that {detail} names into the root's "$defs", and point at it there."#)
        .remedy(Remedy::Define).errors(&["remote references are not permitted", "reference to component '*not found"])
        .source(PROBES, "2026-06"),
    refused("oa-regex", STRICT, HasWhere(&["pattern"], has_lookaround))
        .advice("Write this pattern without lookaround, or remove it. Zod 4's email pattern has some.")
        .remedy(Remedy::Drop).errors(LOOKAROUND).source("vercel/ai#21037", "2026-09"),
    refused("oa-literal", STRICT, Member(has_forbidden_character))
        .advice("Take the double quotes and line breaks out of the values of {keyword}.")
        .remedy(Remedy::Drop).errors(&["is not allowed in string literals for structured outputs"]).source(QUOTED, ""),
    refused("oa-enum-conflict", STRICT, HasWhere(&["enum"], |site| site.list("enum").iter().any(fails_own_pattern(&site))))
        .advice(r#"Remove the values of "enum" that fail the "pattern" beside it."#)
        .doubt("It rests on one report.")
        .remedy(Remedy::TrimEnum).errors(&["enum value*does not validate against"]).source(QUOTED, ""),
    refused("oa-depth", STRICT, Exceeds(object_depth, MOST_OBJECT_DEPTH))
        .advice(r#"Move the deepest objects into "$defs": they are nested {detail} deep, and the limit is 10."#)
        .remedy(Remedy::Shallow).errors(&["levels of nesting exceeds limit"]).source(PROBES, "2026-06"),
    refused("oa-size", STRICT, Exceeds(most_properties, MOST_PROPERTIES))
        .advice("Split the schema: it has {detail} properties, and the limit is 5,000.")
        .errors(&["Invalid schema for*parameters exceeds limit"]).source(GUIDE, "2026-08"),
    refused("oa-size", STRICT, Exceeds(characters, MOST_CHARACTERS))
        .advice("Shorten the names and listed values: they have {detail} characters, and the limit is 120,000.")
        .remedy(Remedy::FewerLiterals).source(GUIDE, "2026-08"),
    refused("oa-enum-count", STRICT, Exceeds(enum_values, MOST_ENUM_VALUES))
        .advice("Remove the longest enums: they have {detail} values in all, and the limit is 1,000.")
        .remedy(Remedy::FewerLiterals).errors(&["enum values in total"]).source(GUIDE, "2026-08"),
    doubtful("oa-enum-chars", STRICT, HasWhere(&["enum"], is_long_enum))
        .advice("Keep an enum of over 250 strings within 15,000 characters.")
        .doubt("The limit is documented, but a probe past it was accepted.")
        .source(GUIDE, "2026-08"),
    degraded("oa-empty-object", STRICT, Is("properties", |site| can_only_be_empty(site) && site.has("properties")))
        .advice("List this object's properties: closed and with none, it can only be {}.")
        .source(GUIDE, "2026-08"),
    refused("oat-root-type", PLAIN, Is("type", |site| is_root_of_another_type(site) && !(site.is(Kind::Object) && site.children.is_empty())))
        .advice(r#"Give the root "type": "object", and put anything else in one of its properties."#)
        .doubt("It rests on one report.")
        .remedy(Remedy::ObjectRoot).errors(NOT_AN_OBJECT).source("chatanywhere/GPT_API_free#403", "2025-06"),
    refused("oat-root-combinator", PLAIN, HasWhere(&COMBINATORS, is_root)).when(forbids_root_combinators)
        .advice("Make the root one plain object, without {keyword}.")
        .doubt("The Responses API takes it from GPT-5 on. Chat Completions never does.")
        .remedy(Remedy::ObjectRoot).errors(AT_THE_TOP_LEVEL).source("goruck/home-generative-agent#545", "2026-08"),
    refused("oat-root-combinator", BOTH, HasWhere(&["enum", "const", "not"], |site| site.is_root() && is_object(site))).when(forbids_root_combinators)
        .advice("Remove {keyword} from the root.")
        .doubt("The Responses API takes it from GPT-5 on. Chat Completions never does.")
        .remedy(Remedy::Drop).errors(AT_THE_TOP_LEVEL).source("goruck/home-generative-agent#545", "2026-08"),
    refused("oat-items", PLAIN, Is("items", is_array_without_items))
        .advice(r#"Give this array "items", if only {}."#)
        .remedy(Remedy::AddItems).errors(NO_ITEMS).source("heypinchy/pinchy#380, AnswerDotAI/fastcore#798", "2026-05"),
    refused("oat-regex", BOTH, Member(has_pattern_beyond_python))
        .advice(r"Write {keyword} without \p{…} and (?<name>…): Python must be able to compile it.")
        .doubt("Named groups, and strict mode, are inferred.")
        .remedy(Remedy::PythonPattern).errors(&["is not a 'regex'"]).source("BerriAI/litellm#40485", "2026-09"),
    doubtful("oat-lookaround", PLAIN, HasWhere(&["pattern"], has_lookaround))
        .advice("Write this pattern without lookaround, or remove it.")
        .doubt("Refusals are reported, but none shows that strict was off.")
        .remedy(Remedy::Drop).errors(LOOKAROUND).source("tombii/better-ccflare#357", "2026-07"),
    refused("oat-meta", BOTH, Member(|site, member| has_illegal_value(site, member) && member.name != "$id"))
        .advice("Give {keyword} a value that JSON Schema 2020-12 allows, in place of {detail}.")
        .doubt("It rests on one report, and strict mode is inferred.")
        .remedy(Remedy::Legalise).errors(NOT_LEGAL).source("cbdb-project/cbdb-online-main-server#879", "2026-03"),
    refused("oat-meta", BOTH, Is("", is_not_a_schema))
        .advice("Put a schema here, which is an object, in place of {detail}.")
        .remedy(Remedy::Legalise).errors(NOT_LEGAL).source("cbdb-project/cbdb-online-main-server#879", "2026-03"),
    doubtful("oat-meta", BOTH, HasWhere(&["items"], has_item_list))
        .advice(r#"Make "items" one schema, not a list."#)
        .doubt("The one report is from 2024, and anomalyco/opencode#39120 disputes it.")
        .remedy(Remedy::Legalise).errors(NOT_LEGAL).source("vercel/ai#2271", "2024"),
    degraded("oat-auto-strict", PLAIN, Finds("required", optional_names)).when(|setting| Some(setting.may_be_made_strict))
        .advice(r#"Set "strict": false. Without it the Responses API makes the tool strict where it can, and the model always fills in {detail}."#)
        .source("OpenAI's guide, quoted in 0xPlaygrounds/rig#2477", "2026-09"),
    unenforced("oat-advisory", PLAIN, Member(is_mere_advice)).when(|setting| Some(!setting.may_be_made_strict))
        .advice(r#"Check {keyword} yourself, or set "strict": true. Without that the model may ignore any of the schema."#)
        .source(GUIDE, "2026-08"),
];

fn forbids_root_combinators(setting: &CallSetting) -> Option<bool> {
    match setting.api? {
        Api::Responses => {
            let (major, _) = setting.model_version()?;
            Some(major < 5)
        }
        _ => Some(true),
    }
}

fn is_map_property(site: Site) -> bool {
    is_whole_object(site) && site.is_map() && !site.is_root()
}

fn is_untyped(site: Site) -> bool {
    let says_its_type = site.has_any(&["type", "$ref"]) || site.has_any(&COMBINATORS);
    site.is_schema() && !says_its_type && !site.is_root() && !is_part(site)
}

fn optional_names(site: Site) -> Option<String> {
    if is_part(site) { None } else { listed(&site.optional_names()) }
}

fn siblings_of_reference(site: Site) -> Option<String> {
    if !site.has("$ref") || site.is_root() && is_root_of_another_type(site) {
        return None;
    }
    let names = site.members().iter().map(|member| &*member.name);
    let siblings: Vec<&str> = names.filter(|name| *name != "$ref").collect();
    listed(&siblings)
}

fn has_forbidden_character(_: Site, member: &Json) -> bool {
    let values = match &*member.name {
        "enum" => member.items(),
        "const" => std::slice::from_ref(member),
        _ => &[],
    };
    values.iter().any(|value| value.text.contains(['"', '\n']))
}

/// Gives a test of whether a value of this schema's `enum` fails the `pattern` beside it.
pub fn fails_own_pattern<'a>(schema: &Json<'a>) -> impl Fn(&Json<'a>) -> bool + use<'a> {
    let written = schema.get("pattern").filter(|pattern| pattern.is(Kind::String));
    let pattern = written.and_then(|pattern| pattern.source).map(|source| Patterns::default().get(source));
    move |value| match (&pattern, value.source) {
        (Some(pattern), Some(source)) if value.is(Kind::String) => {
            matches!(pattern.matches(source), Ok(false))
        }
        _ => false,
    }
}

fn has_pattern_beyond_python(_: Site, member: &Json) -> bool {
    let is_beyond = |source: &str| pattern::uses(source, &[Feature::UnicodeProperty, Feature::NamedGroup]);
    match &*member.name {
        "pattern" => is_beyond(&member.text),
        "patternProperties" => member.members().iter().any(|entry| is_beyond(&entry.name)),
        _ => false,
    }
}

fn object_depth(inventory: &Inventory) -> usize {
    inventory.sites().map(Site::object_depth).max().unwrap_or(0)
}

/// The root and each definition are counted alone.
fn most_properties(inventory: &Inventory) -> usize {
    let mut counts = vec![0; inventory.sites().count()];
    for site in inventory.sites() {
        let owner = site.lineage().find(|outer| outer.is_definition()).map_or(0, |outer| outer.index);
        counts[owner] += site.list("properties").len();
    }
    counts.into_iter().max().unwrap_or(0)
}

fn characters(inventory: &Inventory) -> usize {
    let mut count = 0;
    for site in inventory.sites() {
        if site.under() == "properties" || DEFINITIONS.contains(&site.under()) {
            count += site.name.chars().count();
        }
        count += characters_in(site.literals().unwrap_or_default());
    }
    count
}

fn characters_in(values: &[Json]) -> usize {
    values.iter().map(|value| value.text.chars().count()).sum()
}

fn enum_values(inventory: &Inventory) -> usize {
    inventory.sites().map(|site| site.list("enum").len()).sum()
}

pub fn is_past_literal_limits(inventory: &Inventory) -> bool {
    enum_values(inventory) > MOST_ENUM_VALUES || characters(inventory) > MOST_CHARACTERS
}

fn is_long_enum(site: Site) -> bool {
    let values = site.list("enum");
    values.len() > LONG_ENUM_VALUES && characters_in(values) > LONG_ENUM_CHARACTERS
}
