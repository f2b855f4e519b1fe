//! Checks a paste against the rules of each target, and words what they find as a report.

use super::error::{self, Diagnosis, ErrorRole};
use super::hits::{self, Hit};
use super::inventory::Inventory;
use super::rules::{self, RULES_DATE};
use super::sent::Sent;
use super::setting::CallSetting;
use super::{Acceptance, Compatibility, Effect, Finding, ProviderReport};
use crate::limits;
use crate::phrases::{quoted, series};
use crate::read::schemas::target::{Destination, Target, Use};
use crate::read::schemas::{Choice, PastedSchema};
use crate::read::source::Reach;
use crate::report::advice;
use crate::text::json::{PathBudget, Positions, Span};

/// Labels of schemas that one sentence lists.
const LISTED_LABELS: usize = 12;

/// In the order of gravity, each with the words for one and for several.
const EFFECTS: [(Effect, &str, &str); 4] = [
    (Effect::Refused, "fault", "faults"),
    (Effect::Doubtful, "doubt", "doubts"),
    (Effect::Degraded, "degraded", "degraded"),
    (Effect::Unenforced, "not enforced", "not enforced"),
];

/// The label of what MCP's specification and clients demand.
pub const MCP_LABEL: &str = "MCP clients";

/// With the provider's `error`, nothing that it refutes is called accepted.
pub fn check_providers(
    pasted: &PastedSchema,
    picked: Option<&str>,
    usage: Use,
    error: Option<&str>,
) -> ProviderReport {
    let mut schemas = match chosen(pasted, picked) {
        Ok(schemas) => schemas,
        Err(_) if picked.is_none() && pasted.is_tools_list() => Vec::new(),
        Err((problem, span)) => return unreadable(problem, span),
    };
    if picked.is_none() {
        schemas.extend(Sent::tools_without_schemas(pasted));
    }
    let targets = Target::ALL.map(|target| (target, for_targets(pasted, &schemas, &[target], usage))).into();
    // A request's limits count over all its schemas, also when one is picked.
    let whole = if picked.is_some() { Sent::all(pasted, None) } else { schemas };
    let mut report =
        ProviderReport { targets, as_sent: as_sent(pasted, &whole), problem: None, rules_date: RULES_DATE };
    if let Some(error) = error {
        believe(&Diagnosis::of(pasted, picked, error), pasted, &mut report);
    }
    report
}

/// Makes the target that gave the error refuse, and the request too if it is one to that provider.
fn believe(diagnosis: &Diagnosis, pasted: &PastedSchema, report: &mut ProviderReport) {
    let Some(Destination { target, .. }) = diagnosis.destination() else {
        if diagnosis.is_unmatched() {
            report.as_sent.iter_mut().for_each(|as_sent| as_sent.cast_doubt(error::UNMATCHED));
        }
        return;
    };
    let mut positions = Positions::new(&pasted.text);
    let blamed = diagnosis.places.iter().filter(|place| place.role == ErrorRole::Blamed);
    let findings = Vec::from_iter(blamed.map(|place| Finding {
        effect: Effect::Refused,
        rule: "provider-error",
        schema_path: place.schema_path.clone(),
        keyword: None,
        message: place.message.clone(),
        doubt: None,
        span: positions.span(place.range.clone()),
        tool: place.tool.clone(),
        source: rules::PASTED_ERROR.into(),
    }));
    let is_to_vendor =
        |choice: &Choice| choice.delivery().is_some_and(|own| own.target.vendor() == target.vendor());
    let as_sent = report.as_sent.as_mut().filter(|_| pasted.choices.iter().any(is_to_vendor));
    for refuted in report.targets.get_mut(&target).into_iter().chain(as_sent) {
        if refuted.outcome != Acceptance::Refused {
            (refuted.outcome, refuted.summary) = (Acceptance::Refused, "by the provider's error".into());
            refuted.findings.splice(0..0, findings.iter().cloned());
        }
    }
}

/// The picked schema, or all of them. Failing that, the problem and its place.
pub fn chosen<'a>(
    pasted: &'a PastedSchema,
    picked: Option<&str>,
) -> Result<Vec<Sent<'a>>, (String, Option<Span>)> {
    if let Some(fault) = &pasted.fault {
        let (problem, span) = advice::unreadable::sentence("The schema", fault, &pasted.text);
        return Err((problem, Some(span)));
    }
    let schemas = Sent::all(pasted, picked);
    if schemas.is_empty() {
        let labels: Vec<_> = pasted.labels().map(|label| format!("\"{label}\"")).collect();
        let known = series(labels.iter().cloned(), LISTED_LABELS, labels.len(), "and");
        let problem = match picked {
            _ if labels.is_empty() => "There is no schema in what was pasted.".into(),
            Some(label) => format!("No schema is called \"{label}\". There are {known}."),
            None => format!("Choose one of the document's schemas. There are {known}."),
        };
        return Err((problem, None));
    }
    Ok(schemas)
}

/// The report on a paste that holds no schema to check.
fn unreadable(problem: String, span: Option<Span>) -> ProviderReport {
    let finding = Finding {
        effect: Effect::Refused,
        rule: "unreadable",
        schema_path: "#".into(),
        keyword: None,
        message: problem.clone(),
        doubt: None,
        span: span.unwrap_or(Span::START),
        tool: None,
        source: "Misfit".into(),
    };
    let refusal = |target: Target| Compatibility {
        label: target.label().into(),
        outcome: Acceptance::Refused,
        summary: "not checked".into(),
        caveat: None,
        findings: vec![finding.clone()],
        truncated: false,
    };
    let targets = Target::ALL.map(|target| (target, refusal(target))).into();
    ProviderReport { targets, as_sent: None, problem: Some(problem), rules_date: RULES_DATE }
}

/// As if every schema were sent to each of these targets.
pub fn for_targets(pasted: &PastedSchema, schemas: &[Sent], targets: &[Target], usage: Use) -> Compatibility {
    let mut checked = compatibility(pasted, &sent_to(schemas, targets, usage), label_of(targets));
    if let Some(gap) = gap_in_code(pasted, schemas) {
        checked.add_caveat(&gap);
        if checked.outcome == Acceptance::Accepted {
            (checked.outcome, checked.summary) = (Acceptance::Doubtful, "some code was not read".into());
        }
    }
    checked
}

/// A sentence for schemas from source code that lack something of what the library would print.
pub fn gap_in_code(pasted: &PastedSchema, schemas: &[Sent]) -> Option<String> {
    let mut unread = schemas.iter().flat_map(|sent| pasted.unread(sent.index));
    let gap = unread.find(|unread| unread.is_gap_in_schema && unread.reach != Reach::Nothing)?;
    Some(format!("This schema may differ from the one that your code prints, since {}.", gap.finding))
}

/// Such as `OpenAI strict and Anthropic strict`.
pub fn label_of(targets: &[Target]) -> String {
    series(targets.iter().map(|target| target.label().into()), usize::MAX, 0, "and")
}

pub fn sent_to<'s, 'a>(
    schemas: &'s [Sent<'a>],
    targets: &[Target],
    usage: Use,
) -> Vec<(&'s Sent<'a>, CallSetting<'s>)> {
    let to = |&target: &Target| {
        schemas.iter().map(move |sent| (sent, CallSetting::bare(target, sent.usage(usage))))
    };
    targets.iter().flat_map(to).collect()
}

/// Each schema in the mode that its request sends it in, or as an MCP server lists it. Nothing for any other paste.
pub fn as_sent(pasted: &PastedSchema, schemas: &[Sent]) -> Option<Compatibility> {
    if pasted.is_tools_list() {
        return Some(as_listed(pasted));
    }
    let settings: Vec<_> = schemas.iter().filter_map(|sent| Some((sent, sent.setting?))).collect();
    if settings.is_empty() {
        return None;
    }
    let caveat = schemas.iter().find_map(caveat);
    Some(Compatibility { caveat, ..compatibility(pasted, &settings, label_of_modes(&settings)) })
}

/// A client reads the whole list, with the schemas of the tools' results.
fn as_listed(pasted: &PastedSchema) -> Compatibility {
    let schemas: Vec<_> = (0..pasted.choices.len()).map(|index| Sent::new(pasted, index)).collect();
    let settings: Vec<_> =
        schemas.iter().map(|sent| (sent, CallSetting::for_mcp(sent.usage(Use::Format)))).collect();
    compatibility(pasted, &settings, MCP_LABEL.into())
}

pub fn label_of_modes(schemas: &[(&Sent, CallSetting)]) -> String {
    let is_used = |&target: &Target| schemas.iter().any(|(_, setting)| setting.target == target);
    label_of(&Vec::from_iter(Target::ALL.into_iter().filter(is_used)))
}

/// Why the rules that were applied may not be the server's own.
fn caveat(sent: &Sent) -> Option<String> {
    let CallSetting { target, model, .. } = sent.setting.filter(|setting| setting.is_approximate)?;
    let vendor = target.vendor();
    Some(match (sent.choice.delivery()?.is_foreign, model) {
        (true, Some(model)) => format!(
            "The model {} does not seem to be {vendor}'s. {vendor}'s rules were applied, as the request has that shape, and the server's own may differ.",
            quoted(model.as_bytes())
        ),
        (true, None) => "The request does not name its model. The rules for Claude were applied.".into(),
        (false, _) => {
            "The format is not strict. The rules for plain tools were applied, as the nearest that are known."
                .into()
        }
    })
}

/// A hit, with the schema that it is in.
type SentHit<'s, 'h, 'a> = (&'s Sent<'a>, Hit<'h, 'a>);

/// Gives `read` every hit in these schemas. The hits borrow from inventories that last only for the call.
pub fn with_hits<'s, 'a, T>(
    schemas: &[(&'s Sent<'a>, CallSetting<'s>)],
    read: impl FnOnce(&[SentHit<'s, '_, 'a>]) -> T,
) -> T {
    let inventories: Vec<Inventory> =
        schemas.iter().map(|(sent, setting)| Inventory::new(&sent.tree, *setting)).collect();
    let mut all = Vec::new();
    let mut start = 0;
    for request in schemas.chunk_by(|(one, _), (other, _)| one.choice.is_in_same_request_as(other.choice)) {
        let own = &inventories[start..start + request.len()];
        all.extend(hits::in_request(own).into_iter().map(|(index, hit)| (request[index].0, hit)));
        for ((sent, _), inventory) in request.iter().zip(own) {
            let mut found = hits::in_declaration(sent.declaration(), inventory);
            if !sent.choice.is_stand_in {
                found.extend(hits::of_rules(rules::all(), inventory));
            }
            all.extend(found.into_iter().map(|hit| (*sent, hit)));
        }
        start += request.len();
    }
    read(&all)
}

/// The schema's label, if the paste has others.
pub fn tool_label(pasted: &PastedSchema, sent: &Sent) -> Option<String> {
    (sent.choice.is_stand_in || pasted.labels().nth(1).is_some()).then(|| sent.choice.label.clone())
}

pub fn compatibility(
    pasted: &PastedSchema,
    schemas: &[(&Sent, CallSetting)],
    label: String,
) -> Compatibility {
    misfit_engine::host::pulse();
    let mut positions = Positions::new(&pasted.text);
    let (mut findings, mut counts) = (Vec::new(), Vec::new());
    let mut paths = PathBudget::default();
    let truncated = with_hits(schemas, |hits| {
        for (effect, one, several) in EFFECTS {
            let own = hits.iter().filter(|(_, hit)| hit.effect == effect);
            match own.clone().count() {
                0 => {}
                1 => counts.push(format!("1 {one}")),
                count => counts.push(format!("{count} {several}")),
            }
            for (sent, hit) in own.take(limits::SCHEMA_REMARKS - findings.len()) {
                if !paths.has_room() {
                    break;
                }
                let span = positions.span(sent.range_of(hit));
                let found = finding(hit, span, tool_label(pasted, sent));
                paths.take(found.schema_path.len() + found.tool.as_ref().map_or(0, String::len));
                findings.push(found);
            }
        }
        hits.len() > findings.len()
    });
    let outcome = match findings.first().map(|finding| finding.effect) {
        Some(Effect::Refused) => Acceptance::Refused,
        Some(Effect::Doubtful) => Acceptance::Doubtful,
        _ => Acceptance::Accepted,
    };
    let summary = if counts.is_empty() { "no findings".into() } else { counts.join(", ") };
    Compatibility { label, outcome, summary, caveat: None, findings, truncated }
}

fn finding(hit: &Hit, span: Span, tool: Option<String>) -> Finding {
    let rule = hit.rule;
    Finding {
        effect: hit.effect,
        rule: rule.id,
        schema_path: hit.schema_path(),
        keyword: if hit.keyword.is_empty() { None } else { Some(hit.keyword.into()) },
        message: hit.message(),
        doubt: if rule.doubt.is_empty() { None } else { Some(rule.doubt) },
        span,
        tool,
        source: if rule.date.is_empty() {
            rule.source.into()
        } else {
            format!("{} ({})", rule.source, rule.date)
        },
    }
}
