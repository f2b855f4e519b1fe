//! Finds a copy of the answer in a print where no protocol says which part is the answer.

use super::record::has_telling_key;
use super::rivals_in;
use crate::providers;
use crate::read::answers::{self, Absence, Context, Ending, Exception, Field, Message, Stop};
use crate::read::keys::has_only;
use crate::read::prose::values_in;
use crate::schema::{Outline, first_object};
use crate::text::excerpt::{Excerpt, ExcerptBuilder, Origin};
use crate::text::json::{self, Range, Reading, SlipKind, Value};

/// The last value in the exception of which the schema names at least half of the keys.
pub fn in_exception(outline: &Outline, exception: &Exception) -> Option<Message> {
    let is_described = |reading: &Reading| {
        reading.partial().is_some_and(|value| {
            let coverage = outline.coverage(value);
            has_telling_key(value, outline) && 2 * coverage.named >= coverage.keys
        })
    };
    let reading = exception.values().filter(is_described).last()?;
    let body = exception.said.slice(range_of(&reading, &exception.said.text)?).into_owned();
    // A validator is given a parsed value, and prints it in its own notation.
    let context = Context { slips_are_forgiven: exception.is_from_validator, ..exception.context.clone() };
    Some(Message { body, context })
}

/// The first value in a server's error of which the schema names every key. `failed` is the context of that error.
pub fn in_servers_error(outline: &Outline, failed: &Context) -> Option<Message> {
    let stop = failed.stop.as_ref().filter(|stop| stop.ending == Ending::Failed)?;
    // An error about the schema quotes parts of the schema, whose keys may happen to be named.
    if providers::find_schema_error(&stop.reason).is_some() {
        return None;
    }
    let is_described = |reading: &Reading| {
        reading.partial().is_some_and(|value| outline.names_all_keys(value) && has_own_key(value))
    };
    let range = range_of(&values_in(&stop.reason).find(is_described)?, &stop.reason)?;
    // The error's sentence has no map to the paste, so all of the value is placed where the error begins.
    let mut body = ExcerptBuilder::default();
    body.push(stop.reason[range].as_bytes(), stop.range.start..stop.range.start);
    Some(answers::rejected_by_server(body.finish(&Origin::default()), failed.clone()))
}

/// Whether it has a key besides those of an error's own details.
fn has_own_key(value: Value) -> bool {
    !has_only(first_object(value).1, &["error", "message", "code", "type", "status", "detail", "id", "name"])
}

/// A broken value is taken to the end of the line on which it breaks.
fn range_of(reading: &Reading, text: &str) -> Option<Range> {
    let rest_of_line = text[reading.end..].lines().next().filter(|_| reading.fault.is_some());
    Some(reading.partial()?.range().start..reading.end + rest_of_line.map_or(0, str::len))
}

/// Node prints a response's deep `content` as `[Array]`, and may print its `output_text` in full. `wrapper` was read
/// from `text`, and gave this message.
pub fn replace_if_elided(outline: &Outline, message: &mut Message, text: &Excerpt, wrapper: &Reading) {
    let is_elided = |text: &str| json::read(text).slips.iter().any(|slip| slip.kind == SlipKind::Elided);
    let was_printed_in_part = wrapper.slips.iter().any(|slip| slip.kind == SlipKind::Elided);
    let Some(whole) = wrapper.value().filter(|_| was_printed_in_part) else { return };
    if !matches!(message.context.absence, Some(Absence::Elided(_))) && !is_elided(&message.body.text) {
        return;
    }
    let copies = rivals_in(whole, outline, None).into_iter().filter(|rival| rival.is_named_as_answer());
    for path in copies.filter_map(|rival| rival.path.parse().ok()) {
        if let Field { text: Some(body), mut context, .. } =
            answers::select_field(text, wrapper, wrapper.value(), &path)
            && !is_elided(&body.text)
        {
            Stop::merge(&mut context.stop, message.context.stop.take());
            *message = Message { body: body.into_owned(), context };
            return;
        }
    }
}
