//! The table of Zod's functions, such as `z.string` and `z.union`.

use hashbrown::HashSet;

use super::build::Call;
use super::checks::{self, Subject};

use super::types::{Choice, Kind, RecordMode, Scalar, Test, Type, TypeId, Wrapper};
use crate::limits;
use crate::order::Order;
use crate::read::source::Reach;
use crate::read::source::javascript::{Entry, Evaluator, Literal, Place, Regex, Value, escape};

/// Functions that do what the method of the same name does to their first argument.
#[rustfmt::skip]
const ALSO_METHODS: [&str; 19] = [
    "array", "catch", "catchall", "deepPartial", "exactOptional", "extend", "keyof", "nonoptional", "nullable",
    "nullish", "omit", "optional", "partial", "pick", "pipe", "prefault", "readonly", "required", "safeExtend",
];

/// Functions whose result is no schema.
#[rustfmt::skip]
const UTILITIES: [&str; 12] = [
    "config", "flattenError", "formatError", "getErrorMap", "globalRegistry.add", "parse", "prettifyError", "registry",
    "safeParse", "setErrorMap", "toJSONSchema", "treeifyError",
];

fn scalar(of: Scalar, coerces: bool) -> Kind {
    Kind::Scalar { of, coerces }
}

impl<'a> Evaluator<'a> {
    pub(super) fn call_function(&mut self, call: Call<'a, '_>) -> Option<Value<'a>> {
        if UTILITIES.contains(&call.name) {
            return None;
        }
        let place = call.place();
        let id = if let (true, [first, arguments @ ..]) = (ALSO_METHODS.contains(&call.name), call.arguments)
        {
            let receiver = self.as_type(*first, call.whole);
            self.call_on_type(receiver, Call { arguments, ..call })?
        } else if let Some(id) = self.composite(call) {
            id
        } else if let Some((kind, options)) = self.construct(call) {
            self.add(Type { message: call.message(options), ..Type::new(kind, place) })
        } else if let Some((of, check)) = checks::as_type(call) {
            self.add(Type {
                message: call.message(0),
                checks: vec![check],
                ..Type::new(scalar(of, false), place)
            })
        } else if let Some(check) = checks::named(call, Subject::Unknown) {
            self.zod.checks.push(check);
            return Some(Value::Check(self.zod.checks.len() - 1));
        } else {
            self.add_kind(Kind::Unread(call.gap(Reach::MayRefuse)), place)
        };
        Some(Value::Type(id))
    }

    /// The kind, and the index of the argument that may give a message.
    fn construct(&mut self, call: Call<'a, '_>) -> Option<(Kind, usize)> {
        let (first, second) = (call.argument(0), call.argument(1));
        let coerces =
            call.name.starts_with("coerce.") || first.get("coerce").and_then(Value::boolean) == Some(true);
        let union = |options, choice| Kind::Union { options, choice };
        Some(match call.name {
            "string" | "coerce.string" => (scalar(Scalar::String, coerces), 0),
            "number" | "coerce.number" => (scalar(Scalar::Number, coerces), 0),
            "boolean" | "coerce.boolean" => (scalar(Scalar::Boolean, coerces), 0),
            "date" | "coerce.date" => (scalar(Scalar::Date, coerces), 0),
            "bigint" | "coerce.bigint" => (scalar(Scalar::BigInt, coerces), 0),
            "any" | "unknown" => (Kind::Any, 0),
            "custom" if call.arguments.is_empty() => (Kind::Any, 0),
            "custom" => (Kind::Unread(call.not_run(Reach::MayRefuse)), 1),
            "transform" => (Kind::Transform(call.not_run(Reach::MayRefuse)), 1),
            "never" => (Kind::Never, 0),
            "null" => (Kind::Null, 0),
            "undefined" | "void" => (Kind::Undefined, 0),
            "file" => (Kind::NotJson("file"), 0),
            "function" => (Kind::NotJson("function"), 1),
            "map" => (Kind::NotJson("map"), 2),
            "nan" => (Kind::NotJson("NaN"), 0),
            "set" => (Kind::NotJson("set"), 1),
            "symbol" => (Kind::NotJson("symbol"), 0),
            "literal" if matches!(call.arguments, [Value::Undefined, ..]) => (Kind::Undefined, 1),
            "literal" => (listed(first.list().unwrap_or(&[first]), false)?, 1),
            "enum" | "nativeEnum" => (enumeration(first)?, 1),
            "templateLiteral" => (Kind::TemplateLiteral(self.template_pattern(first.list()?)?), 1),
            "object" | "strictObject" | "looseObject" => (self.object_kind(call), 1),
            "union" => (union(self.each_type(first, call)?, Choice::First), 1),
            "xor" => (union(self.each_type(first, call)?, Choice::Only), 1),
            "discriminatedUnion" if call.argument(2).get("unionFallback").is_none() => {
                (union(self.each_type(second, call)?, Choice::ByKey(first.text()?.into())), 2)
            }
            "intersection" => {
                (Kind::Intersection(self.as_type(first, call.whole), self.as_type(second, call.whole)), 2)
            }
            "pipeline" => (Kind::Pipe(self.as_type(first, call.whole), self.as_type(second, call.whole)), 2),
            "tuple" => {
                let rest = is_schema(second).then(|| self.as_type(second, call.whole));
                (Kind::Tuple { items: self.each_type(first, call)?, rest }, 1 + usize::from(rest.is_some()))
            }
            "record" => self.record(call, RecordMode::Exhaustive),
            "partialRecord" => self.record(call, RecordMode::Partial),
            "looseRecord" => self.record(call, RecordMode::Loose),
            _ => return None,
        })
    }

    /// The functions that make more than one type.
    fn composite(&mut self, call: Call<'a, '_>) -> Option<TypeId> {
        let place = call.place();
        let optional = |of| (Wrapper::Optional, scalar(of, false));
        let (wrapper, inner) = match call.name {
            "lazy" => return Some(self.postpone(Wrapper::Lazy, call.argument(0), call.whole)),
            "json" => return Some(self.any_json(place)),
            "preprocess" => {
                let function = self.add_kind(Kind::Transform(call.not_run(Reach::MayConvert)), place);
                let schema = self.as_type(call.argument(1), call.whole);
                return Some(self.add_kind(Kind::Pipe(function, schema), place));
            }
            "codec" => {
                let schema = self.as_type(call.argument(0), call.whole);
                return Some(self.transformed(schema, Call { first_name: None, ..call }));
            }
            "stringbool" => {
                let string = self.add_kind(scalar(Scalar::String, false), place);
                return Some(self.transformed(string, call));
            }
            "ostring" => optional(Scalar::String),
            "onumber" => optional(Scalar::Number),
            "oboolean" => optional(Scalar::Boolean),
            _ => return None,
        };
        let inner = self.add_kind(inner, place);
        Some(self.wrap(wrapper, inner, place))
    }

    pub(super) fn transformed(&mut self, schema: TypeId, call: Call) -> TypeId {
        let function = self.add_kind(Kind::Transform(call.not_run(Reach::MayRefuse)), call.place());
        self.add_kind(Kind::Pipe(schema, function), call.place())
    }

    fn each_type(&mut self, list: Value<'a>, call: Call) -> Option<Vec<TypeId>> {
        Some(list.list()?.iter().map(|&item| self.as_type(item, call.whole)).collect())
    }

    /// Zod 3 gives only the values' type.
    fn record(&mut self, call: Call<'a, '_>, mode: RecordMode) -> (Kind, usize) {
        let has_keys = is_schema(call.argument(1));
        let keys = match has_keys {
            true => self.as_type(call.argument(0), call.whole),
            false => self.add_kind(scalar(Scalar::String, false), call.place()),
        };
        let values = self.as_type(call.argument(has_keys.into()), call.whole);
        (Kind::Record { keys, values, mode }, 1 + usize::from(has_keys))
    }

    fn any_json(&mut self, place: Place) -> TypeId {
        let json = self.add_kind(Kind::Any, place);
        let [string, keys, number, boolean] =
            [Scalar::String, Scalar::String, Scalar::Number, Scalar::Boolean]
                .map(|of| self.add_kind(scalar(of, false), place));
        let others = [
            Kind::Null,
            Kind::Array(json),
            Kind::Record { keys, values: json, mode: RecordMode::Exhaustive },
        ];
        let options = [[string, number, boolean], others.map(|kind| self.add_kind(kind, place))].concat();
        let union = self.add_kind(Kind::Union { options, choice: Choice::First }, place);
        self.zod.types[json].kind = Kind::Wrapped(Wrapper::Lazy, union);
        json
    }

    fn template_pattern(&mut self, parts: &[Value]) -> Option<Regex> {
        let mut pattern = String::from("^");
        for part in parts {
            let part = match part.type_id() {
                Some(id) => self.pattern_of_part(id, 0)?,
                None => escape(&part.literal()?.to_text()),
            };
            self.spend_on_text(part.len())?;
            pattern.push_str(&part);
        }
        Some(Regex::new(&(pattern + "$"), ""))
    }

    /// What a type matches within a template literal, without anchors.
    fn pattern_of_part(&mut self, id: TypeId, depth: usize) -> Option<String> {
        self.spend(1 + self.zod.types[id].weight()).filter(|()| depth < limits::SOURCE_NESTING)?;
        let Type { kind, checks, .. } = self.zod.types[id].clone();
        let unanchored = |regex: &Regex| {
            let source = regex.source.strip_prefix('^').unwrap_or(&regex.source);
            source.strip_suffix('$').unwrap_or(source).to_owned()
        };
        let own_pattern = checks.iter().rev().find_map(|check| match &check.test {
            Test::Format(format) => format.pattern.as_ref().map(unanchored),
            _ => None,
        });
        let is_integer =
            checks.iter().any(|check| matches!(check.test, Test::NumberFormat { is_integer: true, .. }));
        Some(match kind {
            Kind::Scalar { of: Scalar::String, .. } => own_pattern.unwrap_or_else(|| {
                let (least, most) = super::keywords::length_limits(&checks);
                let most = most.map(|(most, _)| most.to_string()).unwrap_or_default();
                format!(r"[\s\S]{{{},{most}}}", least.map_or(0, |(least, _)| least))
            }),
            Kind::Scalar { of: Scalar::Number, .. } if is_integer => r"-?\d+".into(),
            Kind::Scalar { of: Scalar::Number, .. } => r"-?\d+(?:\.\d+)?".into(),
            Kind::Scalar { of: Scalar::Boolean, .. } => "(?:true|false)".into(),
            Kind::Null => "null".into(),
            Kind::TemplateLiteral(regex) => unanchored(&regex),
            Kind::Listed { entries, .. } if !entries.is_empty() => {
                format!(
                    "({})",
                    entries.iter().map(|(_, value)| escape(&value.to_text())).collect::<Vec<_>>().join("|")
                )
            }
            Kind::Union { options, .. } => {
                let each = options.iter().map(|&option| self.pattern_of_part(option, depth + 1));
                format!("({})", each.collect::<Option<Vec<_>>>()?.join("|"))
            }
            Kind::Wrapped(Wrapper::Optional, inner) => {
                format!("({})?", self.pattern_of_part(inner, depth + 1)?)
            }
            Kind::Wrapped(Wrapper::Nullable, inner) => {
                format!("({}|null)", self.pattern_of_part(inner, depth + 1)?)
            }
            _ => return None,
        })
    }

    /// An enum's entries as the code sees them.
    pub(super) fn entries_of(
        &mut self,
        entries: &[(String, Literal)],
        place: Place,
    ) -> Option<Vec<Entry<'a>>> {
        let each = entries.iter().map(|(key, literal)| {
            let value = match literal {
                Literal::Null => Value::Null,
                Literal::Boolean(boolean) => Value::Boolean(*boolean),
                Literal::Number(number) => Value::Number(*number),
                Literal::Text(text) => self.text(text)?,
            };
            Some(Entry { key: self.text(key)?.text()?, place, value })
        });
        each.collect()
    }
}

fn is_schema(value: Value) -> bool {
    matches!(value, Value::Type(_) | Value::Unknown(_))
}

/// An enum's values are the keys of an object: each is there once, and indexes go first.
pub(super) fn listed(values: &[Value], is_enum: bool) -> Option<Kind> {
    let named = |value: &Value| value.literal().map(|literal| (literal.to_text(), literal));
    let mut entries: Vec<_> = values.iter().map(named).collect::<Option<_>>()?;
    if is_enum {
        let mut seen = HashSet::new();
        entries.retain(|(name, _)| seen.insert(name.clone()));
        entries.order_by_key(|(name, _)| Entry::rank(name));
    }
    Some(Kind::Listed { entries, is_enum })
}

fn enumeration(values: Value) -> Option<Kind> {
    if let Some(values) = values.list() {
        // Zod makes `{ 1: 1 }` of the number `1`, and takes that for an entry that leads back to a name.
        let names: Vec<_> = values.iter().copied().filter(|value| value.number().is_none()).collect();
        return listed(&names, true);
    }
    let entries =
        values.enum_members()?.into_iter().map(|entry| Some((entry.key.into(), entry.value.literal()?)));
    Some(Kind::Listed { entries: entries.collect::<Option<_>>()?, is_enum: true })
}
