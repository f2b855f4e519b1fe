//! What a caller can set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::gates::GateName;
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
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub at: Option<JsonPath>,
    /// Also check `format`, in the list only. Off by default.
    pub formats: bool,
    /// Schema texts by URI, for `$ref`s in the list. Nothing is ever fetched.
    pub documents: BTreeMap<String, String>,
    /// How many violations to keep: at least one, and by default 1,000.
    pub max_errors: usize,
    /// Fill in [`Report::decoded`](crate::Report::decoded).
    pub decode: bool,
    /// The other gates to estimate, in [`Report::gates`](crate::Report::gates).
    pub gates: Vec<GateName>,
    /// Also estimate the gate that the schema most likely came from.
    pub likely_gate: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            unwrap: true,
            draft: None,
            tool: None,
            at: None,
            formats: false,
            documents: BTreeMap::new(),
            max_errors: limits::VIOLATIONS,
            decode: false,
            gates: Vec::new(),
            likely_gate: false,
        }
    }
}
