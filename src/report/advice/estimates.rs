//! Messages about Pydantic, Zod and the MCP client: why one has no estimate, and why it lets a violation through.

use super::BodyNotes;
use super::gate::no_verdict;
use crate::gates::{Doubt, Estimate, GateName, Leniency, Ruling};
use crate::phrases::{SHOWN, SHOWN_ADDRESS, clip, quoted, shown};
use crate::report::Gate;
use crate::schema::{Keyword, Rule};
use crate::validate::{Problem, RawViolation};

pub const NO_DATE_IN_JSON: &str = "No answer can pass here: z.date() takes only a Date object, which JSON cannot hold. Use z.coerce.date() or z.iso.datetime() in the schema.";

pub fn gate(estimate: &Estimate, notes: &mut BodyNotes) -> Gate {
    match &estimate.ruling {
        Ruling::Accepted => Gate::Accepted,
        Ruling::Refused(objection) => Gate::Refused {
            instance_path: objection.instance_path.clone(),
            code: objection.code.clone(),
            message: objection.message.clone(),
            printed: objection.printed.clone(),
            span: objection.value.map(|value| notes.span(value.range())),
            decoded_span: objection.value.and_then(|value| notes.decoded_span(value.range())),
        },
        Ruling::Unknown(doubt) => Gate::None { message: why_none(estimate.gate, doubt) },
    }
}

pub fn library(gate: GateName) -> &'static str {
    match gate {
        GateName::Pydantic => "Pydantic",
        GateName::Zod => "Zod",
        GateName::Mcp => "MCP's TypeScript SDK 1",
    }
}

pub fn why_none(gate: GateName, doubt: &Doubt) -> String {
    let library = library(gate);
    match doubt {
        Doubt::UnusableSchema => "The schema cannot be used.".into(),
        Doubt::NotPrinted { keyword, schema_path } => {
            let place = match schema_path.as_deref() {
                Some("#") => "at its root".into(),
                Some(path) => format!("at {}", clip(path, SHOWN_ADDRESS)),
                None => "in another document".into(),
            };
            format!(
                "The schema has \"{keyword}\" {place}, which {library} would not generate there. So the code behind it is unknown."
            )
        }
        Doubt::Format(name) => {
            format!(
                "Nothing else fails, but how {library} checks the format {} is not known.",
                quoted(name.as_bytes())
            )
        }
        Doubt::Unmodelled(what) => {
            format!("Nothing else fails, but {library}'s answer is not certain for {what}.")
        }
        Doubt::Unread { finding, .. } => format!("Nothing else fails, but {finding}."),
        Doubt::NonFiniteNumber => {
            "Pydantic reads NaN and Infinity, which are not JSON. Misfit stops there.".into()
        }
        Doubt::Limit => "The input is too large or too deeply nested for an estimate.".into(),
        Doubt::DoesNotCompile(message) => format!("The client's Ajv cannot compile this schema: {message}"),
        Doubt::Ajv(reason) => no_verdict(*reason),
        Doubt::Crashed(exception) => format!("The class gave no answer, because it raised {exception}"),
    }
}

/// Why the library would let this violation through, if it would. `is_from_code` says that the estimate read the
/// library's source code, and not only its JSON Schema.
pub fn let_through(estimate: &Estimate, violation: &RawViolation, is_from_code: bool) -> Option<String> {
    let library = library(estimate.gate);
    let habit =
        estimate.leniencies_at(violation.value).find_map(|leniency| match (leniency, &violation.problem) {
            (Leniency::DropsKey, Problem::UnwantedMember { .. }) => Some("drops this key".into()),
            (
                Leniency::DropsRepeats,
                Problem::Duplicates { .. } | Problem::Breaks(Rule::Size { is_upper: true, .. }),
            ) => Some("makes a set of this, and drops the repeats".into()),
            (Leniency::FillsDefault { name, default }, Problem::Missing { name: missing })
                if name == missing =>
            {
                Some(format!("fills in the default, {}", shown(*default)))
            }
            (Leniency::FindsOtherKey { name }, Problem::Missing { name: missing }) if name == missing => {
                Some("takes this field under another of its names".into())
            }
            (Leniency::KnowsKey, Problem::UnwantedMember { .. }) => {
                Some("takes this key as another name of a field".into())
            }
            (_, Problem::UnwantedMember { .. }) => None,
            (Leniency::Converts(result), _) => {
                Some(format!("turns {} into {}", shown(violation.value), clip(result, SHOWN)))
            }
            (Leniency::ReadsAs(what), _) => Some(format!("reads {} as {what}", shown(violation.value))),
            _ => None,
        });
    let habit = match (habit, &estimate.ruling) {
        (Some(habit), _) => habit,
        (None, Ruling::Accepted) => general_habit(estimate.gate, violation, is_from_code).into(),
        (None, _) => return None,
    };
    Some(format!("{library} {habit}."))
}

/// The likely reason, where the library accepts the answer and converted or dropped nothing at this value.
fn general_habit(gate: GateName, violation: &RawViolation, is_from_code: bool) -> &'static str {
    match (gate, violation.keyword) {
        (_, Some(Keyword::Format)) => "checks this format more loosely",
        (_, Some(Keyword::MultipleOf)) => "divides in floating point, and sees no remainder",
        (
            _,
            Some(Keyword::Maximum | Keyword::Minimum | Keyword::ExclusiveMaximum | Keyword::ExclusiveMinimum),
        ) if gate != GateName::Mcp => "rounds this number to a double",
        (GateName::Mcp, _) => "reads every schema as Ajv reads draft 7, and does not see this",
        (_, Some(Keyword::OneOf)) => {
            "picks one option by the discriminating property, and ignores the others"
        }
        // Such as a regex's flags, or a field's second name.
        _ if is_from_code => "accepts it, by something in the code that its JSON Schema does not show",
        _ => "takes the value as another option of the union",
    }
}
