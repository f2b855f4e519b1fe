//! What a call must be like before the tool acts on it.

use super::annotations::is_about_annotation;
use super::result::ToolResult;
use super::{Action, Call};
use crate::assess::prepared::Prepared;
use crate::limits::{Limit, tool as limits};
use crate::report::IssueCode;
use crate::report::advice::{self, slips};
use crate::schema::{Issue, IssueKind};
use crate::text::json::{self, Fault, FaultKind, PathBudget, Positions};

/// The tool looks inside no wrapper, so its text holds just one schema.
pub const ONLY_CHOICE: usize = 0;

/// Why a call was not carried out.
pub enum Rejection {
    Because(IssueCode, String),
    /// With what went past it, such as "schema".
    PastLimit(&'static str, Limit),
    /// The result's issues say why.
    AlreadyTold,
}

pub fn admit_arguments(call: &Call) -> Result<(), Rejection> {
    let message = if let Action::Unknown(_) = call.action {
        format!("The action must be one of: {}.", Action::KNOWN.map(String::from).join(", "))
    } else if call.max_errors < 1.0 || call.max_errors.fract() != 0.0 {
        format!("maxErrors must be a whole number from 1 to {}.", limits::MAX_ERRORS)
    } else {
        return Ok(());
    };
    Err(Rejection::Because(IssueCode::BadCall, message))
}

/// Lets through only JSON that is within the limits.
pub fn admit_text(whose: &'static str, text: &str) -> Result<(), Rejection> {
    if text.len() > limits::TEXT_BYTES {
        return Err(Rejection::PastLimit(whose, Limit::Bytes(limits::TEXT_BYTES)));
    }
    let reading = json::read(text);
    if reading.partial().is_some_and(|value| value.depth() > limits::NESTING) {
        return Err(Rejection::PastLimit(whose, Limit::Nesting(limits::NESTING)));
    }
    let slip =
        reading.slips.first().map(|slip| Fault { kind: FaultKind::Slip(slip.kind), at: slip.range.start });
    match slip.or(reading.fault) {
        None => Ok(()),
        Some(Fault { kind: FaultKind::Limit(limit), .. }) => Err(Rejection::PastLimit(whose, limit)),
        Some(fault) => {
            let (cause, range) = slips::fault(fault, text);
            let at = Positions::new(text).span(range);
            Err(Rejection::Because(
                IssueCode::NotJson,
                format!("The {whose} is not JSON at line {}, column {}. {cause}", at.line, at.column),
            ))
        }
    }
}

/// Reports the schema's issues, and says whether it has a keyword that its draft does not define.
pub fn review_schema(prepared: &Prepared, result: &mut ToolResult) -> Result<bool, Rejection> {
    let (schema, mut places) = (prepared.compiled(ONLY_CHOICE), prepared.places(ONLY_CHOICE));
    if schema.node_count() > limits::SCHEMA_NODES {
        return Err(Rejection::PastLimit("schema", Limit::SchemaNodes(limits::SCHEMA_NODES)));
    }
    let is_unsupported = |issue: &Issue| {
        matches!(
            issue.kind,
            IssueKind::UnknownKeyword | IssueKind::NotInDraft(..) | IssueKind::NullableWithoutType
        )
    };
    let mut issues = schema.issues.iter().filter(|issue| !is_about_annotation(issue));
    let mut budget = PathBudget::default();
    for issue in issues.clone() {
        let mut described = advice::describe_issue(issue, &mut places);
        if is_unsupported(issue) {
            described.code = IssueCode::UnsupportedKeyword;
        }
        if !budget.take(described.schema_path.len()) {
            break;
        }
        result.schema_issues.push(described.into());
    }
    result.unchecked_formats.clone_from(&prepared.review(Some(ONLY_CHOICE)).formats);
    if schema.limit().is_some() {
        result.cut_short();
    }
    if schema.is_usable() { Ok(issues.any(is_unsupported)) } else { Err(Rejection::AlreadyTold) }
}
