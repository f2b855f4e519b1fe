//! Carries out the tool's four actions.

use serde_json::value::RawValue;

use super::admission::{ONLY_CHOICE, Rejection, admit_arguments, admit_text, review_schema};
use super::result::{AppliedDefault, FailingPath, ToolError, ToolResult};
use super::{Action, Call};
use crate::assess::prepared::{Prepared, SchemaInputs};
use crate::jobs::defaults::{Filler, Pointer};
use crate::jobs::explain;
use crate::limits::{Limit, tool as limits};
use crate::options::Options;
use crate::phrases::capitalised;
use crate::report::{IssueCode, advice};
use crate::schema::Issue;
use crate::text::edit;
use crate::text::json::{self, PathBudget, Paths, Value};
use crate::validate::{self, Allowance, Halt};

/// Every violation is found, so that `errorCount` is the true one. The limit on visits bounds them.
const ALLOWANCE: Allowance = Allowance {
    violations: limits::VISITS as usize,
    steps: limits::STEPS,
    visits: limits::VISITS,
    reference_chain: limits::REFERENCE_CHAIN,
};

pub fn run(call: &Call) -> ToolResult {
    let mut result = ToolResult::empty_for(&call.action);
    match carry_out(call, &mut result) {
        Ok(()) | Err(Rejection::AlreadyTold) => {}
        Err(Rejection::Because(code, message)) => result.add_issue(code, message),
        Err(Rejection::PastLimit(whose, limit)) => {
            result.add_issue(IssueCode::Limit, format!("The {whose} {limit}."));
            result.cut_short();
        }
    }
    result
}

fn carry_out(call: &Call, result: &mut ToolResult) -> Result<(), Rejection> {
    admit_arguments(call)?;
    admit_text("schema", &call.schema)?;
    let inputs = SchemaInputs::new((&call.schema).into(), Options { unwrap: false, ..Options::default() });
    let prepared = Prepared::new(&inputs);
    let has_unsupported = review_schema(&prepared, result)?;
    if call.action == Action::Explain {
        explain(&prepared, result);
        return Ok(());
    }
    let Some(data) = &call.data else {
        return Err(Rejection::Because(IssueCode::BadCall, "The call needs data or dataText.".into()));
    };
    admit_text("data", data)?;
    if has_unsupported && call.strict_schema {
        return Err(Rejection::AlreadyTold);
    }
    let normalizes = call.action == Action::Normalize;
    let (text, is_whole) = if normalizes { normalize(&prepared, data, result) } else { (data.clone(), true) };
    let reading = json::read(&text);
    let root = reading.value().ok_or(Rejection::AlreadyTold)?;
    if normalizes {
        let json = root.to_json();
        result.value_text = call.value_text.then(|| json.clone());
        result.value = RawValue::from_string(json).ok();
    }
    check(&prepared, root, call, has_unsupported, result)?;
    if is_whole {
        Ok(())
    } else {
        Err(Rejection::PastLimit("normalized data", Limit::Bytes(limits::OUTPUT_BYTES)))
    }
}

fn explain(prepared: &Prepared, result: &mut ToolResult) {
    let mut tree = explain::tree(prepared.places(ONLY_CHOICE), limits::SCHEMA_NODES, limits::REFERENCE_CHAIN);
    for node in &mut tree.nodes {
        node.span = None;
        // A model may read a summary without its label, and a label such as "must not be" turns it around.
        if node.is_qualified {
            node.summary = format!("{}: {}", capitalised(&node.label), node.summary);
        }
    }
    result.nodes = Some(tree.nodes);
    result.truncated = tree.truncated;
}

/// The data with its defaults, and whether all of them went in.
fn normalize(prepared: &Prepared, data: &str, result: &mut ToolResult) -> (String, bool) {
    let mut filler = Filler::new(prepared.compiled(ONLY_CHOICE), ALLOWANCE, limits::OUTPUT_BYTES);
    let mut text = data.to_string();
    while let Some(replacements) = filler.round(&text) {
        text = edit::apply(&text, replacements);
    }
    let applied = |(path, default): (Pointer, Value)| AppliedDefault {
        path: path.written(),
        value: RawValue::from_string(default.to_json()).ok(),
    };
    let mut budget = PathBudget::default();
    let listed = filler.applied.into_iter().take_while(|(path, _)| budget.take(path.bytes()));
    result.applied_defaults = Some(listed.map(applied).collect());
    result.warnings = Some(filler.warnings);
    (text, !filler.is_cut_short)
}

fn check(
    prepared: &Prepared,
    root: Value,
    call: &Call,
    has_unsupported: bool,
    result: &mut ToolResult,
) -> Result<(), Rejection> {
    let (schema, mut places, mut paths) =
        (prepared.compiled(ONLY_CHOICE), prepared.places(ONLY_CHOICE), Paths::default());
    let most = (call.max_errors as usize).min(limits::MAX_ERRORS);
    let found = validate::validate(schema, root, ALLOWANCE);
    let errors = found.violations.iter().take(most).map(|violation| ToolError {
        instance_path: paths.find(root, violation.value).pointer(),
        schema_path: places.of_keyword(violation.node, violation.keyword).path,
        keyword: violation.keyword_name(),
        message: advice::sentence(schema, violation),
    });
    // A list that uses up this budget is also too long for a result, so `into_json` will mark it as cut short.
    let mut budget = PathBudget::default();
    let errors = errors.take_while(|error| budget.take(error.instance_path.len() + error.schema_path.len()));
    if call.action == Action::Paths {
        result.paths = Some(by_path(errors));
        result.error_count = Some(found.violations.len());
    } else {
        result.errors = Some(errors.collect());
        result.checked_nodes = Some(found.visits);
    }
    let passes = found.violations.is_empty();
    result.valid = Some(if passes && has_unsupported { None } else { Some(passes) });
    result.complete = Some(!has_unsupported);
    result.supported_subset_valid = Some(passes);
    if found.violations.len() > most || found.halt.is_some() {
        result.cut_short();
    }
    match found.halt {
        None => Ok(()),
        Some(Halt::Limit(limit)) => Err(Rejection::PastLimit("check", limit)),
        Some(Halt::Unmatchable(_)) => Err(Rejection::Because(
            IssueCode::Limit,
            "A lone surrogate cannot be matched against this pattern.".into(),
        )),
        Some(Halt::Loop(nodes)) => {
            result.schema_issues.retain(|issue| issue.code != IssueCode::ReferenceLoop);
            let issue = advice::describe_issue(&Issue::of_loop(schema, &nodes, true), &mut places);
            result.schema_issues.push(issue.into());
            Err(Rejection::AlreadyTold)
        }
    }
}

/// The errors are in the order of the text, so those of one value are together.
fn by_path(errors: impl Iterator<Item = ToolError>) -> Vec<FailingPath> {
    let mut paths: Vec<FailingPath> = Vec::new();
    for error in errors {
        match paths.last_mut() {
            Some(last) if last.path == error.instance_path && last.keywords.contains(&error.keyword) => {}
            Some(last) if last.path == error.instance_path => last.keywords.push(error.keyword),
            _ => paths.push(FailingPath { path: error.instance_path, keywords: vec![error.keyword] }),
        }
    }
    paths
}
