//! The client of MCP's TypeScript SDK: Ajv for draft 7, whatever `$schema` says, with ajv-formats.

use super::ajv::{Ajv, AjvOutcome, NoVerdict, Oddity, Setup, Unbuilt};
use super::{Doubt, Objection, Ruling, Subject};
use crate::json::Value;
use crate::schema::IssueKind;

pub fn rule<'a: 'v, 'v>(subject: Subject<'_, 'a>, answer: Option<Value<'v>>, steps: u64) -> Ruling<'v> {
    let ajv =
        subject.cache.mcp.get_or_init(|| Ajv::set_up(Setup::McpClient, subject.source, subject.patterns));
    let outcome = match (answer, ajv.unbuilt()) {
        (Some(answer), _) => ajv.judge(answer, steps),
        (None, Some(unbuilt)) => AjvOutcome::Unbuilt(unbuilt.clone()),
        (None, None) => return Ruling::Refused(Objection::of_json_parse()),
    };
    let has_loop = || subject.compiled.issues.iter().any(|issue| matches!(issue.kind, IssueKind::Loop(_)));
    // The client asks for all errors. Ajv then goes on past the first, and has other code for two oddities.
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

impl Objection<'_> {
    /// In JavaScript, text that is not JSON never reaches the library.
    pub(super) fn of_json_parse() -> Self {
        let message = "JSON.parse throws, because the text is not JSON";
        Objection {
            value: None,
            instance_path: String::new(),
            code: "SyntaxError",
            message: message.into(),
            printed: format!("SyntaxError: {message}"),
        }
    }
}
