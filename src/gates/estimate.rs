//! What Pydantic, Zod or the MCP client would say of an answer, as data.

use std::borrow::Cow;

use super::GateName;
use super::ajv::NoVerdict;
use super::validator::Run;
use crate::text::json::Value;

/// One library's answer.
pub struct Estimate<'v> {
    pub gate: GateName,
    pub ruling: Ruling<'v>,
    /// In the order of the text.
    pub tolerated: Vec<Tolerated<'v>>,
    /// Present if the caller's own class was run, so that the ruling is exact.
    pub run: Option<Box<Run<'v>>>,
}

impl<'v> Estimate<'v> {
    /// The ways in which the library is lenient with this value.
    pub fn leniencies_at(&self, value: Value) -> impl Iterator<Item = &Leniency<'v>> {
        let index = value.index();
        let from = self.tolerated.partition_point(|one| one.value.index() < index);
        self.tolerated[from..]
            .iter()
            .take_while(move |one| one.value.index() == index)
            .map(|one| &one.leniency)
    }
}

/// A value that the library takes, though the schema may forbid it.
pub struct Tolerated<'v> {
    pub value: Value<'v>,
    pub leniency: Leniency<'v>,
}

/// Why a library takes such a value.
pub enum Leniency<'v> {
    /// With what it becomes, as Python prints it.
    Converts(String),
    /// With the words for what it is taken to be.
    ReadsAs(&'static str),
    DropsKey,
    DropsRepeats,
    /// This key is missing, and the object has another that stands for it.
    FindsOtherKey {
        name: &'v [u8],
    },
    /// The tolerated value stands under such another key.
    KnowsKey,
    /// A required key is missing. The tolerated value is the object that lacks it.
    FillsDefault {
        name: &'v [u8],
        default: Value<'v>,
    },
}

/// Whether the library would take the answer.
pub enum Ruling<'v> {
    Accepted,
    Refused(Objection<'v>),
    Unknown(Doubt),
}

/// A library's first error, in its own terms.
#[derive(Clone)]
pub struct Objection<'v> {
    /// For a missing key, its object. Absent for text that is not JSON.
    pub value: Option<Value<'v>>,
    pub instance_path: String,
    pub code: Cow<'static, str>,
    pub message: String,
    /// The place, the message and the code on one line, much as the library prints them.
    pub printed: String,
}

impl Objection<'_> {
    /// Whether Zod wants a `Date` object here, which no JSON can give it.
    pub fn wants_date_object(&self) -> bool {
        let received = self.message.strip_prefix("Invalid input: expected date, received ");
        // `z.coerce.date()` has made a `Date` first.
        received.is_some_and(|received| received != "Date")
    }
}

/// Why there is no estimate for a library.
#[derive(Clone)]
pub enum Doubt {
    UnusableSchema,
    /// The library would not have printed this keyword in that subschema.
    NotPrinted {
        keyword: &'static str,
        schema_path: Option<String>,
    },
    /// The answer has a value of a format whose check is not known.
    Format(String),
    /// The answer has a value for which the library's result is not known, as these words describe it.
    Unmodelled(&'static str),
    /// The answer reaches this one of the source code's unread places.
    Unread {
        index: usize,
        finding: String,
    },
    /// Pydantic reads on past `NaN`, and Misfit does not.
    NonFiniteNumber,
    Limit,
    /// Ajv throws this while it compiles the schema.
    DoesNotCompile(String),
    Ajv(NoVerdict),
    /// The caller's own class raised this exception, which is no `ValidationError`.
    Crashed(String),
}

impl Objection<'_> {
    pub(super) fn of_text(code: &'static str, message: &str, printed: String) -> Self {
        Objection {
            value: None,
            instance_path: String::new(),
            code: code.into(),
            message: message.into(),
            printed,
        }
    }

    /// In JavaScript, text that is not JSON never reaches the library.
    pub(super) fn of_json_parse() -> Self {
        let message = "JSON.parse throws, because the text is not JSON";
        Objection::of_text("SyntaxError", message, format!("SyntaxError: {message}"))
    }
}
