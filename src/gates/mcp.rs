//! The client of MCP's TypeScript SDK: Ajv for draft 7, whatever `$schema` says, with ajv-formats.

use super::ajv::{Ajv, AjvOutcome, NoVerdict, Oddity, Setup, Unbuilt};
use super::{Doubt, Objection, Ruling, Subject};
use crate::schema::IssueKind;
use crate::text::json::Value;

pub fn rule<'a: 'v, 'v>(subject: Subject<'_, 'a>, answer: Option<Value<'v>>, steps: u64) -> Ruling<'v> {
    let ajv =
        subject.cache.mcp.get_or_init(|| Ajv::set_up(Setup::McpClient, subject.source, subject.patterns));
    let outcome = match (answer, ajv.unbuilt()) {
        (Some(answer), _) => ajv.judge(answer, steps),
        (None, Some(unbuilt)) => AjvOutcome::Unbuilt(unbuilt.clone()),
        (None, None) => return Ruling::Refused(Objection::of_json_parse()),
    };
    let has_loop = || subject.compiled.issues.iter().any(|issue| matches!(issue.kind, IssueKind::Loop(_)));
    // The client sets `allErrors`, and this model stops at the first error. With that setting Ajv may go on into a
    // loop, and its code for an empty name and for a short tuple is different, so those get no estimate.
    match outcome {
        AjvOutcome::Accepted(_) | AjvOutcome::Refused(_) if !subject.compiled.is_usable() => {
            Ruling::Unknown(Doubt::UnusableSchema)
        }
        AjvOutcome::Accepted(_) | AjvOutcome::Refused(_) if has_loop() => {
            Ruling::Unknown(Doubt::Ajv(NoVerdict::Overflow))
        }
        AjvOutcome::Accepted(oddities) if oddities.has(Oddity::EmptyName) => {
            Ruling::Unknown(Doubt::Ajv(NoVerdict::Unmodelled("a required property with an empty name")))
        }
        AjvOutcome::Accepted(oddities) if oddities.has(Oddity::StaleFlag) => {
            Ruling::Unknown(Doubt::Ajv(NoVerdict::Unmodelled("an array that is shorter than its tuple")))
        }
        AjvOutcome::Accepted(_) => Ruling::Accepted,
        AjvOutcome::Refused(refusal) => Ruling::Refused(Objection {
            value: Some(refusal.value),
            printed: format!("data{} {}", refusal.instance_path, refusal.message),
            instance_path: refusal.instance_path,
            code: refusal.keyword,
            message: refusal.message,
        }),
        AjvOutcome::Unbuilt(Unbuilt::Refused(_, message)) => Ruling::Unknown(Doubt::DoesNotCompile(message)),
        AjvOutcome::Unbuilt(Unbuilt::None(reason)) | AjvOutcome::None(reason) => {
            Ruling::Unknown(Doubt::Ajv(reason))
        }
    }
}
