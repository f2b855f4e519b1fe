//! `z.object`, and the table of the methods that make one object from another.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::build::Call;
use super::constructors::listed;
use super::types::{Field, Gap, Kind, Object, Test, Type, TypeId, Wrapper};
use crate::limits;
use crate::order::Order;
use crate::read::source::Reach;
use crate::read::source::by_name::last_of_each;
use crate::read::source::javascript::{Entry, Evaluator, Members, Unknown, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn object_kind(&mut self, call: Call<'a, '_>) -> Kind {
        let catchall = match call.name {
            "strictObject" => Some(self.add_kind(Kind::Never, call.place())),
            "looseObject" => Some(self.add_kind(Kind::Any, call.place())),
            _ => None,
        };
        Kind::Object(Object { catchall, ..self.object_of_shape(call.argument(0), call.whole) })
    }

    pub(super) fn object_of_shape(&mut self, shape: Value<'a>, context: &'a Unknown<'a>) -> Object {
        let (entries, unknowns) = match shape {
            Value::Object(Members { entries, unknowns }) => (entries, unknowns.to_vec()),
            Value::Undefined => (&[][..], Vec::new()),
            _ => (&[][..], vec![shape.unknown().unwrap_or(context)]),
        };
        let mut field = |entry: &Entry<'a>| {
            let of = self.as_type(entry.value, &Unknown { code: entry.key, place: entry.place, ..*context });
            Field { name: entry.key.into(), place: entry.place, of }
        };
        let fields = entries.iter().map(&mut field).collect();
        let gaps = unknowns.iter().map(|unknown| Arc::new(unknown.to_unread(Reach::MayRefuse))).collect();
        Object { fields, catchall: None, gaps }
    }

    pub(super) fn shape_of(&mut self, object: &Object) -> Option<Value<'a>> {
        let mut entries = Vec::new();
        for field in &object.fields {
            entries.push(Entry {
                key: self.text(&field.name)?.text()?,
                place: field.place,
                value: Value::Type(field.of),
            });
        }
        let unknowns: Vec<_> = object.gaps.iter().map(|gap| self.already_unread(gap)).collect();
        self.object(&entries, &unknowns)
    }

    pub(super) fn on_object(&mut self, id: TypeId, call: Call<'a, '_>) -> Option<TypeId> {
        let mut object = self.as_object(id)?;
        let mut checks = self.zod.types[id].checks.clone();
        let (first, place) = (call.argument(0), call.place());
        match call.name {
            "strict" => object.catchall = Some(self.add_kind(Kind::Never, place)),
            "loose" | "passthrough" | "nonstrict" => object.catchall = Some(self.add_kind(Kind::Any, place)),
            "catchall" => object.catchall = Some(self.as_type(first, call.whole)),
            "strip" => object.catchall = None,
            "extend" | "safeExtend" | "augment" => {
                extend(&mut object, self.object_of_shape(first, call.whole))
            }
            "merge" => {
                let other = self.as_type(first, call.whole);
                let more = self.as_object(other).unwrap_or_else(|| unread_object(call.gap(Reach::MayRefuse)));
                checks.extend(self.zod.types[other].checks.clone());
                object.catchall = more.catchall;
                extend(&mut object, more);
            }
            "pick" | "omit" | "partial" | "exactPartial" | "required" => {
                let is_refined = checks
                    .iter()
                    .any(|check| matches!(&check.test, Test::Unread(gap) if !gap.is_gap_in_schema));
                object =
                    self.masked(object, call).unwrap_or_else(|| unread_object(call.gap(Reach::MayRefuse)));
                object.gaps.extend(
                    (is_refined && call.name != "required")
                        .then(|| call.throws("the object has a refinement")),
                );
            }
            "deepPartial" => return Some(self.deep_partial(id, call, 0)),
            "keyof" if object.gaps.is_empty() => {
                let names: Vec<_> = object.fields.iter().map(|field| Value::Text(&field.name)).collect();
                return Some(self.add_kind(listed(&names, true)?, place));
            }
            "keyof" => return Some(self.add_kind(Kind::Unread(object.gaps.swap_remove(0)), place)),
            _ => return None,
        }
        let message = self.zod.types[id].message.clone();
        Some(self.add(Type { checks, message, ..Type::new(Kind::Object(object), place) }))
    }

    /// An unread type may be an object, with any fields.
    fn as_object(&self, id: TypeId) -> Option<Object> {
        match &self.zod.types[id].kind {
            Kind::Object(object) => Some(object.clone()),
            Kind::Unread(gap) => Some(unread_object(gap.clone())),
            _ => None,
        }
    }

    /// The methods that take a mask such as `{ id: true }`. Nothing if the mask is unknown.
    fn masked(&mut self, mut object: Object, call: Call<'a, '_>) -> Option<Object> {
        let mut keys = Vec::new();
        for entry in if call.arguments.is_empty() && !matches!(call.name, "pick" | "omit") {
            &[]
        } else {
            call.argument(0).entries()?
        } {
            keys.extend(entry.value.is_truthy()?.then_some(entry.key));
        }
        let chosen: HashSet<&str> = keys.iter().copied().collect();
        if object.gaps.is_empty()
            && object.fields.iter().filter(|field| chosen.contains(&*field.name)).count() < chosen.len()
        {
            return Some(unread_object(call.throws("the object lacks one of those keys")));
        }
        let is_chosen = |field: &Field| call.arguments.is_empty() || chosen.contains(&*field.name);
        let wrapper = match call.name {
            "pick" => {
                let by_name: HashMap<_, _> =
                    object.fields.iter().map(|field| (&*field.name, field)).collect();
                let fields: Vec<_> =
                    keys.iter().filter_map(|key| by_name.get(key).copied().cloned()).collect();
                let gaps = if fields.len() == keys.len() { Vec::new() } else { object.gaps };
                return Some(Object { fields, gaps, catchall: object.catchall });
            }
            "omit" => {
                object.fields.retain(|field| !is_chosen(field));
                return Some(object);
            }
            "partial" => Wrapper::Optional,
            "exactPartial" => Wrapper::ExactOptional,
            _ => Wrapper::NonOptional,
        };
        for field in object.fields.iter_mut().filter(|field| is_chosen(field)) {
            field.of = self.wrap(wrapper.clone(), field.of, call.place());
        }
        Some(object)
    }

    /// As in Zod 3: through objects, arrays, tuples and what is optional or nullable.
    fn deep_partial(&mut self, id: TypeId, call: Call<'a, '_>, depth: usize) -> TypeId {
        if depth == limits::SOURCE_NESTING || self.spend(1).is_none() {
            return self.add_kind(Kind::Unread(call.gap(Reach::MayRefuse)), call.place());
        }
        let mut new = Type { parent: None, id: None, ..self.zod.types[id].clone() };
        match &mut new.kind {
            Kind::Object(object) => {
                for field in &mut object.fields {
                    let partial = self.deep_partial(field.of, call, depth + 1);
                    field.of = self.wrap(Wrapper::Optional, partial, call.place());
                }
            }
            Kind::Tuple { items, .. } => {
                items.iter_mut().for_each(|item| *item = self.deep_partial(*item, call, depth + 1))
            }
            Kind::Array(inner) | Kind::Wrapped(Wrapper::Optional | Wrapper::Nullable, inner) => {
                *inner = self.deep_partial(*inner, call, depth + 1);
            }
            _ => return id,
        }
        self.add(new)
    }
}

fn unread_object(gap: Gap) -> Object {
    Object { gaps: vec![gap], ..Object::default() }
}

fn extend(object: &mut Object, more: Object) {
    object.fields =
        last_of_each([std::mem::take(&mut object.fields), more.fields].concat(), |field| &field.name);
    object.fields.order_by_key(|field| Entry::rank(&field.name));
    object.gaps.extend(more.gaps);
}
