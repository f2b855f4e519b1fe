//! Checks a paste against the rules of each target, and words what they find as a report.

use crate::assess::prepared::Prepared;
use crate::limits;
use crate::phrases::{quoted, series};
use crate::providers::{
    Acceptance, CallSetting, Compatibility, Destination, Diagnosis, Effect, ErrorRole, Finding, Hit,
    PASTED_ERROR, ProviderReport, RULES_DATE, Sent, Target, UNMATCHED, Use, with_hits,
};
use crate::read::schemas::{Choice, PastedSchema, Placement};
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

pub const UNEXPLAINED: &str = "the error is not explained";

/// With the provider's `error`, nothing that it refutes is called accepted.
pub fn check(prepared: &Prepared, usage: Use, error: Option<&str>) -> ProviderReport {
    let (pasted, picked) = (prepared.pasted, prepared.options.tool.as_deref());
    let schemas = match chosen(prepared) {
        Ok(schemas) => schemas,
        Err((problem, span)) => return unreadable(problem, span),
    };
    let targets = Target::ALL.map(|target| (target, for_target(pasted, &schemas, target, usage))).into();
    // A request's limits count over all its schemas, also when one is picked.
    let as_sent = as_sent(pasted, &if picked.is_some() { Sent::whole(pasted) } else { schemas });
    let is_tools_list = pasted.is_tools_list();
    let mut report =
        ProviderReport { targets, as_sent, problem: None, rules_date: RULES_DATE, is_tools_list };
    if let Some(error) = error {
        believe(&Diagnosis::of(pasted, picked, error), pasted, &mut report);
    }
    report
}

/// Makes the target that gave the error refuse, and the request too if it is one to that provider.
fn believe(diagnosis: &Diagnosis, pasted: &PastedSchema, report: &mut ProviderReport) {
    let Some(Destination { target, .. }) = diagnosis.destination() else {
        if diagnosis.is_unmatched() {
            report.as_sent.iter_mut().for_each(|as_sent| as_sent.cast_doubt(UNEXPLAINED, UNMATCHED));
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
        source: PASTED_ERROR.into(),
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
pub fn chosen<'a>(prepared: &Prepared<'a>) -> Result<Vec<Sent<'a>>, (String, Option<Span>)> {
    let (pasted, picked) = (prepared.pasted, prepared.options.tool.as_deref());
    if let Some(fault) = &pasted.fault {
        let (problem, span) = advice::unreadable::sentence("The schema", fault, &pasted.text);
        return Err((problem, Some(span)));
    }
    let schemas = if picked.is_some() { Sent::all(pasted, picked) } else { Sent::whole(pasted) };
    if let Some(range) = schemas.iter().find_map(|sent| prepared.elision(sent.index)) {
        return Err((advice::schema_notes::ELIDED.into(), Some(Positions::new(&pasted.text).span(range))));
    }
    // MCP's clients have something to say even of a list in which no tool has a schema.
    let is_whole_list = picked.is_none() && pasted.is_tools_list();
    if schemas.iter().all(|sent| sent.choice.is_stand_in) && !is_whole_list {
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
    ProviderReport {
        targets,
        as_sent: None,
        problem: Some(problem),
        rules_date: RULES_DATE,
        is_tools_list: false,
    }
}

/// As if every schema were sent to this target.
fn for_target(pasted: &PastedSchema, schemas: &[Sent], target: Target, usage: Use) -> Compatibility {
    let settings: Vec<_> = schemas.iter().map(|sent| (sent, sent.setting_for(target, usage))).collect();
    let mut checked = compatibility(pasted, &settings);
    if let Some(gap) = gap_in_code(schemas) {
        checked.cast_doubt("some code was not read", &gap);
    }
    checked
}

/// A sentence for schemas from source code that lack something of what the library would print.
pub fn gap_in_code(schemas: &[Sent]) -> Option<String> {
    let mut unread = schemas.iter().flat_map(|sent| sent.pasted.unread(sent.index));
    let gap = unread.find(|unread| unread.hides_a_rule())?;
    Some(format!("This schema may differ from the one that your code prints, since {}.", gap.finding))
}

/// Such as `OpenAI strict and Anthropic strict`.
pub fn label_of(settings: &[CallSetting]) -> String {
    if settings.iter().any(|setting| setting.is_for_mcp) {
        return "MCP clients".into();
    }
    let used = Target::ALL.into_iter().filter(|&target| settings.iter().any(|own| own.target == target));
    series(used.map(|target| target.label().into()), usize::MAX, 0, "and")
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
    let mut checked = Compatibility { caveat, ..compatibility(pasted, &settings) };
    let mut unjudged = schemas.iter().filter(|sent| sent.setting.is_none() && !sent.choice.is_stand_in);
    if let Some(Placement { path, .. }) = unjudged.find_map(|sent| sent.choice.placement.as_ref()) {
        let why = format!("The schema at {path} was not judged: no API that Misfit knows takes one there.");
        checked.cast_doubt("a schema was not judged", &why);
    }
    Some(checked)
}

/// A client reads the whole list, with the schemas of the tools' results.
fn as_listed(pasted: &PastedSchema) -> Compatibility {
    let schemas: Vec<_> = (0..pasted.choices.len()).map(|index| Sent::new(pasted, index)).collect();
    let settings: Vec<_> =
        schemas.iter().map(|sent| (sent, CallSetting::for_mcp(sent.usage(Use::Format)))).collect();
    compatibility(pasted, &settings)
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

pub fn compatibility(pasted: &PastedSchema, schemas: &[(&Sent, CallSetting)]) -> Compatibility {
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
                let found = finding(hit, span, sent.label());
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
    let label = label_of(&Vec::from_iter(schemas.iter().map(|&(_, setting)| setting)));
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
