//! The caller's own Pydantic class, which is run in place of an estimate. Only a host in Python has one.

mod agreement;
mod places;

use std::fmt;
use std::sync::Arc;

use super::{Doubt, Estimate, GateName, Objection, Ruling, objection_to_text};
use crate::phrases::clip;
use crate::text::json::{PathBudget, Paths, Value};

/// A message can quote the whole answer.
const MESSAGE_CHARACTERS: usize = 2_000;

/// Runs a Pydantic class on one answer's JSON, and gives at most so many of its errors.
///
/// ```
/// use misfit::validator::{Step, Validation, ValidationError, Validator};
/// use misfit::{Options, Outcome};
///
/// let validator = Validator::new(|_json, _most_errors| {
///     let (code, message) = ("value_error".into(), "No such city".into());
///     let location = vec![Step::Name("city".into())];
///     Validation::Refused(vec![ValidationError { location, code, message, is_about_object: false }])
/// });
/// let options = Options { validator: Some(validator), ..Options::default() };
/// let report = misfit::check(r#"{"required": ["city"]}"#, r#"{"city": "Oz"}"#, &options);
/// assert_eq!((report.outcome, &*report.violations[0].path), (Outcome::Failed, "$.city"));
/// ```
#[derive(Clone)]
pub struct Validator(Arc<Validate>);

type Validate = dyn Fn(&str, usize) -> Validation + Send + Sync;

/// What the class made of an answer.
pub enum Validation {
    /// It gave an instance.
    Accepted {
        /// Some field has its value from the answer, perhaps under a name that the JSON Schema does not show.
        has_filled_a_field: bool,
    },
    /// It raised a `ValidationError` with these errors.
    Refused(Vec<ValidationError>),
    /// It raised another exception, as these words describe it. That says nothing about the answer.
    Crashed(String),
}

/// One entry of `ValidationError.errors()`.
pub struct ValidationError {
    /// Its `loc`.
    pub location: Vec<Step>,
    /// Its `type`.
    pub code: String,
    /// Its `msg`.
    pub message: String,
    /// Its `input` is a dict.
    pub is_about_object: bool,
}

/// One part of a location.
pub enum Step {
    /// A key, or the label of a union's option.
    Name(String),
    /// An index.
    Index(usize),
}

/// What is known of a library's answer because it was really run.
#[derive(Default)]
pub(crate) struct Run<'v> {
    pub has_filled_a_field: bool,
    pub errors: Vec<PlacedError<'v>>,
    /// The class raised more errors than were kept.
    pub is_truncated: bool,
}

pub(crate) struct PlacedError<'v> {
    pub objection: Objection<'v>,
    /// The key that the value lacks.
    pub missing: Option<String>,
    /// The outermost union that the error is in, by its value's index, and the label of the option.
    option: Option<(u32, String)>,
}

impl Validator {
    /// The function is called for each answer that is found, on the thread that checks it.
    pub fn new(validate: impl Fn(&str, usize) -> Validation + Send + Sync + 'static) -> Validator {
        Validator(Arc::new(validate))
    }

    /// Runs the class on a text. `root` is its value, if it is JSON.
    pub(crate) fn judge<'v>(&self, text: &str, root: Option<Value<'v>>, most_errors: usize) -> Estimate<'v> {
        let (mut run, mut paths, mut budget) = (Run::default(), Paths::default(), PathBudget::default());
        let ruling = match self.0(text, most_errors.saturating_add(1)) {
            Validation::Accepted { has_filled_a_field } => {
                run.has_filled_a_field = has_filled_a_field;
                Ruling::Accepted
            }
            Validation::Crashed(exception) => {
                Ruling::Unknown(Doubt::Crashed(clip(&exception, MESSAGE_CHARACTERS)))
            }
            Validation::Refused(errors) => {
                let placed = errors.iter().take(most_errors).map(|error| error.place(root, &mut paths));
                run.errors = placed.take_while(|error| budget.take(error.objection.printed.len())).collect();
                run.is_truncated = run.errors.len() < errors.len();
                let first = run.errors.first().map(|first| first.objection.clone());
                Ruling::Refused(first.unwrap_or_else(objection_to_text))
            }
        };
        Estimate { gate: GateName::Pydantic, ruling, tolerated: Vec::new(), run: Some(Box::new(run)) }
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Validator")
    }
}

impl PartialEq for Validator {
    fn eq(&self, other: &Validator) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
