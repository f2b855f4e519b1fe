//! Words for the other gates: why one has no estimate, and why it lets a violation through.

use super::gate::no_verdict;
use crate::gates::{Doubt, Estimate, GateName, Ruling};
use crate::json::{Span, Value};
use crate::report::Gate;
use crate::schema::Keyword;
use crate::validate::Violation;

/// `span_of` finds a value of the answer in what was pasted.
pub fn gate(estimate: &Estimate, span_of: &mut dyn FnMut(Value) -> Span) -> Gate {
    match &estimate.ruling {
        Ruling::Accepted => Gate::Accepted,
        Ruling::Refused(objection) => Gate::Refused {
            instance_path: objection.instance_path.clone(),
            code: objection.code.into(),
            message: objection.message.clone(),
            printed: objection.printed.clone(),
            span: objection.value.map(span_of),
        },
        Ruling::Unknown(doubt) => Gate::None { message: why_none(doubt) },
    }
}

fn why_none(doubt: &Doubt) -> String {
    match doubt {
        Doubt::DoesNotCompile(message) => format!("The client's Ajv cannot compile this schema: {message}"),
        Doubt::Ajv(reason) => no_verdict(*reason),
    }
}

/// Why the gate would let this violation through, if it would.
pub fn let_through(estimate: &Estimate, violation: &Violation) -> Option<String> {
    let is_accepted = matches!(estimate.ruling, Ruling::Accepted);
    match (estimate.gate, violation.keyword) {
        (GateName::Mcp, Some(keyword)) if is_accepted && keyword != Keyword::Format => {
            Some("The MCP client reads every schema as draft 7, and does not see this.".into())
        }
        _ => None,
    }
}
