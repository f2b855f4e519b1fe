//! The table of the methods that every schema has, and of those of enums, arrays and tuples.

use std::sync::Arc;

use super::build::Call;
use super::checks::{self, Subject};
use super::types::{Check, Choice, Fallback, Kind, Scalar, Test, Type, TypeId, Wrapper};
use crate::order::Order;
use crate::read::source::javascript::{Evaluator, Value, placed};
use crate::read::source::{Reach, Unread};

/// Methods that tell something of a schema even if it comes from another file.
#[rustfmt::skip]
const ON_UNKNOWN: [&str; 14] = [
    "and", "array", "default", "describe", "extend", "merge", "nullable", "nullish", "omit", "optional", "or",
    "partial", "pick", "safeExtend",
];

/// Methods whose result is no schema.
#[rustfmt::skip]
const USES: [&str; 13] = [
    "decode", "encode", "implement", "isNullable", "isOptional", "parse", "parseAsync", "safeDecode", "safeEncode",
    "safeParse", "safeParseAsync", "toJSONSchema", "validate",
];

pub fn takes_unknown_receiver(method: &str) -> bool {
    ON_UNKNOWN.contains(&method)
}

impl<'a> Evaluator<'a> {
    pub(super) fn call_on_type(&mut self, id: TypeId, call: Call<'a, '_>) -> Option<TypeId> {
        if USES.contains(&call.name) {
            return None;
        }
        let known =
            self.on_any(id, call).or_else(|| self.on_object(id, call)).or_else(|| self.on_others(id, call));
        Some(known.unwrap_or_else(|| self.with_checks(id, call)))
    }

    fn on_any(&mut self, id: TypeId, call: Call<'a, '_>) -> Option<TypeId> {
        let (first, place) = (call.argument(0), call.place());
        let mut wrap = |wrapper| self.wrap(wrapper, id, place);
        Some(match call.name {
            "optional" => wrap(Wrapper::Optional),
            "exactOptional" => wrap(Wrapper::ExactOptional),
            "nonoptional" => wrap(Wrapper::NonOptional),
            "nullable" => wrap(Wrapper::Nullable),
            "readonly" => wrap(Wrapper::Readonly),
            "nullish" => {
                let nullable = wrap(Wrapper::Nullable);
                self.wrap(Wrapper::Optional, nullable, place)
            }
            "default" => self.with_fallback(Wrapper::Default, id, call),
            "prefault" => self.with_fallback(Wrapper::Prefault, id, call),
            "catch" => self.with_fallback(Wrapper::Catch, id, call),
            "array" => self.add(Type { message: call.message(0), ..Type::new(Kind::Array(id), place) }),
            "or" | "and" | "pipe" => {
                let other = self.as_type(first, call.whole);
                let kind = match call.name {
                    "or" => Kind::Union { options: vec![id, other], choice: Choice::First },
                    "and" => Kind::Intersection(id, other),
                    _ => Kind::Pipe(id, other),
                };
                self.add_kind(kind, place)
            }
            "transform" => self.transformed(id, call),
            "describe" | "meta" => self.annotated(id, call),
            "brand" => id,
            "apply" if let Value::Function(closure) = first => {
                self.apply(closure, &[Value::Type(id)])?.type_id()?
            }
            _ => return None,
        })
    }

    fn on_others(&mut self, id: TypeId, call: Call<'a, '_>) -> Option<TypeId> {
        let kind = match (&self.zod.types[id].kind, call.name) {
            (Kind::Scalar { of: Scalar::Number, .. }, "finite") => return Some(id),
            (Kind::Wrapped(_, inner) | Kind::Array(inner), "unwrap" | "removeDefault" | "removeCatch") => {
                return Some(*inner);
            }
            (Kind::Listed { entries, is_enum: true }, "extract" | "exclude") => {
                let names: Vec<_> =
                    call.argument(0).list()?.iter().map(|name| name.text()).collect::<Option<_>>()?;
                let mut entries = entries.clone();
                self.spend(names.len().saturating_mul(entries.len()) / 16)?;
                if names.iter().any(|name| entries.iter().all(|(own, _)| own != name)) {
                    return Some(self.add_kind(
                        Kind::Unread(call.throws("the enum lacks one of those values")),
                        call.place(),
                    ));
                }
                let position = |name: &str| names.iter().position(|given| *given == name);
                entries.retain(|(name, _)| position(name).is_some() == (call.name == "extract"));
                entries.order_by_key(|(name, _)| position(name));
                Kind::Listed { entries, is_enum: true }
            }
            (Kind::Tuple { items, .. }, "rest") => {
                Kind::Tuple { items: items.clone(), rest: Some(self.as_type(call.argument(0), call.whole)) }
            }
            _ => return None,
        };
        Some(self.add_kind(kind, call.place()))
    }

    /// A schema that unread code has had in its hands. It is printed as it was, though it may now take other values.
    pub fn overridden(&mut self, id: TypeId, code: Unread) -> TypeId {
        let mut new = self.derived(id);
        new.checks.insert(0, Check::new(Test::Unread(Arc::new(code)), new.place));
        self.add(new)
    }

    /// A copy that remembers its parent, as Zod's does.
    fn derived(&self, id: TypeId) -> Type {
        Type { parent: Some(id), id: None, ..self.zod.types[id].clone() }
    }

    /// Any other method is a check, or else it is unread.
    fn with_checks(&mut self, id: TypeId, call: Call<'a, '_>) -> TypeId {
        let mut new = self.derived(id);
        let subject = match new.kind {
            Kind::Scalar { of: Scalar::Number, .. } => Subject::Number,
            Kind::Scalar { of: Scalar::String, .. } | Kind::Array(_) => Subject::Sized,
            _ => Subject::Other,
        };
        let unread = |gap| Check::new(Test::Unread(gap), call.place());
        if matches!(call.name, "check" | "with") {
            new.checks.extend(call.arguments.iter().map(|&argument| match argument {
                Value::Check(index) => self.zod.checks[index].clone(),
                Value::Type(format) if let [check] = &self.zod.types[format].checks[..] => check.clone(),
                Value::Function(_) => unread(call.not_run(Reach::MayRefuse)),
                _ => unread(call.gap(Reach::MayRefuse)),
            }));
        } else if let Some(check) = checks::named(call, subject) {
            new.checks.push(check);
        } else if let Kind::Wrapped(Wrapper::Optional | Wrapper::Nullable | Wrapper::Default(_), _) = new.kind
            && checks::named(call, Subject::Unknown).is_some()
            && new.overriding_gap().is_none()
        {
            new.checks.push(unread(
                call.throws("a check must come before `.optional`, `.nullable` and `.default`"),
            ));
        } else {
            new.checks.push(unread(call.gap(Reach::MayRefuse)));
        }
        self.add(new)
    }

    fn annotated(&mut self, id: TypeId, call: Call<'a, '_>) -> TypeId {
        let mut new = self.derived(id);
        let keywords: Option<Vec<_>> = match call.name {
            "describe" => Some(vec![("description", call.argument(0))]),
            _ => call
                .argument(0)
                .entries()
                .map(|all| all.iter().map(|entry| (entry.key, entry.value)).collect()),
        };
        let mut is_whole = keywords.is_some();
        for (keyword, value) in keywords.unwrap_or_default() {
            self.spend_on_text(new.annotations.children.len());
            match (keyword, value, self.json(value, 0)) {
                ("id", Value::Text(name), _) => new.id = Some(name.into()),
                (_, _, Some(json)) => new.annotations.set(keyword, placed(json, call.place())),
                _ => {
                    new.annotations.remove(keyword);
                    is_whole &= matches!(value, Value::Undefined);
                }
            }
        }
        new.side_gaps.extend((!is_whole).then(|| call.gap(Reach::Nothing)));
        self.add(new)
    }

    fn with_fallback(&mut self, wrapper: fn(Fallback) -> Wrapper, id: TypeId, call: Call<'a, '_>) -> TypeId {
        let value = match call.argument(0) {
            Value::Function(closure) => self.apply(closure, &[Value::Unknown(call.whole)]),
            value => Some(value),
        };
        let json = value.and_then(|value| self.json(value, 0));
        let is_unread = json.is_none() && !matches!(value, Some(Value::Undefined));
        let fallback = Fallback { json, literal: value.and_then(Value::literal) };
        let mut new = Type::new(Kind::Wrapped(wrapper(fallback), id), call.place());
        new.side_gaps.extend(is_unread.then(|| call.gap(Reach::Nothing)));
        self.add(new)
    }
}
