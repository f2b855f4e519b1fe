//! Says so where the clients of MCP's three SDKs would not all do the same with an answer.

use crate::assess::Assessment;
use crate::assess::prepared::Prepared;
use crate::gates::GateName;
use crate::gates::mcp::{self, Stance};

/// Nothing unless the gate `mcp` was asked, and two clients are known to differ.
pub fn difference<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
) -> Option<String> {
    let sdk_1 = assessment.estimate_of(GateName::Mcp)?;
    let (subject, answer) = (prepared.gate_subject(choice), assessment.json()?);
    let (options, findings) = (prepared.options, &assessment.findings);
    let is_plain_list =
        assessment.value.is_some() && findings.halt.is_none() && !options.formats && options.draft.is_none();
    let stances = [
        ("TypeScript SDK 1", Stance::of(&sdk_1.ruling)),
        ("TypeScript SDK 2", mcp::sdk_2_stance(subject, answer, assessment.steps)),
        (
            "Python's SDK",
            mcp::python_stance(subject, is_plain_list.then_some(findings.violations.is_empty())),
        ),
    ];
    let mut known = stances.iter().filter_map(|(_, stance)| *stance);
    let first = known.next()?;
    if known.all(|stance| stance == first) {
        return None;
    }
    let [first, second, third] = stances.map(|(client, stance)| match stance {
        Some(Stance::Accepts) => format!("{client} would accept it"),
        Some(Stance::Refuses) => format!("{client} would refuse it"),
        Some(Stance::RefusesSchema) => format!("{client} would refuse the schema"),
        None => format!("there is no estimate for {client}"),
    });
    Some(format!("MCP's clients differ on this answer: {first}, {second}, and {third}."))
}
