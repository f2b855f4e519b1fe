//! The clients of MCP's SDKs, which check a tool's result in three ways.
//!
//! | Client           | Validator                                   | Formats     |
//! | ---------------- | ------------------------------------------- | ----------- |
//! | TypeScript SDK 1 | Ajv for draft 7, whatever `$schema` says    | Checked     |
//! | TypeScript SDK 2 | Ajv for the draft in `$schema`, or 2020-12  | Checked     |
//! | Python's SDK     | `jsonschema` for that draft, or for 2020-12 | Not checked |
//!
//! The gate `mcp` is the first. The other two are only asked whether they would say otherwise.

use super::ajv::{Ajv, AjvOutcome, NoVerdict, Oddity, SchemaFault, Setup, Unbuilt};
use super::{Doubt, Objection, Ruling, Subject};
use crate::schema::IssueKind;
use crate::text::json::Value;

/// What a client does with a result, in short.
#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    Accepts,
    Refuses,
    /// It throws before it looks at any result.
    RefusesSchema,
}

impl Stance {
    /// Nothing where there is no estimate.
    pub fn of(ruling: &Ruling) -> Option<Stance> {
        match ruling {
            Ruling::Accepted => Some(Stance::Accepts),
            Ruling::Refused(_) => Some(Stance::Refuses),
            Ruling::Unknown(Doubt::DoesNotCompile(_)) => Some(Stance::RefusesSchema),
            Ruling::Unknown(_) => None,
        }
    }
}

/// TypeScript SDK 1.
pub(super) fn rule<'a: 'v, 'v>(
    subject: Subject<'_, 'a>,
    answer: Option<Value<'v>>,
    steps: u64,
) -> Ruling<'v> {
    let set_up = || Ajv::set_up(Setup::McpClient, subject.source, subject.patterns);
    rule_with(subject.cache.mcp.get_or_init(set_up), subject, answer, steps)
}

/// TypeScript SDK 2. Nothing for draft 2019-09, whose class of Ajv is not modelled.
pub fn sdk_2_stance<'a: 'v, 'v>(subject: Subject<'_, 'a>, answer: Value<'v>, steps: u64) -> Option<Stance> {
    let set_up = || Ajv::set_up(Setup::McpClient2020, subject.source, subject.patterns);
    Stance::of(&match declared_draft(subject.source) {
        "draft/2020-12" => {
            rule_with(subject.cache.mcp_2020.get_or_init(set_up), subject, Some(answer), steps)
        }
        "draft-07" | "draft-06" => rule(subject, Some(answer), steps),
        "draft/2019-09" => return None,
        _ => return Some(Stance::RefusesSchema),
    })
}

/// Python's `jsonschema` keeps to the specification, so it is taken to agree with the list of violations.
/// `fits` is what that list says, if it was made in full and without checking formats.
pub fn python_stance(subject: Subject, fits: Option<bool>) -> Option<Stance> {
    // It checks the schema against the meta-schema first, as the verdict's Ajv does.
    let is_illegal = matches!(subject.ajv.unbuilt(), Some(Unbuilt::Refused(SchemaFault::IllegalValue, _)));
    if is_illegal && declared_draft(subject.source) == "draft/2020-12" {
        return Some(Stance::RefusesSchema);
    }
    fits.map(|fits| if fits { Stance::Accepts } else { Stance::Refuses })
}

/// The middle of a `$schema`'s address, as in `draft-07`. Empty for an address of another form.
fn declared_draft(schema: Value<'_>) -> &str {
    let Some(address) = schema.get("$schema").and_then(Value::as_str) else { return "draft/2020-12" };
    let path = ["https://json-schema.org/", "http://json-schema.org/"]
        .iter()
        .find_map(|site| address.strip_prefix(site));
    path.and_then(|path| path.trim_end_matches('#').strip_suffix("/schema")).unwrap_or_default()
}

fn rule_with<'a: 'v, 'v>(
    ajv: &Ajv<'a>,
    subject: Subject<'_, 'a>,
    answer: Option<Value<'v>>,
    steps: u64,
) -> Ruling<'v> {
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
            code: refusal.keyword.into(),
            message: refusal.message,
        }),
        AjvOutcome::Unbuilt(Unbuilt::Refused(_, message)) => Ruling::Unknown(Doubt::DoesNotCompile(message)),
        AjvOutcome::Unbuilt(Unbuilt::None(reason)) | AjvOutcome::None(reason) => {
            Ruling::Unknown(Doubt::Ajv(reason))
        }
    }
}
