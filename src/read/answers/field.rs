//! Takes the answer from the field that the user chose.

use super::protocol::{error_in, is_response, message_of_error};
use super::{Absence, Context, Ending, Stop, Wrapper, beside, ending};
use crate::read::keys::{field, is_among, is_blank_word};
use crate::read::prose::values_in;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, JsonPath, Kind, Reading, Selector, Value};

/// The text as one record, or failing that, each JSON value in it.
pub fn records_in(text: &str) -> impl Iterator<Item = Reading<'_>> {
    let whole = Some(json::read_record(text)).filter(|whole| whole.fault.is_none());
    let several = whole.is_none().then(|| values_in(text));
    whole.into_iter().chain(several.into_iter().flatten())
}

/// What a path selects in a record.
pub struct Field<'t> {
    /// Absent if the field is missing or null.
    pub text: Option<Excerpt<'t>>,
    /// The field's value in the record, unless that is a string or lies within one.
    pub value: Option<Value<'t>>,
    pub context: Context,
}

/// `item` is the record's value, or with `[*]` in the path one of those that it names. `record` was read from `text`.
pub fn select_field<'t>(
    text: &'t Excerpt,
    record: &Reading,
    item: Option<Value<'t>>,
    path: &JsonPath,
) -> Field<'t> {
    let wrapper = Wrapper { protocol: None, path: path.as_str().into(), pieces: 1 };
    let context = Context { wrapper: Some(wrapper), ..Context::default() };
    let mut way = Way { context, grade: None };
    let (text, value) = item.and_then(|item| way.follow(text, record, item, path.selectors())).unzip();
    if text.is_none() {
        way.context.absence = Some(Absence::MissingField);
        Stop::merge(&mut way.context.stop, way.grade);
    }
    Field { text, value: value.flatten(), context: way.context }
}

/// What is found on the way to a field. Choosing a field must not hide a failure, so each object on the way adds
/// the ending that it states.
struct Way {
    context: Context,
    /// An `error` or a `"status": "failed"`. An evaluation writes these of an answer that it marks wrong, so they
    /// mean that the request failed only where the field has no answer.
    grade: Option<Stop>,
}

impl Way {
    fn follow<'t>(
        &mut self,
        text: &'t Excerpt,
        record: &Reading,
        mut value: Value<'t>,
        mut selectors: &[Selector],
    ) -> Option<(Excerpt<'t>, Option<Value<'t>>)> {
        if let Some(root) = record.value().filter(|root| root.is_open()) {
            let range = text.origin.locate(root.range().end..root.range().end);
            let cut = Stop { ending: Ending::CutOff, reason: "the record breaks off".into(), range };
            Stop::merge(&mut self.context.stop, Some(cut));
        }
        while let [selector, rest @ ..] = selectors
            && !value.is(Kind::String)
        {
            let inner = selector.select(value);
            self.note_endings_beside(inner, value, text);
            (value, selectors) = (inner?, rest);
        }
        if self.grade.is_some() && is_placeholder(value) {
            Stop::merge(&mut self.context.stop, self.grade.take());
        }
        match value.kind() {
            Kind::Null => None,
            Kind::String if selectors.is_empty() => Some((Excerpt::decoded(value, &text.origin), None)),
            // Traces keep whole messages as JSON in a string, so a path may go on inside one.
            Kind::String => {
                let decoded = Excerpt::decoded(value, &text.origin);
                let inner = records_in(&decoded.text).next()?;
                let (field, _) = self.follow(&decoded, &inner, inner.value()?, selectors)?;
                Some((field.into_owned(), None))
            }
            _ => {
                self.context.slips_are_forgiven =
                    record.slips.first().is_some_and(|slip| slip.range.start < value.range().start);
                Some((text.slice(value.range()), Some(value)))
            }
        }
    }

    fn note_endings_beside(&mut self, chosen: Option<Value>, holder: Value, text: &Excerpt) {
        let is_beside = |evidence: Value| chosen.is_none_or(|chosen| !evidence.contains(chosen));
        let is_graders_status = |evidence: Value| {
            field(holder, "status").is_some_and(|status| status.id() == evidence.id())
                && evidence.string().is_some_and(|word| is_among(word, &["failed", "error"]))
        };
        let stated = ending::stated_in(holder)
            .filter(|&(_, evidence)| is_beside(evidence))
            .map(|(ending, evidence)| (ending, evidence, is_graders_status(evidence)));
        // An HTTP status such as 500 is the request's error: a grader would not give one.
        let is_status =
            |error: Value| error.unquoted().parse().is_ok_and(|code: f64| (400.0..600.0).contains(&code));
        let error = error_in(holder)
            .filter(|&error| is_beside(error))
            .map(|error| (Ending::Failed, message_of_error(error), !is_status(error)));
        for (ending, evidence, may_be_grade) in stated.chain(error) {
            let is_grade = may_be_grade && !is_response(holder);
            let stop = if is_grade { &mut self.grade } else { &mut self.context.stop };
            Stop::merge(stop, Some(Stop::shown_by(ending, evidence, &text.origin)));
        }
        Stop::merge(&mut self.context.stop, beside::stop_beside(chosen, holder, text));
    }
}

/// Whether this is what a program writes where no answer came.
fn is_placeholder(value: Value) -> bool {
    match value.as_str().map(str::trim) {
        Some(text) => is_blank_word(text) && !text.starts_with('0'),
        None => value.is_container() && value.len() == 0,
    }
}
