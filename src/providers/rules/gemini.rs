//! Gemini's rules, for what goes over the wire. Google's SDKs rewrite or drop some of it first.

use super::Condition::{Exceeds, Finds, Has, HasWhere, Is, Member, Named};
use super::conditions::*;
use super::declarations::is_name;
use super::{Lapse, ProviderRule, for_tools, rule};
use crate::providers::Effect::{Doubtful, Refused, Unenforced};
use crate::providers::inventory::{DEFINITIONS, Inventory, Site};
use crate::providers::loops::WayOut;
use crate::providers::rewrite::Remedy;
use crate::providers::setting::CallSetting;
use crate::read::schemas::Api;
use crate::read::schemas::gemini::{FIELDS, field, is_set, standard_name};
use crate::read::schemas::target::{Target, Use};
use crate::schema::{Draft, Keyword, ValueShape};
use crate::text::json::Kind;
use crate::text::tree::Json;

const JSON_SCHEMA: &[Target] = &[Target::Gemini];
const OPEN_API: &[Target] = &[Target::GeminiOpenApi];
const BOTH: &[Target] = &[Target::Gemini, Target::GeminiOpenApi];

const PROBES: &str = "Live probes in vickyonit/mcp-schema-bridge";
const VERTEX_PROBES: &str = "Live probes of Vertex in gosharplite/tellme";
const SDK: &str = "The google-genai package's types.py";

/// The budget is not published. One tool failed once its `maxItems` came to about this.
const MOST_ITEMS_IN_ALL: usize = 960;

const LONGEST_PARAMETER_NAME: usize = 64;

const UNKNOWN_NAME: &[&str] = &["Unknown name \"{keyword}\"*Cannot find field"];
pub const WANTS_PROPERTIES: &str = "should be non-empty for OBJECT type";
pub const WANTS_TYPE: &str = "type: must be specified when not using";
const BESIDE_REFERENCE: &[&str] = &["Schema.ref was set alongside unsupported fields"];
const LOOP: &[&str] = &["a ref loop of required fields was found"];
const UNSPECIFIED: &[&str] = &["schema at*requires unspecified property"];
const ONLY_STRINGS: &[&str] = &["enum: only allowed for STRING type"];
const NOT_A_STRING: &[&str] = &["Invalid value at '*.enum[*TYPE_STRING"];

#[rustfmt::skip]
pub const RULES: &[ProviderRule] = &[
    rule(Refused, "ge-root", JSON_SCHEMA, Is("type", is_root_without_objects)).when(for_tools)
        .advice(r#"Give a tool's root "type": "object", and put anything else in one of its properties."#)
        .remedy(Remedy::ObjectRoot).errors(&["Request contains an invalid argument"]).source(PROBES, "2026-11"),
    rule(Refused, "ge-ref-loop", JSON_SCHEMA, HasWhere(&["$ref"], |site| closes_loop_with(site, WayOut::None)))
        .advice("Make a property on the way back to {detail} optional, or an array that may be empty.")
        .remedy(Remedy::Loosen).errors(LOOP).source(PROBES, "2026-11"),
    rule(Doubtful, "ge-ref-loop", JSON_SCHEMA, HasWhere(&["$ref"], |site| closes_loop_with(site, WayOut::Null)))
        .advice("Make a property on the way back to {detail} optional, and not only nullable.")
        .doubt("The error's own text allows a nullable link, but Google's SDK and one report refuse it.")
        .remedy(Remedy::Loosen).errors(LOOP).source(SDK, "2026-12"),
    rule(Refused, "ge-ref", JSON_SCHEMA, HasWhere(&["$ref"], has_missing_referent))
        .fix(DEFINE_TARGET).errors(&["reference to undefined schema at"]).source("google-gemini/gemini-cli#13326", ""),
    rule(Doubtful, "ge-ref-sibling", JSON_SCHEMA, Finds("$ref", |site| constraints_beside(site, "$ref")))
        .advice(r#"Merge {detail} with what "$ref" points at, so that the reference stands alone."#)
        .doubt("Google's SDK forbids any sibling, and Vertex has refused one. A description has been accepted.")
        .remedy(Remedy::IsolateReference).errors(BESIDE_REFERENCE).source("The google-genai package's types.py, anomalyco/opencode#12295", "2026-12"),
    rule(Refused, "ge-required", JSON_SCHEMA, Finds("required", |site| if is_only_a_condition(site) { None } else { undeclared_names(site) }))
        .fix(DECLARE).errors(UNSPECIFIED).source(QUOTED, "2026-10"),
    rule(Doubtful, "ge-required", JSON_SCHEMA, Finds("required", |site| if is_only_a_condition(site) { undeclared_names(site) } else { None }))
        .advice(r#"Add {detail} to this branch's own "properties"."#)
        .doubt("Its refusal is known only where an object is described, not for a branch that only requires.")
        .remedy(Remedy::Declare).errors(UNSPECIFIED).source(QUOTED, "2026-10"),
    rule(Refused, "ge-shape", JSON_SCHEMA, HasWhere(&["items"], has_item_list))
        .advice(r#"Write this tuple with "prefixItems"."#)
        .remedy(Remedy::Legalise).errors(&["schema at*must be a boolean or an object"]).source(PROBES, "2026-11"),
    rule(Refused, "ge-shape", BOTH, Is("", is_not_a_schema))
        .fix(PUT_A_SCHEMA).errors(&["schema at*must be a boolean or an object"]).source(PROBES, "2026-11"),
    rule(Doubtful, "ge-meta", JSON_SCHEMA, Member(|site, member| has_illegal_value(site, member) && member.name != "$id"))
        .doubt("No probe of an illegal value is known.")
        .fix(GIVE_LEGAL_VALUE).source(SDK, "2026-12"),
    rule(Doubtful, "ge-size", BOTH, Exceeds(items_in_all, MOST_ITEMS_IN_ALL))
        .advice(r#"Remove the largest "maxItems": they come to {detail}, and a sum of about 960 has failed."#)
        .doubt("The budget is not published. Nested bounds, long enums and many tools spend it too.")
        .remedy(Remedy::FewerItems).errors(&["too many states for serving", "Request contains an invalid argument"])
        .source("googleapis/python-genai#2170, vercel/ai#21192", "2026-09"),
    rule(Unenforced, "ge-const", JSON_SCHEMA, Has(&["const"]))
        .advice(r#"Write "enum" with one value: "const" is ignored."#)
        .source(PROBES, "2026-11"),
    rule(Unenforced, "ge-ignored", JSON_SCHEMA, Has(&["pattern", "minLength", "maxLength", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems", "not"]))
        .advice("Check {keyword} yourself, and say it in the description: it is ignored.")
        .source(PROBES, "2026-11"),
    rule(Unenforced, "ge-ignored", JSON_SCHEMA, Has(&[
        "allOf", "if", "then", "else", "dependencies", "dependentRequired", "dependentSchemas", "contains", "minContains",
        "maxContains", "propertyNames", "patternProperties", "minProperties", "maxProperties", "unevaluatedItems",
        "unevaluatedProperties",
    ]))
        .advice("Check {keyword} yourself, and say it in the description: it is not among the supported keywords.")
        .doubt("It was not measured.").source(SDK, "2026-12"),
    rule(Unenforced, "ge-ignored", JSON_SCHEMA, HasWhere(&["format"], |site| site.text_of("format").is_some_and(|format| !["date", "time", "date-time"].contains(&format))))
        .advice("Check the format {detail} yourself: only date, time and date-time are enforced.")
        .source(PROBES, "2026-11"),
    rule(Unenforced, "ge-oneof", JSON_SCHEMA, Has(&["oneOf"])).only(Lapse::Exclusivity)
        .advice(r#"Check yourself that only one branch fits: "oneOf" is read as "anyOf"."#)
        .source(SDK, "2026-12"),
    rule(Unenforced, "ge-anyof-enum", JSON_SCHEMA, HasWhere(&["anyOf"], is_union_of_single_values)).when(for_tools)
        .advice(r#"Write one "enum": in a tool, a union of single values is ignored."#)
        .doubt("It rests on one report.").source("pydantic-ai's profiles/google.py", "2026-12"),
    rule(Refused, "go-root", OPEN_API, Is("type", is_root_without_objects)).when(|setting| if setting.usage == Use::Tool { is_vertex_tool(setting) } else { Some(false) })
        .advice(r#"Give a tool's root "type": "object", and put anything else in one of its properties."#)
        .doubt("Its refusal is known only from Vertex.")
        .remedy(Remedy::ObjectRoot).errors(&["parameters schema should be of type OBJECT"])
        .source("diegosouzapw/OmniRoute#3360, spring-projects/spring-ai#1373", ""),
    rule(Refused, "go-ref", OPEN_API, Member(is_vertex_reference)).when(is_developer_api)
        .advice("Inline the definitions, or send the schema as JSON Schema: only Vertex has {keyword}.")
        .doubt("Vertex takes it. The Developer API's refusal rests on one quoted error.")
        .remedy(Remedy::Drop).errors(UNKNOWN_NAME).source(SDK, "2026-12"),
    rule(Doubtful, "go-ref", OPEN_API, Finds("ref", |site| constraints_beside(site, "ref").filter(|_| site.has_vertex_reference())))
        .advice(r#"Merge {detail} with what "ref" points at, so that the reference stands alone."#)
        .doubt("Vertex has refused siblings of a reference, but it is not known which.")
        .errors(BESIDE_REFERENCE).source(QUOTED, ""),
    rule(Refused, "go-unknown-key", OPEN_API, Member(|_, member| is_set(member) && is_reference_keyword(member)))
        .advice("Inline the definitions, or send the schema as JSON Schema: this dialect has no {keyword}.")
        .remedy(Remedy::InlineAll).errors(UNKNOWN_NAME).source(VERTEX_PROBES, "2026-09"),
    rule(Refused, "go-unknown-key", OPEN_API, Member(is_unknown_field))
        .advice("Remove {keyword}, or send the schema as JSON Schema: this dialect has no such field.")
        .remedy(Remedy::Drop).errors(UNKNOWN_NAME).source(VERTEX_PROBES, "2026-09"),
    rule(Refused, "go-unknown-key", OPEN_API, Member(|_, member| is_set(member) && standard_name(member) == "additionalProperties")).when(is_developer_api)
        .advice("Remove {keyword}, or send the schema as JSON Schema.")
        .doubt("The Developer API refuses it, and Vertex takes it.")
        .remedy(Remedy::Drop).errors(&["Unknown name \"additional*roperties\""]).source("prism-php/prism#974", ""),
    rule(Doubtful, "go-hidden", OPEN_API, Has(&["oneOf", "one_of"]))
        .doubt("It is not documented. One probe was accepted, and pydantic-ai says that it is refused.")
        .fix(WRITE_ANY_OF).errors(UNKNOWN_NAME).source(VERTEX_PROBES, "2026-09"),
    rule(Doubtful, "go-hidden", OPEN_API, Has(&["allOf", "all_of"]))
        .advice(r#"Merge the branches of "allOf" into one schema."#)
        .doubt("It is not documented, though one probe was accepted.")
        .remedy(Remedy::Merge).errors(UNKNOWN_NAME).source(VERTEX_PROBES, "2026-09"),
    rule(Refused, "go-list", OPEN_API, HasWhere(&["type"], |site| site.has_type_list()))
        .advice(r#"Write one type with "nullable": true, or an "anyOf" with a branch for each type."#)
        .remedy(Remedy::SplitTypes).errors(&["Unknown name \"type\"*cannot start list"]).source("prism-php/prism#974, zavora-ai/adk-rust#330", ""),
    rule(Refused, "go-list", OPEN_API, HasWhere(&["items"], has_item_list))
        .fix(UNLIST_ITEMS).errors(&["Unknown name \"items\"*cannot start list"]).source("zavora-ai/adk-rust#330", ""),
    rule(Refused, "go-enum-value", OPEN_API, HasWhere(&["enum"], |site| site.list("enum").iter().any(|value| !value.is(Kind::String) && !value.is(Kind::Null))))
        .advice(r#"Write the values of "enum" as strings, or remove it."#)
        .remedy(Remedy::StringEnum).errors(NOT_A_STRING).source("router-for-me/CLIProxyAPI#1076", ""),
    rule(Doubtful, "go-enum-value", OPEN_API, HasWhere(&["enum"], |site| site.list("enum").iter().any(|value| value.is(Kind::Null))))
        .advice(r#"Take null out of "enum", and set "nullable": true."#)
        .doubt("The field is a list of strings, but no refusal of null is known.")
        .remedy(Remedy::StringEnum).errors(NOT_A_STRING).source(SDK, "2026-12"),
    rule(Refused, "go-enum-type", OPEN_API, HasWhere(&["enum"], |site| !site.list("enum").is_empty() && !sets_any(site, &["type"]))).when(for_tools)
        .advice(r#"Add "type": "string" beside "enum"."#)
        .remedy(Remedy::AddType).errors(ONLY_STRINGS).source("decolua/9router#380", "2026-03"),
    rule(Doubtful, "go-enum-type", OPEN_API, HasWhere(&["enum"], has_string_enum_on_another_type)).when(for_tools)
        .advice(r#"Remove "enum", and say it in the description."#)
        .doubt("Strings under another type work in a format, but one tool was refused for them.")
        .remedy(Remedy::Drop).errors(ONLY_STRINGS).source("router-for-me/CLIProxyAPI#1260", "2026-01"),
    rule(Refused, "go-enum-empty", OPEN_API, HasWhere(&["enum"], |site| site.list("enum").iter().any(|value| value.is(Kind::String) && value.text.is_empty())))
        .advice(r#"Take the empty string out of "enum"."#)
        .remedy(Remedy::StringEnum).errors(&["enum[*]: cannot be empty"]).source("anomalyco/opencode#46676", "2026-09"),
    rule(Refused, "go-enum-empty", OPEN_API, HasWhere(&["format"], |site| site.text_of("format") == Some("enum") && site.list("enum").is_empty()))
        .advice(r#"List the values in "enum", or remove "format": "enum"."#)
        .doubt("It rests on one report, of Gemini 3.")
        .remedy(Remedy::Drop).errors(&["should be non-empty for STRING type"]).source("elastic/kibana#286302", ""),
    rule(Refused, "go-items", OPEN_API, Is("items", is_array_without_items))
        .advice(r#"Give this array "items", if only {}."#)
        .remedy(Remedy::AddItems).errors(&[".items: missing field"]).source("NousResearch/hermes-agent#71804", "2026-08"),
    rule(Refused, "go-misplaced", OPEN_API, Member(is_misplaced))
        .advice(r#"Give this subschema the "type" that {keyword} belongs to, or remove {keyword}."#)
        .remedy(Remedy::AddType).errors(&["{keyword}: field predicate failed", "{keyword}: only allowed for OBJECT type"])
        .source("anomalyco/opencode#49392, mastra-ai/mastra#22489", "2026-09"),
    rule(Refused, "go-required", OPEN_API, Finds("required", undeclared_names))
        .fix(DECLARE).errors(&["required[*]: property is not defined"]).source("probelabs/probe#569", "2026-05"),
    rule(Refused, "go-anyof-sibling", OPEN_API, Finds("anyOf", siblings_of_union)).when(is_vertex_tool)
        .advice(r#"Move {detail} into the branches: "anyOf" must be the only field."#)
        .doubt("Its refusal is known only for tools on Vertex.")
        .remedy(Remedy::Distribute).errors(&["When using any_of, it must be the only field set", "other fields alongside any_of"])
        .source(VERTEX_PROBES, "2026-09"),
    rule(Doubtful, "go-empty-object", OPEN_API, Is("properties", |site| is_object_without_properties(site) && !is_tool_root(site)))
        .advice(r#"List this object's "properties", or make it a string that holds JSON."#)
        .doubt("The refusals are from 2024 and 2025, and @ai-sdk/google now sends such objects.")
        .errors(&[WANTS_PROPERTIES]).source("pipecat-ai/pipecat-flows#110", "2025"),
    rule(Doubtful, "go-type", OPEN_API, Is("type", is_untyped))
        .advice(r#"Give this subschema a "type"."#)
        .doubt("Older reports show a refusal, and a later probe was accepted.")
        .remedy(Remedy::AddType).errors(&[WANTS_TYPE]).source("danny-avila/LibreChat#6971", ""),
    rule(Doubtful, "go-meta", OPEN_API, Member(has_illegal_field))
        .advice("Give {keyword} a value of the field's type, in place of {detail}.")
        .doubt("It is inferred from the types of the dialect's fields.")
        .remedy(Remedy::Legalise).errors(&["Invalid value at '*.{keyword}"]).source(SDK, "2026-12"),
    rule(Doubtful, "go-name", OPEN_API, Named(has_unusual_name)).when(for_tools)
        .advice("Rename the argument {detail}: it should start with a letter or an underscore, and have up to 64 of those and digits.")
        .doubt("The rule is documented, but no refusal is known.")
        .source(SDK, "2026-12"),
];

fn is_developer_api(setting: &CallSetting) -> Option<bool> {
    Some(setting.api? == Api::GeminiDeveloper)
}

/// Unknown for anything else, since nothing shows that the rule does not hold there.
fn is_vertex_tool(setting: &CallSetting) -> Option<bool> {
    if setting.api == Some(Api::Vertex) && setting.usage == Use::Tool { Some(true) } else { None }
}

/// Whether it has one of these fields, in either spelling and not as null.
fn sets_any(site: Site, fields: &[&str]) -> bool {
    fields.iter().any(|name| field(&site, name).is_some())
}

fn is_root_without_objects(site: Site) -> bool {
    site.is_root() && !is_object(site) && sets_any(site, &["type", "anyOf"])
}

fn closes_loop_with(site: Site, way_out: WayOut) -> bool {
    site.closed_loop().is_some_and(|found| found.way_out == way_out)
}

/// A branch such as `{"required": ["a"]}`, which relies on the properties beside its union.
fn is_only_a_condition(site: Site) -> bool {
    COMBINATORS.contains(&site.under()) && !site.has_any(&["type", "properties"])
}

fn items_in_all(inventory: &Inventory) -> usize {
    inventory.sites().filter_map(|site| field(&site, "maxItems")?.number()).sum::<f64>() as usize
}

fn is_union_of_single_values(site: Site) -> bool {
    site.list("anyOf").iter().all(|branch| branch.literals().is_some_and(|values| values.len() == 1))
}

fn is_reference_keyword(member: &Json) -> bool {
    member.name == "$ref" || DEFINITIONS.contains(&&*member.name)
}

fn constraints_beside(site: Site, reference: &str) -> Option<String> {
    site.text_of(reference)?;
    listed(&site.keys_where(|member| is_set(member) && member.constrains() && member.name != reference))
}

/// Vertex writes `"ref": "#/defs/City"`, and has `defs` at the root.
fn is_vertex_reference(site: Site, member: &Json) -> bool {
    match &*member.name {
        "ref" => site.has_vertex_reference(),
        "defs" => site.is_root() && site.inventory.has_vertex_definitions(),
        _ => false,
    }
}

pub fn is_object_without_properties(site: Site) -> bool {
    is_object(site) && site.list("properties").is_empty() && !sets_any(site, &COMBINATORS)
}

fn is_unknown_field(site: Site, member: &Json) -> bool {
    is_set(member)
        && !is_reference_keyword(member)
        && !is_vertex_reference(site, member)
        && !FIELDS.contains(&standard_name(member))
}

fn has_string_enum_on_another_type(site: Site) -> bool {
    site.types().is_some_and(|types| !types.has(Kind::String))
        && site.list("enum").iter().any(|value| value.is(Kind::String))
}

fn is_misplaced(site: Site, member: &Json) -> bool {
    match &*member.name {
        "items" => is_set(member) && !site.has_type(Kind::Array),
        "properties" | "required" => !member.children.is_empty() && !is_object(site),
        _ => false,
    }
}

fn siblings_of_union(site: Site) -> Option<String> {
    let union = field(&site, "anyOf").filter(|union| !union.children.is_empty())?;
    listed(&site.keys_where(|member| is_set(member) && member.name != union.name))
}

fn is_untyped(site: Site) -> bool {
    let says_its_type =
        sets_any(site, &["type", "$ref"]) || sets_any(site, &COMBINATORS) || site.has_vertex_reference();
    let is_any_item = site.under() == "items" && site.is(Kind::Object) && site.children.is_empty();
    site.is_schema() && !says_its_type && !is_any_item
}

/// The dialect has types in upper case, and counts as strings.
fn has_illegal_field(site: Site, member: &Json) -> bool {
    let name = standard_name(member);
    match Keyword::named(name.as_bytes()).map(Keyword::shape) {
        // A list in `items` has a rule of its own.
        _ if !is_set(member) || !FIELDS.contains(&name) || name == "items" => false,
        Some(ValueShape::Types) => site.types().is_none(),
        Some(ValueShape::Count | ValueShape::Number) if member.is(Kind::String) => {
            member.unquoted_number().is_none()
        }
        shape => shape.zip(member.source).is_some_and(|(shape, value)| !shape.admits(value, Draft::V2020)),
    }
}

fn has_unusual_name(site: Site) -> bool {
    let is_usual = is_name(&site.name, "_", LONGEST_PARAMETER_NAME)
        && !site.name.starts_with(|first: char| first.is_ascii_digit());
    site.is_root_property() && !is_usual
}
