//! Checks a paste against the rules of each target, and words what they find as a report.

use super::hits::{self, Hit};
use super::inventory::Inventory;
use super::rules::{self, RULES_DATE};
use super::sent::Sent;
use super::setting::CallSetting;
use super::{Acceptance, Compatibility, Effect, Finding, ProviderReport};
use crate::limits;
use crate::phrases::{quoted, series};
use crate::read::schemas::PastedSchema;
use crate::read::schemas::target::{Target, Use};
use crate::report::advice;
use crate::text::json::{Positions, Span};

/// Labels of schemas that one sentence lists.
const LISTED_LABELS: usize = 12;

/// In the order of gravity, each with the words for one and for several.
const EFFECTS: [(Effect, &str, &str); 4] = [
    (Effect::Refused, "fault", "faults"),
    (Effect::Doubtful, "doubt", "doubts"),
    (Effect::Degraded, "degraded", "degraded"),
    (Effect::Unenforced, "not enforced", "not enforced"),
];

pub fn check_providers(pasted: &PastedSchema, picked: Option<&str>, usage: Use) -> ProviderReport {
    let schemas = match chosen(pasted, picked) {
        Ok(schemas) => schemas,
        Err((problem, span)) => return unreadable(problem, span),
    };
    let targets = Target::ALL.map(|target| (target, for_targets(pasted, &schemas, &[target], usage))).into();
    // A request's limits count over all its schemas, also when one is picked.
    let as_sent = as_sent(pasted, &if picked.is_some() { Sent::all(pasted, None) } else { schemas });
    ProviderReport { targets, as_sent, problem: None, rules_date: RULES_DATE }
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
    compatibility(pasted, &sent_to(schemas, targets, usage), label_of(targets))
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

/// Each schema in the mode that its request sends it in. Nothing if there is no such request.
pub fn as_sent(pasted: &PastedSchema, schemas: &[Sent]) -> Option<Compatibility> {
    let settings: Vec<_> = schemas.iter().filter_map(|sent| Some((sent, sent.setting?))).collect();
    if settings.is_empty() {
        return None;
    }
    let modes = Target::ALL
        .into_iter()
        .filter(|&target| settings.iter().any(|(_, setting)| setting.target == target));
    let label = label_of(&Vec::from_iter(modes));
    let caveat = schemas.iter().find_map(caveat);
    Some(Compatibility { caveat, ..compatibility(pasted, &settings, label) })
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
            all.extend(hits::of_rules(rules::all(), inventory).into_iter().map(|hit| (*sent, hit)));
        }
        start += request.len();
    }
    read(&all)
}

/// The schema's label, if the paste has others.
pub fn tool_label(pasted: &PastedSchema, sent: &Sent) -> Option<String> {
    pasted.labels().nth(1).map(|_| sent.choice.label.clone())
}

fn compatibility(pasted: &PastedSchema, schemas: &[(&Sent, CallSetting)], label: String) -> Compatibility {
    let mut positions = Positions::new(&pasted.text);
    let (mut findings, mut counts) = (Vec::new(), Vec::new());
    let truncated = with_hits(schemas, |hits| {
        for (effect, one, several) in EFFECTS {
            let own = hits.iter().filter(|(_, hit)| hit.effect == effect);
            match own.clone().count() {
                0 => {}
                1 => counts.push(format!("1 {one}")),
                count => counts.push(format!("{count} {several}")),
            }
            for (sent, hit) in own.take(limits::SCHEMA_REMARKS - findings.len()) {
                let span = positions.span(sent.origin.locate(hit.range()));
                findings.push(finding(hit, span, tool_label(pasted, sent)));
            }
        }
        hits.len() > limits::SCHEMA_REMARKS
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
