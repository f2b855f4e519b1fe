//! Carries out the tool's four actions.

use serde_json::value::RawValue;

use super::annotations::is_about_annotation;
use super::defaults::Filler;
use super::pointer::Pointer;
use super::result::{AppliedDefault, Error, FailingPath, ToolResult};
use super::{Call, explain};
use crate::advice::words::{capitalised, clip};
use crate::advice::{self, slips};
use crate::edit;
use crate::json::{self, Fault, FaultKind, PathBudget, Paths, Positions, Value};
use crate::limits::{Limit, tool as limits};
use crate::options::Options;
use crate::prepared::{Prepared, Sources};
use crate::schema::{Issue, IssueKind};
use crate::validate::{self, Allowance, Halt};

const ACTIONS: [&str; 4] = ["validate", "paths", "explain", "normalize"];

/// Every violation is found, so that `errorCount` is the true one. The limit on visits bounds them.
const ALLOWANCE: Allowance = Allowance {
    violations: limits::VISITS as usize,
    steps: 20_000_000,
    visits: limits::VISITS,
    reference_chain: limits::REFERENCE_CHAIN,
};

/// Why a call was not carried out.
enum Refusal {
    Because(&'static str, String),
    Past(&'static str, Limit),
    /// The result's issues already say why.
    Schema,
}

pub fn run(call: &Call) -> ToolResult {
    let mut result = ToolResult { action: clip(&call.action, 40), ..ToolResult::default() };
    match &*call.action {
        "explain" => result.nodes = Some(Vec::new()),
        "paths" => (result.paths, result.error_count) = (Some(Vec::new()), Some(0)),
        _ => (result.errors, result.checked_nodes) = (Some(Vec::new()), Some(0)),
    }
    if call.action != "explain" {
        (result.valid, result.complete) = (Some(Some(false)), Some(false));
    }
    match carry_out(call, &mut result) {
        Ok(()) | Err(Refusal::Schema) => {}
        Err(Refusal::Because(code, message)) => result.add_issue(code, message),
        Err(Refusal::Past(whose, limit)) => {
            result.add_issue("limit", format!("The {whose} {limit}."));
            result.cut_short();
        }
    }
    result
}

fn carry_out(call: &Call, result: &mut ToolResult) -> Result<(), Refusal> {
    if !ACTIONS.contains(&&*call.action) {
        return Err(Refusal::Because(
            "bad-call",
            format!("The action must be one of: {}.", ACTIONS.join(", ")),
        ));
    }
    if call.max_errors < 1.0 || call.max_errors.fract() != 0.0 {
        return Err(Refusal::Because(
            "bad-call",
            format!("maxErrors must be a whole number from 1 to {}.", limits::MAX_ERRORS),
        ));
    }
    admit("schema", &call.schema)?;
    let sources = Sources::new((&call.schema).into(), Options { unwrap: false, ..Options::default() });
    let prepared = Prepared::new(&sources);
    let has_unsupported = review_schema(&prepared, result)?;
    if call.action == "explain" {
        let mut tree = explain::explain(prepared.places(0), limits::SCHEMA_NODES, limits::REFERENCE_CHAIN);
        for node in &mut tree.nodes {
            node.span = None;
            // A summary must be true without its label, which for `not` turns it around.
            if node.is_qualified {
                node.summary = format!("{}: {}", capitalised(&node.label), node.summary);
            }
        }
        (result.nodes, result.truncated) = (Some(tree.nodes), tree.is_truncated);
        return Ok(());
    }
    let data = call
        .data
        .as_deref()
        .ok_or_else(|| Refusal::Because("bad-call", "The call needs data or dataText.".into()))?;
    admit("data", data)?;
    if has_unsupported && call.strict_schema {
        return Err(Refusal::Schema);
    }
    let (text, is_whole) =
        if call.action == "normalize" { normalize(&prepared, data, result) } else { (data.into(), true) };
    let reading = json::read(&text);
    let root = reading.value().ok_or(Refusal::Schema)?;
    if call.action == "normalize" {
        result.value = RawValue::from_string(root.to_json()).ok();
        result.value_text = call.value_text.then(|| root.to_json());
    }
    check(&prepared, root, (call.max_errors as usize).min(limits::MAX_ERRORS), has_unsupported, result)?;
    if is_whole { Ok(()) } else { Err(Refusal::Past("normalized data", Limit::Bytes(limits::OUTPUT_BYTES))) }
}

/// Lets through only JSON that is within the limits.
fn admit(whose: &'static str, text: &str) -> Result<(), Refusal> {
    if text.len() > limits::TEXT_BYTES {
        return Err(Refusal::Past(whose, Limit::Bytes(limits::TEXT_BYTES)));
    }
    let reading = json::read(text);
    if reading.partial().is_some_and(|value| value.depth() > limits::NESTING) {
        return Err(Refusal::Past(whose, Limit::Nesting(limits::NESTING)));
    }
    let slip =
        reading.slips.first().map(|slip| Fault { kind: FaultKind::Slip(slip.kind), at: slip.range.start });
    match slip.or(reading.fault) {
        None => Ok(()),
        Some(Fault { kind: FaultKind::Limit(limit), .. }) => Err(Refusal::Past(whose, limit)),
        Some(fault) => {
            let (cause, range) = slips::fault(fault, text);
            let at = Positions::new(text).span(range);
            Err(Refusal::Because(
                "not-json",
                format!("The {whose} is not JSON at line {}, column {}. {cause}", at.line, at.column),
            ))
        }
    }
}

/// Reports the schema's issues, and says whether it has a keyword that its draft does not define.
fn review_schema(prepared: &Prepared, result: &mut ToolResult) -> Result<bool, Refusal> {
    let (schema, mut places) = (prepared.compiled(0), prepared.places(0));
    if schema.node_count() > limits::SCHEMA_NODES {
        return Err(Refusal::Past("schema", Limit::SchemaNodes(limits::SCHEMA_NODES)));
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
            described.code = "unsupported-keyword".into();
        }
        if !budget.take(described.schema_path.len()) {
            break;
        }
        result.schema_issues.push(described.into());
    }
    result.unchecked_formats.clone_from(&prepared.remarks(Some(0)).formats);
    if schema.limit().is_some() {
        result.cut_short();
    }
    if schema.is_usable() { Ok(issues.any(is_unsupported)) } else { Err(Refusal::Schema) }
}

/// The data with its defaults, and whether all of them went in.
fn normalize(prepared: &Prepared, data: &str, result: &mut ToolResult) -> (String, bool) {
    let mut filler = Filler::new(prepared.compiled(0), ALLOWANCE, limits::OUTPUT_BYTES);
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
    most: usize,
    has_unsupported: bool,
    result: &mut ToolResult,
) -> Result<(), Refusal> {
    let (schema, mut places, mut paths) = (prepared.compiled(0), prepared.places(0), Paths::default());
    let found = validate::validate(schema, root, ALLOWANCE);
    let errors = found.violations.iter().take(most).map(|violation| Error {
        instance_path: paths.find(root, violation.value).pointer(),
        schema_path: places.of_keyword(violation.node, violation.keyword).path,
        keyword: violation.keyword_name(),
        message: advice::sentence(schema, violation),
    });
    // The budget is larger than the whole result may be, so a list that it ends is marked as cut short later.
    let mut budget = PathBudget::default();
    let errors = errors.take_while(|error| budget.take(error.instance_path.len() + error.schema_path.len()));
    if result.paths.is_some() {
        (result.paths, result.error_count) = (Some(by_path(errors)), Some(found.violations.len()));
    } else {
        (result.errors, result.checked_nodes) = (Some(errors.collect()), Some(found.visits));
    }
    let passes = found.violations.is_empty();
    result.valid = Some(Some(passes).filter(|&passes| !passes || !has_unsupported));
    result.complete = Some(!has_unsupported);
    result.supported_subset_valid = Some(passes);
    if found.violations.len() > most || found.halt.is_some() {
        result.cut_short();
    }
    match found.halt {
        None => Ok(()),
        Some(Halt::Limit(limit)) => Err(Refusal::Past("check", limit)),
        Some(Halt::Unmatchable(_)) => {
            Err(Refusal::Because("limit", "A lone surrogate cannot be matched against this pattern.".into()))
        }
        Some(Halt::Loop(nodes)) => {
            result.schema_issues.retain(|issue| issue.code != "reference-loop");
            result
                .schema_issues
                .push(advice::describe_issue(&Issue::of_loop(schema, &nodes, true), &mut places).into());
            Err(Refusal::Schema)
        }
    }
}

/// The errors are in the order of the text, so those of one value are together.
fn by_path(errors: impl Iterator<Item = Error>) -> Vec<FailingPath> {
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
