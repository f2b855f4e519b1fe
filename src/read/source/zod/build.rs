//! What the tables of constructors, methods and checks share: a call, and the types made so far.

use std::sync::Arc;

use oxc_allocator::Allocator;

use super::formats;
use super::types::{Check, Gap, Kind, Type, TypeId, Types, Wrapper};
use crate::read::source::javascript::{Closure, Evaluator, Place, Unknown, Value, range};
use crate::read::source::{Reach, Unread};

#[derive(Default)]
pub struct Builder<'a> {
    pub types: Types,
    /// What `Value::Check` refers to.
    pub(super) checks: Vec<Check>,
    /// Each `z.lazy` and getter whose function has not been read yet, since it may name a later constant.
    postponed: Vec<(TypeId, &'a Closure<'a>, &'a Unknown<'a>)>,
}

/// A call of one of Zod's functions or methods.
#[derive(Clone, Copy)]
pub struct Call<'a, 'c> {
    pub name: &'a str,
    pub arguments: &'c [Value<'a>],
    /// The call's own code, such as `.min(1)`.
    pub whole: &'a Unknown<'a>,
    /// The first argument, if it is a plain name.
    pub first_name: Option<&'a str>,
}

impl<'a> Call<'a, '_> {
    pub fn argument(&self, index: usize) -> Value<'a> {
        self.arguments.get(index).copied().unwrap_or(Value::Undefined)
    }

    pub fn place(&self) -> Place {
        self.whole.place
    }

    /// Why no row could read the call: an argument that is unknown, or else the call itself.
    pub fn gap(&self, reach: Reach) -> Gap {
        let unknown = self.arguments.iter().find_map(|argument| argument.unknown());
        Arc::new(unknown.unwrap_or(self.whole).to_unread(reach))
    }

    /// For a call that takes a function of the user's.
    pub fn not_run(&self, reach: Reach) -> Gap {
        let finding = match self.first_name {
            Some(function) => format!("the function `{function}` in `{}` was not run", self.name),
            None => format!("the function in `{}` was not run", self.name),
        };
        Arc::new(Unread::at_run_time(reach, finding, range(self.place())))
    }

    /// For a call on which Zod throws as the schema is built, so that no answer is ever checked.
    pub fn throws(&self, reason: &str) -> Gap {
        let finding = format!("Zod 4 throws on `.{}`, since {reason}", self.name);
        Arc::new(Unread::at_run_time(Reach::EveryAnswer, finding, range(self.place())))
    }

    /// The user's sentence for an issue, from the argument at this index.
    pub fn message(&self, index: usize) -> Option<String> {
        let options = self.argument(index);
        let message = options.get("message").or_else(|| options.get("error")).unwrap_or(options);
        message.text().filter(|message| !message.is_empty()).map(String::from)
    }
}

impl Builder<'_> {
    pub fn finish(mut self) -> Types {
        self.types.settle();
        self.types
    }
}

/// `z.coerce`, `z.string` and the like, before they are called.
pub fn member_of_namespace<'a>(path: &str, key: &'a str, allocator: &'a Allocator) -> Value<'a> {
    match (path, key) {
        ("", "z" | "default" | "core") => Value::Zod(""),
        ("", _) => Value::Zod(key),
        ("regexes", _) if let Some(pattern) = formats::pattern_named(key) => {
            Value::Regex { pattern, flags: "" }
        }
        _ => Value::Zod(allocator.alloc_str(&format!("{path}.{key}"))),
    }
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub fn call_zod(&mut self, receiver: Value<'a>, call: Call<'a, '_>) -> Option<Value<'a>> {
        self.spend(0)?;
        match receiver {
            Value::Zod(path) => {
                let name = [path, call.name].join(".");
                let name = self.allocator.alloc_str(name.trim_matches('.'));
                self.call_function(Call { name, ..call })
            }
            _ => {
                let receiver = self.as_type(receiver, call.whole);
                self.call_on_type(receiver, call).map(Value::Type)
            }
        }
    }

    pub(super) fn add(&mut self, new: Type) -> TypeId {
        /// A type takes about as much memory as this many other steps.
        const STEPS_PER_TYPE: usize = 4;
        // Once the budget is spent, `call_zod` makes no more.
        self.spend(STEPS_PER_TYPE + new.weight());
        self.zod.types.add(new)
    }

    pub(super) fn add_kind(&mut self, kind: Kind, place: Place) -> TypeId {
        self.add(Type::new(kind, place))
    }

    pub(super) fn wrap(&mut self, wrapper: Wrapper, inner: TypeId, place: Place) -> TypeId {
        self.add_kind(Kind::Wrapped(wrapper, inner), place)
    }

    /// The type that a value is. Anything else is unread, and `context` is the code to blame for it.
    pub(super) fn as_type(&mut self, value: Value<'a>, context: &Unknown) -> TypeId {
        let unknown = match value {
            Value::Type(id) => return id,
            Value::Unknown(unknown) => unknown,
            _ => context,
        };
        self.add_kind(Kind::Unread(Arc::new(unknown.to_unread(Reach::MayRefuse))), unknown.place)
    }

    /// A type whose function is read by [`Self::read_postponed`].
    pub(super) fn postpone(
        &mut self,
        wrapper: Wrapper,
        function: Value<'a>,
        code: &'a Unknown<'a>,
    ) -> TypeId {
        // Anything but a function is unread, even a schema.
        let unread = self.as_type(function.unknown().map_or(Value::Undefined, Value::Unknown), code);
        let id = self.wrap(wrapper, unread, code.place);
        if let Value::Function(closure) = function {
            self.zod.postponed.push((id, closure, code));
        }
        id
    }

    pub fn getter(&mut self, function: Value<'a>, code: &'a Unknown<'a>) -> Value<'a> {
        Value::Type(self.postpone(Wrapper::Getter, function, code))
    }

    pub(super) fn read_postponed(&mut self) {
        while let Some((id, closure, code)) = self.zod.postponed.pop() {
            let Some(result) = self.apply(closure, &[]) else { continue };
            let result = self.as_type(result, code);
            // Copies of the type share this stand-in, so it is the one to point at the result.
            if let Kind::Wrapped(_, stand_in) = self.zod.types[id].kind {
                self.zod.types[stand_in].kind = Kind::Wrapped(Wrapper::Getter, result);
            }
        }
    }

    /// `.shape`, `.options` and the other parts that a schema shows.
    pub fn member_of_type(&mut self, id: TypeId, key: &str, place: Place) -> Option<Value<'a>> {
        self.spend(self.zod.types[id].weight())?;
        match (self.zod.types[id].kind.clone(), key) {
            (Kind::Object(object), "shape") => self.shape_of(&object),
            (Kind::Array(items), "element") => Some(Value::Type(items)),
            (Kind::Record { keys, .. }, "keyType") | (Kind::Pipe(keys, _), "in") => Some(Value::Type(keys)),
            (Kind::Record { values, .. }, "valueType") | (Kind::Pipe(_, values), "out") => {
                Some(Value::Type(values))
            }
            (Kind::Union { options, .. }, "options") => {
                self.list(&options.into_iter().map(Value::Type).collect::<Vec<_>>())
            }
            (Kind::Listed { entries, .. }, "options" | "value" | "enum" | "Enum" | "Values") => {
                let entries = self.entries_of(&entries, place)?;
                match key {
                    "value" => Some(entries.first()?.value),
                    "options" => self.list(&entries.iter().map(|entry| entry.value).collect::<Vec<_>>()),
                    _ => self.object(&entries, &[]),
                }
            }
            (_, "description") => {
                let description = self.zod.types[id].annotations.text_of(key)?.to_owned();
                self.text(&description)
            }
            _ => None,
        }
    }
}
