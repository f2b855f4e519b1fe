//! Objects, records, arrays and tuples.

use hashbrown::{HashMap, HashSet};

use super::input::{Held, Input, Output};
use super::issues::{self, EqualLimits, check_size};
use super::{Reader, checks, doubt, leniency};
use crate::gates::ajv::javascript::{PROTO, in_key_order, is_inherited};
use crate::gates::parse::{Abandoned, LibraryError, Parse, Parsed};
use crate::read::source::zod::types::{Absence, Kind, Literal, Object, RecordMode, Type, TypeId};
use crate::text::json::{self, Value};

impl Reader<'_, '_> {
    pub(super) fn container<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        input: &Input<'v, '_>,
    ) -> Output {
        let (is_object, is_array) =
            (input.given(json::Kind::Object).is_some(), input.given(json::Kind::Array).is_some());
        match &own.kind {
            Kind::Object(object) if is_object => self.object(parse, own, object, input)?,
            &Kind::Record { keys, values, mode } if is_object => {
                self.record(parse, own, (keys, values), mode, input)?
            }
            Kind::Array(items) if is_array => self.array(parse, own, *items, input)?,
            Kind::Tuple { items, rest } if is_array => self.tuple(parse, own, items, *rest, input)?,
            Kind::Object(_) => return input.refuse_type(parse, own, "object"),
            Kind::Record { .. } => return input.refuse_type(parse, own, "record"),
            Kind::Array(_) => return input.refuse_type(parse, own, "array"),
            _ => return input.refuse_type(parse, own, "tuple"),
        }
        Ok(Held::Given)
    }

    #[inline(never)]
    fn object<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        object: &Object,
        input: &Input<'v, '_>,
    ) -> Parsed {
        parse.spend(object.fields.len())?;
        let (mut values, mut others) = (vec![None; object.fields.len()], Vec::new());
        for member in in_key_order(input.at) {
            match own.position_of(member.name()) {
                Some(position) => values[position] = Some(member.value),
                None => others.push(member),
            }
        }
        leniency::of_keys(parse, own, input.at, &values, &others);
        for (field, value) in object.fields.iter().zip(values) {
            match value {
                // Zod skips this key, so that an answer cannot set the result's prototype.
                _ if field.name.as_bytes() == PROTO => {}
                Some(value) => drop(self.read(parse, field.of, &Input::of(value))?),
                None => self.missing_field(parse, field.of, &Input::missing(input.at, &field.name))?,
            }
        }
        if let Some(gap) = object.gaps.first() {
            self.reach(parse, gap);
            return Ok(());
        }
        let Some(catchall) = object.catchall else { return Ok(()) };

        if matches!(self.get(catchall).kind, Kind::Never) {
            return refuse_keys(parse, own, input, others.iter().map(|member| member.key).collect());
        }
        for member in others.iter().filter(|member| member.name() != PROTO) {
            self.read(parse, catchall, &Input::of(member.value))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn missing_field<'v>(&self, parse: &mut Parse<'_, '_, 'v>, id: TypeId, input: &Input<'v, '_>) -> Parsed {
        let (field, errors) = (self.get(id), parse.error_count);
        // Where the answer has no such key, Zod finds the function that every object inherits.
        if input.missing.is_some_and(|key| is_inherited(key.as_bytes())) {
            doubt(parse, "a missing key that every object inherits, such as \"constructor\"");
        }
        if field.traits.yields_optional && field.traits.absence != Absence::Refused {
            return Ok(());
        }
        self.read(parse, id, input)?;
        if field.traits.absence == Absence::Refused
            && field.overriding_gap().is_none()
            && parse.error_count == errors
        {
            let message = issues::invalid_type("nonoptional", "undefined");
            let error = LibraryError::new(input.at, "invalid_type", message);
            parse.raise(error.lacking(input.missing.unwrap_or_default()))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn record<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        (keys, values): (TypeId, TypeId),
        mode: RecordMode,
        input: &Input<'v, '_>,
    ) -> Parsed {
        let listed = self.schema.types.listed_values(keys, None);
        parse.spend(listed.as_ref().map_or(0, Vec::len))?;
        let mut unrecognized = Vec::new();
        if let Some(names) = listed.as_ref().filter(|_| mode != RecordMode::Partial) {
            let mut unclaimed: HashMap<_, _> =
                input.at.members().map(|member| (member.name(), member.value)).collect();
            let mut seen = HashSet::new();
            for name in names.iter().filter(|name| matches!(name, Literal::Text(_) | Literal::Number(_))) {
                let name = name.to_text();
                if seen.insert(name.clone()) {
                    let value = unclaimed.remove(name.as_bytes());
                    self.read(parse, values, &value.map_or(Input::missing(input.at, &name), Input::of))?;
                }
            }
            let others = in_key_order(input.at).filter(|member| unclaimed.contains_key(member.name()));
            unrecognized.extend(others.filter(|_| mode != RecordMode::Loose).map(|member| member.key));
        } else {
            for member in in_key_order(input.at).filter(|member| member.name() != PROTO) {
                match self.takes_key(parse, keys, member.key)? {
                    true => drop(self.read(parse, values, &Input::of(member.value))?),
                    false if mode == RecordMode::Loose => {}
                    false if listed.is_some() => unrecognized.push(member.key),
                    false => drop(Input::of(member.key).refuse(
                        parse,
                        own,
                        "invalid_key",
                        "Invalid key in record",
                    )?),
                }
            }
        }
        refuse_keys(parse, own, input, unrecognized)
    }

    /// A key that spells a number is also tried as one.
    #[inline(never)]
    fn takes_key<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        keys: TypeId,
        key: Value<'v>,
    ) -> Result<bool, Abandoned> {
        if self.attempt(parse, keys, &Input::of(key))?.is_ok() {
            return Ok(true);
        }
        let text = key.to_text();
        let mut parts = text.strip_prefix('-').unwrap_or(&text).splitn(2, '.');
        let is_plain =
            parts.all(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()));
        let Some(number) = text.parse().ok().filter(|_| is_plain) else { return Ok(false) };
        Ok(self.attempt(parse, keys, &Input::of(key).holding(Held::Made(Literal::Number(number))))?.is_ok())
    }

    /// An array that is too long is refused unread.
    #[inline(never)]
    fn array<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        items: TypeId,
        input: &Input<'v, '_>,
    ) -> Parsed {
        for check in &own.checks {
            if let Some(error) = checks::length(check, input, json::Kind::Array, input.at.len())
                && error.code == "too_big"
            {
                return parse.raise(LibraryError {
                    is_fatal: true,
                    ..checks::in_own_words(error, check, own, input)
                });
            }
        }
        for item in input.at.items() {
            self.read(parse, items, &Input::of(item))?;
        }
        Ok(())
    }

    /// A tuple of fixed length is measured first. Of one with a rest, the rest is read first.
    #[inline(never)]
    fn tuple<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        items: &[TypeId],
        rest: Option<TypeId>,
        input: &Input<'v, '_>,
    ) -> Parsed {
        parse.spend(items.len())?;
        let count_until_last = |is_needed: fn(&Type) -> bool| {
            items.iter().rposition(|&item| is_needed(self.get(item))).map_or(0, |last| last + 1)
        };
        let limits = (count_until_last(|item| item.traits.absence == Absence::Refused), items.len());
        if let Some(rest) = rest {
            for item in input.at.items().skip(items.len()) {
                self.read(parse, rest, &Input::of(item))?;
            }
        } else if let Some(error) =
            check_size(input.at, json::Kind::Array, input.at.len(), limits, EqualLimits::Bounds)
        {
            return parse.raise(input.issue(own, error.code, error.message));
        }
        let (needed, mut given) = (count_until_last(|item| !item.traits.yields_optional), input.at.items());
        for (index, &item) in items.iter().enumerate() {
            match given.next() {
                Some(value) => self.read(parse, item, &Input::of(value))?,
                None if index < needed => {
                    self.read(parse, item, &Input::missing(input.at, &index.to_string()))?
                }
                None => break,
            };
        }
        Ok(())
    }
}

/// From source code, the issue is placed at the first of the keys, which is what the user has to find.
#[inline(never)]
pub(super) fn refuse_keys<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    own: &Type,
    input: &Input<'v, '_>,
    keys: Vec<Value<'v>>,
) -> Parsed {
    let Some(&first) = keys.first() else { return Ok(()) };
    let issue = input.issue(own, "unrecognized_keys", issues::unrecognized_keys(&keys));
    let value = if parse.knows_code() { first } else { input.at };
    parse.raise(LibraryError { value, is_fatal: false, ..issue })
}
