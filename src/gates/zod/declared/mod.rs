//! Zod 4's `parse` on the types that the user's own code declares, so that nothing is guessed from a printed schema.

mod checks;
mod coerce;
mod containers;
mod unions;

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::{expected_values, invalid_type_message, type_name};
use crate::gates::ajv::javascript::double;
use crate::gates::parse::{Abandoned, LibraryError, LocationPart, Message, Parse, Parsed};
use crate::gates::{Doubt, Leniency, listed_values};
use crate::read::source::Reach;
use crate::read::source::zod::ZodSchema;
use crate::read::source::zod::types::{Absence, Fallback, Gap, Kind, Literal, Type, TypeId, Wrapper};
use crate::schema::Patterns;
use crate::text::json::{self, Value};

/// What a type is given, or gives back.
#[derive(Clone)]
enum Held {
    /// The answer's own value.
    Given,
    /// What `z.coerce`, `.trim()` or a default made.
    Made(Literal),
    Undefined,
    /// What unread code made.
    Unknown,
}

/// A value on its way through a type.
#[derive(Clone)]
struct Input<'v, 'k> {
    /// For a key or an item that is missing, the container.
    at: Value<'v>,
    missing: Option<&'k str>,
    held: Held,
}

type Output = Result<Held, Abandoned>;

struct Reader<'r, 'a> {
    schema: &'r ZodSchema,
    patterns: &'r Patterns<'a>,
    /// The values that each option of a discriminated union lists for its key.
    tags: RefCell<HashMap<TypeId, Rc<unions::Tags<'r>>>>,
}

pub fn read<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    schema: &ZodSchema,
    patterns: &Patterns,
    answer: Value<'v>,
) -> Parsed {
    let reader = Reader { schema, patterns, tags: RefCell::default() };
    reader.read(parse, schema.root, &Input::of(answer)).map(drop)
}

/// Zod's own path for unrecognised keys is that of their object.
pub fn place_of_keys(location: &[LocationPart]) -> String {
    super::place(&location[..location.len().saturating_sub(1)])
}

impl<'v, 'k> Input<'v, 'k> {
    fn of(value: Value<'v>) -> Self {
        Input { at: value, missing: None, held: Held::Given }
    }

    fn missing(container: Value<'v>, key: &'k str) -> Self {
        Input { at: container, missing: Some(key), held: Held::Undefined }
    }

    fn holding(&self, held: Held) -> Self {
        Input { held, ..*self }
    }

    /// The answer's own value, if that is what is held and it is of this kind.
    fn given(&self, kind: json::Kind) -> Option<Value<'v>> {
        (matches!(self.held, Held::Given) && self.at.is(kind)).then_some(self.at)
    }

    fn literal(&self) -> Option<Literal> {
        match &self.held {
            Held::Given => literal_of(self.at),
            Held::Made(literal) => Some(literal.clone()),
            _ => None,
        }
    }

    fn type_name(&self) -> &'static str {
        match &self.held {
            Held::Given => type_name(self.at),
            Held::Made(literal) => literal.type_name(),
            _ => "undefined",
        }
    }

    /// An issue here, in the user's own words if the type has some.
    fn issue(&self, own: &Type, code: &'static str, message: impl Into<Message>) -> LibraryError<'v> {
        let message = own.message.clone().map_or_else(|| message.into(), Message::from);
        LibraryError { missing: self.missing.map(String::from), ..LibraryError::new(self.at, code, message) }
    }

    #[inline(never)]
    fn refuse(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        code: &'static str,
        message: impl Into<Message>,
    ) -> Output {
        parse.raise(self.issue(own, code, message)).map(|()| Held::Unknown)
    }

    #[inline(never)]
    fn refuse_type(&self, parse: &mut Parse<'_, '_, 'v>, own: &Type, expected: &str) -> Output {
        self.refuse(parse, own, "invalid_type", invalid_type_message(expected, self.type_name()))
    }
}

fn literal_of(value: Value) -> Option<Literal> {
    Some(match value.kind() {
        json::Kind::Null => Literal::Null,
        json::Kind::Boolean => Literal::Boolean(value.boolean()?),
        json::Kind::Number => Literal::Number(double(value)),
        json::Kind::String => Literal::Text(value.to_text().into()),
        json::Kind::Array | json::Kind::Object => return None,
    })
}

impl<'r> Reader<'r, '_> {
    fn get(&self, id: TypeId) -> &'r Type {
        &self.schema.types[id]
    }

    fn read<'v>(&self, parse: &mut Parse<'_, '_, 'v>, id: TypeId, input: &Input<'v, '_>) -> Output {
        let own = self.get(id);
        parse.enter(input.at)?;
        let errors = parse.error_count;
        let mut held = match (&own.kind, &input.held) {
            _ if let Some(gap) = own.overriding_gap() => self.reach(parse, gap),
            (Kind::Any, held) => held.clone(),
            (Kind::Unread(gap) | Kind::Transform(gap), _) => self.reach(parse, gap),
            (_, Held::Unknown) => doubt(parse, "a value that its own code has changed"),
            (Kind::Wrapped(wrapper, inner), _) => self.wrapped(parse, own, wrapper, *inner, input)?,
            (Kind::Pipe(from, to), _) => self.pipe(parse, *from, *to, input)?,
            (Kind::Union { options, choice }, _) => self.union(parse, id, options, choice, input)?,
            (Kind::Intersection(left, right), _) => self.intersection(parse, [*left, *right], input)?,
            (Kind::Object(_) | Kind::Record { .. } | Kind::Array(_) | Kind::Tuple { .. }, _) => {
                self.container(parse, own, input)?
            }
            _ => self.leaf(parse, own, input)?,
        };
        // After an error the checks could add only later ones, which are not reported.
        if !own.checks.is_empty() && own.overriding_gap().is_none() && parse.error_count == errors {
            held = self.run_checks(parse, own, input.holding(held))?;
        }
        parse.leave();
        Ok(held)
    }

    /// The answer has come to code that was not read.
    #[inline(never)]
    fn reach(&self, parse: &mut Parse, gap: &Gap) -> Held {
        match self.schema.unread_index(gap) {
            _ if parse.doubt.is_some() || gap.reach == Reach::Nothing => {}
            Some(index) => parse.take_on_trust(Doubt::Unread { index, finding: gap.finding.clone() }),
            None => parse.take_on_trust(Doubt::Unmodelled("code that was not read")),
        }
        Held::Unknown
    }

    #[inline(never)]
    fn leaf<'v>(&self, parse: &mut Parse<'_, '_, 'v>, own: &Type, input: &Input<'v, '_>) -> Output {
        let expected = match &own.kind {
            Kind::Scalar { of, coerces } => return coerce::scalar(parse, own, *of, *coerces, input),
            Kind::Listed { entries, .. } => {
                let literal = input.literal();
                parse.spend(entries.len() / 4)?;
                if entries.iter().any(|(_, value)| Some(value) == literal.as_ref()) {
                    return Ok(input.held.clone());
                }
                let values = listed_values(entries.iter(), |(_, value)| stringified(value));
                return input.refuse(parse, own, "invalid_value", expected_values(&values));
            }
            Kind::TemplateLiteral(pattern) if let Some(Literal::Text(text)) = input.literal() => {
                if self.matches(parse, pattern, &text, input) {
                    return Ok(input.held.clone());
                }
                return input.refuse(parse, own, "invalid_format", "Invalid input");
            }
            Kind::TemplateLiteral(_) => "string",
            Kind::Null => "null",
            Kind::Undefined => "undefined",
            Kind::NotJson(name) => name,
            _ => "never",
        };
        if expected != "string" && expected == input.type_name() {
            return Ok(input.held.clone());
        }
        input.refuse_type(parse, own, expected)
    }

    fn wrapped<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        wrapper: &Wrapper,
        inner: TypeId,
        input: &Input<'v, '_>,
    ) -> Output {
        let is_undefined = matches!(input.held, Held::Undefined);
        match wrapper {
            Wrapper::Nullable if input.type_name() == "null" => Ok(input.held.clone()),
            Wrapper::Optional if is_undefined && self.get(inner).traits.absence != Absence::Defaulted => {
                Ok(Held::Undefined)
            }
            Wrapper::Optional if is_undefined => {
                Ok(self.attempt(parse, inner, input)?.unwrap_or(Held::Undefined))
            }
            Wrapper::Default(fallback) if is_undefined => Ok(made(fallback)),
            Wrapper::Prefault(fallback) if is_undefined => {
                self.read(parse, inner, &input.holding(made(fallback)))
            }
            Wrapper::Catch(fallback) => self.catch(parse, inner, fallback, input),
            Wrapper::NonOptional => match self.read(parse, inner, input)? {
                Held::Undefined => input.refuse_type(parse, own, "nonoptional"),
                held => Ok(held),
            },
            _ => self.read(parse, inner, input),
        }
    }

    /// Reads a value, and leaves no trace if it fails.
    fn attempt<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        id: TypeId,
        input: &Input<'v, '_>,
    ) -> Result<Result<Held, Box<LibraryError<'v>>>, Abandoned> {
        let mut held = Held::Unknown;
        let trial =
            parse.try_reading(&mut |parse| self.read(parse, id, input).map(|output| held = output))?;
        Ok(trial
            .first_error
            .map_or(Ok(held), |error| Err(Box::new(LibraryError { is_fatal: trial.ended_early, ..error }))))
    }

    #[inline(never)]
    fn catch<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        inner: TypeId,
        fallback: &Fallback,
        input: &Input<'v, '_>,
    ) -> Output {
        let doubt = parse.doubt.clone();
        let attempt = self.attempt(parse, inner, input)?;
        // Whatever unread code within would say, the value is taken. Only what it becomes is unknown.
        if std::mem::replace(&mut parse.doubt, doubt).is_some() && parse.doubt.is_none() {
            return Ok(Held::Unknown);
        }
        Ok(attempt.unwrap_or_else(|_| {
            if let (None, Some(json)) = (input.missing, &fallback.json) {
                parse.tolerate(input.at, Leniency::Converts(json.to_json()));
            }
            made(fallback)
        }))
    }

    #[inline(never)]
    fn pipe<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        from: TypeId,
        to: TypeId,
        input: &Input<'v, '_>,
    ) -> Output {
        let held = match self.attempt(parse, from, input)? {
            // An object comes out with its defaults filled in and its other keys dropped.
            Ok(Held::Given) if input.at.is_container() && !matches!(self.get(from).kind, Kind::Any) => {
                Held::Unknown
            }
            Ok(held) => held,
            Err(error) => {
                let is_fatal = error.is_fatal || error.code != "unrecognized_keys";
                return parse.raise(LibraryError { is_fatal, ..*error }).map(|()| Held::Unknown);
            }
        };
        self.read(parse, to, &input.holding(held))
    }
}

fn made(fallback: &Fallback) -> Held {
    fallback.literal.clone().map_or(Held::Unknown, Held::Made)
}

fn doubt(parse: &mut Parse, what: &'static str) -> Held {
    parse.take_on_trust(Doubt::Unmodelled(what));
    Held::Unknown
}

/// As Zod quotes a value in a sentence, without escapes.
fn stringified(value: &Literal) -> String {
    if let Literal::Text(text) = value { format!("\"{text}\"") } else { value.to_text() }
}
