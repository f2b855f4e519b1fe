//! The ways in which records fail. Each is one bar of a chart.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::Row;
use crate::assess::Assessment;
use crate::assess::prepared::Prepared;
use crate::gates::GateName;
use crate::order::Order;
use crate::phrases;
use crate::report::advice;
use crate::report::{Cause, Outcome, compose};
use crate::text::json::Paths;
use crate::validate::Problem;

/// A longer path is cut, so that one huge key cannot fill the memory a thousand times over.
const PATH_CHARACTERS: usize = 500;

/// The records that fail in one way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "BatchGroup"))]
#[non_exhaustive]
pub struct Group {
    /// The worst outcome among its records. It is `passed` for a mere remark, as that Ajv refuses the schema's draft.
    #[serde(default)]
    pub outcome: Outcome,
    /// For programs.
    pub kind: GroupKind,
    /// For people, and unique among the groups: `$.lines[*].qty minimum`, or "Cut off".
    pub label: String,
    /// For a violation: its JSONPath with `[*]` for every index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// For a violation: its keyword.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyword: Option<String>,
    /// For a missing property: its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The message of the first failure.
    pub example: String,
    /// How many records fail this way. A record can be in several groups.
    pub count: usize,
    /// Those records, in order. A summary keeps the first 1,000.
    pub rows: Vec<Row>,
    /// The lines on which `rows` start.
    pub lines: Vec<u64>,
    /// There are more records than `rows`.
    pub truncated: bool,
}

impl Group {
    pub(super) fn new(kind: GroupKind, label: &str, example: String) -> Group {
        Group { outcome: Outcome::Passed, kind, label: label.into(), example, ..Group::default() }
    }

    pub(super) fn push(&mut self, row: Row, outcome: Outcome) {
        self.outcome = self.outcome.max(outcome);
        self.count += 1;
        self.lines.push(row.line);
        self.rows.push(row);
    }

    /// Adds the same group of a later block.
    pub(super) fn append(&mut self, later: Group, most_rows: usize) {
        self.outcome = self.outcome.max(later.outcome);
        self.count += later.count;
        self.rows.extend(later.rows);
        self.lines.extend(later.lines);
        self.keep_rows(most_rows);
    }

    pub(super) fn keep_rows(&mut self, most: usize) {
        self.rows.truncate(most);
        self.lines.truncate(most);
        self.truncated = self.count > self.rows.len();
    }
}

/// The kind of failure that a group has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GroupKind {
    /// One keyword at one path.
    Violation,
    /// The answer ends early.
    CutOff,
    /// The model declined, or was filtered.
    Refusal,
    /// The request failed, expired or was cancelled.
    Failed,
    /// The record has no answer where one should be.
    NoAnswer,
    /// The model's text is not JSON as sent.
    NotJson,
    /// The answer is valid, and Ajv or another library does not accept it.
    GateOnly,
    /// Not everything could be checked.
    Undecided,
    /// The schema cannot be used.
    BadSchema,
    /// The record is past a limit.
    TooLarge,
    /// The record ran into the deadline.
    Stopped,
    /// Violations that have no group of their own, because there are too many.
    #[default]
    Other,
}

fn kind_and_label(cause: Cause) -> (GroupKind, &'static str) {
    match cause {
        Cause::TooLarge => (GroupKind::TooLarge, "Past a limit"),
        Cause::Stopped => (GroupKind::Stopped, "Stopped at the deadline"),
        Cause::NotJson => (GroupKind::NotJson, "Not JSON"),
        Cause::GateOnly => (GroupKind::GateOnly, "Valid, but not accepted by Ajv"),
        Cause::BadSchema => (GroupKind::BadSchema, cause.headline()),
        Cause::CutOff => (GroupKind::CutOff, cause.headline()),
        Cause::Refusal => (GroupKind::Refusal, cause.headline()),
        Cause::Failed => (GroupKind::Failed, cause.headline()),
        Cause::MissingField | Cause::NoAnswer | Cause::CallAsText => (GroupKind::NoAnswer, cause.headline()),
        _ => (GroupKind::Undecided, cause.headline()),
    }
}

/// The groups of one block, while its records are checked.
#[derive(Default)]
pub struct Groups {
    pub list: Vec<Group>,
    positions: HashMap<String, usize>,
    /// The groups of the record that is being checked.
    open: Vec<usize>,
}

impl Groups {
    pub fn has_open_record(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn close_record(&mut self, row: &Row, outcome: Outcome) {
        self.open.order_by(Ord::cmp);
        self.open.dedup();
        for position in self.open.drain(..) {
            self.list[position].push(row.clone(), outcome);
        }
    }

    /// Gives the group if it is new, for the caller to describe.
    fn add(&mut self, kind: GroupKind, label: &str, example: impl FnOnce() -> String) -> Option<&mut Group> {
        if let Some(&position) = self.positions.get(label) {
            self.open.push(position);
            return None;
        }
        // A host may stop the record while its example is worded, so nothing is entered before that is done.
        let group = Group::new(kind, label, example());
        self.positions.insert(label.into(), self.list.len());
        self.open.push(self.list.len());
        Some(self.list.push_mut(group))
    }

    pub fn add_cause(&mut self, cause: Cause, example: impl FnOnce() -> String) {
        let (kind, label) = kind_and_label(cause);
        self.add(kind, label, example);
    }

    pub fn add_part<'a>(&mut self, prepared: &Prepared<'a>, part: &Assessment<'_, 'a>) {
        if prepared.options.validator().is_some() && self.add_validators_word(prepared, part) {
            return;
        }
        if !matches!(part.cause, Cause::Match | Cause::Violation) {
            self.add_cause(part.cause, || compose::sentence_of_cause(prepared, part));
        }
        if matches!(part.cause, Cause::Match | Cause::GateOnly) {
            for (gate, objection) in part.objections() {
                let label =
                    format!("{} would refuse it, though it is valid", advice::estimates::library(gate));
                self.add(GroupKind::GateOnly, &label, || objection.printed.clone());
            }
            if let (Outcome::Unchecked, Some(gate)) = (part.outcome, part.deciding_gate) {
                let label =
                    format!("{} might refuse it: there is no estimate", advice::estimates::library(gate));
                self.add(GroupKind::Undecided, &label, || compose::sentence_of_cause(prepared, part));
            }
        }
        // If the answer is in a field, the violations are those of the record around it, which the model did not write.
        // And a violation that the deciding library lets through is no failure.
        if part.cause != Cause::AnswerInside && part.outcome != Outcome::Passed {
            self.add_violations(prepared, part);
        }
    }

    /// Groups the errors of the caller's own class as violations are grouped. It says whether that is all there is to add.
    fn add_validators_word<'a>(&mut self, prepared: &Prepared<'a>, part: &Assessment<'_, 'a>) -> bool {
        if let Some(doubt) = part.validators_crash() {
            let example = || advice::estimates::why_none(GateName::Pydantic, doubt);
            self.add(GroupKind::Undecided, "Your class raised an exception", example);
            return true;
        }
        let errors = part.validators_errors();
        for (error, _, path) in &errors {
            let (path, code) = (path.for_any_item(PATH_CHARACTERS), &error.objection.code);
            let missing = error.missing.iter().map(|name| format!(" {}", phrases::quoted(name.as_bytes())));
            let label = format!("{path} {code}{}", String::from_iter(missing));
            if let Some(group) = self.add(GroupKind::Violation, &label, || error.sentence()) {
                (group.path, group.keyword) = (Some(path), Some(code.to_string()));
                group.property = error.missing.clone();
            }
        }
        let is_all = !errors.is_empty() && part.cause.leaves_it_to_validator();
        if is_all {
            self.add_violations(prepared, part);
        }
        is_all
    }

    fn add_violations(&mut self, prepared: &Prepared, part: &Assessment) {
        let (Some(root), Ok(choice)) = (part.value, part.choice) else { return };
        let mut paths = Paths::default();
        for violation in &part.findings.violations {
            let path = paths.find(root, violation.value).for_any_item(PATH_CHARACTERS);
            let keyword = violation.keyword_name();
            let missing = match violation.problem {
                Problem::Missing { name } => Some(name),
                Problem::MissingDependent { name, .. } => name.string(),
                _ => None,
            };
            let label = match missing {
                Some(name) => format!("{path} {keyword} {}", phrases::quoted(name)),
                None => format!("{path} {keyword}"),
            };
            let example = || advice::sentence(prepared.compiled(choice), violation);
            if let Some(group) = self.add(GroupKind::Violation, &label, example) {
                group.path = Some(path);
                group.keyword = Some(keyword.into());
                group.property = missing.map(|name| String::from_utf8_lossy(name).into());
            }
        }
        if part.findings.is_truncated {
            let example =
                || "The record has more violations than are kept, and the rest are in no group.".into();
            self.add(GroupKind::Other, "More violations than are kept", example);
        }
    }
}
