//! OpenAI's rules. Azure shares its validator.

use super::Condition::{Exceeds, Finds, Has, HasWhere, Is, Member};
use super::conditions::*;
use super::{ProviderRule, for_tools, rule};
use crate::providers::Effect::{Degraded, Doubtful, Refused, Unenforced};
use crate::providers::inventory::{Inventory, Site};
use crate::providers::rewrite::Remedy;
use crate::providers::setting::CallSetting;
use crate::read::schemas::Api;
use crate::read::schemas::target::Target;
use crate::text::json::Kind;
use crate::text::pattern::{self, Feature};
use crate::text::tree::Json;

const STRICT: &[Target] = &[Target::OpenAi];
const PLAIN: &[Target] = &[Target::OpenAiTools];
const BOTH: &[Target] = &[Target::OpenAi, Target::OpenAiTools];

const GUIDE: &str = "OpenAI's Structured Outputs guide";
const PROBES: &str = "Live probes in 1nder-labs/schemalint";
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
    rule(Refused, "oa-root", STRICT, Is("type", is_root_of_another_type))
        .advice(r#"Give the root "type": "object", and put anything else in one of its properties."#)
        .remedy(Remedy::ObjectRoot).errors(NOT_AN_OBJECT).source(PROBES, "2026-06"),
    rule(Refused, "oa-root", STRICT, HasWhere(&["anyOf"], |site| site.is_root() && !is_root_of_another_type(site)))
        .advice(r#"Move "anyOf" into a property: the root may not be a union."#)
        .remedy(Remedy::ObjectRoot).errors(AT_THE_TOP_LEVEL).source(GUIDE, "2026-08"),
    rule(Refused, "oa-closed", STRICT, Is("additionalProperties", |site| is_whole_object(site) && !site.is_closed() && !is_map_property(site)))
        .advice(r#"Set "additionalProperties": false on this object."#)
        .remedy(Remedy::Close).errors(&["'additionalProperties' is required to be supplied and to be false"])
        .source(PROBES, "2026-06"),
    rule(Refused, "oa-map", STRICT, Is("additionalProperties", |site| is_map_property(site) && !site.is_closed()))
        .advice("Send this map as an array of key and value pairs: every object must have fixed keys.")
        .remedy(Remedy::Close).errors(&["Extra required key", "'additionalProperties' is required to be supplied"])
        .source(QUOTED, ""),
    rule(Refused, "oa-properties", STRICT, Is("properties", |site| is_whole_object(site) && !site.has("properties") && !site.is_map()))
        .advice(r#"List this object's "properties", or make it a string that holds JSON."#)
        .remedy(Remedy::Close).errors(&["object schema missing properties", "Extra required key"])
        .source(PROBES, "2026-06"),
    rule(Refused, "oa-required", STRICT, Finds("required", optional_names))
        .advice(r#"Add {detail} to "required", and allow null where a value may be absent."#)
        .remedy(Remedy::RequireAll).errors(&["including every key in properties. Missing", "'required' is required to be supplied*Missing"])
        .source(PROBES, "2026-06"),
    rule(Refused, "oa-required-extra", STRICT, Finds("required", |site| if is_whole_object(site) { undeclared_names(site) } else { None }))
        .fix(DECLARE).errors(&["Extra required key"]).source(QUOTED, ""),
    rule(Refused, "oa-type", STRICT, Is("type", is_untyped))
        .advice(r#"Give this subschema a "type": even an enum or a constant needs one."#)
        .remedy(Remedy::AddType).errors(&["schema must have a 'type' key"]).source(PROBES, "2026-06"),
    rule(Refused, "oa-items", STRICT, Is("items", |site| is_array_without_items(site) && !is_part(site)))
        .advice(r#"Give this array "items", even beside "prefixItems"."#)
        .remedy(Remedy::AddItems).errors(NO_ITEMS).source(PROBES, "2026-06"),
    rule(Refused, "oa-oneof", STRICT, Has(&["oneOf"]))
        .fix(WRITE_ANY_OF).errors(NOT_PERMITTED).source(PROBES, "2026-06"),
    rule(Refused, "oa-allof", STRICT, Has(&["allOf"]))
        .advice(r#"Merge the branches of "allOf" into one schema, even if there is only one."#)
        .remedy(Remedy::Merge).errors(NOT_PERMITTED).source(PROBES, "2026-06"),
    rule(Refused, "oa-keyword", STRICT, Has(&[
        "not", "if", "then", "else", "dependentRequired", "dependentSchemas", "uniqueItems", "contains", "minContains",
        "maxContains", "propertyNames", "minProperties", "maxProperties", "unevaluatedProperties", "unevaluatedItems",
    ]))
        .doubt("minContains, maxContains and unevaluatedItems are inferred from their relatives.")
        .fix(RESTATE).errors(NOT_PERMITTED).source(PROBES, "2026-06"),
    rule(Doubtful, "oa-sdk-only", STRICT, Has(&[
        "patternProperties", "dependencies", "additionalItems", "contentEncoding", "contentMediaType", "contentSchema",
        "$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef",
    ]))
        .advice("Remove {keyword}.")
        .doubt("OpenAI's SDK throws on it, but no refusal by the API is known.")
        .remedy(Remedy::Drop).errors(NOT_PERMITTED).source(SDK, "2026-12"),
    rule(Doubtful, "oa-sdk-only", STRICT, HasWhere(&["$id"], |site| !site.is_root()))
        .advice(r#"Keep "$id" for the root."#)
        .doubt("OpenAI's SDK throws on it, but no refusal by the API is known.")
        .remedy(Remedy::Drop).errors(NOT_PERMITTED).source(SDK, "2026-12"),
    rule(Doubtful, "oa-sdk-only", STRICT, HasWhere(&["prefixItems"], |site| !is_array_without_items(site)))
        .advice(r#"Give all the items one schema, in "items"."#)
        .doubt("OpenAI's SDK throws on a tuple, but no refusal by the API is known.")
        .remedy(Remedy::UniformItems).errors(NOT_PERMITTED).source(SDK, "2026-12"),
    rule(Refused, "oa-format", STRICT, HasWhere(&["format"], |site| has_string_format_outside(site, &STRICT_FORMATS)))
        .advice("Remove the format {detail}: only date-time, time, date, duration, email, hostname, ipv4, ipv6 and uuid are taken.")
        .remedy(Remedy::Drop).errors(&["' is not a valid format"]).source(PROBES, "2026-06"),
    rule(Refused, "oa-ref-sibling", STRICT, Finds("$ref", siblings_of_reference))
        .advice(r#"Leave "$ref" alone in its object: put it in an "anyOf" of one branch, with {detail} beside that."#)
        .remedy(Remedy::IsolateReference).errors(&["$ref cannot have keywords"])
        .source("defog-ai/defog#244, langchain-ai/langchainjs#11382", "2026-08"),
    rule(Refused, "oa-ref-target", STRICT, HasWhere(&["$ref"], has_deep_referent))
        .advice(r#"Move what {detail} points at into the root's "$defs"."#)
        .remedy(Remedy::Define).errors(&["reference can only point to definitions defined at the top level"])
        .source("dotnet/extensions#6918", ""),
    rule(Refused, "oa-ref-target", STRICT, HasWhere(&["$ref"], has_missing_referent))
        .fix(DEFINE_TARGET).errors(&["remote references are not permitted", "reference to component '*not found"])
        .source(PROBES, "2026-06"),
    rule(Refused, "oa-regex", STRICT, HasWhere(&["pattern"], |site| pattern_uses(site, &[Feature::Lookaround])))
        .advice("Write this pattern without lookaround, or remove it. Zod 4's email pattern has some.")
        .remedy(Remedy::Drop).errors(LOOKAROUND).source("vercel/ai#21037", "2026-09"),
    rule(Refused, "oa-literal", STRICT, Member(has_forbidden_character))
        .advice("Take the double quotes and line breaks out of the values of {keyword}.")
        .remedy(Remedy::Drop).errors(&["is not allowed in string literals for structured outputs"]).source(QUOTED, ""),
    rule(Refused, "oa-enum-conflict", STRICT, HasWhere(&["enum"], |site| site.list("enum").iter().any(fails_own_pattern(&site))))
        .advice(r#"Remove the values of "enum" that fail the "pattern" beside it."#)
        .doubt("It rests on one report.")
        .remedy(Remedy::TrimEnum).errors(&["enum value*does not validate against"]).source(QUOTED, ""),
    rule(Refused, "oa-enum-type", STRICT, HasWhere(&["enum"], has_value_of_another_type))
        .advice(r#"Remove the values of "enum" that do not have the "type" beside it."#)
        .remedy(Remedy::TrimEnum).errors(&["enum value*does not validate against"]).source("can1357/oh-my-pi#1835", "2026-06"),
    rule(Refused, "oa-fine-tuned", STRICT, Has(&[
        "minLength", "maxLength", "pattern", "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
        "multipleOf", "patternProperties", "minItems", "maxItems",
    ])).when(is_fine_tuned)
        .advice("Remove {keyword}, and say it in the description: a fine-tuned model does not take it.")
        .doubt("The exclusive bounds are inferred from the others.")
        .remedy(Remedy::Drop).errors(NOT_PERMITTED).source(GUIDE, "2026-11"),
    rule(Refused, "oa-depth", STRICT, Exceeds(object_depth, MOST_OBJECT_DEPTH))
        .advice(r#"Move the deepest objects into "$defs": they are nested {detail} deep, and the limit is 10."#)
        .remedy(Remedy::Shallow).errors(&["levels of nesting exceeds limit"]).source(PROBES, "2026-06"),
    rule(Refused, "oa-size", STRICT, Exceeds(most_properties, MOST_PROPERTIES))
        .advice("Split the schema: it has {detail} properties, and the limit is 5,000.")
        .errors(&["Invalid schema for*parameters exceeds limit"]).source(GUIDE, "2026-08"),
    rule(Refused, "oa-size", STRICT, Exceeds(characters, MOST_CHARACTERS))
        .advice("Shorten the names and listed values: they have {detail} characters, and the limit is 120,000.")
        .remedy(Remedy::FewerLiterals).source(GUIDE, "2026-08"),
    rule(Refused, "oa-enum-count", STRICT, Exceeds(enum_values, MOST_ENUM_VALUES))
        .advice("Remove the longest enums: they have {detail} values in all, and the limit is 1,000.")
        .remedy(Remedy::FewerLiterals).errors(&["enum values in total"]).source(GUIDE, "2026-08"),
    rule(Doubtful, "oa-enum-chars", STRICT, HasWhere(&["enum"], is_long_enum))
        .advice("Keep an enum of over 250 strings within 15,000 characters.")
        .doubt("The limit is documented, but a probe past it was accepted.")
        .source(GUIDE, "2026-08"),
    rule(Degraded, "oa-empty-object", STRICT, Is("properties", |site| can_only_be_empty(site) && site.has("properties")))
        .advice("List this object's properties: closed and with none, it can only be {}.")
        .source(GUIDE, "2026-08"),
    rule(Refused, "oat-root-type", PLAIN, Is("type", |site| is_root_of_another_type(site) && !(site.is(Kind::Object) && site.children.is_empty())))
        .advice(r#"Give the root "type": "object", and put anything else in one of its properties."#)
        .doubt("It rests on one report.")
        .remedy(Remedy::ObjectRoot).errors(NOT_AN_OBJECT).source("chatanywhere/GPT_API_free#403", "2025-06"),
    rule(Refused, "oat-root-combinator", PLAIN, HasWhere(&COMBINATORS, |site| site.is_root())).when(forbids_root_combinators)
        .advice("Make the root one plain object, without {keyword}.")
        .doubt("The Responses API takes it from GPT-5 on. Chat Completions never does.")
        .remedy(Remedy::ObjectRoot).errors(AT_THE_TOP_LEVEL).source("goruck/home-generative-agent#545", "2026-08"),
    rule(Refused, "oat-root-combinator", BOTH, HasWhere(&["enum", "const", "not"], |site| site.is_root() && is_object(site))).when(forbids_root_combinators)
        .advice("Remove {keyword} from the root.")
        .doubt("The Responses API takes it from GPT-5 on. Chat Completions never does.")
        .remedy(Remedy::Drop).errors(AT_THE_TOP_LEVEL).source("goruck/home-generative-agent#545", "2026-08"),
    rule(Doubtful, "oat-properties", PLAIN, Is("properties", |site| site.is_root() && is_object(site) && !site.has("properties"))).when(for_tools)
        .advice(r#"Add "properties": {}, even to a tool that takes no arguments."#)
        .doubt("Refusals are reported, mostly of MCP tools, but not from every endpoint.")
        .remedy(Remedy::AddProperties).errors(&["object schema missing properties"])
        .source("openai/openai-agents-python#449, inboxapi/cli#106", "2026-05"),
    rule(Refused, "oat-items", PLAIN, Is("items", is_array_without_items))
        .advice(r#"Give this array "items", if only {}."#)
        .remedy(Remedy::AddItems).errors(NO_ITEMS).source("heypinchy/pinchy#380, AnswerDotAI/fastcore#798", "2026-05"),
    rule(Refused, "oat-regex", BOTH, Member(has_pattern_beyond_python))
        .advice(r"Write {keyword} without \p{…} and (?<name>…): Python must be able to compile it.")
        .doubt("Named groups, and strict mode, are inferred.")
        .remedy(Remedy::PythonPattern).errors(&["is not a 'regex'"]).source("BerriAI/litellm#40485", "2026-09"),
    rule(Doubtful, "oat-regex", BOTH, HasWhere(&["pattern"], has_broken_pattern))
        .advice(MEND_PATTERN).doubt(OTHER_ENGINE).errors(&["is not a 'regex'"]).source("BerriAI/litellm#40485", "2026-09"),
    rule(Doubtful, "oat-lookaround", PLAIN, HasWhere(&["pattern"], |site| pattern_uses(site, &[Feature::Lookaround])))
        .advice("Write this pattern without lookaround, or remove it.")
        .doubt("Refusals are reported, but none shows that strict was off.")
        .remedy(Remedy::Drop).errors(LOOKAROUND).source("tombii/better-ccflare#357", "2026-07"),
    rule(Refused, "oat-meta", BOTH, Member(|site, member| has_illegal_value(site, member) && member.name != "$id"))
        .doubt("It rests on one report, and strict mode is inferred.")
        .fix(GIVE_LEGAL_VALUE).errors(NOT_LEGAL).source("cbdb-project/cbdb-online-main-server#879", "2026-03"),
    rule(Refused, "oat-meta", BOTH, Is("", is_not_a_schema))
        .fix(PUT_A_SCHEMA).errors(NOT_LEGAL).source("cbdb-project/cbdb-online-main-server#879", "2026-03"),
    rule(Doubtful, "oat-meta", BOTH, HasWhere(&["items"], has_item_list))
        .doubt("The one report is from 2024, and anomalyco/opencode#39120 disputes it.")
        .fix(UNLIST_ITEMS).errors(NOT_LEGAL).source("vercel/ai#2271", "2024"),
    rule(Degraded, "oat-auto-strict", PLAIN, Finds("required", optional_names)).when(|setting| Some(setting.may_be_made_strict))
        .advice(r#"Set "strict": false. Without it the Responses API makes the tool strict where it can, and the model always fills in {detail}."#)
        .source("OpenAI's guide, quoted in 0xPlaygrounds/rig#2477", "2026-09"),
    rule(Unenforced, "oat-advisory", PLAIN, Member(is_mere_advice)).when(|setting| Some(!setting.may_be_made_strict))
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

/// OpenAI calls such a model `ft:gpt-4o:…`, and Azure `gpt-4o.ft-…`. Mistral's `ft:open-mistral…` is none of theirs.
fn is_fine_tuned(setting: &CallSetting) -> Option<bool> {
    Some(
        setting
            .model
            .is_some_and(|model| model.contains("ft:") && !model.contains("stral") || model.contains(".ft-")),
    )
}

fn has_value_of_another_type(site: Site) -> bool {
    let is_nullable = site.is_marked_nullable();
    let fits = |value: &Json, types| value.fits(types) || is_nullable && value.is(Kind::Null);
    site.types().is_some_and(|types| site.list("enum").iter().any(|value| !fits(value, types)))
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
    listed(&site.keys_where(|member| member.name != "$ref"))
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
    let pattern = pattern_of(schema);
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
    let named = inventory.sites().filter(|site| site.under() == "properties" || site.is_definition());
    let in_values = inventory.sites().map(|site| characters_in(site.literals().unwrap_or_default()));
    named.map(|site| site.name.chars().count()).chain(in_values).sum()
}

fn characters_in(values: &[Json]) -> usize {
    values.iter().map(|value| value.text.chars().count()).sum()
}

fn enum_values(inventory: &Inventory) -> usize {
    inventory.sites().map(|site| site.list("enum").len()).sum()
}

fn is_long_enum(site: Site) -> bool {
    let values = site.list("enum");
    values.len() > LONG_ENUM_VALUES && characters_in(values) > LONG_ENUM_CHARACTERS
}
