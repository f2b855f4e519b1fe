//! Notes on an answer that may be valid and still not what was meant.

use crate::assess::choose::Rival;
use crate::assess::prepared::Prepared;
use crate::assess::{Assessment, Doubts, Escape};
use crate::phrases::{SHOWN_ADDRESS, clip, quoted, shown};
use crate::report::NoteKind;
use crate::report::advice::BodyNotes;
use crate::report::advice::near::Speller;
use crate::schema::Coverage;
use crate::text::json::{Member, Paths, Piece, Range, Value, decoded_pieces};
use crate::validate::UnnamedKey;

/// One mistake tends to repeat, and the first few show it.
const MOST_ESCAPES: usize = 5;
const LONGEST_WORD: usize = 32;
/// LaTeX's commands that begin as `\t`, `\n` or `\r` do. Those with `\f` or `\b` need no list, since no
/// ordinary text has these two escapes.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "times", "theta", "tau", "text", "textbf", "textit", "tan", "tanh", "tilde", "tfrac", "triangle",
    "neq", "nabla", "notin", "right", "rightarrow", "rho", "rangle",
];

pub const SWAPPED: &str = "The answer is a schema, and the schema looks like an answer. Swap the two.";
const SEEMS_A_PROMPT: &str = "though that looks like a prompt or a reference answer, and not the model's own";
const SCHEMA_ECHO: &str = "The answer is a schema, not a value that fits one.";

/// `root_path` is the value of the option `at` that selects the root, if there is one.
pub fn of_whole(doubts: &Doubts, root: Value, root_path: Option<&str>, notes: &mut BodyNotes) {
    let offer = |path: &str| root_path.map(|root_path| joined(root_path, path));
    if doubts.is_schema_echo {
        notes.add(NoteKind::SchemaEcho, SCHEMA_ECHO.into(), root.range());
    }
    if doubts.escape.is_some() {
        notes.notes.add(NoteKind::NothingChecked, why_nothing_checked(doubts), None);
    }
    if let Some(inner) = doubts.extra_level {
        let path = Paths::default().find(root, inner);
        let level = path.keys().next().map_or("an array".into(), shown);
        let message = format!("The value is wrapped in {level}, a level that the schema does not have.");
        notes.add(NoteKind::ExtraLevel, message, inner.range()).at = offer(&path.json_path());
    }
    for (rank, rival) in doubts.rivals.iter().enumerate() {
        let Some(path) = offer(&rival.path) else { continue };
        let message = match rank {
            0 => answer_inside(rival, &path),
            _ if rival.is_prompt_or_reference() => format!("Or it may be at {path}, {SEEMS_A_PROMPT}."),
            _ => format!("Or it may be at {path}."),
        };
        notes.add(NoteKind::AnswerInside, message, rival.range.clone()).at = Some(path);
    }
    if let Some(Coverage { named, keys }) = doubts.little_described.filter(|_| doubts.rivals.is_empty()) {
        let message = format!(
            "The schema names only {named} of the answer's {keys} keys. The values of the others were not checked."
        );
        notes.notes.add(NoteKind::LittleDescribed, message, None);
    }
}

pub fn why_nothing_checked(doubts: &Doubts) -> String {
    let reason = match doubts.escape {
        None => return SCHEMA_ECHO.into(),
        Some(Escape::OtherKeys) => "The schema names none of the answer's keys and requires none of its own",
        Some(Escape::OtherKind) => r#"The schema has no "type", and no rule for this kind of value"#,
        Some(Escape::RulesUnused(key)) => &format!(
            r#"The schema's rules stand under {}, and no "properties" or "$ref" leads to them"#,
            shown(key)
        ),
    };
    format!("{reason}, so nothing in the answer was checked.")
}

/// `$.output` and `$.label` make `$.output.label`.
pub fn joined(outer_path: &str, inner_path: &str) -> String {
    format!("{outer_path}{}", &inner_path["$".len()..])
}

pub fn answer_inside(rival: &Rival, path: &str) -> String {
    let guess = if rival.is_prompt_or_reference() {
        format!("The answer may be at {path}, {SEEMS_A_PROMPT}")
    } else {
        format!("The answer seems to be at {path}")
    };
    format!("{guess}. So far, only the value around it was checked.")
}

/// The first object within a fitting answer whose subschema names keys, and none of those that it has.
pub fn unchecked_object<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
    notes: &mut BodyNotes,
) {
    let Some(root) = assessment.value.filter(|_| assessment.findings.violations.is_empty()) else { return };
    let is_unchecked = |&&UnnamedKey { key, object, members }: &&UnnamedKey| {
        let names = || object.members().map(Member::name);
        // Each object is looked at once, for its first key.
        object.members().next().is_some_and(|first| first.key.id() == key.id())
            && object.id() != root.id()
            && members.patterns.is_empty()
            && names().all(|name| members.properties.get(name).is_none())
            // Another part of an `allOf` may name them.
            && !names().any(|name| prepared.hint_index(choice).is_declared(prepared.compiled(choice), name))
    };
    if let Some(&UnnamedKey { object, .. }) = assessment.findings.unnamed_keys.iter().find(is_unchecked) {
        let path = Paths::default().find(root, object).json_path();
        let message = format!(
            "The schema expects other keys at {} than the answer has, so nothing there was checked.",
            clip(&path, SHOWN_ADDRESS)
        );
        notes.add(NoteKind::LittleDescribed, message, object.range());
    }
}

/// Keys that nothing checks, and that look like a misspelling of an optional one.
pub fn near_keys<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
    speller: &mut Speller,
    notes: &mut BodyNotes,
) {
    let mut noted = Vec::new();
    for &UnnamedKey { key, object, members } in &assessment.findings.unnamed_keys {
        let is_named_elsewhere =
            |name| prepared.hint_index(choice).is_declared(prepared.compiled(choice), name);
        let optional = members.optional_near(key);
        if optional.is_empty() || assessment.knows_key(object, key) {
            continue;
        }
        let Some(written) = key.as_str().filter(|written| !noted.contains(written)) else { continue };
        noted.push(written);
        let candidates = optional.into_iter().filter_map(|name| Some((str::from_utf8(name).ok()?, name)));
        let Some(near) = speller.nearest(written, candidates) else { continue };
        if !is_named_elsewhere(written.as_bytes()) && object.get(near.candidate).is_none() {
            let message = format!(
                "{} is not in the schema, so its value was not checked. Did the model mean {}?",
                shown(key),
                quoted(near.candidate)
            );
            notes.add(NoteKind::NearKey, message, key.range());
        }
    }
}

/// `"\frac"` is valid JSON, and holds a form feed where its author meant a backslash.
pub fn suspect_escapes(root: Value, notes: &mut BodyNotes) {
    let text = root.document().text();
    let first_suspect = |string: Value| {
        decoded_pieces(string).find_map(|piece| match piece {
            Piece::Point(escape, _) => swallowed_word(text, escape),
            Piece::Plain(_) => None,
        })
    };
    for word in
        root.strings_with_control_before_letter().into_iter().filter_map(first_suspect).take(MOST_ESCAPES)
    {
        let (escape, written) = (&text[word.start..word.start + 2], &text[word.clone()]);
        let message = format!(
            "JSON reads the {escape} of {written} as a control character, so the backslash is lost. Write \\{written}."
        );
        notes.add(NoteKind::SuspectEscape, message, word);
    }
}

/// The word that this escape begins, if it looks like a LaTeX command or a folder after a Windows drive.
fn swallowed_word(text: &str, escape: Range) -> Option<Range> {
    let after_backslash = text[escape.start..].strip_prefix('\\')?;
    let letters = after_backslash.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic).count();
    let word = &after_backslash[..letters];
    let follows_drive = text[..escape.start].strip_suffix(':').is_some_and(|before| {
        let drive = before.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
        before.len() - drive.len() == 1 && drive.ends_with('"')
    });
    let is_command =
        COMMANDS.contains(&word) && !after_backslash[letters..].starts_with(char::is_alphanumeric);
    let is_suspect =
        word.starts_with(['f', 'b']) || is_command || follows_drive && word.starts_with(['n', 'r', 't']);
    (is_suspect && letters > 1).then_some(escape.start..escape.start + 1 + letters)
}
