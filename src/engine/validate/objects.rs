//! The rules for objects.

use super::lookup::WIDE;
use super::walk::{ENTRIES_PER_STEP, EndWalk, Evaluated, Flow, Mode, Walk, mark};
use super::{Problem, UnnamedKey};
use crate::schema::{Keyword, Members, NodeId, Rule};
use crate::text::json::{Kind, Member, Value};

/// Looking up one name costs about as much as going through this many members.
const MEMBERS_PER_LOOKUP: usize = 8;
/// Of the keys that the schema does not name, this many are kept, to look for misspellings among them.
const UNNAMED_KEYS: usize = 200;

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    #[inline(never)]
    pub(super) fn apply_to_object(
        &mut self,
        id: NodeId,
        rule: &'s Rule<'a>,
        object: Value<'v>,
        evaluated: Evaluated,
    ) -> Flow {
        match *rule {
            Rule::Unevaluated(keyword @ Keyword::UnevaluatedProperties, schema) => {
                self.spend(object.len())?;
                for (member, is_evaluated) in object.members().zip(evaluated.unwrap_or_default()) {
                    if !std::mem::replace(is_evaluated, true) {
                        self.leftover_member(id, keyword, schema, member)?;
                    }
                }
                Ok(())
            }
            Rule::PropertyNames(schema) => {
                self.spend(object.len())?;
                object.members().try_for_each(|member| self.property_name(id, schema, member))
            }
            Rule::DependentSchema { trigger, schema } if self.member_named(object, trigger)?.is_some() => {
                self.visit(schema, object, evaluated)
            }
            Rule::DependentNames { keyword, trigger, names }
                if self.member_named(object, trigger)?.is_some() =>
            {
                names.items().try_for_each(|name| match self.member_named(object, name)? {
                    Some(value) => {
                        self.note_required(value);
                        Ok(())
                    }
                    None => {
                        self.report(id, Some(keyword), object, || Problem::MissingDependent { name, trigger })
                    }
                })
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn member_named(&mut self, object: Value<'v>, name: Value) -> Flow<Option<Value<'v>>> {
        self.spend(1 + object.len().min(WIDE) / ENTRIES_PER_STEP)?;
        Ok(self.lookup.find(object, name.string().unwrap_or_default()).map(|(_, member)| member.value))
    }

    #[inline(always)]
    fn note_required(&mut self, value: Value<'v>) {
        if self.mode == Mode::List && value.is(Kind::Null) {
            self.found.required_nulls.push(value.index());
        }
    }

    #[inline(always)]
    pub(super) fn members(
        &mut self,
        id: NodeId,
        members: &'s Members<'a>,
        object: Value<'v>,
        evaluated: Evaluated,
    ) -> Flow {
        if object.len() > WIDE && self.needs_only_named(members, object) {
            self.named_members(id, members, object, evaluated)
        } else {
            self.every_member(id, members, object, evaluated)
        }
    }

    /// Whether the rules concern only a few of the object's members.
    #[inline(never)]
    fn needs_only_named(&self, members: &Members, object: Value) -> bool {
        members.properties.len() < object.len() / MEMBERS_PER_LOOKUP
            && members.patterns.is_empty()
            && members.additional.is_none()
            && !self.wants_unnamed(members)
    }

    #[inline(never)]
    fn named_members(
        &mut self,
        id: NodeId,
        members: &'s Members<'a>,
        object: Value<'v>,
        evaluated: Evaluated,
    ) -> Flow {
        self.spend(members.properties.len())?;
        let names = members.properties.iter();
        let named: Vec<_> = names.filter_map(|(name, _)| self.lookup.find(object, name)).collect();
        self.members_among(id, members, object, named.into_iter(), evaluated)
    }

    #[inline(never)]
    fn every_member(
        &mut self,
        id: NodeId,
        members: &'s Members<'a>,
        object: Value<'v>,
        evaluated: Evaluated,
    ) -> Flow {
        self.members_among(id, members, object, object.members().enumerate(), evaluated)
    }

    #[inline(always)]
    fn members_among(
        &mut self,
        id: NodeId,
        members: &'s Members<'a>,
        object: Value<'v>,
        candidates: impl Iterator<Item = (usize, Member<'v>)>,
        mut evaluated: Evaluated,
    ) -> Flow {
        // Answers mostly keep the order of `properties`, so the next name there is tried first.
        let mut likely = 0;
        let mut required = 0;
        for (index, member) in candidates {
            self.spend(1)?;
            let mut is_taken = false;
            if let Some(place) = members.properties.find(member.name(), likely) {
                let property = &members.properties[place];
                likely = place + 1;
                if property.is_required {
                    required += 1;
                    self.note_required(member.value);
                }
                if let Some(schema) = property.schema {
                    is_taken = true;
                    self.visit(schema, member.value, None)?;
                }
            }
            for (pattern, schema) in &members.patterns {
                if self.matches(pattern, member.key)? {
                    is_taken = true;
                    self.visit(*schema, member.value, None)?;
                }
            }
            match members.additional {
                _ if is_taken => {}
                Some(schema) => self.leftover_member(id, Keyword::AdditionalProperties, schema, member)?,
                None => {
                    self.note_unnamed(members, object, member.key);
                    continue;
                }
            }
            mark(&mut evaluated, index);
        }
        if required == members.required_count || object.is_open() {
            Ok(())
        } else {
            self.missing(id, members, object)
        }
    }

    #[inline(never)]
    fn note_unnamed(&mut self, members: &'s Members<'a>, object: Value<'v>, key: Value<'v>) {
        if self.wants_unnamed(members) {
            self.found.unnamed_keys.push(UnnamedKey { key, object, members });
        }
    }

    fn wants_unnamed(&self, members: &Members) -> bool {
        self.mode == Mode::List
            && self.found.unnamed_keys.len() < UNNAMED_KEYS
            && members.properties.len() > members.required_count
    }

    #[cold]
    #[inline(never)]
    fn missing(&mut self, id: NodeId, members: &'s Members<'a>, object: Value<'v>) -> Flow {
        if self.mode == Mode::Probe {
            return Err(EndWalk);
        }
        self.spend(members.properties.len())?;
        for (name, property) in members.properties.iter() {
            if property.is_required && self.lookup.find(object, name).is_none() {
                self.report(id, Some(Keyword::Required), object, || Problem::Missing { name })?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn leftover_member(&mut self, id: NodeId, keyword: Keyword, schema: NodeId, member: Member<'v>) -> Flow {
        if !self.schema[schema].is_never() {
            return self.visit(schema, member.value, None);
        }
        let members = self.schema[id].members();
        self.report(id, Some(keyword), member.value, || Problem::UnwantedMember { key: member.key, members })
    }

    #[inline(never)]
    fn property_name(&mut self, id: NodeId, schema: NodeId, member: Member<'v>) -> Flow {
        if self.probe(schema, member.key, None)? {
            return Ok(());
        }
        if self.mode == Mode::Probe {
            return Err(EndWalk);
        }
        let Some(cause) = self.glance(schema, member.key)?.into_iter().next() else { return Ok(()) };
        self.report(id, Some(Keyword::PropertyNames), member.value, || Problem::Name(Box::new(cause)))
    }
}
