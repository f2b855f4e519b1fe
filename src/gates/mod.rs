//! What the user's own code would say of an answer. A gate is the library that checks answers there.
//!
//! `ajv` gives the verdict, and is exact. A JSON Schema does not hold the other libraries' custom validators
//! or strict modes, so theirs are estimates: what the plainest code that prints this schema would say.
//! If the user pasted the code itself, its library's estimate follows what `read::source` made of it, and guesses nothing.

mod estimate;
mod form;
pub mod mcp;
mod origin;
mod parse;
mod printed;
mod pydantic;
mod url;
pub mod validator;
mod zod;

use std::sync::OnceLock;

pub use misfit_engine::ajv;

use serde::{Deserialize, Serialize};

use self::ajv::javascript::print as print_number;
use self::ajv::{Ajv, SchemaFault, Setup, Unbuilt};
pub use self::estimate::{Doubt, Estimate, Leniency, Objection, Ruling, Tolerated};
use self::parse::{LocationPart, Parse};
pub use self::pydantic::objection_to_text;
use crate::order::Order;
use crate::read::schemas::Role;
use crate::read::source::zod::ZodSchema;
use crate::read::source::{Reach, Unread};
use crate::schema::{Compiled, Patterns};
use crate::text::json::Value;

/// A library that refuses answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GateName {
    /// Pydantic 2's `model_validate_json`, in lax mode.
    Pydantic,
    /// Zod 4's `parse`, with plain `z.object`s.
    Zod,
    /// The client of MCP's TypeScript SDK 1, which checks a tool's structured result.
    Mcp,
}

/// A schema in the forms that the gates read.
#[derive(Clone, Copy)]
pub struct Subject<'s, 'a> {
    pub compiled: &'s Compiled<'a>,
    /// As Ajv is given it.
    pub source: Value<'a>,
    /// What it describes, if it is the schema of an MCP tool.
    pub mcp_role: Option<Role>,
    pub patterns: &'s Patterns<'a>,
    /// The schema as Ajv compiled it for the verdict.
    pub ajv: &'s Ajv<'a>,
    pub cache: &'s Cache<'a>,
    pub code: Option<Code<'s, 'a>>,
}

/// What Pydantic or Zod source code says of a schema.
#[derive(Clone, Copy)]
pub struct Code<'s, 'a> {
    pub library: GateName,
    /// The schema as that library checks an answer.
    pub checked: &'s Compiled<'a>,
    pub unread: &'s [Unread],
    pub zod: Option<&'s ZodSchema>,
}

/// What each gate makes of one schema, worked out on first use.
#[derive(Default)]
pub struct Cache<'a> {
    likely: OnceLock<Option<GateName>>,
    foreign_to_pydantic: OnceLock<Option<Doubt>>,
    foreign_to_zod: OnceLock<Option<Doubt>>,
    guessed_zod: OnceLock<ZodSchema>,
    mcp: OnceLock<Ajv<'a>>,
    mcp_2020: OnceLock<Ajv<'a>>,
    without_schema_line: OnceLock<Ajv<'a>>,
}

/// The model's text, as a library is handed it.
#[derive(Clone, Copy)]
pub enum HandedText<'v> {
    Json(Value<'v>),
    NotJson,
    /// It is JSON up to a `NaN` or an `Infinity`.
    NonFiniteNumber,
}

impl<'a> Subject<'_, 'a> {
    /// The gate that the schema most likely came from, if it shows any sign.
    pub fn likely_gate(self) -> Option<GateName> {
        *self.cache.likely.get_or_init(|| origin::likely_gate(self))
    }

    pub fn estimate<'v>(self, gate: GateName, input: HandedText<'v>, steps: u64) -> Estimate<'v>
    where
        'a: 'v,
    {
        let only = |ruling| Estimate { gate, ruling, tolerated: Vec::new(), run: None };
        let answer = if let HandedText::Json(value) = input { Some(value) } else { None };
        if gate == GateName::Mcp {
            return only(mcp::rule(self, answer, steps));
        }
        let code = self.code.filter(|code| code.library == gate);
        let obstacle = match code {
            Some(Code { zod: Some(_), .. }) => None,
            Some(code) => (!code.checked.is_usable()).then_some(Doubt::UnusableSchema),
            None => self.first_foreign(gate).cloned(),
        };
        if let Some(doubt) = obstacle {
            return only(Ruling::Unknown(doubt));
        }
        let is_zod = gate == GateName::Zod;
        let Some(answer) = answer else {
            return only(if is_zod {
                Ruling::Refused(Objection::of_json_parse())
            } else if matches!(input, HandedText::NonFiniteNumber) {
                Ruling::Unknown(Doubt::NonFiniteNumber)
            } else {
                Ruling::Refused(objection_to_text())
            });
        };
        let (schema, unread) = code.map_or((self.compiled, None), |code| (code.checked, Some(code.unread)));
        let mut parse = Parse::new(schema, unread, steps);
        let parsed = if is_zod {
            let guessed = || self.cache.guessed_zod.get_or_init(|| zod::guess_types(schema));
            zod::read(
                &mut parse,
                code.and_then(|code| code.zod).unwrap_or_else(guessed),
                self.patterns,
                answer,
            )
        } else {
            pydantic::read_answer(&mut parse, answer)
        };
        if parsed.is_err() {
            // Nothing but a limit abandons the whole answer.
            parse.doubt = Some(Doubt::Limit);
        }
        let mut places = unread.unwrap_or_default().iter().enumerate();
        if let Some((index, place)) = places.find(|(_, place)| place.reach == Reach::EveryAnswer) {
            parse.doubt = Some(Doubt::Unread { index, finding: place.finding.clone() });
        }
        let ruling = match (parse.first_error, parse.doubt) {
            // The error points at the first such key, and Zod's own path is that of their object.
            (Some(error), _) if is_zod && code.is_some() && error.code == "unrecognized_keys" => {
                let place_of_object = |location: &[LocationPart]| {
                    zod::place(location.split_last().map_or(&[], |(_, object)| object))
                };
                Ruling::Refused(error.objection(answer, place_of_object, ""))
            }
            (Some(error), _) if is_zod => Ruling::Refused(error.objection(answer, zod::place, "")),
            (Some(error), _) => Ruling::Refused(error.objection(answer, pydantic::place, "type=")),
            (None, Some(doubt)) => Ruling::Unknown(doubt),
            (None, None) => Ruling::Accepted,
        };
        parse.tolerated.order_by_key(|tolerated| tolerated.value.index());
        Estimate { gate, ruling, tolerated: parse.tolerated, run: None }
    }

    /// The first thing in the schema that this library would not have printed.
    fn first_foreign(&self, library: GateName) -> Option<&Doubt> {
        let kept = if library == GateName::Zod {
            &self.cache.foreign_to_zod
        } else {
            &self.cache.foreign_to_pydantic
        };
        kept.get_or_init(|| printed::first_foreign(self.compiled, library)).as_ref()
    }

    /// Ajv on the schema with its `$schema` taken out, where that line is the first thing it refuses.
    pub fn ajv_without_schema_line(&self) -> Option<&Ajv<'a>> {
        let Some(Unbuilt::Refused(SchemaFault::Dialect, _)) = self.ajv.unbuilt() else { return None };
        let build = || Ajv::set_up(Setup::WithoutSchemaLine, self.source, self.patterns);
        Some(self.cache.without_schema_line.get_or_init(build))
    }
}

/// A library lists every allowed value. Past this many, a sentence here ends in an ellipsis.
const LISTED_VALUES: usize = 50;

fn listed_values<T>(mut values: impl Iterator<Item = T>, print: fn(T) -> String) -> Vec<String> {
    let mut printed: Vec<String> = values.by_ref().take(LISTED_VALUES).map(print).collect();
    if values.next().is_some() {
        printed.push("…".into());
    }
    printed
}
