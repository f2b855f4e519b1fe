//! Rewrites each schema of a paste, and puts the text back together.

use hashbrown::HashSet;

use super::{Mended, Obstacle, RawChange, Rewriter, layout};
use crate::edit::{self, Replacement};
use crate::excerpt::Origin;
use crate::indent::indent;
use crate::json::{self, Kind, Paths, Positions, Value};
use crate::options::Options;
use crate::paste::{PastedSchema, SchemaRemark};
use crate::providers::check::{self, tool_label};
use crate::providers::inventory::Inventory;
use crate::providers::request::Sent;
use crate::providers::setting::CallSetting;
use crate::providers::tree::{Json, quote};
use crate::providers::{Change, ChangeEffect, Effect, NoRewrite, Rewrite, hits};
use crate::schema::Compiled;
use crate::target::{Target, Use};

/// How often a recursion is written out: the first of these that stays in proportion.
const LEVELS: [usize; 2] = [3, 1];

const LOSSY_FIRST: [ChangeEffect; 4] =
    [ChangeEffect::Widens, ChangeEffect::ReEncodes, ChangeEffect::Narrows, ChangeEffect::Keeps];

/// What there is to rewrite.
pub struct RewriteInput<'c, 'a> {
    pub pasted: &'a PastedSchema,
    pub options: &'a Options,
    /// By the index of the choice.
    pub compiled: &'c dyn Fn(usize) -> &'c Compiled<'a>,
}

/// One schema after its rewrite.
struct Rewritten<'a> {
    tree: Json<'a>,
    original: Value<'a>,
    origin: &'a Origin,
    changes: Vec<RawChange<'a>>,
}

/// Without a target, each schema of a request is rewritten for the mode that it is sent in.
pub fn rewrite_for(given: &RewriteInput, target: Option<Target>, usage: Use) -> Result<Rewrite, NoRewrite> {
    let (pasted, picked) = (given.pasted, given.options.tool.as_deref());
    let is_json = !pasted.remarks.iter().any(|remark| matches!(remark, SchemaRemark::Slips(..)));
    let (mut changes, mut replacements) = (Vec::new(), Vec::new());
    let mut positions = Positions::new(&pasted.text);
    for sent in check::chosen(pasted, picked).map_err(|(reason, _)| NoRewrite { reason })? {
        let tool = tool_label(pasted, &sent);
        let named = target.map(|target| CallSetting::bare(target, sent.usage(usage)));
        let Some(setting) = named.or(sent.delivery.map(|delivery| delivery.setting)) else { continue };
        let rewritten = rewrite_one(given, &sent, setting)
            .map_err(|obstacle| explain(obstacle, setting.target, tool.as_deref()))?;
        let Some(rewritten) = rewritten else { continue };
        add_changes(&rewritten, tool, &mut positions, &mut changes);
        let text = layout::print(&rewritten.tree, rewritten.original, is_json);
        let (written, origin) = pasted.written(sent.choice);
        replacements.push((written, origin, if written.is(Kind::String) { quote(&text) } else { text }));
    }
    let text = assemble(pasted, replacements, is_json);
    let result = PastedSchema::read(text.as_str().into(), given.options.unwrap);
    if result.fault.is_some() {
        return Err(NoRewrite {
            reason: "The rewritten schema would be past Misfit's limits of size or nesting.".into(),
        });
    }
    let after = match target {
        Some(target) => check::for_target(&result, &Sent::all(&result, picked), target, usage),
        None => check::as_sent(&result, &Sent::all(&result, None)).ok_or_else(|| NoRewrite {
            reason: "This is not a request to a provider that Misfit has rules for, so name a target.".into(),
        })?,
    };
    // Only a request's own limits, which count over several schemas, may be left to refuse it.
    if let Some(target) = target
        && let Some(fault) = after
            .findings
            .iter()
            .find(|finding| finding.effect == Effect::Refused && finding.rule != "an-tool-count")
    {
        return Err(explain(Obstacle::Unmended(fault.message.clone()), target, fault.tool.as_deref()));
    }
    let with = |effect| changes.iter().filter(move |change: &&Change| change.effect == effect).cloned();
    Ok(Rewrite { changes: LOSSY_FIRST.into_iter().flat_map(with).collect(), text, after })
}

/// Nothing if the schema stays as it is.
fn rewrite_one<'a>(
    given: &RewriteInput<'_, 'a>,
    sent: &Sent<'a>,
    setting: CallSetting<'a>,
) -> Mended<Option<Rewritten<'a>>> {
    if !hits::in_lone_schema(&Inventory::new(&sent.tree, setting)).iter().any(hits::Hit::is_obstacle) {
        return Ok(None);
    }
    let (pasted, choice) = (given.pasted, sent.choice);
    let as_sent = pasted.sent(choice);
    // A schema in Gemini's dialect is edited as it is, unless it goes elsewhere or has keys that only its conversion understands.
    let needs_converting =
        |key: &[u8]| matches!(key, b"$ref" | b"ref" | b"any_of" | b"additional_properties");
    let is_dialect = pasted.choices[choice].is_converted;
    let is_converted =
        is_dialect && (setting.target != Target::GeminiOpenApi || as_sent.0.any_key(&needs_converting));
    let (original, origin) = if is_converted { pasted.spec_schema(choice) } else { as_sent };
    for levels in LEVELS {
        let mut rewriter = Rewriter::new(original, setting, levels);
        let mut tree = Json::read(original);
        rewriter.has_given_draft = given.options.draft.is_some();
        rewriter.is_dialect = is_dialect && !is_converted;
        rewriter.needs_dialect = setting.target == Target::GeminiOpenApi
            && sent.tree.text_of("type").is_some_and(|name| name.starts_with(char::is_uppercase));
        if is_converted {
            // The conversion leaves an empty comment for each member that it drops.
            tree.each_schema(&mut |schema| {
                _ = schema.take_where(&|member| member.name == "$comment" && member.text.is_empty())
            });
            if !tree.equals(&sent.tree) {
                rewriter.record(ChangeEffect::Keeps, "Read Gemini's dialect as JSON Schema.");
            }
        }
        match rewriter.run(&mut tree, (given.compiled)(choice)) {
            Err(Obstacle::TooLarge) => {}
            Err(obstacle) => return Err(obstacle),
            Ok(()) if rewriter.changes.is_empty() => return Ok(None),
            Ok(()) => return Ok(Some(Rewritten { tree, original, origin, changes: rewriter.changes })),
        }
    }
    Err(Obstacle::TooLarge)
}

fn explain(obstacle: Obstacle, target: Target, tool: Option<&str>) -> NoRewrite {
    let cause = match obstacle {
        Obstacle::TooLarge => {
            "Writing out its references and unions would make it many times larger, or never end.".into()
        }
        Obstacle::Impossible => "No answer fits it, or none of finite depth.".into(),
        Obstacle::Unmended(advice) => advice,
    };
    let schema = tool.map_or("This schema".into(), |tool| format!("The schema of \"{tool}\""));
    NoRewrite { reason: format!("{schema} cannot be rewritten for {}. {cause}", target.label()) }
}

/// A definition that was written out in several places has had each change several times.
fn add_changes(
    rewritten: &Rewritten,
    tool: Option<String>,
    positions: &mut Positions,
    changes: &mut Vec<Change>,
) {
    let mut paths = Paths::default();
    let mut seen = HashSet::new();
    for RawChange { effect, at, message } in &rewritten.changes {
        let path = paths.find(rewritten.original, *at);
        let schema_path = format!("#{}", path.pointer());
        if seen.insert(format!("{schema_path} {message}")) {
            let start = at.range().start;
            let key = path
                .0
                .last()
                .and_then(|step| path.keys().last().filter(|key| key.index() + 1 == step.value().index()));
            let span = positions.span(rewritten.origin.locate(key.map_or(start..start + 1, Value::range)));
            changes.push(Change {
                effect: *effect,
                schema_path,
                message: message.clone(),
                span,
                tool: tool.clone(),
            });
        }
    }
}

/// Each replacement is a schema as it stands in its document, that document's origin, and the new text.
fn assemble(pasted: &PastedSchema, replacements: Vec<(Value, &Origin, String)>, is_json: bool) -> String {
    let is_yaml = pasted.remarks.iter().any(|remark| matches!(remark, SchemaRemark::Yaml));
    let is_extract = is_yaml || pasted.choices.iter().any(|choice| choice.is_from_openapi());
    let is_in_place =
        is_json && !is_extract && !replacements.iter().any(|(_, origin, _)| origin.is_decoded());
    if is_in_place || replacements.is_empty() {
        let edits = replacements
            .into_iter()
            .map(|(old, origin, new)| Replacement::new(origin.locate(old.range()), new));
        return edit::apply(&pasted.text, edits.collect());
    }
    let mut documents = Vec::new();
    for same in replacements.chunk_by(|one, other| std::ptr::eq(one.0.document(), other.0.document())) {
        let root = same[0].0.document().root();
        let edits = same.iter().map(|(old, _, new)| Replacement::new(old.range(), new));
        let text = edit::apply_within(
            root.document().text(),
            &Origin::default(),
            root.range(),
            &mut edits.collect(),
        )
        .text;
        // What stands around the schemas is still as loose as it was pasted.
        let reading =
            if text.starts_with(['{', '[']) { json::read(&text) } else { json::read_members(&text) };
        documents.push(
            reading.value().map_or(text.to_string(), |value| layout::print(&Json::read(value), value, false)),
        );
    }
    // JSON that Misfit has written has no author's layout to keep.
    if is_extract { indent(&documents.join("\n")) } else { documents.join("\n") }
}
