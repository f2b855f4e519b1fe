//! The rules for objects.

use super::walk::{Evaluated, Flow, Mode, Stop, Walk, mark};
use super::{Problem, UnnamedKey};
use crate::json::{Kind, Member, Value};
use crate::schema::{Keyword, Members, NodeId, Rule};

/// So many are looked at for a misspelling.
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
        self.spend(object.len())?;
        let has = |name: Value| object.get(name.string().unwrap_or_default()).is_some();
        match *rule {
            Rule::Unevaluated(keyword @ Keyword::UnevaluatedProperties, schema) => {
                for (member, is_evaluated) in object.members().zip(evaluated.unwrap_or_default()) {
                    if !std::mem::replace(is_evaluated, true) {
                        self.leftover_member(id, keyword, schema, member)?;
                    }
                }
                Ok(())
            }
            Rule::PropertyNames(schema) => {
                object.members().try_for_each(|member| self.property_name(id, schema, member))
            }
            Rule::DependentSchema { trigger, schema } if has(trigger) => {
                self.visit(schema, object, evaluated)
            }
            Rule::DependentNames { keyword, trigger, names } if has(trigger) => {
                self.spend(names.len().saturating_mul(object.len()) / 8)?;
                if self.mode == Mode::List {
                    let needed = names.items().filter_map(|name| object.get(name.string()?));
                    self.found
                        .required_nulls
                        .extend(needed.filter(|value| value.is(Kind::Null)).map(Value::index));
                }
                let mut missing = names.items().filter(|&name| !has(name));
                missing.try_for_each(|name| {
                    self.report(id, Some(keyword), object, || Problem::MissingDependent { name, trigger })
                })
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    pub(super) fn members(
        &mut self,
        id: NodeId,
        members: &'s Members<'a>,
        object: Value<'v>,
        mut evaluated: Evaluated,
    ) -> Flow {
        self.spend(object.len())?;
        let (mut likely, mut required) = (0, 0);
        for (index, member) in object.members().enumerate() {
            let mut is_taken = false;
            if let Some(place) = members.properties.find(member.name(), likely) {
                let property = &members.properties[place];
                likely = place + 1;
                required += usize::from(property.is_required);
                if property.is_required && self.mode == Mode::List && member.value.is(Kind::Null) {
                    self.found.required_nulls.push(member.value.index());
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
        if self.mode == Mode::List
            && self.found.unnamed_keys.len() < UNNAMED_KEYS
            && members.properties.len() > members.required_count
        {
            self.found.unnamed_keys.push(UnnamedKey { key, object, members });
        }
    }

    #[cold]
    #[inline(never)]
    fn missing(&mut self, id: NodeId, members: &'s Members<'a>, object: Value<'v>) -> Flow {
        if self.mode == Mode::Probe {
            return Err(Stop);
        }
        self.spend(members.properties.len())?;
        let mut is_present = vec![false; members.properties.len()];
        for place in object.members().filter_map(|member| members.properties.find(member.name(), 0)) {
            is_present[place] = true;
        }
        for ((name, property), is_present) in members.properties.iter().zip(is_present) {
            if property.is_required && !is_present {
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
            return Err(Stop);
        }
        let Some(cause) = self.glance(schema, member.key)?.into_iter().next() else { return Ok(()) };
        self.report(id, Some(Keyword::PropertyNames), member.value, || Problem::Name(Box::new(cause)))
    }
}
