//! `z.intersection`, which reads a value with each side and merges the two results.

use hashbrown::HashSet;

use super::containers::refuse_keys;
use super::input::{Held, Input, Output};
use super::{Reader, doubt};
use crate::gates::ajv::javascript::in_key_order;
use crate::gates::parse::{LibraryError, Parse};
use crate::limits;
use crate::read::source::zod::types::{Kind, TypeId};
use crate::text::json::{self, Member, Value};

/// How often a converted value is compared with a member of the object, before Misfit gives up on the intersection.
const MOST_COMPARISONS: usize = 10_000;

impl<'r> Reader<'r, '_> {
    /// Zod reports a key as unrecognised only if both sides do, so two strict objects take each other's keys.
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
            // Guessed types convert nothing.
            let changed = &parse.tolerated[earlier..];
            if parse.knows_code() && !changed.is_empty() {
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
                    // The failed attempt has forgotten any unread code that the answer reached on this side.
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
