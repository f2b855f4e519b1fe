//! Notes on how each box was read. Nothing is unwrapped or cleaned without one.

use super::slips;
use super::words::{clip, quoted, series, shown};
use crate::json::{Positions, Range};
use crate::limits;
use crate::paste::{Answer, Channel, Ending, PastedSchema, Role, SchemaRemark, Unchosen};
use crate::report::{Note, NoteKind, Side};

const LISTED_TOOLS: usize = 12;

/// Makes notes about one of the two texts.
pub struct Notes<'t> {
    pub list: Vec<Note>,
    pub positions: Positions<'t>,
    about: Side,
}

impl<'t> Notes<'t> {
    pub fn new(about: Side, pasted: &'t str) -> Self {
        Notes { list: Vec::new(), positions: Positions::new(pasted), about }
    }

    pub fn add(&mut self, kind: NoteKind, message: String, range: Option<Range>) {
        let span = range.map(|range| self.positions.span(range));
        self.list.push(Note { kind, message, about: self.about, span });
    }
}

fn repeated_key(key: &str) -> String {
    format!("The key {key} appears more than once in its object. Only the last value counts.")
}

pub fn of_schema(pasted: &PastedSchema, choice: Option<usize>) -> Vec<Note> {
    let mut notes = Notes::new(Side::Schema, &pasted.text);
    let mut unwrapped = |message: String, range| notes.add(NoteKind::UnwrappedSchema, message, range);
    for remark in &pasted.remarks {
        match remark {
            SchemaRemark::Curl => {
                unwrapped("The request was read from the body of a curl command.".into(), None)
            }
            SchemaRemark::Embedded(range) => {
                unwrapped("The text around the JSON was left out.".into(), Some(range.clone()))
            }
            SchemaRemark::Encoded => unwrapped("The schema was decoded from a JSON string.".into(), None),
            SchemaRemark::Slips(kinds, first) => {
                let kinds =
                    series(kinds.iter().map(|&kind| slips::slip(kind).0.into()), usize::MAX, 0, "and");
                unwrapped(format!("The schema was read in spite of {kinds}."), Some(first.clone()));
            }
            SchemaRemark::RepeatedKey(..) => {}
        }
    }
    if let Some(index) = choice {
        let (choice, (schema, origin)) = (&pasted.choices[index], pasted.listed(index));
        if let Some(path) = &choice.path {
            let whose = if choice.role == Role::Format {
                String::new()
            } else {
                format!(" of the tool {}", quoted(choice.label.as_bytes()))
            };
            unwrapped(format!("The schema{whose} was found at {path}."), Some(origin.locate(schema.range())));
        }
        if choice.is_converted {
            let verdict = if choice.is_converted_for_gate() {
                "the converted schema too"
            } else {
                "the schema as it stands"
            };
            unwrapped(
                format!(
                    "Gemini's OpenAPI dialect was converted to JSON Schema for the list. The verdict is on {verdict}."
                ),
                None,
            );
        }
    }
    for remark in &pasted.remarks {
        if let SchemaRemark::RepeatedKey(key, range) = remark {
            notes.add(NoteKind::DuplicateKey, repeated_key(&quoted(key.as_bytes())), Some(range.clone()));
        }
    }
    notes.list
}

pub fn of_unchosen(pasted: &PastedSchema, unchosen: &Unchosen) -> Note {
    let labels = |conjunction| {
        series(
            pasted.labels().map(|label| quoted(label.as_bytes())),
            LISTED_TOOLS,
            pasted.labels().count(),
            conjunction,
        )
    };
    let (kind, message) = match unchosen {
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
    };
    Note { kind, message, about: Side::Schema, span: None }
}

/// Each departure of the model's text from JSON, in order, with its range in the pasted text.
pub fn departures(answer: &Answer) -> Vec<(String, Range)> {
    let (reading, origin) = (answer.reading, &answer.body.origin);
    let around = answer.context.surroundings.iter().map(|around| match answer.context.among {
        // The rest is mostly the other values, which are no more at fault than this one.
        Some(_) => (
            "A gate reads one JSON value, and this text has more.".into(),
            around.range.start..around.range.start,
        ),
        None => {
            (format!("JSON must stand alone, without {}.", slips::surrounding(around)), around.range.clone())
        }
    });
    let around = around.take(if answer.context.among.is_some() { 1 } else { usize::MAX });
    let own = answer.slips().take(limits::VIOLATIONS);
    let own = own.map(|slip| (slips::slip_sentence(slip.kind), origin.locate(slip.range.clone())));
    let fault = reading
        .fault
        .map(|fault| slips::fault(fault, &answer.body.text))
        .map(|(cause, range)| (cause, origin.locate(range)));
    let mut departures: Vec<_> = around.chain(own).chain(fault).collect();
    departures.sort_by_cached_key(|(_, range)| range.start);
    departures
}

pub fn of_answer(answer: &Answer, notes: &mut Notes) {
    let (context, origin) = (answer.context, &answer.body.origin);
    let value = answer.reading.value();
    let whole = value.map(|value| origin.locate(value.range()));
    if let Some(message) = context.message.filter(|message| !message.path.is_empty()) {
        let what = match (&message.tool, message.channel) {
            (Some(tool), _) => format!("the arguments of a call to {}", quoted(tool.as_bytes())),
            (None, Channel::Call) => "a call's arguments".into(),
            (None, Channel::ToolResult) => "a tool's result".into(),
            (None, Channel::Text) => "the model's text".into(),
        };
        let joined = if message.pieces > 1 {
            format!(", joined from {} pieces", message.pieces)
        } else {
            String::new()
        };
        notes.add(
            NoteKind::UnwrappedAnswer,
            format!("The answer is {what} at {}{joined}.", message.path),
            whole.clone(),
        );
    } else if !context.surroundings.is_empty() {
        notes.add(
            NoteKind::UnwrappedAnswer,
            "The JSON was taken from the text around it.".into(),
            whole.clone(),
        );
    }
    if let Some(count) = context.among {
        notes.add(
            NoteKind::SeveralValues,
            format!("The text holds {count} JSON values, where a gate reads one. Each is checked."),
            whole,
        );
    }
    of_ending(answer, notes);
    for (cause, range) in if answer.is_json() { Vec::new() } else { departures(answer) } {
        notes.add(NoteKind::Syntax, cause, Some(range));
    }
    for key in value.iter().flat_map(|value| value.document().repeated_keys()).take(limits::VIOLATIONS) {
        notes.add(NoteKind::DuplicateKey, repeated_key(&shown(key)), Some(origin.locate(key.range())));
    }
}

fn of_ending(answer: &Answer, notes: &mut Notes) {
    let stop = answer.context.stop.as_ref();
    let reason = stop.map_or(String::new(), |stop| {
        format!(" ({})", clip(&stop.reason.replace(char::is_control, " "), 200))
    });
    let (kind, message) = match answer.ending() {
        Ending::Whole => return,
        Ending::CutOff => (
            NoteKind::CutOff,
            format!("The answer was cut off{reason}. What is missing past the cut is not listed."),
        ),
        Ending::Refused => (NoteKind::Refusal, format!("The model refused, or was filtered{reason}.")),
        Ending::Failed => (NoteKind::Failed, format!("The provider reports a failure{reason}.")),
    };
    let end = answer.reading.end;
    notes.add(
        kind,
        message,
        Some(stop.map_or_else(|| answer.body.origin.locate(end..end), |stop| stop.range.clone())),
    );
}
