//! Takes the answer from the field that the user chose.

use super::protocol::{error_in, message_of_error};
use super::{Absence, Context, Ending, Stop, Wrapper, beside, ending};
use crate::read::prose::values_in;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, JsonPath, Kind, Reading, Selector, Value};

/// The text as one record, or failing that, each JSON value in it.
pub fn records_in(text: &str) -> impl Iterator<Item = Reading<'_>> {
    let whole = Some(json::read_record(text)).filter(|whole| whole.fault.is_none());
    let several = whole.is_none().then(|| values_in(text));
    whole.into_iter().chain(several.into_iter().flatten())
}

/// The text of a record's field, which is absent if the field is missing or null. `record` was read from `text`.
pub fn select_field<'t>(
    text: &'t Excerpt,
    record: &Reading,
    path: &JsonPath,
) -> (Option<Excerpt<'t>>, Context) {
    let wrapper = Wrapper { protocol: None, path: path.to_string(), pieces: 1 };
    let mut context = Context { wrapper: Some(wrapper), ..Context::default() };
    let field = follow(text, record, path.selectors(), &mut context);
    if field.is_none() {
        context.absence = Some(Absence::MissingField);
    }
    (field, context)
}

/// Choosing a field must not hide a failure, so each object on the way adds the ending that it states.
fn follow<'t>(
    text: &'t Excerpt,
    record: &Reading,
    mut selectors: &[Selector],
    context: &mut Context,
) -> Option<Excerpt<'t>> {
    let mut value = record.value()?;
    if value.is_open() {
        let range = text.origin.locate(value.range().end..value.range().end);
        let cut = Stop { ending: Ending::CutOff, reason: "the record breaks off".into(), range };
        Stop::merge(&mut context.stop, Some(cut));
    }
    while let [selector, rest @ ..] = selectors
        && !value.is(Kind::String)
    {
        let inner = selector.select(value);
        note_endings_beside(inner, value, text, context);
        (value, selectors) = (inner?, rest);
    }
    match value.kind() {
        Kind::Null => None,
        Kind::String if selectors.is_empty() => Some(Excerpt::decoded(value, &text.origin)),
        // Traces keep whole messages as JSON in a string, so a path may go on inside one.
        Kind::String => {
            let decoded = Excerpt::decoded(value, &text.origin);
            let inner = records_in(&decoded.text).next()?;
            follow(&decoded, &inner, selectors, context).map(Excerpt::into_owned)
        }
        _ => {
            context.slips_are_forgiven =
                record.slips.iter().any(|slip| slip.range.start < value.range().start);
            Some(text.slice(value.range()))
        }
    }
}

fn note_endings_beside(field: Option<Value>, holder: Value, text: &Excerpt, context: &mut Context) {
    let is_beside = |evidence: Value| field.is_none_or(|field| !evidence.contains(field));
    let stated = ending::stated_in(holder).filter(|&(_, evidence)| is_beside(evidence));
    let error = error_in(holder).filter(|&error| is_beside(error));
    for (ending, evidence) in stated.chain(error.map(|error| (Ending::Failed, message_of_error(error)))) {
        Stop::merge(&mut context.stop, Some(Stop::shown_by(ending, evidence, &text.origin)));
    }
    Stop::merge(&mut context.stop, beside::stop_beside(field, holder, text));
}
