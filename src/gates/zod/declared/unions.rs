//! Unions and intersections.

use std::rc::Rc;

use hashbrown::HashSet;

use super::containers::refuse_keys;
use super::{Held, Input, Output, Reader, doubt, literal_of};
use crate::gates::ajv::javascript::in_key_order;
use crate::gates::listed_values;
use crate::gates::parse::{LibraryError, Parse, STEPS_PER_OPTION};
use crate::limits;
use crate::read::source::zod::types::{Absence, Choice, Kind, Literal, Type, TypeId};
use crate::text::json::{self, Member, Value};

/// Of converted values with an object's members, in one intersection.
const MOST_COMPARISONS: usize = 10_000;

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

    /// A key is unrecognised only if both sides say so.
    #[inline(never)]
    pub(super) fn intersection<'v>(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        sides: [TypeId; 2],
        input: &Input<'v, '_>,
    ) -> Output {
        let (mut results, mut strict_sides) = (Vec::new(), 0);
        let is_at_own_key =
            |error: &LibraryError| input.at.members().any(|member| member.key.id() == error.value.id());
        for [side, other] in [sides, [sides[1], sides[0]]] {
            let earlier = parse.tolerated.len();
            let attempt = self.attempt(parse, side, input)?;
            // Zod throws if one side converts a value that the other keeps as it is.
            if let Some(changed) = parse.tolerated.get(earlier..).filter(|changed| !changed.is_empty()) {
                let is_changed = |value: Value<'v>| changed.iter().any(|one| value.contains(one.value));
                let is_shared =
                    |member: Member<'v>| self.may_keep(other, member.name()) && is_changed(member.value);
                let (work, is_array) =
                    (changed.len().saturating_mul(input.at.len()), input.at.is(json::Kind::Array));
                if is_array || work > MOST_COMPARISONS || input.at.members().any(is_shared) {
                    doubt(parse, "an intersection whose sides give different values");
                }
            }
            match attempt {
                Ok(held) => results.push(input.holding(held).literal()),
                Err(error) if error.code == "unrecognized_keys" && is_at_own_key(&error) => {
                    // The attempt has dropped any doubt, and the side's other keys still count.
                    strict_sides += 1;
                    if self.has_gaps(side) {
                        doubt(parse, "a strict object with unread code, within an intersection");
                    }
                }
                Err(error) if error.code == "invalid_key" && is_at_own_key(&error) => {
                    doubt(parse, "a record's key within an intersection");
                }
                Err(error) => parse.raise(*error)?,
            }
        }
        if strict_sides == sides.len() {
            let Some(declared) = self.declared_keys(sides) else {
                return Ok(doubt(parse, "an intersection of strict unions"));
            };
            let others = in_key_order(input.at)
                .map(|member| member.key)
                .filter(|key| !declared.contains(&*key.to_text()));
            refuse_keys(parse, self.get(sides[0]), input, others.collect())?;
        }
        Ok(match &results[..] {
            [Some(left), Some(right)] if left != right => {
                doubt(parse, "an intersection whose sides give different values")
            }
            [Some(same), Some(_)] => Held::Made(same.clone()),
            _ if input.at.is_container() && input.missing.is_none() => Held::Given,
            _ if matches!(input.held, Held::Undefined) => Held::Undefined,
            _ => Held::Unknown,
        })
    }

    /// Whether a key may be in what a type gives back.
    fn may_keep(&self, id: TypeId, key: &[u8]) -> bool {
        let Kind::Object(object) = &self.get(id).kind else { return true };
        object.catchall.is_some_and(|rest| !matches!(self.get(rest).kind, Kind::Never))
            || object.fields.iter().any(|field| field.name.as_bytes() == key)
    }

    fn has_gaps(&self, id: TypeId) -> bool {
        let (mut pending, mut seen) = (vec![id], HashSet::new());
        while let Some(id) = pending.pop() {
            if self.get(id).gaps().next().is_some() || seen.len() > limits::NESTING {
                return true;
            }
            pending.extend(self.get(id).kind.parts().into_iter().filter(|&part| seen.insert(part)));
        }
        false
    }

    /// The fields of the objects in an intersection. Nothing if it has anything else.
    fn declared_keys(&self, sides: [TypeId; 2]) -> Option<HashSet<&'r str>> {
        let (mut keys, mut pending) = (HashSet::new(), sides.to_vec());
        for _ in 0..limits::NESTING {
            let Some(id) = pending.pop() else { return Some(keys) };
            match &self.get(id).kind {
                Kind::Object(object) => keys.extend(object.fields.iter().map(|field| &*field.name)),
                kind @ (Kind::Intersection(..) | Kind::Wrapped(..)) => pending.extend(kind.parts()),
                _ => break,
            }
        }
        None
    }
}
