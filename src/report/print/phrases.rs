//! Pieces of wording that the text, the Markdown and the JSON of a result share.

use serde::Serialize;

use super::terminal::Style;
use crate::gates::GateName;
use crate::report::{Gate, Verdict};

pub fn to_json(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("results have only strings as keys")
}

/// The name that a variant has in JSON, such as `cut-off`.
pub fn name_of(variant: impl Serialize) -> String {
    to_json(&variant).replace('"', "")
}

/// What stands before a library's answer. `has_validator` says that the caller's own Pydantic class was run.
pub fn label_of(library: GateName, has_validator: bool) -> &'static str {
    match library {
        GateName::Pydantic if has_validator => "Pydantic (your class)",
        GateName::Pydantic => "Pydantic (an estimate)",
        GateName::Zod => "Zod (an estimate)",
        GateName::Mcp => "MCP TypeScript SDK 1 (an estimate)",
    }
}

/// What a library would do, and its first error or why there is no estimate.
pub fn estimate(gate: &Gate) -> (Style, &'static str, Option<&str>) {
    match gate {
        Gate::Accepted => (Style::Green, "accepted", None),
        Gate::Refused { printed, .. } => (Style::Red, "refused", Some(printed)),
        Gate::None { message } => (Style::Yellow, "none", Some(message)),
    }
}

/// Ajv's error after its place in the answer, or why there is no verdict.
pub fn detail_of(verdict: &Verdict) -> Option<String> {
    match verdict {
        Verdict::Accepted => None,
        Verdict::Refused { keyword, instance_path, message, .. } if keyword != "json" => {
            Some(format!("{} {message}", if instance_path.is_empty() { "(root)" } else { instance_path }))
        }
        Verdict::Refused { message, .. } | Verdict::SchemaRefused { message } | Verdict::None { message } => {
            Some(message.clone())
        }
    }
}
