//! Gives a tool or a format a name that its provider takes.

use hashbrown::{HashMap, HashSet};

use super::assemble::NewValue;
use crate::phrases::quoted;
use crate::providers::check::{tool_label, with_hits};
use crate::providers::rules::SHORT_NAME;
use crate::providers::sent::Sent;
use crate::providers::setting::CallSetting;
use crate::providers::{Change, ChangeEffect};
use crate::read::schemas::{PastedSchema, Role, forced_names};
use crate::text::json::{Positions, Value};
use crate::text::tree::quote;

/// The edits, of each name and of a `tool_choice` that repeats it, and a change for each name.
pub fn rename<'s, 'a>(
    pasted: &'a PastedSchema,
    schemas: &[(&'s Sent<'a>, CallSetting<'s>)],
    positions: &mut Positions,
) -> (Vec<NewValue<'a>>, Vec<Change>) {
    let mut taken: HashSet<String> = pasted.choices.iter().map(|choice| choice.label.clone()).collect();
    let (mut edits, mut changes, mut renamed) = (Vec::new(), Vec::new(), HashMap::new());
    let (mut seen, mut clashes) = (HashSet::new(), 1);
    for sent in misnamed(schemas) {
        let Some((written, origin)) = sent.name.filter(|_| seen.insert(sent.index)) else { continue };
        let stem = legal_name(&written.to_text());
        let mut name = stem[..stem.len().min(SHORT_NAME)].to_string();
        while !taken.insert(name.clone()) {
            clashes += 1;
            let suffix = format!("_{clashes}");
            name = format!("{}{suffix}", &stem[..stem.len().min(SHORT_NAME - suffix.len())]);
        }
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
        changes.push(Change {
            effect,
            schema_path: "#".into(),
            message,
            span,
            tool: tool_label(pasted, sent),
        });
        edits.push(NewValue { written, origin, text: quote(&name) });
        renamed.insert(written.to_text(), quote(&name));
    }
    let mut requests: Vec<_> =
        edits.iter().map(|edit| (edit.written.document().root(), edit.origin)).collect();
    requests.dedup_by_key(|(root, _)| Value::id(*root));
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
        .filter(|(sent, _)| sent.name.is_some() && !sent.declaration().has_namesake)
        .copied()
        .collect();
    with_hits(&unique, |hits| {
        hits.iter().filter(|(_, hit)| hit.rule.is_about_declarations()).map(|(sent, _)| *sent).collect()
    })
}

/// With an underscore for each run of characters that some provider forbids: `trips.book` becomes `trips_book`.
fn legal_name(name: &str) -> String {
    let is_forbidden = |character: char| !character.is_ascii_alphanumeric() && !"_-".contains(character);
    let joined = name.split(is_forbidden).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    match joined.chars().next() {
        None => "unnamed".into(),
        Some('0'..='9' | '-') => format!("_{joined}"),
        Some(_) => joined,
    }
}
