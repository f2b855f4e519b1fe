//! Gives a tool or a format a name that its provider takes.

use hashbrown::{HashMap, HashSet};

use super::assemble::NewValue;
use crate::phrases::quoted;
use crate::providers::{CallSetting, Change, ChangeEffect, Remedy, SHORT_NAME, Sent, with_hits};
use crate::read::schemas::names::{FreeNames, with_underscores};
use crate::read::schemas::{PastedSchema, Role, forced_names};
use crate::text::json::Positions;
use crate::text::tree::quote;

/// The edits, of each name and of a `tool_choice` that repeats it, and a change for each name.
pub fn rename<'s, 'a>(
    pasted: &'a PastedSchema,
    schemas: &[(&'s Sent<'a>, CallSetting<'s>)],
    positions: &mut Positions,
) -> (Vec<NewValue<'a>>, Vec<Change>) {
    let mut names = FreeNames::new(pasted.choices.iter().map(|choice| &*choice.label), SHORT_NAME);
    let (mut edits, mut changes, mut renamed) = (Vec::new(), Vec::new(), HashMap::new());
    let mut seen = HashSet::new();
    for sent in misnamed(schemas) {
        let Some((written, origin)) = sent.name.filter(|_| seen.insert(sent.index)) else { continue };
        let name = names.claim(&legal_name(&written.to_text()));
        let old = quoted(written.to_text().as_bytes());
        let (effect, message) = match sent.choice.role {
            Role::Tool => (
                ChangeEffect::ReEncodes,
                format!(
                    "Renamed the tool {old} to \"{name}\". Calls now have that name, so use it in your code too."
                ),
            ),
            _ => (ChangeEffect::Keeps, format!("Renamed the format {old} to \"{name}\".")),
        };
        let span = positions.span(origin.locate(written.range()));
        changes.push(Change { effect, schema_path: "#".into(), message, span, tool: sent.label() });
        for (written, origin) in [(written, origin)].into_iter().chain(pasted.names_of_copies(sent.index)) {
            edits.push(NewValue { written, origin, text: quote(&name) });
        }
        renamed.insert(written.to_text(), quote(&name));
    }
    let mut requests: Vec<_> =
        edits.iter().map(|edit| (edit.written.document().root(), edit.origin)).collect();
    let mut roots = HashSet::new();
    requests.retain(|(root, _)| roots.insert(root.id()));
    for (root, origin) in requests {
        for written in forced_names(root) {
            edits.extend(renamed.get(&written.to_text()).map(|text| NewValue {
                written,
                origin,
                text: text.clone(),
            }));
        }
    }
    (edits, changes)
}

/// Two tools of one name are left alone, since only their author knows whether they are the same tool.
fn misnamed<'s, 'a>(schemas: &[(&'s Sent<'a>, CallSetting<'s>)]) -> Vec<&'s Sent<'a>> {
    let unique: Vec<_> = schemas
        .iter()
        .filter(|(sent, _)| {
            sent.name.is_some() && sent.declaration().is_some_and(|own| !own.placement.has_namesake)
        })
        .copied()
        .collect();
    with_hits(&unique, |hits| {
        let on_names = hits
            .iter()
            .filter(|(_, hit)| hit.rule.is_about_declarations() && hit.rule.remedy == Some(Remedy::Rename));
        on_names.map(|(sent, _)| *sent).collect()
    })
}

/// A name that every provider takes: `trips.book` becomes `trips_book`, and `2fa` becomes `_2fa`.
fn legal_name(name: &str) -> String {
    let joined = with_underscores(name, "_-");
    match joined.chars().next() {
        None => "unnamed".into(),
        Some('0'..='9' | '-') => format!("_{joined}"),
        Some(_) => joined,
    }
}
