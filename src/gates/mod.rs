//! What the user's own code would say of an answer, if that code is not the Ajv of the verdict.
//!
//! A JSON Schema does not hold a library's custom validators or its strict mode. So each answer here is
//! an estimate: what the plainest code that prints this schema would say.

mod mcp;
mod origin;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::json::Value;
use crate::schema::{Compiled, Patterns};
use crate::verdict::{self, NoVerdict, SchemaFault, Setup, Unbuilt};

/// A library that refuses answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GateName {
    /// The client of MCP's TypeScript SDK, which checks a tool's structured result.
    Mcp,
}

/// A schema in the forms that the gates read.
#[derive(Clone, Copy)]
pub struct Subject<'s, 'a> {
    pub compiled: &'s Compiled<'a>,
    /// As Ajv is given it.
    pub source: Value<'a>,
    /// Where it stood in a pasted request or tool, as JSONPath.
    pub found_at: Option<&'s str>,
    pub patterns: &'s Patterns<'a>,
    /// The Ajv of the verdict.
    pub ajv: &'s verdict::Gate<'a>,
    pub cache: &'s Cache<'a>,
}

/// What each gate makes of one schema, worked out on first use.
#[derive(Default)]
pub struct Cache<'a> {
    likely: OnceLock<Option<GateName>>,
    mcp: OnceLock<verdict::Gate<'a>>,
    without_schema_line: OnceLock<verdict::Gate<'a>>,
}

/// One gate's answer.
pub struct Estimate<'v> {
    pub gate: GateName,
    pub ruling: Ruling<'v>,
}

pub enum Ruling<'v> {
    Accepted,
    Refused(Objection<'v>),
    Unknown(Doubt),
}

/// A library's first error, in its own terms.
pub struct Objection<'v> {
    /// For a missing key, its object. Absent for text that is not JSON.
    pub value: Option<Value<'v>>,
    pub instance_path: String,
    pub code: &'static str,
    pub message: String,
    /// The place, the message and the code on one line, much as the library prints them.
    pub printed: String,
}

/// Why a gate gives no estimate.
#[derive(Clone)]
pub enum Doubt {
    /// Ajv throws this while it compiles the schema.
    DoesNotCompile(String),
    Ajv(NoVerdict),
}

impl<'a> Subject<'_, 'a> {
    /// The gate that the schema most likely came from, if it shows any sign.
    pub fn likely_gate(self) -> Option<GateName> {
        *self.cache.likely.get_or_init(|| origin::likely_gate(self))
    }

    /// `answer` is absent where the model's text is not JSON.
    pub fn estimate<'v>(self, gate: GateName, answer: Option<Value<'v>>, steps: u64) -> Estimate<'v>
    where
        'a: 'v,
    {
        match gate {
            GateName::Mcp => Estimate { gate, ruling: mcp::rule(self, answer, steps) },
        }
    }

    /// Ajv on the schema with its `$schema` taken out, where that line is the first thing it refuses.
    pub fn ajv_without_schema_line(&self) -> Option<&verdict::Gate<'a>> {
        let Some(Unbuilt::Refused(SchemaFault::Dialect, _)) = self.ajv.unbuilt() else { return None };
        let build = || verdict::Gate::set_up(Setup::WithoutSchemaLine, self.source, self.patterns);
        Some(self.cache.without_schema_line.get_or_init(build))
    }
}
