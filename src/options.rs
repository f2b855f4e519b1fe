//! What a caller can set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::gates::GateName;
use crate::gates::validator::Validator;
use crate::limits;
use crate::schema::Draft;
use crate::text::json::JsonPath;

/// Settings for a check. `draft`, `formats` and `documents` change the list, and never the verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "AllOptions"))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// Look inside requests, responses, fences and prose. On by default.
    pub unwrap: bool,
    /// The draft of a schema that has no `$schema`. By default 2020-12.
    pub draft: Option<Draft>,
    /// One of [`Report::tools`](crate::Report::tools), for an answer that names none.
    pub tool: Option<String>,
    /// Where the answer is in the pasted value, or in each record of a batch. A string there is the model's text.
    /// `[*]` picks the records of a list, as in `$.results[*].output`.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub at: Option<JsonPath>,
    /// For a batch: the field whose values split the log into runs, such as `$.model`.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub by: Option<JsonPath>,
    /// For a batch: the field that names a record's case in every run. By default `question_id`, `id` or the like.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub id: Option<JsonPath>,
    /// Also check `format`, in the list only. Off by default.
    pub formats: bool,
    /// Schema texts by URI, for `$ref`s in the list. Nothing is ever fetched.
    pub documents: BTreeMap<String, String>,
    /// How many violations to keep: at least one, and by default 1,000.
    pub max_errors: usize,
    /// Fill in [`Report::decoded`](crate::Report::decoded).
    pub decode: bool,
    /// Whose word [`Report::outcome`](crate::Report::outcome) follows. By default, the violations and Ajv's verdict.
    pub gate: Option<Decider>,
    /// The other gates to estimate, in [`Report::gates`](crate::Report::gates).
    pub gates: Vec<GateName>,
    /// Also estimate the gate that the schema most likely came from.
    pub likely_gate: bool,
    /// The Pydantic class that the schema came from. It is run in place of the estimate, and decides by default.
    #[cfg(not(target_family = "wasm"))]
    #[serde(skip)]
    pub validator: Option<Validator>,
}

impl Options {
    /// Always nothing in WebAssembly, so that the page carries none of the code for it.
    pub(crate) fn validator(&self) -> Option<&Validator> {
        #[cfg(target_family = "wasm")]
        return None;
        #[cfg(not(target_family = "wasm"))]
        self.validator.as_ref()
    }

    /// The same settings for another schema, which the validator knows nothing of.
    pub(crate) fn without_validator(&self) -> Options {
        Options {
            #[cfg(not(target_family = "wasm"))]
            validator: None,
            ..self.clone()
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Options {
            unwrap: true,
            draft: None,
            tool: None,
            at: None,
            by: None,
            id: None,
            formats: false,
            documents: BTreeMap::new(),
            max_errors: limits::VIOLATIONS,
            decode: false,
            gate: None,
            gates: Vec::new(),
            likely_gate: false,
            #[cfg(not(target_family = "wasm"))]
            validator: None,
        }
    }
}

/// Who decides whether an answer passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Decider {
    /// The answer must have no violation, and Ajv must not refuse it.
    Ajv,
    /// As [`GateName::Pydantic`].
    Pydantic,
    /// As [`GateName::Zod`].
    Zod,
    /// As [`GateName::Mcp`].
    Mcp,
}

impl Decider {
    pub(crate) fn library(self) -> Option<GateName> {
        match self {
            Decider::Ajv => None,
            Decider::Pydantic => Some(GateName::Pydantic),
            Decider::Zod => Some(GateName::Zod),
            Decider::Mcp => Some(GateName::Mcp),
        }
    }
}
