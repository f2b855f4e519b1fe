//! Checks JSON Lines, and groups the failures.

use hashbrown::HashMap;
use serde::Serialize;

use crate::check::check;
use crate::prepared::Prepared;
use crate::report::{Cause, Report, Severity, Status, Verdict};

/// The outcome of some lines. Tallies of one file add up, so a file of any size takes flat memory.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    /// Lines that are not blank.
    pub total: usize,
    /// Lines that are valid by the specification.
    pub valid: usize,
    /// Lines that the verdict accepts.
    pub accepted: usize,
    /// Lines that it refuses. The rest have a refused schema, or no verdict.
    pub refused: usize,
    /// In the order of their first lines.
    pub groups: Vec<Group>,
}

/// The lines that fail in one way.
#[derive(Debug, Serialize)]
pub struct Group {
    /// `violation`, or the way in which a whole line failed.
    pub kind: &'static str,
    /// For people, and unique among the groups.
    pub label: String,
    /// For a violation: its JSONPath with `[*]` for every index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// For a violation: its keyword.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyword: Option<String>,
    /// The message of the first failure.
    pub example: String,
    /// Each line once.
    pub lines: Vec<u64>,
}

pub fn tally(prepared: &Prepared, lines: &[u8], first_line: u64) -> Tally {
    let mut tally = Tally::default();
    let mut places: HashMap<String, usize> = HashMap::new();
    for (number, line) in
        (first_line..).zip(lines.split(|&byte| byte == b'\n')).filter(|(_, line)| !is_blank(line))
    {
        let report = check(prepared, line.into());
        tally.total += 1;
        tally.valid += usize::from(report.status == Status::Valid);
        tally.accepted += usize::from(report.each_part().all(|part| part.verdict == Verdict::Accepted));
        tally.refused +=
            usize::from(report.each_part().any(|part| matches!(part.verdict, Verdict::Refused { .. })));
        for group in report.each_part().flat_map(groups_of) {
            let place = *places.entry_ref(&group.label).or_insert(tally.groups.len());
            if place == tally.groups.len() {
                tally.groups.push(group);
            }
            let lines = &mut tally.groups[place].lines;
            if lines.last() != Some(&number) {
                lines.push(number);
            }
        }
    }
    tally
}

fn is_blank(line: &[u8]) -> bool {
    line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii().is_empty()
}

fn groups_of(report: &Report) -> impl Iterator<Item = Group> {
    let violations = report.violations.iter().map(|violation| {
        let path = for_any_item(&violation.path);
        Group {
            kind: "violation",
            label: [&path, " ", &violation.keyword].concat(),
            path: Some(path),
            keyword: Some(violation.keyword.to_string()),
            example: violation.message.clone(),
            lines: Vec::new(),
        }
    });
    let whole = whole_line_failure(report).map(|(kind, label, example)| Group {
        kind,
        label: label.into(),
        path: None,
        keyword: None,
        example: example.into(),
        lines: Vec::new(),
    });
    whole.into_iter().chain(violations)
}

fn whole_line_failure(report: &Report) -> Option<(&'static str, &'static str, &str)> {
    let kind = match report.cause {
        Cause::Match | Cause::Violation => return None,
        Cause::TooLarge | Cause::Stopped => "too-large",
        Cause::BadSchema => "bad-schema",
        Cause::CutOff => "cut-off",
        Cause::Refusal => "refusal",
        Cause::Failed => "failed",
        Cause::NotJson => "not-json",
        Cause::GateOnly => "gate-only",
        _ => "undecided",
    };
    let label = if report.cause == Cause::GateOnly {
        "Valid, but not accepted by Ajv"
    } else {
        report.cause.headline()
    };
    let note = report.notes.iter().find(|note| note.severity != Severity::Info);
    Some((kind, label, note.map_or(label, |note| &note.message)))
}

/// `$.lines[1].qty` becomes `$.lines[*].qty`. Brackets inside a quoted name stay.
fn for_any_item(path: &str) -> String {
    let mut general = String::with_capacity(path.len());
    let (mut in_name, mut is_escaped, mut in_index) = (false, false, false);
    for character in path.chars() {
        let was_in_index = in_index;
        in_index = character.is_ascii_digit() && !in_name && (in_index || general.ends_with('['));
        in_name ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        if !(in_index && was_in_index) {
            general.push(if in_index { '*' } else { character });
        }
    }
    general
}
