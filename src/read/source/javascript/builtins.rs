//! Members and methods of JavaScript's own values, as far as people use them to put schemas together.

use oxc_span::Span;

use super::{Entry, Evaluator, LARGEST_SAFE_INTEGER, Place, Scope, Value, trim};
use crate::limits;
use crate::read::source::zod;
use crate::text::tree::Json;

impl<'a> Evaluator<'a> {
    /// `object.key`. Nothing if it cannot be known.
    #[inline(never)]
    pub fn member(
        &mut self,
        object: Value<'a>,
        key: &'a str,
        span: Span,
        scope: Scope<'a>,
    ) -> Option<Value<'a>> {
        Some(match (object, key) {
            (Value::Unknown(_), _) => object,
            (Value::Zod(path), _) => zod::member_of_namespace(path, key, self.allocator),
            (Value::Type(id), _) => self.member_of_type(id, key, self.place(span, scope))?,
            (Value::Module(module), _) => self.exported(module, key)?,
            (Value::Object(members), _) => {
                self.spend_on_text(members.entries.len())?;
                let missing =
                    members.unknowns.first().map_or(Value::Undefined, |unknown| Value::Unknown(unknown));
                object.get(key).unwrap_or(missing)
            }
            (Value::List(items), "length") => Value::Number(items.len() as f64),
            (Value::List(items), _) => *items.get(key.parse::<usize>().ok()?)?,
            (Value::Regex { .. }, "source") => self.text(&object.regex()?.source)?,
            (Value::Global("Number"), "MAX_SAFE_INTEGER") => Value::Number(LARGEST_SAFE_INTEGER),
            (Value::Global("Number"), "MIN_SAFE_INTEGER") => Value::Number(-LARGEST_SAFE_INTEGER),
            (Value::Global("Number"), "MAX_VALUE") => Value::Number(f64::MAX),
            (Value::Global("Number"), "EPSILON") => Value::Number(f64::EPSILON),
            (Value::Global("Math"), "PI") => Value::Number(std::f64::consts::PI),
            _ => return None,
        })
    }

    /// `Object.keys(…)`, or with an empty `method`, `RegExp(…)`.
    #[inline(never)]
    pub(super) fn call_global(
        &mut self,
        global: &str,
        method: &str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Option<Value<'a>> {
        match (global, method, arguments) {
            ("Object" | "RegExp", _, &[unknown @ Value::Unknown(_), ..]) => Some(unknown),
            ("Object", "freeze", &[value]) => Some(value),
            ("Object", "keys", [object]) => {
                self.list(&object.entries()?.iter().map(|entry| Value::Text(entry.key)).collect::<Vec<_>>())
            }
            ("Object", "values", [object]) => {
                self.list(&object.entries()?.iter().map(|entry| entry.value).collect::<Vec<_>>())
            }
            ("Object", "fromEntries", [Value::List(pairs)]) => {
                let entry = |pair: &Value<'a>| {
                    let &[key, value] = pair.list()? else { return None };
                    Some(Entry { key: self.key_of(key)?, place, value })
                };
                let entries: Option<Vec<_>> = pairs.iter().map(entry).collect();
                self.object(&entries?, &[])
            }
            ("Array", "from", &[list @ Value::List(_)]) => Some(list),
            ("RegExp", "", &[Value::Text(pattern)]) => Some(Value::Regex { pattern, flags: "" }),
            ("RegExp", "", &[Value::Text(pattern), Value::Text(flags)]) => {
                Some(Value::Regex { pattern, flags })
            }
            ("require", "", [Value::Text(path)]) if path.starts_with("zod") => self.import(path, None, place),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn call_method(
        &mut self,
        receiver: Value<'a>,
        method: &str,
        arguments: &[Value<'a>],
    ) -> Option<Value<'a>> {
        match (receiver, method, arguments) {
            (Value::Text(text), "trim", []) => Some(Value::Text(trim(text))),
            (Value::Text(text), "toLowerCase", []) => self.text(&text.to_lowercase()),
            (Value::Text(text), "toUpperCase", []) => self.text(&text.to_uppercase()),
            (Value::List(items), "filter", [Value::Function(closure)]) => {
                let mut kept = Vec::new();
                for (index, &item) in (0..).zip(items) {
                    let verdict = self.apply(closure, &[item, Value::Number(index.into()), receiver])?;
                    kept.extend(verdict.is_truthy()?.then_some(item));
                }
                self.list(&kept)
            }
            (Value::List(items), "concat", [Value::List(more)]) => self.list(&[items, more].concat()),
            (Value::List(items), "join", [] | [Value::Text(_)]) => {
                let separator = arguments.first().and_then(|separator| separator.text()).unwrap_or(",");
                self.spend_on_text(separator.len().saturating_mul(items.len()))?;
                let texts: Option<Vec<_>> = items.iter().map(|&item| self.stringified(item)).collect();
                self.text(&texts?.join(separator))
            }
            (Value::List(items), "map", [Value::Function(closure)]) => {
                let each = (0..).zip(items).map(|(index, &item)| {
                    self.apply(closure, &[item, Value::Number(index.into()), receiver])
                });
                let mapped: Option<Vec<_>> = each.collect();
                self.list(&mapped?)
            }
            _ => None,
        }
    }

    /// As `String(value)`, for a string, a number or a boolean.
    pub(super) fn stringified(&mut self, value: Value) -> Option<String> {
        let text = value.literal()?.to_text();
        self.spend_on_text(text.len()).map(|()| text)
    }

    /// As `JSON.stringify` would have it. Nothing if any part is unknown.
    pub fn json(&mut self, value: Value, depth: usize) -> Option<Json<'static>> {
        /// A node of the tree takes about as much memory as this many other steps.
        const STEPS_PER_NODE: usize = 3;
        self.spend(STEPS_PER_NODE)?;
        self.spend_on_text(value.text().map_or(0, str::len)).filter(|()| depth < limits::SOURCE_NESTING)?;
        Some(match value {
            Value::Number(number) if !number.is_finite() => Json::null(),
            Value::List(items) => {
                Json::array(items.iter().map(|&item| self.json(item, depth + 1)).collect::<Option<_>>()?)
            }
            Value::Object(_) => {
                let mut object = Json::object();
                for entry in value.entries()?.iter().filter(|entry| !matches!(entry.value, Value::Undefined))
                {
                    self.spend_on_text(entry.key.len())?;
                    object.push(entry.key, self.json(entry.value, depth + 1)?);
                }
                object
            }
            _ => value.literal()?.to_json(),
        })
    }
}
