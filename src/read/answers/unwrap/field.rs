//! Takes the answer from the field that the user chose.

use super::{Unwrapped, Unwrapper, graver};
use crate::read::answers::answer::{Absence, Context, Wrapper};
use crate::read::answers::protocol::{error_in, message_of_error};
use crate::read::answers::{Ending, Stop, ending};
use crate::read::prose::{Find, find_values};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, JsonPath, Kind, Paths, Reading, Value};

impl Unwrapper<'_> {
    /// The field of the pasted value, or of each of several.
    pub(super) fn read_fields(&mut self, text: &Excerpt, path: &JsonPath) -> Unwrapped {
        let whole = json::read_record(&text.text);
        if whole.fault.is_none() {
            return self.read_field(text, &whole, path);
        }
        let mut has_record = false;
        for find in find_values(&text.text) {
            if let Find::Value(record) | Find::Broken(record) = find {
                has_record = true;
                self.read_field(text, &record, path)?;
            }
        }
        if has_record { Ok(()) } else { self.emit(text, &whole, &Context::default()) }
    }

    fn read_field(&mut self, text: &Excerpt, record: &Reading, path: &JsonPath) -> Unwrapped {
        let Some(root) = record.value() else { return self.emit(text, record, &Context::default()) };
        let field = path.select(root);
        let mut context = Context {
            wrapper: Some(Wrapper { protocol: None, path: path.to_string(), pieces: 1 }),
            stop: stop_around(field, root, text),
            ..Context::default()
        };
        match field.filter(|value| !value.is(Kind::Null)) {
            None => self.emit_nothing(text, &Context { absence: Some(Absence::MissingField), ..context }),
            Some(string) if string.is(Kind::String) => {
                self.read_paste(&Excerpt::decoded(string, &text.origin), &context)
            }
            Some(value) => {
                context.slips_are_forgiven =
                    record.slips.iter().any(|slip| slip.range.start < value.range().start);
                self.read_paste(&Excerpt::slice(&text.text, &text.origin, value.range()), &context)
            }
        }
    }
}

/// How the answer ended, by all that stands around its field. Choosing a field must not hide a failure.
fn stop_around(field: Option<Value>, root: Value, text: &Excerpt) -> Option<Stop> {
    let mut holders = vec![root];
    if let Some(field) = field {
        holders.extend(Paths::default().find(root, field).0.iter().map(|step| step.value()));
        holders.pop();
    }
    let stop_at = |ending, evidence: Value| {
        let reason = evidence.as_str().unwrap_or(evidence.source()).into();
        Stop { ending, reason, range: text.origin.locate(evidence.range()) }
    };
    let is_beside_field = |value: &Value| field.is_none_or(|field| !value.contains(field));
    let mut stop = None;
    for holder in holders {
        if let Some((ending, evidence)) =
            ending::stated_in(holder).filter(|(_, evidence)| is_beside_field(evidence))
        {
            stop = graver(stop, &Some(stop_at(ending, evidence)));
        }
        if let Some(error) = error_in(holder).filter(is_beside_field) {
            stop = Some(stop_at(Ending::Failed, message_of_error(error)));
        }
    }
    if root.is_open() {
        let range = text.origin.locate(root.range().end..root.range().end);
        stop = graver(
            stop,
            &Some(Stop { ending: Ending::CutOff, reason: "the record breaks off".into(), range }),
        );
    }
    stop
}
