//! What each provider demands of the tool or the format around a schema: above all, of its name.

use super::Condition::Declared;
use super::conditions::QUOTED;
use super::{ProviderRule, for_tools, rule};
use crate::providers::Effect::{Doubtful, Refused};
use crate::providers::rewrite::Remedy;
use crate::providers::sent::Declaration;
use crate::read::schemas::Api;
use crate::read::schemas::target::{Target, Use};

// An error about a name does not show the mode, so the one that asks for less comes first.
const OPENAI: &[Target] = &[Target::OpenAiTools, Target::OpenAi];
const ANTHROPIC: &[Target] = &[Target::AnthropicTools, Target::Anthropic];
const GEMINI: &[Target] = &[Target::Gemini, Target::GeminiOpenApi];

/// Every provider takes a name of this length.
pub const SHORT_NAME: usize = 64;
pub const LONG_NAME: usize = 128;

#[rustfmt::skip]
pub const RULES: &[ProviderRule] = &[
    rule(Refused, "oa-name", OPENAI, Declared(|own| own.name.is_some_and(|name| !is_name(name, "_-", SHORT_NAME))))
        .advice("Rename {detail}: a name may have up to 64 letters, digits, hyphens and underscores.")
        .remedy(Remedy::Rename).errors(&["Invalid 'tools[*name': string", "Invalid 'functions[*name': string", "json_schema.name': string", "format.name': string"])
        .source("The openai package's function_definition.py and response_format_json_schema.py", "2026-12"),
    rule(Refused, "an-name", ANTHROPIC, Declared(|own| own.name.is_some_and(|name| !is_name(name, "_-", LONG_NAME)))).when(for_tools)
        .advice("Rename {detail}: a tool's name may have up to 128 letters, digits, hyphens and underscores.")
        .remedy(Remedy::Rename).errors(&["tools.*.name: String should"]).source("modelcontextprotocol/modelcontextprotocol#1345", "2025-08"),
    rule(Refused, "an-name", ANTHROPIC, Declared(|own| own.name.is_some_and(|name| is_name(name, "_-", LONG_NAME) && name.len() > SHORT_NAME)))
        .when(|setting| (setting.usage != Use::Tool || setting.api == Some(Api::Messages)).then_some(false))
        .advice("Shorten the name {detail} to 64 characters.")
        .doubt("That limit was reported until the middle of 2025. The Claude API has taken 128 since.")
        .remedy(Remedy::Rename).errors(&["tools.*.name: String should"]).source("modelcontextprotocol/typescript-sdk#413", "2025-04"),
    rule(Refused, "an-name-twice", ANTHROPIC, Declared(|own| own.placement.has_namesake)).when(for_tools)
        .advice("Give each tool a name of its own: several are called {detail}.")
        .errors(&["tools: Tool names must be unique"]).source("danny-avila/LibreChat#13162", "2026-05"),
    rule(Refused, "ge-name", GEMINI, Declared(|own| own.name.is_some_and(|name| !is_function_name(name)))).when(for_tools)
        .advice("Rename {detail}: a tool's name must start with a letter or an underscore, and may have up to 128 of those, digits, dots, colons and hyphens.")
        .remedy(Remedy::Rename).errors(&["].name: *Invalid function name"]).source("The google-genai package's types.py", "2026-12"),
    rule(Refused, "ge-name-twice", GEMINI, Declared(|own| own.placement.has_namesake)).when(for_tools)
        .advice("Give each tool a name of its own: several are called {detail}.")
        .errors(&["Duplicate function declaration found"]).source(QUOTED, "2026-03"),
    rule(Doubtful, "schema-as-string", &Target::ALL, Declared(is_needlessly_a_string))
        .advice("Send this schema as an object, and not as a string that holds JSON.")
        .doubt("Its refusal is known from one report, of OpenAI. A log may have made it a string after it was sent.")
        .errors(&["parameters': expected an object, but got a string"]).source("RightNow-AI/openfang#481", "2026-03"),
];

/// Only Bedrock asks for a string, and only for a format.
fn is_needlessly_a_string(own: Declaration) -> bool {
    let delivery = own.placement.delivery.as_ref();
    own.is_string && delivery.is_some_and(|sent| (sent.api, sent.usage) != (Some(Api::Bedrock), Use::Format))
}

/// Whether it has only ASCII letters, digits and this punctuation, and is neither empty nor too long.
pub fn is_name(name: &str, punctuation: &str, longest: usize) -> bool {
    (1..=longest).contains(&name.len())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || punctuation.contains(character))
}

fn is_function_name(name: &str) -> bool {
    is_name(name, "_.:-", LONG_NAME)
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}
