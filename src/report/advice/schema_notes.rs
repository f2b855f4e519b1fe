//! Notes on how the schema's text was read. Nothing is unwrapped or cleaned without one.

use super::notes::Notes;
use super::sentences::repeated_key;
use super::slips;
use crate::limits;
use crate::phrases::{capitalised, quoted, series};
use crate::read::schemas::{PastedSchema, Role, SchemaRemark, Unchosen};
use crate::read::source::{Language, Unread, Unsupported};
use crate::report::print::counts::counted;
use crate::report::{IssueCode, Note, NoteKind, SchemaIssue, Severity, Side};
use crate::text::json::Positions;

const LISTED_RUNNERS_UP: usize = 3;
const LISTED_TOOLS: usize = 12;

pub const NO_KEYWORDS: &str = "The schema has no keyword that asks for anything, so it accepts everything. Was an answer given in place of the schema?";
pub const ELIDED: &str = "A console left this part of the schema out. Print all of it with JSON.stringify(schema), and paste that.";
pub const UNSTRUCTURED: &str = "The tool has an outputSchema, but its result has no structuredContent, so a client will refuse it. Its text was checked instead.";

pub fn of_schema(pasted: &PastedSchema, choice: Option<usize>) -> Vec<Note> {
    let mut notes = Notes::new(Side::Schema, &pasted.text);
    how_read(pasted, &mut notes);
    if let Some(choice) = choice {
        where_found(pasted, choice, &mut notes);
    }
    for remark in &pasted.remarks {
        if let SchemaRemark::RepeatedKey(key, range) = remark {
            notes.add(NoteKind::DuplicateKey, repeated_key(&quoted(key.as_bytes())), Some(range.clone()));
        }
    }
    notes.list
}

fn how_read(pasted: &PastedSchema, notes: &mut Notes) {
    for remark in &pasted.remarks {
        let (message, range) = match remark {
            SchemaRemark::Curl => ("The request was read from the body of a curl command.", None),
            SchemaRemark::Embedded(range) => ("The text around the JSON was left out.", Some(range)),
            SchemaRemark::Encoded => ("The schema was decoded from a JSON string.", None),
            SchemaRemark::Yaml => ("The schema was read as YAML.", None),
            SchemaRemark::OpenApiWithoutSchema => {
                ("This OpenAPI document has no schema in its components, requests or responses.", None)
            }
            SchemaRemark::BesideRef(range) => (
                r#"Before OpenAPI 3.1, keywords beside "$ref" are ignored. Put both in an "allOf"."#,
                Some(range),
            ),
            SchemaRemark::IgnoredNullable(range) => (
                r#"From OpenAPI 3.1 on, "nullable" means nothing. To allow null, add "null" to the "type"."#,
                Some(range),
            ),
            SchemaRemark::NotDue(range) => (
                r#"A property that is "readOnly" is not required in a request, nor one that is "writeOnly" in a response."#,
                Some(range),
            ),
            SchemaRemark::Slips(kinds, first) => {
                let kinds =
                    series(kinds.iter().map(|&kind| slips::slip(kind).0.into()), usize::MAX, 0, "and");
                (&*format!("The schema was read in spite of {kinds}."), Some(first))
            }
            SchemaRemark::RepeatedKey(..) => continue,
        };
        notes.add(NoteKind::UnwrappedSchema, message.into(), range.cloned());
    }
}

fn where_found(pasted: &PastedSchema, index: usize, notes: &mut Notes) {
    let mut unwrapped = |message: String, range| _ = notes.add(NoteKind::UnwrappedSchema, message, range);
    let (choice, (schema, origin)) = (&pasted.choices[index], pasted.spec_schema(index));
    if let Some(path) = choice.placement.as_ref().map(|placement| &placement.path) {
        let whose = if choice.role == Role::Format {
            String::new()
        } else {
            format!(" of the tool {}", quoted(choice.label.as_bytes()))
        };
        unwrapped(format!("The schema{whose} was found at {path}."), Some(origin.locate(schema.range())));
    }
    if choice.is_from_openapi() {
        let name = quoted(choice.label.as_bytes());
        unwrapped(
            format!(
                "{name} was taken from the OpenAPI document, as JSON Schema, with all that it refers to."
            ),
            Some(origin.locate(schema.range())),
        );
    }
    if choice.is_converted {
        let for_ajv = if choice.is_converted_for_ajv() {
            "Ajv was given the conversion too."
        } else {
            "Ajv was given the schema as it stands."
        };
        unwrapped(
            format!(
                "Gemini's OpenAPI dialect was converted to JSON Schema to find the violations. {for_ajv}"
            ),
            None,
        );
    }
}

/// For a text in which no usable schema was found.
pub fn of_source_code(pasted: &PastedSchema) -> Option<Note> {
    if pasted.language.is_some() {
        return None;
    }
    let message = match (Unsupported::in_text(&pasted.text), Language::of(&pasted.text)) {
        (Some(Unsupported { what, printer, .. }), _) => {
            format!("This is {what}, which Misfit does not read. Paste its JSON Schema: {printer}.")
        }
        (None, Some(_)) => {
            "This looks like source code, but it defines no Pydantic model, Zod schema or TypeScript type."
                .into()
        }
        (None, None) => return None,
    };
    Some(Note { severity: Severity::Error, ..Note::new(NoteKind::SourceCode, Side::Schema, message, None) })
}

/// The headline for an answer that fits as far as the code was read. `reached` may have `first` among them.
pub fn fits_but(first: &Unread, reached: &[&Unread]) -> String {
    let mut others =
        reached.iter().filter(|other| other.range != first.range || other.finding != first.finding);
    let rest = match (others.next(), others.count()) {
        (None, _) => String::new(),
        (Some(second), 0) if second.finding != first.finding => format!(", and {}", second.finding),
        (Some(_), more) => format!(", and the answer reaches {}", counted(1 + more, "more unread place")),
    };
    format!("Fits, but {}{rest}", first.finding)
}

pub fn of_unread(unread: &Unread) -> String {
    format!("{}.", capitalised(&unread.finding))
}

/// One issue for each place in the source code that was not read.
pub fn unread_issues(pasted: &PastedSchema, choice: usize) -> Vec<SchemaIssue> {
    let mut positions = Positions::new(&pasted.text);
    let issue = |unread: &Unread| SchemaIssue {
        code: IssueCode::Unread,
        schema_path: "#".into(),
        message: of_unread(unread),
        span: positions.span(unread.range.clone()),
        fatal: false,
        missing_document: unread.missing_file.clone(),
        in_document: None,
    };
    pasted.unread(choice).iter().take(limits::SCHEMA_REMARKS).map(issue).collect()
}

/// The labels are of an OpenAPI document's schemas, the best fit first.
pub fn of_best_fit(labels: &[&str]) -> Note {
    let mut names = labels.iter().map(|label| quoted(label.as_bytes()));
    let best = names.next().unwrap_or_default();
    let others = series(names, LISTED_RUNNERS_UP, labels.len().saturating_sub(1), "and");
    let message = format!("The answer is most like {best}. The document also has {others}.");
    Note::new(NoteKind::ChooseTool, Side::Schema, message, None)
}

pub fn of_unchosen(pasted: &PastedSchema, unchosen: Unchosen) -> Note {
    let labels = |conjunction| {
        let labels = pasted.labels().map(|label| quoted(label.as_bytes()));
        series(labels, LISTED_TOOLS, pasted.labels().count(), conjunction)
    };
    let (kind, message) = match unchosen {
        Unchosen::UnknownTool(name) if pasted.choices.iter().all(|choice| choice.is_from_openapi()) => (
            NoteKind::UnknownTool,
            format!("The document has no schema {}. It has {}.", quoted(name.as_bytes()), labels("and")),
        ),
        Unchosen::UnknownTool(name) if pasted.language.is_some() => (
            NoteKind::UnknownTool,
            format!("The code does not define {}. It has {}.", quoted(name.as_bytes()), labels("and")),
        ),
        Unchosen::UnknownTool(name) => (
            NoteKind::UnknownTool,
            format!(
                "The tool {} is not defined. The schema's text has {}.",
                quoted(name.as_bytes()),
                labels("and")
            ),
        ),
        Unchosen::Several => {
            (NoteKind::ChooseTool, format!("Nothing says which schema applies. Choose {}.", labels("or")))
        }
        Unchosen::NoCall => (
            NoteKind::NoAnswer,
            "The request has schemas only for tools, and the response calls none. So its text was not checked."
                .into(),
        ),
        Unchosen::Undescribed(name) => (
            NoteKind::NoAnswer,
            format!(
                "No schema was found for the tool {}, so its call was not checked.",
                quoted(name.as_bytes())
            ),
        ),
    };
    let mut note = Note::new(kind, Side::Schema, message, None);
    if matches!(unchosen, Unchosen::Undescribed(_)) {
        note.severity = Severity::Warning;
    }
    note
}
