//! What a check of providers, and a rewrite, return.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Target;
use crate::text::json::Span;

/// What each provider would make of a schema.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProviderReport {
    /// For each target, every schema of the paste as if it were sent there.
    #[cfg_attr(test, ts(type = "Record<Target, Compatibility>"))]
    pub targets: BTreeMap<Target, Compatibility>,
    /// For a request: each of its schemas under the mode that it is sent in, and the request's own limits. For an
    /// MCP `tools/list`: what the specification and its clients demand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub as_sent: Option<Compatibility>,
    /// Why nothing could be checked. Every target then refuses, with this as its one finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// When the rules were last revised, as YYYY-MM-DD.
    pub rules_date: &'static str,
    /// `as_sent` is what MCP's clients demand, and no provider.
    #[serde(skip)]
    pub(crate) is_tools_list: bool,
}

/// What one provider would make of a schema.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Compatibility {
    /// Such as `OpenAI strict`.
    pub label: String,
    /// Whether the request would be taken.
    pub outcome: Acceptance,
    /// The findings in a few words: `2 faults, 1 not enforced`.
    pub summary: String,
    /// What the outcome does not cover, such as a server whose rules may differ, or a request that was not converted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// The gravest effect first, and within each in the order of the schema.
    pub findings: Vec<Finding>,
    /// There are more findings than were kept.
    pub truncated: bool,
}

impl Compatibility {
    pub(crate) fn add_caveat(&mut self, sentence: &str) {
        self.caveat =
            Some(self.caveat.take().map_or(sentence.into(), |earlier| format!("{earlier} {sentence}")));
    }

    /// For what the findings do not cover, such as a provider's error that they do not explain.
    pub(crate) fn cast_doubt(&mut self, summary: &str, why: &str) {
        if self.outcome == Acceptance::Accepted {
            (self.outcome, self.summary) = (Acceptance::Doubtful, summary.into());
        }
        self.add_caveat(why);
    }
}

/// Whether a request would be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Acceptance {
    /// No rule objects. Parts of the schema may still go unenforced.
    Accepted,
    /// Sources conflict, or it depends on the model or the endpoint.
    Doubtful,
    /// There is firm evidence of a refusal.
    Refused,
}

/// What a provider does about a part of a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// It answers with HTTP 400.
    Refused,
    /// It may do so.
    Doubtful,
    /// It takes the schema, and silently restricts or alters the answer.
    Degraded,
    /// It takes the schema, and the answer may break this keyword.
    Unenforced,
}

impl Effect {
    /// Whether the provider refuses the schema for it, or may.
    pub(crate) fn is_obstacle(self) -> bool {
        matches!(self, Effect::Refused | Effect::Doubtful)
    }
}

/// One place where a provider's rule applies.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// What the provider does.
    pub effect: Effect,
    /// The rule's name in `docs/provider-rules.md`.
    pub rule: &'static str,
    /// `#` and the pointer of the subschema. A limit on the whole schema is at its root.
    pub schema_path: String,
    /// The keyword that is at fault, or missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyword: Option<String>,
    /// One sentence on what to change.
    pub message: String,
    /// What is uncertain about the rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<&'static str>,
    /// In the pasted schema.
    pub span: Span,
    /// Which of the paste's schemas, if it has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The evidence for the rule, with its date if it has one.
    pub source: String,
}

/// A schema that a target accepts.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Rewrite {
    /// The pasted text, with each of its schemas rewritten in place. Only the JSON, if that stood in a
    /// form that cannot be edited in place.
    pub text: String,
    /// The lossy ones first. Empty if the target needs none.
    pub changes: Vec<Change>,
    /// The check of `text`, into which its spans point. Doubts that nothing mends are still there.
    pub after: Compatibility,
}

/// One thing that a rewrite did.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// What it does to the set of valid answers.
    pub effect: ChangeEffect,
    /// `#` and the pointer of the subschema, in the original.
    pub schema_path: String,
    /// For people.
    pub message: String,
    /// In the pasted schema.
    pub span: Span,
    /// Which of the paste's schemas, if it has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}

/// What a change does to the set of valid answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ChangeEffect {
    /// Invalid answers become possible, so check each answer against the original.
    Widens,
    /// Answers have another shape, and must be mapped back.
    ReEncodes,
    /// Some valid answers are no longer possible.
    Narrows,
    /// The same answers are valid.
    Keeps,
}

/// Why a schema cannot be rewritten.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NoRewrite {
    /// For people.
    pub reason: String,
}

impl std::fmt::Display for NoRewrite {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for NoRewrite {}
