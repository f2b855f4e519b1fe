//! Zod 4's `parse`. It follows the types that the user's code declares, or those that `guess` makes of a JSON Schema.

mod checks;
mod coerce;
mod containers;
mod guess;
mod input;
mod intersections;
mod issues;
mod leniency;
mod unions;

use std::cell::RefCell;
use std::rc::Rc;

pub use guess::guess_types;
use hashbrown::HashMap;
pub use issues::place;

use self::input::{Held, Input, Output};
use super::parse::{Abandoned, LibraryError, Parse, Parsed};
use super::{Doubt, Leniency};
use crate::read::source::Reach;
use crate::read::source::zod::ZodSchema;
use crate::read::source::zod::types::{Absence, Fallback, Gap, Kind, Literal, Type, TypeId, Wrapper};
use crate::schema::Patterns;
use crate::text::json::{self, Value};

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
        if parse.doubt.is_none() && gap.reach != Reach::Nothing {
            parse.take_on_trust(match self.schema.unread.index_of(gap) {
                Some(index) => Doubt::Unread { index, finding: gap.finding.clone() },
                None => Doubt::Unmodelled("code that was not read"),
            });
        }
        Held::Unknown
    }

    #[inline(never)]
    fn leaf<'v>(&self, parse: &mut Parse<'_, '_, 'v>, own: &Type, input: &Input<'v, '_>) -> Output {
        let expected = match &own.kind {
            Kind::Scalar { of, coerces } => return coerce::scalar(parse, own, *of, *coerces, input),
            Kind::Listed { entries, .. } => {
                let is_listed = if let Some(text) = input.given(json::Kind::String).and_then(Value::string) {
                    own.position_of(text).is_some()
                } else {
                    parse.spend(entries.len() / 4)?;
                    input.literal().is_some_and(|literal| entries.iter().any(|(_, value)| *value == literal))
                };
                if is_listed {
                    return Ok(input.held.clone());
                }
                let message = issues::invalid_value(entries.iter().map(|(_, value)| value));
                return input.refuse(parse, own, "invalid_value", message);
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
            Wrapper::Nullable if input.type_name() == "null" => {
                leniency::of_null(parse, own, input.at);
                Ok(input.held.clone())
            }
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

    /// Reads a value, and gives its first issue in place of raising it.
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

    /// It catches issues, and no exception. So unread code within, which may throw, still leaves a doubt.
    #[inline(never)]
    fn catch<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        inner: TypeId,
        fallback: &Fallback,
        input: &Input<'v, '_>,
    ) -> Output {
        Ok(self.attempt(parse, inner, input)?.unwrap_or_else(|_| {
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

/// Takes the value on trust, since Misfit cannot tell what Zod does with `what`.
fn doubt(parse: &mut Parse, what: &'static str) -> Held {
    parse.take_on_trust(Doubt::Unmodelled(what));
    Held::Unknown
}
