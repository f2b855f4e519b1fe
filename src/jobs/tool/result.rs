//! What the tool returns, and how it is cut down to size.

use serde::Serialize;
use serde_json::value::RawValue;

use super::Action;
use crate::jobs::defaults::Warning;
use crate::jobs::explain::ExplainedNode;
use crate::limits;
use crate::phrases::clip;
use crate::report::{IssueCode, SchemaIssue, UncheckedFormat};

/// The name of an unknown action is repeated back, up to this many characters.
const ACTION_CHARACTERS: usize = 40;

/// What the tool returns. Every `path` in it is an RFC 6901 pointer into the data.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub action: String,
    /// Null when nothing failed but not everything was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid: Option<Option<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supported_subset_valid: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<Vec<ToolError>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paths: Option<Vec<FailingPath>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<ExplainedNode>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "unknown", optional))]
    pub value: Option<Box<RawValue>>,
    /// `value` as JSON text with its numbers exact, when the call gave `dataText`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub applied_defaults: Option<Vec<AppliedDefault>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<Warning>>,
    /// Also why a call could not be carried out: the codes `bad-call`, `not-json`, `limit` and `stopped`.
    pub schema_issues: Vec<ToolIssue>,
    /// Each `format`, since the tool checks none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub unchecked_formats: Vec<UncheckedFormat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked_nodes: Option<u64>,
    /// A limit cut the result short. Such a result is never valid.
    pub truncated: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ToolError {
    pub instance_path: String,
    pub schema_path: String,
    pub keyword: &'static str,
    pub message: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FailingPath {
    pub path: String,
    pub keywords: Vec<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AppliedDefault {
    pub path: String,
    #[cfg_attr(test, ts(type = "unknown"))]
    pub value: Option<Box<RawValue>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ToolIssue {
    pub code: IssueCode,
    pub schema_path: String,
    pub message: String,
}

impl From<SchemaIssue> for ToolIssue {
    fn from(SchemaIssue { code, schema_path, message, .. }: SchemaIssue) -> ToolIssue {
        ToolIssue { code, schema_path, message }
    }
}

impl ToolResult {
    /// Has the fields of its action, as they are for a call that could not be carried out.
    pub fn empty_for(action: &Action) -> ToolResult {
        let bare = ToolResult { action: clip(action.name(), ACTION_CHARACTERS), ..ToolResult::default() };
        if *action == Action::Explain {
            return ToolResult { nodes: Some(Vec::new()), ..bare };
        }
        let failed = ToolResult { valid: Some(Some(false)), complete: Some(false), ..bare };
        if *action == Action::Paths {
            ToolResult { paths: Some(Vec::new()), error_count: Some(0), ..failed }
        } else {
            ToolResult { errors: Some(Vec::new()), checked_nodes: Some(0), ..failed }
        }
    }

    pub fn add_issue(&mut self, code: IssueCode, message: String) {
        self.schema_issues.push(ToolIssue { code, schema_path: "#".into(), message });
    }

    /// A result that was cut short is never valid.
    pub fn cut_short(&mut self) {
        self.truncated = true;
        if self.valid == Some(Some(true)) {
            self.valid = Some(None);
        }
        if self.complete.is_some() {
            self.complete = Some(false);
        }
        if self.supported_subset_valid == Some(true) {
            self.supported_subset_valid = None;
        }
    }

    pub fn into_json(mut self) -> String {
        loop {
            let json = serde_json::to_string(&self).unwrap_or_default();
            if json.len() <= limits::tool::OUTPUT_BYTES {
                return json;
            }
            self.cut_short();
            // Each list loses the share by which the whole is too long, and at least one entry.
            let keep = |length: usize| {
                (length as u64 * limits::tool::OUTPUT_BYTES as u64 / json.len() as u64) as usize
            };
            let shortened = [
                shorten(Some(&mut self.schema_issues), keep),
                shorten(Some(&mut self.unchecked_formats), keep),
                shorten(self.errors.as_mut(), keep),
                shorten(self.paths.as_mut(), keep),
                shorten(self.nodes.as_mut(), keep),
                shorten(self.applied_defaults.as_mut(), keep),
                shorten(self.warnings.as_mut(), keep),
            ];
            if !shortened.contains(&true) {
                (self.value, self.value_text) = (None, None);
            }
        }
    }
}

/// Says whether the list had anything to lose.
fn shorten<T>(list: Option<&mut Vec<T>>, keep: impl Fn(usize) -> usize) -> bool {
    match list {
        Some(list) if !list.is_empty() => {
            list.truncate(keep(list.len()));
            true
        }
        _ => false,
    }
}
