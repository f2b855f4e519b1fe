//! `z.union`, `z.xor` and `z.discriminatedUnion`.

use std::rc::Rc;

use super::Reader;
use super::input::{Held, Input, Output, literal_of};
use crate::gates::listed_values;
use crate::gates::parse::{Parse, STEPS_PER_OPTION};
use crate::read::source::zod::types::{Absence, Choice, Kind, Literal, Type, TypeId};
use crate::text::json;

/// For each option, the values of its key. Nothing for an option whose key is unread.
pub(super) type Tags<'r> = Vec<Option<Vec<&'r Literal>>>;

impl<'r> Reader<'r, '_> {
    #[inline(never)]
    pub(super) fn union<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        id: TypeId,
        options: &[TypeId],
        choice: &Choice,
        input: &Input<'v, '_>,
    ) -> Output {
        parse.spend(STEPS_PER_OPTION * options.len())?;
        match (choice, options) {
            (Choice::ByKey(key), _) => self.discriminated(parse, id, options, key, input),
            (_, [only]) => self.read(parse, *only, input),
            (Choice::First, _) => self.first_option(parse, self.get(id), options, input),
            (Choice::Only, _) => self.only_option(parse, self.get(id), options, input),
        }
    }

    /// Where just one option has the right type and only fails a check, its issue stands for the union.
    fn first_option<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        options: &[TypeId],
        input: &Input<'v, '_>,
    ) -> Output {
        let (mut near_misses, mut uncertain) = (Vec::new(), None);
        let was_certain = parse.doubt.is_none();
        for &option in options {
            match self.attempt(parse, option, input)? {
                // Unread code may refuse it here, but a later option may take it for certain.
                Ok(_) if was_certain && parse.doubt.is_some() => uncertain = uncertain.or(parse.doubt.take()),
                Ok(held) => return Ok(if uncertain.is_some() { Held::Unknown } else { held }),
                Err(error) => near_misses.extend((!error.is_fatal).then_some(error)),
            }
        }
        if uncertain.is_some() {
            parse.doubt = uncertain;
            return Ok(Held::Unknown);
        }
        match near_misses.pop() {
            Some(error) if near_misses.is_empty() => parse.raise(*error).map(|()| Held::Unknown),
            _ => input.refuse(parse, own, "invalid_union", "Invalid input"),
        }
    }

    /// `z.xor`: exactly one option must pass.
    fn only_option<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        options: &[TypeId],
        input: &Input<'v, '_>,
    ) -> Output {
        let mut passes = Vec::new();
        for &option in options {
            passes.extend(self.attempt(parse, option, input)?.ok());
        }
        match passes.pop() {
            None => input.refuse(parse, own, "invalid_union", "Invalid input"),
            Some(held) if passes.is_empty() => Ok(held),
            Some(_) if parse.doubt.is_some() => Ok(Held::Unknown),
            Some(_) => {
                input.refuse(parse, own, "invalid_union", "Invalid input: more than one option matched")
            }
        }
    }

    fn discriminated<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        id: TypeId,
        options: &[TypeId],
        key: &str,
        input: &Input<'v, '_>,
    ) -> Output {
        let own = self.get(id);
        let Some(object) = input.given(json::Kind::Object) else {
            return input.refuse_type(parse, own, "object");
        };
        let list = || {
            Rc::new(
                options.iter().map(|&option| self.schema.types.listed_values(option, Some(key))).collect(),
            )
        };
        let tags = Rc::clone(self.tags.borrow_mut().entry(id).or_insert_with(list));
        parse.spend(tags.iter().flatten().map(Vec::len).sum())?;
        let (given, each) = (object.get(key), || options.iter().copied().zip(tags.iter()));
        let tag = given.and_then(literal_of);
        let chosen: Vec<_> = match &tag {
            Some(tag) => {
                each().filter(|(_, tags)| tags.as_ref().is_some_and(|tags| tags.contains(&tag))).collect()
            }
            None => each().filter(|&(option, _)| given.is_none() && self.may_lack(option, key, 0)).collect(),
        };
        if let [(option, _)] = chosen[..] {
            return self.read(parse, option, input);
        }
        let unread: Vec<_> = each().filter(|(_, tags)| tags.is_none()).map(|(option, _)| option).collect();
        if !unread.is_empty() {
            return self.first_option(parse, own, &unread, input);
        }
        let is_ambiguous = options.iter().filter(|&&option| self.may_lack(option, key, 0)).count() > 1;
        let undefined = |option| self.may_lack(option, key, 0).then(|| "undefined".to_owned());
        let names = each().flat_map(|(option, tags)| {
            tags.iter().flatten().map(|tag| tag.to_text()).chain(undefined(option).filter(|_| !is_ambiguous))
        });
        let expected = listed_values(names, |name| format!("'{name}'")).join(" | ");
        let at_key = given.map_or(Input::missing(object, key), Input::of);
        at_key.refuse(
            parse,
            own,
            "invalid_union",
            format!("Invalid discriminator value. Expected {expected}"),
        )
    }

    /// Whether an option may be without its key.
    fn may_lack(&self, option: TypeId, key: &str, depth: usize) -> bool {
        /// Unions within unions are searched, and may loop.
        const MOST_DEPTH: usize = 3;
        match &self.get(option).kind {
            Kind::Object(object) => {
                let field =
                    object.fields.iter().find(|field| field.name == key).map(|field| self.get(field.of));
                field.is_some_and(|field| field.traits.absence != Absence::Refused)
            }
            kind => {
                depth < MOST_DEPTH && kind.parts().iter().any(|&part| self.may_lack(part, key, depth + 1))
            }
        }
    }
}
