//! Anthropic's rules. Claude on Bedrock follows them too.

use super::Condition::{Finds, Has, HasWhere, Is, Member, Members, Named, Totals};
use super::conditions::*;
use super::declarations::is_name;
use super::{Lapse, ProviderRule, for_formats, for_tools, rule};
use crate::phrases::clip;
use crate::providers::Effect::{Degraded, Doubtful, Refused, Unenforced};
use crate::providers::inventory::{DEFINITIONS, Inventory, Referent, Site};
use crate::providers::moved::moved_constraints;
use crate::providers::rewrite::Remedy;
use crate::providers::setting::CallSetting;
use crate::read::schemas::Api;
use crate::read::schemas::target::{Target, Use};
use crate::schema::Keyword;
use crate::text::json::Kind;
use crate::text::pattern::{Feature, largest_repeat};
use crate::text::tree::Json;

const STRICT: &[Target] = &[Target::Anthropic];
const PLAIN: &[Target] = &[Target::AnthropicTools];
const BOTH: &[Target] = &[Target::Anthropic, Target::AnthropicTools];

const GUIDE: &str = "Anthropic's schema rules for structured outputs";
const RECORDED: &str = "Requests recorded in 0xPlaygrounds/rig";
const PROBES: &str = "matrx-ai's probe of each keyword";

/// The grammar's budget is not published. These are the largest counts that no report shows to fail.
pub const MOST_OPTIONAL_WITHOUT_DOUBT: usize = 10;
pub const MOST_UNIONS_WITHOUT_DOUBT: usize = 15;

pub const LONGEST_ARGUMENT_NAME: usize = 64;
const FIRST_VERSION_WITH_LIFTED_LIMITS: (u32, u32) = (5, 6);
const DOUBTFUL_REPEAT: usize = 1_000;
/// How much of the constraints in a description a sentence quotes.
const SHOWN_CHARACTERS: usize = 120;

pub const PATTERN_TOO_COMPLEX: &str = "pattern is too complex for structured output";
const NOT_FOR_THE_TYPE: &[&str] =
    &["' type, property '{keyword}' is not supported", "' type, properties*{keyword}*are not supported"];
pub const TOO_COMPLEX: &[&str] = &["Schema is too complex for compilation", "compiled grammar is too large"];
const BAD_REGEX: &[&str] = &["Invalid regex in pattern field", "Unsupported regex feature in pattern field"];
const CIRCULAR: &[&str] = &["Circular reference detected"];
const NO_DEFINITION: &[&str] = &["Reference to non-existent definition"];
const BESIDE_ANY_OF: &[&str] = &["For 'anyOf', '*{keyword}*is not supported"];
const NOT_LEGAL: &[&str] = &["JSON schema is invalid. It must match JSON Schema draft"];
const LIFTED: &str = "Claude Opus and Sonnet 5.6 are reported to lift this limit, on the Claude API only.";

const OBJECT_KEYWORDS: &[&str] = &[
    "minProperties",
    "maxProperties",
    "propertyNames",
    "patternProperties",
    "if",
    "then",
    "else",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedProperties",
];

#[rustfmt::skip]
pub const RULES: &[ProviderRule] = &[
    rule(Refused, "an-closed", STRICT, Is("additionalProperties", |site| is_whole_object(site) && !site.has("additionalProperties")))
        .advice(r#"Set "additionalProperties": false on this object."#)
        .remedy(Remedy::Close).errors(&["'additionalProperties' must be explicitly set to false"]).source(GUIDE, "2026-12"),
    rule(Refused, "an-closed", STRICT, HasWhere(&["additionalProperties"], |site| is_object(site) && !site.is_closed()))
        .advice(r#"Make "additionalProperties" false, and send a map as an array of key and value pairs."#)
        .remedy(Remedy::Close).errors(&["'additionalProperties: *' is not supported", "'additionalProperties' must be explicitly set to false"])
        .source(GUIDE, "2026-12"),
    rule(Refused, "an-number", STRICT, Has(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]))
        .fix(RESTATE).errors(NOT_FOR_THE_TYPE).source(GUIDE, "2026-12"),
    rule(Refused, "an-array", STRICT, Has(&["maxItems", "uniqueItems", "contains"]))
        .fix(RESTATE).errors(NOT_FOR_THE_TYPE).source(GUIDE, "2026-12"),
    rule(Refused, "an-array", STRICT, HasWhere(&["minItems"], |site| site.number_of("minItems") > Some(1.0)))
        .advice(r#"Make "minItems" 0 or 1, and say {detail} in the description."#)
        .remedy(Remedy::Drop).errors(&["'minItems' values other than 0 or 1"]).source(GUIDE, "2026-12"),
    rule(Refused, "an-array", STRICT, Has(&["prefixItems"]))
        .advice(r#"Give all the items one schema, in "items"."#)
        .remedy(Remedy::UniformItems).errors(NOT_FOR_THE_TYPE).source(PROBES, "2026-09"),
    rule(Refused, "an-array", STRICT, HasWhere(&["items"], has_item_list))
        .fix(UNLIST_ITEMS).errors(NOT_FOR_THE_TYPE).source(PROBES, "2026-09"),
    rule(Doubtful, "an-array", STRICT, Has(&["minContains", "maxContains", "additionalItems", "unevaluatedItems"]))
        .doubt("It is not among the supported keywords, but no refusal is known.")
        .fix(RESTATE).errors(NOT_FOR_THE_TYPE).source(GUIDE, "2026-12"),
    rule(Doubtful, "an-length", STRICT, Has(&["minLength", "maxLength"]))
        .doubt("The documentation says that it is refused, but three probes were accepted.")
        .fix(RESTATE).errors(NOT_FOR_THE_TYPE).source(GUIDE, "2026-12"),
    rule(Unenforced, "an-length", STRICT, Has(&["minLength", "maxLength"]))
        .advice("Check {keyword} yourself: where it is taken, nothing shows that it is enforced.")
        .source(GUIDE, "2026-12"),
    rule(Refused, "an-object-keyword", STRICT, HasWhere(OBJECT_KEYWORDS, is_object))
        .fix(RESTATE).errors(NOT_FOR_THE_TYPE).source(PROBES, "2026-09"),
    rule(Doubtful, "an-object-keyword", STRICT, HasWhere(OBJECT_KEYWORDS, |site| !is_object(site)))
        .doubt("Its refusal is known only on objects.")
        .fix(RESTATE).errors(NOT_FOR_THE_TYPE).source(PROBES, "2026-09"),
    rule(Refused, "an-object-keyword", STRICT, Members(unknown_keys_of_object))
        .advice("Remove {keyword}: an object may have no key that JSON Schema does not define.")
        .remedy(Remedy::Drop).errors(NOT_FOR_THE_TYPE).source(PROBES, "2026-09"),
    rule(Doubtful, "an-object-keyword", STRICT, HasWhere(&["$id", "$anchor", "$comment", "deprecated", "readOnly", "writeOnly"], is_object))
        .advice("Remove {keyword} from this object.")
        .doubt("Objects are refused for keys that the API does not know, and this one has not been probed.")
        .remedy(Remedy::Drop).errors(NOT_FOR_THE_TYPE).source(PROBES, "2026-09"),
    rule(Degraded, "an-nullable", STRICT, HasWhere(&["nullable"], |site| !is_object(site) && site.is_marked_nullable()))
        .advice(r#"Add "null" to the type: with "nullable" the answer is never null."#)
        .doubt("It rests on one report.").source(QUOTED, ""),
    rule(Refused, "an-oneof", STRICT, Has(&["oneOf"]))
        .fix(WRITE_ANY_OF).errors(&["Schema type 'oneOf' is not supported", "' type, property 'oneOf'"]).source(GUIDE, "2026-12"),
    rule(Refused, "an-not", STRICT, Has(&["not"]))
        .advice(r#"Remove "not", and say it in the description."#)
        .remedy(Remedy::Drop).errors(&["Schema keyword 'not' is not supported", "' type, property 'not'"]).source(GUIDE, "2026-12"),
    rule(Refused, "an-anyof-sibling", STRICT, Members(refused_beside_combinator))
        .advice(r#"Move {keyword} into the branches, or remove it: beside "anyOf" or "allOf" only title, description, default, enum and const may stand."#)
        .remedy(Remedy::Distribute).errors(BESIDE_ANY_OF).source(GUIDE, "2026-12"),
    rule(Refused, "an-anyof-sibling", STRICT, HasWhere(&DEFINITIONS, |site| site.has_any(&["anyOf", "allOf"])))
        .advice(r#"Inline the definitions: {keyword} may not stand beside "anyOf" or "allOf"."#)
        .remedy(Remedy::InlineAll).errors(BESIDE_ANY_OF).source(QUOTED, ""),
    rule(Refused, "an-allof", STRICT, HasWhere(&["allOf"], has_unmergeable_branches))
        .advice(r#"Merge the branches of "allOf": they may not conflict, and among several none may hold "$ref", "anyOf" or "allOf"."#)
        .remedy(Remedy::Merge).source(GUIDE, "2026-12"),
    rule(Doubtful, "an-allof", STRICT, HasWhere(&["allOf"], has_incomplete_branch))
        .advice(r#"Merge the branches of "allOf": one has no type, or is an open object."#)
        .doubt("It is not known whether each branch must keep the rules, or only the merged whole.")
        .remedy(Remedy::Merge).errors(&["Schema type is missing", "'additionalProperties' must be explicitly set to false"])
        .source(GUIDE, "2026-12"),
    rule(Refused, "an-type", STRICT, Is("type", |site| site.is(Kind::Boolean)))
        .advice(r#"Write a schema with a "type" in place of {detail}."#)
        .remedy(Remedy::AddType).errors(&["For 'object' type, property 'properties' is not supported"]).source(RECORDED, "2026-08"),
    rule(Refused, "an-type", STRICT, Is("type", |site| site.is(Kind::Object) && site.children.is_empty()))
        .advice(r#"Give this empty schema a "type", or make it a string that holds JSON."#)
        .remedy(Remedy::AddType).errors(&["Empty schema ({}) that accepts any JSON value"]).source(PROBES, "2026-09"),
    rule(Refused, "an-type", STRICT, Is("type", |site| is_untyped(&site) && !is_part(site)))
        .advice(r#"Give this subschema a "type"."#)
        .remedy(Remedy::AddType).errors(&["Schema type is missing"]).source(PROBES, "2026-09"),
    rule(Refused, "an-enum-type", STRICT, HasWhere(&["enum"], has_enum_unlike_its_type))
        .advice(r#"Remove "type", or make it the one type that every value of "enum" has."#)
        .remedy(Remedy::TrimEnum).errors(&["Enum value*does not match declared type"]).source("BerriAI/litellm#37881", "2026-11"),
    rule(Refused, "an-enum-value", STRICT, HasWhere(&["enum", "const"], |site| site.literals().unwrap_or_default().iter().any(Json::is_container)))
        .advice("Describe the objects and arrays in {keyword} with a schema: only scalars may be listed.")
        .remedy(Remedy::Drop).source(GUIDE, "2026-12"),
    rule(Refused, "an-format", STRICT, HasWhere(&["format"], |site| has_string_format_outside(site, &STRICT_FORMATS) && has_string_format_outside(site, &["uri"])))
        .advice("Remove the format {detail}: only date-time, time, date, duration, email, hostname, uri, ipv4, ipv6 and uuid are taken.")
        .remedy(Remedy::Drop).errors(&["For 'string' type, format '*is not supported"]).source(GUIDE, "2026-12"),
    rule(Refused, "an-regex", STRICT, HasWhere(&["pattern"], |site| pattern_uses(site, &[Feature::Lookaround, Feature::Backreference, Feature::WordBoundary])))
        .advice(r"Write this pattern without lookaround, backreferences, \b and \B, or remove it.")
        .remedy(Remedy::Drop).errors(BAD_REGEX).source(GUIDE, "2026-12"),
    rule(Doubtful, "an-regex", STRICT, HasWhere(&["pattern"], |site| largest_repeat(site.text_of("pattern").unwrap_or_default()) >= DOUBTFUL_REPEAT))
        .advice("Lower the {n,m} bounds of this pattern, or remove it.")
        .doubt("No threshold is published. Misfit warns from 1,000.")
        .remedy(Remedy::Drop).errors(&[PATTERN_TOO_COMPLEX]).source(QUOTED, ""),
    rule(Doubtful, "an-regex", STRICT, HasWhere(&["pattern"], has_broken_pattern))
        .advice(MEND_PATTERN).doubt(OTHER_ENGINE).errors(BAD_REGEX).source(QUOTED, ""),
    rule(Refused, "an-recursion", STRICT, HasWhere(&["$ref"], |site| site.is_back_edge() && !refers_to_root(site)))
        .advice("Unroll the recursion to a fixed depth: {detail} leads back here.")
        .remedy(Remedy::Unroll).errors(CIRCULAR).source(RECORDED, "2026-08"),
    rule(Doubtful, "an-recursion", STRICT, HasWhere(&["$ref"], |site| site.is_back_edge() && refers_to_root(site)))
        .advice("Unroll the recursion through the root to a fixed depth.")
        .doubt("It is documented as refused. One probe was accepted, but before Claude 5.6 the answer could not nest.")
        .remedy(Remedy::Unroll).errors(CIRCULAR).source(GUIDE, "2026-12"),
    rule(Refused, "an-ref", STRICT, HasWhere(&["$ref"], has_missing_referent))
        .fix(DEFINE_TARGET).errors(NO_DEFINITION).source(GUIDE, "2026-12"),
    rule(Doubtful, "an-ref", STRICT, HasWhere(&["$ref"], has_deep_referent))
        .advice(r#"Move what {detail} points at into the root's "$defs"."#)
        .doubt("Only references to definitions are known to be taken.")
        .remedy(Remedy::Define).errors(NO_DEFINITION).source(GUIDE, "2026-12"),
    rule(Doubtful, "an-ref", STRICT, Has(&["$dynamicRef", "$recursiveRef"]))
        .advice(r#"Write a plain "$ref" in place of {keyword}."#)
        .doubt("Only references to definitions are known to be taken.")
        .remedy(Remedy::Drop).errors(NOT_FOR_THE_TYPE).source(GUIDE, "2026-12"),
    rule(Refused, "an-ref", STRICT, HasWhere(&["definitions"], |site| site.is_root() && site.has("$defs")))
        .advice(r#"Move "definitions" into "$defs": a schema may have only one of them."#)
        .doubt("It rests on one report.")
        .remedy(Remedy::JoinDefinitions).source("pydantic-ai's providers/anthropic.py", "2026-12"),
    rule(Refused, "an-optional-count", STRICT, Totals(optional_properties, 25..=usize::MAX)).when(has_low_limits)
        .advice("Require more properties: {detail} are optional in the request's strict schemas, and the limit is 24.")
        .doubt(LIFTED).remedy(Remedy::FewerOptional).errors(&["too many optional parameters"]).source(RECORDED, "2026-08"),
    rule(Refused, "an-union-count", STRICT, Totals(union_properties, 17..=usize::MAX)).when(has_low_limits)
        .advice("Give more properties a single type: {detail} are unions in the request's strict schemas, and the limit is 16.")
        .doubt(LIFTED).remedy(Remedy::FewerUnions).errors(&["too many parameters with union types"]).source(RECORDED, "2026-08"),
    rule(Refused, "an-tool-count", STRICT, Totals(tools, 21..=256)).when(has_low_limits)
        .advice("Mark fewer tools as strict: there are {detail}, and the limit is 20.")
        .doubt(LIFTED).errors(&["Too many strict tools"]).source(RECORDED, "2026-08"),
    rule(Refused, "an-tool-count", STRICT, Totals(tools, 257..=usize::MAX))
        .advice("Mark fewer tools as strict: there are {detail}, and no model takes over 256.")
        .errors(&["Too many strict tools"]).source("pydantic-ai's profiles/anthropic.py", "2026-12"),
    rule(Doubtful, "an-grammar", STRICT, Totals(optional_properties_anywhere, MOST_OPTIONAL_WITHOUT_DOUBT + 1..=usize::MAX)).when(has_low_limits)
        .advice("Require more properties: with {detail} optional ones the grammar may be too large to compile.")
        .doubt("The budget is not published. Failures are reported from 11 optional properties.")
        .errors(TOO_COMPLEX).source("Requests recorded in 0xPlaygrounds/rig, and @ai-sdk/anthropic", "2026-08"),
    rule(Doubtful, "an-grammar", STRICT, Totals(union_properties, MOST_UNIONS_WITHOUT_DOUBT + 1..=16)).when(has_low_limits)
        .advice("Give more properties a single type: with {detail} unions the grammar may be too large to compile.")
        .doubt("The budget is not published. Sixteen in one object failed.")
        .errors(TOO_COMPLEX).source(RECORDED, "2026-08"),
    rule(Doubtful, "an-root", STRICT, Is("type", |site| is_root_of_another_type(site) && site.has("type"))).when(for_formats)
        .advice("Put the value in a property of an object.")
        .doubt("No source shows whether a format's root may be an array or a scalar.")
        .remedy(Remedy::ObjectRoot).source(GUIDE, "2026-12"),
    rule(Doubtful, "an-meta", STRICT, Member(has_illegal_value)).when(for_formats)
        .doubt("Its refusal is known only for tools.")
        .fix(GIVE_LEGAL_VALUE).errors(NOT_LEGAL).source("openclaw/openclaw#98588", "2026-07"),
    rule(Degraded, "an-empty-object", STRICT, Is("properties", can_only_be_empty))
        .advice("List this object's properties: closed and with none, it can only be {}.")
        .source(GUIDE, "2026-12"),
    rule(Unenforced, "an-enum-case", STRICT, HasWhere(&["enum", "const"], has_literal_with_letters)).only(Lapse::Case)
        .advice("Compare the values of {keyword} without regard to case: the answer's may differ.")
        .source("Anthropic's guide, quoted in public code", "2026-10"),
    rule(Unenforced, "moved-constraint", &Target::ALL, Finds("description", constraints_in_description))
        .advice("Check {detail} yourself: it stands in the description, where Anthropic's SDK or a rewrite puts what the API does not take, and nothing enforces it there.")
        .source(RECORDED, "2026-08"),
    rule(Refused, "ant-root-type", BOTH, Is("type", is_root_of_another_type)).when(for_tools)
        .advice(r#"Give a tool's root "type": "object", and put anything else in one of its properties."#)
        .remedy(Remedy::ObjectRoot).errors(&["input_schema.type: Field required", "input_schema.type: Input should be", "input_schema: Input should be"])
        .source(RECORDED, "2026-08"),
    rule(Refused, "ant-root-combinator", BOTH, HasWhere(&COMBINATORS, |site| site.is_root())).when(for_tools)
        .advice("Make a tool's root one plain object, without {keyword}.")
        .remedy(Remedy::ObjectRoot).errors(&["does not support oneOf, allOf, or anyOf at the top level"])
        .source("kenn-io/kata#365", "2026-09"),
    rule(Refused, "ant-key", BOTH, Named(has_forbidden_name)).when(for_tools)
        .advice("Rename the argument {detail}: it may have up to 64 letters, digits, dots, hyphens and underscores.")
        .remedy(Remedy::Rename).errors(&["Property keys should match pattern"]).source("decocms/studio#6874", "2026-09"),
    rule(Refused, "ant-meta", BOTH, Member(|_, member| is_illegal(member))).when(for_tools)
        .advice("Write {keyword} as JSON Schema 2020-12 does, in place of {detail}.")
        .doubt("Only tuples and boolean bounds are reported. The rest is inferred.")
        .remedy(Remedy::Legalise).errors(NOT_LEGAL).source("openclaw/openclaw#98588, Dokploy/mcp#74", "2026-07"),
    rule(Refused, "ant-meta", BOTH, Is("", is_not_a_schema))
        .fix(PUT_A_SCHEMA).errors(NOT_LEGAL).source("openclaw/openclaw#98588", "2026-07"),
    rule(Unenforced, "ant-advisory", PLAIN, Member(is_mere_advice))
        .advice(r#"Check {keyword} yourself, or set "strict": true. Without that the model may ignore any of the schema."#)
        .source(GUIDE, "2026-12"),
];

/// Whether the limits on optional properties, unions and strict tools hold, which the newest models lift.
fn has_low_limits(setting: &CallSetting) -> Option<bool> {
    if setting.api == Some(Api::Bedrock) || setting.model_version()? < FIRST_VERSION_WITH_LIFTED_LIMITS {
        return Some(true);
    }
    let model = setting.model?;
    let is_lifted = model.starts_with("claude-opus") || model.starts_with("claude-sonnet");
    // Vertex puts an @ before a model's date.
    if is_lifted && !model.contains('@') { Some(false) } else { None }
}

fn unknown_keys_of_object<'s>(site: Site<'s, '_>) -> Vec<&'s str> {
    if !is_object(site) {
        return Vec::new();
    }
    site.keys_where(|member| matches!(member.keyword(), None | Some(Keyword::Nullable | Keyword::LegacyId)))
}

/// Definitions are refused there too, but have a rule and a remedy of their own.
fn refused_beside_combinator<'s>(site: Site<'s, '_>) -> Vec<&'s str> {
    let Some(combinator) = ["anyOf", "allOf"].into_iter().find(|keyword| site.has(keyword)) else {
        return Vec::new();
    };
    let allowed = [combinator, "title", "description", "default", "enum", "const"];
    site.keys_where(|member| !allowed.contains(&&*member.name) && !DEFINITIONS.contains(&&*member.name))
}

/// Each branch is compared with the first and with the one before it, since there may be too many for every pair.
fn has_unmergeable_branches(site: Site) -> bool {
    let branches = site.list("allOf");
    let [first, _, ..] = branches else { return false };
    if branches.iter().any(|branch| branch.has_any(&["$ref", "anyOf", "allOf"])) {
        return true;
    }
    let first_properties = first.properties_by_name();
    for (previous, branch) in branches.iter().zip(&branches[1..]) {
        for (other, properties) in [(previous, &previous.properties_by_name()), (first, &first_properties)] {
            let conflicts =
                |own: &Json| properties.get(&*own.name).is_some_and(|twin| contradicts(twin, own));
            if contradicts(other, branch) || branch.list("properties").iter().any(conflicts) {
                return true;
            }
        }
    }
    false
}

fn has_incomplete_branch(site: Site) -> bool {
    let is_left_open = |branch: &Json| branch.has_type(Kind::Object) && !branch.has("additionalProperties");
    site.list("allOf").iter().any(|branch| is_untyped(branch) || is_left_open(branch))
}

fn is_untyped(schema: &Json) -> bool {
    let says_its_type = schema.has_any(&["type", "$ref", "enum", "const"]) || schema.has_any(&COMBINATORS);
    !schema.members().is_empty() && !says_its_type
}

fn has_enum_unlike_its_type(site: Site) -> bool {
    site.types()
        .is_some_and(|types| site.has_type_list() || site.list("enum").iter().any(|value| !value.fits(types)))
}

fn has_literal_with_letters(site: Site) -> bool {
    let has_letters = |value: &Json| value.is(Kind::String) && value.text.chars().any(char::is_alphabetic);
    site.literals().unwrap_or_default().iter().any(has_letters)
}

fn refers_to_root(site: Site) -> bool {
    site.referent() == Some(Referent::Definition(0))
}

fn constraints_in_description(site: Site) -> Option<String> {
    moved_constraints(site.text_of("description")?).map(|constraints| clip(constraints, SHOWN_CHARACTERS))
}

fn has_forbidden_name(site: Site) -> bool {
    site.is_root_property() && !is_name(&site.name, "_.-", LONGEST_ARGUMENT_NAME)
}

/// Whether the subschema's properties count towards the limits. Those behind a `$ref` do not.
pub fn has_counted_properties(site: &Site) -> bool {
    site.has("properties")
        && site.lineage().all(|outer| ["", "properties", "items", "anyOf"].contains(&outer.under()))
}

pub fn optional_properties(inventory: &Inventory) -> usize {
    inventory.sites().filter(has_counted_properties).map(|site| site.optional_names().len()).sum()
}

fn optional_properties_anywhere(inventory: &Inventory) -> usize {
    inventory.sites().map(|site| site.optional_names().len()).sum()
}

pub fn union_properties(inventory: &Inventory) -> usize {
    let objects = inventory.sites().filter(has_counted_properties);
    let properties = objects.flat_map(|site| site.schema().list("properties"));
    properties.filter(|property| property.has("anyOf") || property.has_type_list()).count()
}

fn tools(inventory: &Inventory) -> usize {
    usize::from(inventory.setting.usage == Use::Tool)
}
