//! What MCP's specification and its clients demand of a `tools/list`. These rows have no target: a server sends its
//! list to a client, and not to a provider.

use super::Condition::{Declared, Finds, HasWhere, Is, Member};
use super::conditions::{GIVE_LEGAL_VALUE, has_illegal_value, has_missing_referent};
use super::declarations::{LONG_NAME, is_name};
use super::{ProviderRule, for_formats, for_tools, rule};
use crate::gates::ajv::{Ajv, Setup, Unbuilt};
use crate::providers::Effect::{Doubtful, Refused};
use crate::providers::inventory::Site;
use crate::schema::Patterns;
use crate::text::json::Kind;
use crate::text::tree::Json;

const SPECIFICATION: &str = "MCP's specification of tools, of 2025-11-25";
const CLIENT: &str = "The client in @modelcontextprotocol/sdk 1.32";

/// An `inputSchema` is judged as a tool, and an `outputSchema` as a format.
#[rustfmt::skip]
pub const RULES: &[ProviderRule] = &[
    rule(Refused, "mcp-name", &[], Declared(|own| own.name.is_none())).when(for_tools)
        .advice(r#"Give this tool a "name", as a string."#).source(CLIENT, "2026-12"),
    rule(Refused, "mcp-name", &[], Declared(|own| own.name.is_some_and(|name| !is_name(name, "_.-/", LONG_NAME))))
        .advice("Rename {detail}: a name may have up to 128 letters, digits, dots, hyphens and underscores.")
        .doubt("The specification says SHOULD, but no provider takes such a name from a client.")
        .source(SPECIFICATION, ""),
    rule(Doubtful, "mcp-name", &[], Declared(|own| own.name.is_some_and(|name| name.contains('/') && is_name(name, "_.-/", LONG_NAME))))
        .advice("Take the slash out of the name {detail}.")
        .doubt("Some implementations allow it, but the specification does not list it.")
        .source(SPECIFICATION, ""),
    rule(Refused, "mcp-name-twice", &[], Declared(|own| own.placement.has_namesake))
        .advice("Give each tool a name of its own: several are called {detail}, so a call can reach only one.")
        .doubt("The specification says SHOULD, but Anthropic and Gemini refuse such a list from a client.")
        .source(SPECIFICATION, ""),
    rule(Refused, "mcp-input", &[], Declared(|own| own.placement.lacks_input_schema))
        .advice(r#"Give this tool an "inputSchema" that is an object. Without arguments, that is {"type": "object", "properties": {}}."#)
        .source(CLIENT, "2026-12"),
    rule(Refused, "mcp-input", &[], Is("type", is_root_of_another_type)).when(for_tools)
        .advice(r#"Give the root of "inputSchema" "type": "object", or the client refuses the whole list."#)
        .source(CLIENT, "2026-12"),
    rule(Refused, "mcp-output", &[], Is("type", is_root_of_another_type)).when(for_formats)
        .advice(r#"Give the root of "outputSchema" "type": "object", or leave that schema out. Otherwise the client refuses the whole list."#)
        .source(CLIENT, "2026-12"),
    rule(Refused, "mcp-output", &[], Declared(|own| own.placement.has_misshapen_output)).when(for_tools)
        .advice(r#"Make this tool's "outputSchema" an object, or leave it out: the client refuses even null."#)
        .source(CLIENT, "2026-12"),
    rule(Refused, "mcp-output", &[], Finds("", why_it_does_not_compile)).when(for_formats)
        .advice(r#"Mend this "outputSchema": the client compiles each as it lists the tools, and Ajv throws ({detail})."#)
        .source(CLIENT, "2026-12"),
    rule(Refused, "mcp-shape", &[], Is("", |site| site.is_root_property() && !site.is_container()))
        .advice("Describe this property with an object, in place of {detail}. For any value, that is {}.")
        .source(CLIENT, "2026-12"),
    rule(Refused, "mcp-shape", &[], Member(is_misshapen_at_root))
        .advice(r#"Correct {keyword}: the root's "properties" must be an object, and its "required" a list of strings."#)
        .source(CLIENT, "2026-12"),
    rule(Refused, "mcp-ref", &[], HasWhere(&["$ref"], leads_nowhere))
        .advice(r#"Put the schema that {detail} names into this schema's own "$defs": a client has nowhere else to look."#)
        .source(CLIENT, "2026-12"),
    rule(Doubtful, "mcp-meta", &[], Member(|site, member| has_illegal_value(site, member) && !is_misshapen_at_root(site, member)))
        .doubt("A client may pass it on unread, and a schema may name an older draft.")
        .advice(GIVE_LEGAL_VALUE.1).source(SPECIFICATION, ""),
];

/// Unlike a provider, the client takes no other spelling of the type.
fn is_root_of_another_type(site: Site) -> bool {
    site.is_root() && site.text_of("type") != Some("object")
}

fn is_misshapen_at_root(site: Site, member: &Json) -> bool {
    site.is_root()
        && match &*member.name {
            "properties" => !member.is(Kind::Object),
            "required" => !member.is(Kind::Array) || member.items().iter().any(|name| !name.is(Kind::String)),
            _ => false,
        }
}

/// The inventory follows only pointers. A reference that may mean an `$id` or an anchor is left alone.
fn leads_nowhere(site: Site) -> bool {
    let reference = site.text_of("$ref").unwrap_or_default();
    let may_be_by_name = if reference.starts_with("#/") {
        site.lineage().any(|outer| !outer.is_root() && outer.has("$id"))
    } else {
        reference.contains("//json-schema.org/") || site.inventory.has_addresses
    };
    has_missing_referent(site) && !may_be_by_name
}

fn why_it_does_not_compile(site: Site) -> Option<String> {
    // A reference that leads nowhere has a finding of its own, at its own place.
    if !site.is_root() || site.inventory.sites().any(leads_nowhere) {
        return None;
    }
    match Ajv::set_up(Setup::McpClient, site.source?, &Patterns::default()).unbuilt()? {
        Unbuilt::Refused(_, message) => Some(message.clone()),
        Unbuilt::None(_) => None,
    }
}
