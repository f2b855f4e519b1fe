//! Works back from a JSON Schema to the plainest Zod code that prints it.
//!
//! The schema has passed `printed::first_foreign`, so it has nothing that Zod would not print.

use std::net::Ipv4Addr;

use hashbrown::HashMap;

use super::input::literal_of;
use crate::gates::form::{Declared, Form, Union, default_of, format_of, keys_of, pattern_of, size_limits};
use crate::read::source::zod::types::{
    Check, Choice, Fallback, Field, Format, Judge, Kind, Object, RecordMode, Scalar, Test, Type, TypeId,
    Types, Wrapper,
};
use crate::read::source::zod::{ZodSchema, format_printed_as};
use crate::schema::format::{fields, is_date, is_digits, is_made_of, is_uuid};
use crate::schema::{Compiled, Draft, Items, Members, Node, NodeId, Pattern, Rule};
use crate::text::json::{self, Value, wtf8};

pub fn guess_types(schema: &Compiled) -> ZodSchema {
    let mut guess = Guess { schema, types: Types::default(), known: HashMap::new(), pending: Vec::new() };
    let root = guess.at(Compiled::ROOT);
    while let Some((id, declared)) = guess.pending.pop() {
        guess.types[id] = guess.work_out(declared);
    }
    guess.types.settle();
    ZodSchema { types: guess.types.into(), root, unread: Default::default() }
}

struct Guess<'s, 'a> {
    schema: &'s Compiled<'a>,
    types: Types,
    known: HashMap<Declared, TypeId>,
    /// The types that have an id and are still to be worked out. So a schema may refer to itself.
    pending: Vec<(TypeId, Declared)>,
}

impl Guess<'_, '_> {
    fn add(&mut self, kind: Kind) -> TypeId {
        self.types.add(Type::new(kind, Default::default()))
    }

    fn at(&mut self, node: NodeId) -> TypeId {
        self.type_of(Declared::at(self.schema, node))
    }

    fn at_or_any(&mut self, node: Option<NodeId>) -> TypeId {
        match node {
            Some(node) => self.at(node),
            None => self.add(Kind::Any),
        }
    }

    fn type_of(&mut self, declared: Declared) -> TypeId {
        // A reference needs no type of its own, unless it adds null.
        let declared = match declared.form(self.schema) {
            Form::Alias(target) if !is_nullable(&self.schema[declared.node]) => target,
            _ => declared,
        };
        if let Some(&id) = self.known.get(&declared) {
            return id;
        }
        let id = self.add(Kind::Any);
        self.known.insert(declared, id);
        self.pending.push((id, declared));
        id
    }

    /// A field or an item, which may be missing if it is optional or has a default.
    fn member(&mut self, node: NodeId, is_required: bool) -> TypeId {
        let id = self.at(node);
        match (is_required, default_of(self.schema, node)) {
            (false, _) => self.add(Kind::Wrapped(Wrapper::Optional, id)),
            (true, Some(_)) => self.add(Kind::Wrapped(Wrapper::Default(Fallback::default()), id)),
            (true, None) => id,
        }
    }

    fn work_out(&mut self, declared: Declared) -> Type {
        let node = &self.schema[declared.node];
        let scalar = |of| Kind::Scalar { of, coerces: false };
        let (kind, tests) = match declared.form(self.schema) {
            Form::Any => (Kind::Any, Vec::new()),
            Form::Never => (Kind::Never, Vec::new()),
            Form::Null => (Kind::Null, Vec::new()),
            Form::Boolean => (scalar(Scalar::Boolean), Vec::new()),
            Form::Integer => (scalar(Scalar::Number), number_tests(node, true)),
            Form::Number => (scalar(Scalar::Number), number_tests(node, false)),
            Form::String => (scalar(Scalar::String), string_tests(node)),
            Form::Listed(values) => {
                let entries =
                    values.listed_values().filter_map(literal_of).map(|value| (String::new(), value));
                (Kind::Listed { entries: entries.collect(), is_enum: true }, Vec::new())
            }
            Form::List(items) => {
                (Kind::Array(self.at_or_any(items)), Vec::from_iter(length(node, json::Kind::Array)))
            }
            Form::Tuple(items) => (self.tuple(node, items), Vec::new()),
            Form::Model(members) => (self.object(members), Vec::new()),
            Form::Map => (self.record(declared.node), Vec::new()),
            Form::Alias(target) => (Kind::Wrapped(Wrapper::Lazy, self.type_of(target)), Vec::new()),
            Form::Union(union) => (self.union(&union), Vec::new()),
            Form::Intersection(parts) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.at(part)).collect();
                (self.all_of(&parts), Vec::new())
            }
        };
        let guessed =
            |kind| Type { guessed_from: Some(declared.node), ..Type::new(kind, Default::default()) };
        let mut own = Type { checks: tests.into_iter().map(check).collect(), ..guessed(kind) };
        if let Kind::Scalar { of: Scalar::String, .. } = own.kind
            && let Some(more) = self.further_rules(node)
        {
            own = guessed(Kind::Intersection(self.types.add(own), more));
        }
        if is_nullable(node) { guessed(Kind::Wrapped(Wrapper::Nullable, self.types.add(own))) } else { own }
    }

    /// A string with several patterns has them in an `allOf`, and Zod 3's `.ip()` has its two formats in an `anyOf`.
    fn further_rules(&mut self, string: &Node) -> Option<TypeId> {
        let mut all = Vec::new();
        for rule in &string.rules {
            let (Rule::AllOf(parts) | Rule::Union(_, parts)) = rule else { continue };
            let parts =
                parts.iter().map(|&part| self.type_of(Declared::string_at(self.schema, part))).collect();
            match rule {
                Rule::AllOf(_) => all.extend(parts),
                _ => all.push(self.add(Kind::Union { options: parts, choice: Choice::First })),
            }
        }
        let kind = (!all.is_empty()).then(|| self.all_of(&all))?;
        Some(self.add(kind))
    }

    /// It halves the list, so that a long one does not nest deeply.
    fn all_of(&mut self, parts: &[TypeId]) -> Kind {
        match *parts {
            [] => Kind::Any,
            [only] => Kind::Wrapped(Wrapper::Lazy, only),
            [left, right] => Kind::Intersection(left, right),
            _ => {
                let (left, right) = parts.split_at(parts.len() / 2);
                let (left, right) = (self.all_of(left), self.all_of(right));
                Kind::Intersection(self.add(left), self.add(right))
            }
        }
    }

    fn tuple(&mut self, node: &Node, items: &Items) -> Kind {
        let (least, _) = size_limits(node, json::Kind::Array);
        let rest = items.rest.filter(|&rest| !self.schema[rest].is_never()).map(|rest| self.at(rest));
        let items = items.prefix.iter().enumerate().map(|(index, &item)| self.member(item, index < least));
        Kind::Tuple { items: items.collect(), rest }
    }

    /// `z.strictObject` is printed like `z.object`, so a key that is not allowed is taken to be dropped.
    fn object(&mut self, members: &Members) -> Kind {
        let fields = members.properties.iter().filter_map(|(name, field)| {
            let of = self.member(field.schema?, field.is_required);
            Some(Field { name: wtf8::lossy(name).into(), place: Default::default(), of })
        });
        let fields = fields.collect();
        let catchall =
            members.additional.filter(|&rest| !self.schema[rest].is_never()).map(|rest| self.at(rest));
        Kind::Object(Object { fields, catchall, gaps: Vec::new() })
    }

    fn record(&mut self, node: NodeId) -> Kind {
        let string = |tests: Vec<Test>| Type {
            checks: tests.into_iter().map(check).collect(),
            ..Type::new(Kind::Scalar { of: Scalar::String, coerces: false }, Default::default())
        };
        let members = self.schema[node].members();
        if let Some(members) = members.filter(|members| !members.patterns.is_empty()) {
            let each = members.patterns.iter().map(|(pattern, values)| {
                let (keys, values) = (self.types.add(string(vec![matching(pattern)])), self.at(*values));
                self.add(Kind::Record { keys, values, mode: RecordMode::Loose })
            });
            let records: Vec<_> = each.collect();
            return self.all_of(&records);
        }
        let keys = match keys_of(self.schema, node) {
            Some(keys) => self.type_of(keys),
            None => self.types.add(string(Vec::new())),
        };
        let values = match members.and_then(|members| members.additional) {
            Some(values) => self.member(values, true),
            None => self.add(Kind::Any),
        };
        // `z.record` of an enum requires each of its keys, and `z.partialRecord` none.
        let requires_keys = members.is_some_and(|members| members.required_count > 0);
        Kind::Record {
            keys,
            values,
            mode: if requires_keys { RecordMode::Exhaustive } else { RecordMode::Partial },
        }
    }

    fn union(&mut self, union: &Union) -> Kind {
        let options: Vec<_> = union.options.iter().map(|&option| self.type_of(option)).collect();
        let choice = match discriminating_key(self.schema, union) {
            Some(key) => Choice::ByKey(wtf8::lossy(key).into()),
            None if union.is_exclusive => Choice::Only,
            None => Choice::First,
        };
        match options[..] {
            _ if !union.is_nullable => Kind::Union { options, choice },
            [only] => Kind::Wrapped(Wrapper::Nullable, only),
            _ => Kind::Wrapped(Wrapper::Nullable, self.add(Kind::Union { options, choice })),
        }
    }
}

/// OpenAI's printer for Zod 3 writes this beside an `enum` or a reference too, where the specification ignores it.
fn is_nullable(node: &Node) -> bool {
    node.source.get("nullable").and_then(Value::boolean) == Some(true)
}

/// Zod 4 prints a discriminated union as `oneOf`. The printers for draft 7 write `anyOf`, as for any other.
fn discriminating_key<'a>(schema: &Compiled<'a>, union: &Union) -> Option<&'a [u8]> {
    /// A tag is nearly always among the first fields, and each one tried costs a look at every option.
    const MOST_KEYS: usize = 8;
    /// How many of an option's tags are compared with those of the others.
    const MOST_TAGS: usize = 8;
    if union.options.len() < 2 || !union.is_exclusive && schema.draft() > Draft::V7 {
        return None;
    }
    let form = |declared: Declared| declared.resolved(schema).form(schema);
    let Form::Model(first) = form(union.options[0]) else { return None };
    let is_listed = |node| matches!(form(Declared::at(schema, node)), Form::Listed(_));
    let keys =
        first.properties.iter().filter(|(_, field)| field.is_required && field.schema.is_some_and(is_listed));
    keys.map(|(key, _)| key).take(MOST_KEYS).find(|key| {
        let mut owners = HashMap::new();
        union.tags(schema, key).is_some_and(|all| {
            all.iter().all(|tags| {
                let mut values = tags.values.listed_values().take(MOST_TAGS);
                values.all(|tag| *owners.entry(tag.to_json()).or_insert(tags.option) == tags.option)
            })
        })
    })
}

fn check(test: Test) -> Check {
    Check::new(test, Default::default())
}

/// The order of the user's checks is not printed. It is taken to be `.int().min().max().multipleOf()`.
fn number_tests(node: &Node, is_integer: bool) -> Vec<Test> {
    // Zod 3 has no limit on an integer's size, and does not print one.
    let integer = match node.rules.iter().any(|rule| matches!(rule, Rule::Bound { .. })) {
        true => Test::NumberFormat { least: f64::MIN, most: f64::MAX, is_integer },
        false => Test::Whole,
    };
    let others = node.rules.iter().rev().filter_map(|rule| match *rule {
        Rule::Bound { double, is_upper, is_exclusive, .. } => {
            Some(Test::Bound { limit: double, is_upper, is_exclusive })
        }
        Rule::MultipleOf(written, _) => Some(Test::MultipleOf(written.number()?.to_f64())),
        _ => None,
    });
    is_integer.then_some(integer).into_iter().chain(others).collect()
}

fn length(node: &Node, of: json::Kind) -> Option<Test> {
    let (least, most) = size_limits(node, of);
    (least > 0 || most < usize::MAX).then_some(Test::Length { least: Some(least), most: Some(most) })
}

/// A format comes first, then the length, and then any other pattern.
fn string_tests(node: &Node) -> Vec<Test> {
    let mut pattern = pattern_of(node);
    let format = format_of(node).and_then(|keyword| {
        let known = format_printed_as(keyword);
        let judge = match (&known, keyword, pattern) {
            (Some(known), "uri", _) => known.judge.clone(),
            (Some(known), "ipv6", _) => {
                pattern = None;
                known.judge.clone()
            }
            // Zod 4 prints the pattern that it checks.
            (Some(_), _, Some(_)) => Judge::PatternInSchema(pattern.take()?.written.to_text().into()),
            (None, _, Some(_)) => return None,
            (_, _, None) => zod_3_format(keyword).map_or(Judge::Unknown, Judge::Function),
        };
        let complaint = known.map(|known| known.complaint).unwrap_or_default();
        Some(Test::Format(Box::new(Format {
            keyword: Some(keyword.into()),
            pattern: None,
            judge,
            complaint,
        })))
    });
    [format, length(node, json::Kind::String), pattern.map(matching)].into_iter().flatten().collect()
}

fn matching(pattern: &Pattern) -> Test {
    let source = pattern.written.to_text();
    let complaint = format!("Invalid string: must match pattern /{source}/");
    Test::Format(Box::new(Format {
        keyword: None,
        pattern: None,
        judge: Judge::PatternInSchema(source.into()),
        complaint,
    }))
}

/// Zod 3's printers give a format with no pattern. It is taken to have no options, so a time has no offset.
fn zod_3_format(keyword: &str) -> Option<fn(&str) -> bool> {
    Some(match keyword {
        "date" => is_date,
        "time" => is_local_time,
        "date-time" => |text| {
            let parts = text.strip_suffix('Z').and_then(|text| text.split_once('T'));
            parts.is_some_and(|(date, time)| is_date(date) && is_local_time(time))
        },
        "email" => is_email,
        "uuid" => is_uuid,
        "ipv4" => |text| text.parse::<Ipv4Addr>().is_ok(),
        _ => return None,
    })
}

fn is_local_time(text: &str) -> bool {
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "0"));
    matches!(fields(text, ':', [2, 2]), Some([..24, ..60]))
        || matches!(fields(clock, ':', [2, 2, 2]), Some([..24, ..60, ..60])) && is_digits(fraction)
}

fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.split_once('@') else { return false };
    let Some((labels, last)) = domain.rsplit_once('.') else { return false };
    local.split('.').all(|atom| !atom.is_empty() && is_made_of(atom, "_'+-"))
        && !local.ends_with('\'')
        && labels.split('.').all(|label| label.starts_with(|c| c != '-') && is_made_of(label, "-"))
        && last.len() > 1
        && last.chars().all(|c| c.is_ascii_alphabetic())
}
