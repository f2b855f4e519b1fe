//! Prints a type as `z.toJSONSchema(type, { io: "input" })` does.
//!
//! Zod throws on what JSON cannot hold. Here a date is a `date-time` string, and the rest is any value.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::types::{Choice, Gap, Kind, Literal, Object, RecordMode, Scalar, Type, TypeId, Types, Wrapper};
use super::{ZodSchema, keywords, simplify};
use crate::limits::{self, Limit};
use crate::read::source::javascript::schema::{address, any_of, constant, document, never, one_of_values};
use crate::read::source::javascript::{placed, range};
use crate::read::source::{Reach, Schemas, Unread, UnreadPlaces, past_limit};
use crate::schema::Unreadable;

use crate::text::tree::{Json, distinct};

type Printed = Result<Json<'static>, Limit>;

/// The keywords whose values a copy of a type, as `.describe()` makes one, shares with the original.
#[rustfmt::skip]
const HOLDING_PARTS: [&str; 9] = [
    "additionalProperties", "anyOf", "items", "oneOf", "patternProperties", "prefixItems", "properties",
    "propertyNames", "type",
];

pub fn schemas(types: &Arc<Types>, root: TypeId) -> Result<Schemas, Unreadable> {
    let mut printer = Printer::new(types, root).map_err(past_limit)?;
    let printed = printer.document().map_err(past_limit)?;
    (printer.marks, printer.spent) = (Some(UnreadPlaces::default()), 0);
    let checked = printer.document().map_err(past_limit)?;
    let unread = printer.marks.unwrap_or_default();
    let zod = Some(ZodSchema { types: types.clone(), root, unread: unread.clone() });
    Ok(Schemas { printed, checked, unread, zod })
}

struct Printer<'t> {
    types: &'t Types,
    root: TypeId,
    /// The types that are printed once and referred to: the root, those with an `id`, and those that contain themselves.
    references: HashMap<TypeId, Json<'static>>,
    /// Those under `$defs`, with their names.
    definitions: Vec<(String, TypeId)>,
    /// Present while the schema with the marks of unread places is printed.
    marks: Option<UnreadPlaces>,
    /// Parts are printed as `{}`, to compare only a type's own keywords.
    is_shallow: bool,
    depth: usize,
    spent: usize,
}

/// Zod's first pass, which finds the types that contain themselves. Its order gives them their numbers.
#[derive(Default)]
struct Survey {
    order: Vec<TypeId>,
    seen: HashSet<TypeId>,
    path: Vec<TypeId>,
    cycles: HashSet<TypeId>,
}

impl Survey {
    fn visit(&mut self, types: &Types, id: TypeId) -> Result<(), Limit> {
        let id = types.past_getters(id);
        if !self.seen.insert(id) {
            self.cycles.extend(self.path.contains(&id).then_some(id));
            return Ok(());
        }
        if self.path.len() == limits::NESTING {
            return Err(Limit::Nesting(limits::NESTING));
        }
        self.order.push(id);
        self.path.push(id);
        let parts = shown_inner(types, id).map_or_else(|| types[id].kind.parts(), |inner| vec![inner]);
        for part in parts.into_iter().chain(types[id].parent) {
            self.visit(types, part)?;
        }
        self.path.pop();
        Ok(())
    }
}

/// The type whose schema a wrapper shows as its own.
fn shown_inner(types: &Types, id: TypeId) -> Option<TypeId> {
    let inner = match types[id].kind {
        Kind::Wrapped(Wrapper::Nullable, _) => return None,
        Kind::Pipe(from, to) if matches!(types[from].kind, Kind::Transform(_)) => to,
        Kind::Wrapped(_, inner) | Kind::Pipe(inner, _) => inner,
        _ => return None,
    };
    Some(types.past_getters(inner))
}

impl<'t> Printer<'t> {
    fn new(types: &'t Types, root: TypeId) -> Result<Self, Limit> {
        let (root, mut survey) = (types.past_getters(root), Survey::default());
        survey.visit(types, root)?;
        let (mut references, mut definitions) = (HashMap::from([(root, Json::string("#"))]), Vec::new());
        let (mut numbers, mut taken) = (0.., HashSet::new());
        for id in survey.order {
            let name = match &types[id].id {
                Some(name) if taken.insert(name) => name.clone(),
                _ if id == root || !survey.cycles.contains(&id) => continue,
                _ => format!("__schema{}", numbers.next().unwrap_or_default()),
            };
            references.insert(id, address(&name));
            definitions.push((name, id));
        }
        Ok(Printer {
            types,
            root,
            references,
            definitions,
            marks: None,
            is_shallow: false,
            depth: 0,
            spent: 0,
        })
    }

    fn document(&mut self) -> Printed {
        let root =
            if self.types[self.root].id.is_some() { self.schema(self.root)? } else { self.body(self.root)? };

        let mut definitions = Json::object();
        for (name, id) in self.definitions.clone() {
            definitions.push(&name, self.body(id)?);
        }
        Ok(document(root, definitions))
    }

    fn spend(&mut self, nodes: usize) -> Result<(), Limit> {
        self.spent += nodes;
        if self.spent > limits::SOURCE_NODES { Err(Limit::SchemaNodes(limits::SOURCE_NODES)) } else { Ok(()) }
    }

    fn part(&mut self, id: TypeId) -> Printed {
        if self.is_shallow { Ok(Json::object()) } else { self.schema(id) }
    }

    fn parts(&mut self, ids: &[TypeId]) -> Result<Vec<Json<'static>>, Limit> {
        ids.iter().map(|&id| self.part(id)).collect()
    }

    fn schema(&mut self, id: TypeId) -> Printed {
        let id = self.types.past_getters(id);
        match self.references.get(&id) {
            Some(reference) => {
                Ok(placed(Json::object().with("$ref", reference.clone()), self.types[id].place))
            }
            None => self.body(id),
        }
    }

    /// The schema of a type itself, even one that is referred to.
    fn body(&mut self, id: TypeId) -> Printed {
        let own = &self.types[id];
        self.spend(1 + own.weight())?;
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Limit::Nesting(limits::NESTING));
        }
        let parent = own.parent.filter(|parent| self.references.contains_key(parent));
        let inner = shown_inner(self.types, id);
        let mut schema = match inner {
            Some(inner) => self.schema(inner)?,
            None => placed(self.structure(own)?, own.place),
        };
        annotate(&mut schema, own);
        let referred = inner.filter(|inner| self.references.contains_key(inner));
        // A lazy type may be nothing but itself.
        for target in referred.into_iter().chain(parent).filter(|&target| target != id) {
            self.drop_repeats(&mut schema, target)?;
        }
        let mut ancestors = std::iter::successors(own.parent, |&ancestor| self.types[ancestor].parent);
        if let Some(reference) = ancestors.find_map(|ancestor| self.references.get(&ancestor)) {
            schema.set("$ref", reference.clone());
        }
        self.depth -= 1;
        // No string is a `Date` object, whatever its format.
        if self.marks.is_some() && matches!(own.kind, Kind::Scalar { of: Scalar::Date, coerces: false }) {
            schema.remove("format");
        }
        self.mark_gaps(&mut schema, id)?;
        Ok(schema)
    }

    /// Beside a reference, Zod leaves out the keywords that its target has too.
    #[inline(never)]
    fn drop_repeats(&mut self, schema: &mut Json<'static>, target: TypeId) -> Result<(), Limit> {
        if schema.children.iter().all(|keyword| keyword.name == "$ref") {
            return Ok(());
        }
        let was_shallow = std::mem::replace(&mut self.is_shallow, true);
        let target = self.body(target)?;
        self.is_shallow = was_shallow;
        // A copy has the same parts as the type that it was made from. Zod repeats those of an intersection.
        let has_parts = !target.has_any(&["$ref", "allOf"]);
        let is_repeat = |keyword: &Json| {
            has_parts && HOLDING_PARTS.contains(&&*keyword.name) && keyword.is_container()
                || target.get(&keyword.name).is_some_and(|theirs| theirs.equals(keyword))
        };
        schema.children.retain(|keyword| matches!(&*keyword.name, "$ref" | "allOf") || !is_repeat(keyword));
        Ok(())
    }

    /// Marks the type's unread places, and those on the side of a pipe that is not printed.
    #[inline(never)]
    fn mark_gaps(&mut self, schema: &mut Json<'static>, id: TypeId) -> Result<(), Limit> {
        let types = self.types;
        let Some(marks) = self.marks.as_mut() else { return Ok(()) };
        let mut mark = |gap: &Gap| marks.mark(schema, Unread::clone(gap));
        types[id].gaps().for_each(&mut mark);
        if let Kind::Union { options, choice: Choice::ByKey(key) } = &types[id].kind {
            let mut work = 0;
            if let Some(fault) = types.fault_in_tags(options, key, &mut work) {
                let finding = format!("Zod 4 throws on a discriminated union, since {fault}");
                mark(&Unread::at_run_time(Reach::EveryAnswer, finding, range(types[id].place)).into());
            }
            return self.spend(work / 4);
        }
        let Kind::Pipe(from, to) = types[id].kind else { return Ok(()) };
        let hidden = if matches!(types[from].kind, Kind::Transform(_)) { from } else { to };
        let (mut pending, mut seen) = (vec![hidden], HashSet::new());
        while let Some(hidden) = pending.pop() {
            types[hidden].gaps().for_each(&mut mark);
            pending.extend(types[hidden].kind.parts().into_iter().filter(|&part| seen.insert(part)));
        }
        self.spend(seen.len())
    }

    #[inline(never)]
    fn structure(&mut self, own: &Type) -> Printed {
        let mut schema = match &own.kind {
            Kind::Array(items) => Json::of_type("array").with("items", self.part(*items)?),
            Kind::Tuple { items, rest } => self.tuple(items, *rest)?,
            Kind::Object(object) => return self.object(object),
            &Kind::Record { keys, values, mode } => return self.record(keys, values, mode),
            Kind::Union { options, choice } => return self.union(options, choice),
            &Kind::Intersection(left, right) => return self.intersection(left, right),
            Kind::Wrapped(_, inner) => {
                return Ok(any_of(vec![self.part(*inner)?, Json::of_type("null")]));
            }
            _ => return Ok(leaf(own)),
        };
        keywords::add_lengths(&mut schema, &own.checks, "Items");
        Ok(schema)
    }

    #[inline(never)]
    fn union(&mut self, options: &[TypeId], choice: &Choice) -> Printed {
        // An unread option takes every value, so in a `oneOf` it would fail each value that another option takes.
        let is_unread = |&option: &TypeId| match &self.types[option].kind {
            Kind::Object(object) => !object.gaps.is_empty(),
            kind => matches!(kind, Kind::Unread(_)),
        };
        let is_exclusive = *choice != Choice::First && !options.iter().any(is_unread);
        let options = self.parts(options)?;
        Ok(if is_exclusive { Json::object().with("oneOf", Json::array(options)) } else { any_of(options) })
    }

    #[inline(never)]
    fn tuple(&mut self, items: &[TypeId], rest: Option<TypeId>) -> Printed {
        let mut schema = Json::of_type("array").with("prefixItems", Json::array(self.parts(items)?));
        schema.push("items", rest.map_or(Ok(Json::boolean(false)), |rest| self.part(rest))?);
        if let Some(last) = items.iter().rposition(|&item| !self.types[item].traits.prints_optional) {
            schema.push("minItems", Json::integer(last as i64 + 1));
        }
        Ok(if rest.is_none() { schema.with("maxItems", Json::integer(items.len() as i64)) } else { schema })
    }

    #[inline(never)]
    fn object(&mut self, object: &Object) -> Printed {
        let (mut properties, mut required) = (Json::object(), Vec::new());
        for field in &object.fields {
            properties.push(&field.name, self.part(field.of)?);
            if !self.types[field.of].traits.prints_optional {
                required.push(placed(Json::string(&field.name), field.place));
            }
        }
        let mut schema = Json::of_type("object").with("properties", properties);
        schema.require(required);
        // Where a shape is unread, any other key may be one of its fields.
        if let Some(rest) = object.catchall.filter(|_| object.gaps.is_empty()) {
            let is_closed = matches!(self.types[rest].kind, Kind::Never);
            let rest = if is_closed {
                placed(Json::boolean(false), self.types[rest].place)
            } else {
                self.part(rest)?
            };
            schema.push("additionalProperties", rest);
        }
        Ok(schema)
    }

    #[inline(never)]
    fn record(&mut self, keys: TypeId, values: TypeId, mode: RecordMode) -> Printed {
        let mut schema = Json::of_type("object");
        let patterns = keywords::patterns(&self.types[keys].checks);
        if mode == RecordMode::Loose && !patterns.is_empty() {
            let by_pattern = schema.get_or_add("patternProperties", Json::object());
            for (pattern, _) in patterns {
                by_pattern.set(&pattern.source, self.part(values)?);
            }
        } else {
            schema.push("propertyNames", self.part(keys)?);
            schema.get_mut("propertyNames").into_iter().for_each(simplify::spell_out_numbers);
            schema.push("additionalProperties", self.part(values)?);
        }
        if mode != RecordMode::Partial && !self.types[values].traits.prints_optional {
            let names = self.types.listed_values(keys, None).unwrap_or_default().into_iter();
            let names = names.filter(|name| matches!(name, Literal::Text(_) | Literal::Number(_)));
            let required =
                distinct(names.map(|name| Json::string(&name.to_text())).collect::<Vec<_>>().iter());
            self.spend(required.len())?;
            schema.require(required);
        }
        Ok(schema)
    }

    #[inline(never)]
    fn intersection(&mut self, left: TypeId, right: TypeId) -> Printed {
        let (mut members, mut pending) = (Vec::new(), vec![right, left]);
        while let Some(id) = pending.pop() {
            self.spend(1)?;
            let member = &self.types[id];
            match member.kind {
                Kind::Intersection(left, right)
                    if member.parent.is_none() && !self.references.contains_key(&id) =>
                {
                    pending.extend([right, left]);
                }
                _ => members.push(id),
            }
        }
        let spent_before = self.spent;
        let parts = self.parts(&members)?;
        // Folding copies the other parts into each option of a union, and a catchall into each field.
        let copies: usize =
            parts.iter().map(|part| part.list("anyOf").len() + part.list("oneOf").len()).sum();
        let has_catchall = parts.iter().any(|part| !part.list("additionalProperties").is_empty());
        let fields: usize = parts.iter().map(|part| part.list("properties").len()).sum();
        let copies = copies.max(1).saturating_mul(if has_catchall { fields.max(1) } else { 1 }) - 1;
        self.spend(copies.saturating_mul(self.spent - spent_before).min(4 * limits::SOURCE_NODES + 4) / 4)?;
        Ok(simplify::all_of(parts))
    }
}

#[inline(never)]
fn leaf(own: &Type) -> Json<'static> {
    match &own.kind {
        Kind::Never | Kind::Undefined => never(),
        Kind::Null => Json::of_type("null"),
        Kind::Scalar { of: Scalar::String, .. } => keywords::string(&own.checks),
        Kind::Scalar { of: Scalar::Number, .. } => keywords::number(&own.checks),
        Kind::Scalar { of: Scalar::Boolean, .. } => Json::of_type("boolean"),
        Kind::Scalar { of: Scalar::BigInt, .. } => Json::of_type("integer"),
        Kind::Scalar { of: Scalar::Date, .. } => {
            Json::of_type("string").with("format", Json::string("date-time"))
        }
        Kind::Listed { entries, is_enum: false } if let [(_, only)] = &entries[..] => constant(only),
        Kind::Listed { entries, .. } => {
            one_of_values(&Vec::from_iter(entries.iter().map(|(_, value)| value)))
        }
        Kind::TemplateLiteral(regex) => Json::of_type("string").with("pattern", Json::string(&regex.source)),
        _ => Json::object(),
    }
}

/// Adds what a wrapper and `.meta()` say. Behind a transform, a default and examples are not input, and are left out.
#[inline(never)]
fn annotate(schema: &mut Json<'static>, own: &Type) {
    let mut keywords = Json::object();
    match &own.kind {
        Kind::Wrapped(Wrapper::Default(fallback) | Wrapper::Catch(fallback), _) => {
            fallback.json.iter().for_each(|json| keywords.push("default", json.clone()));
        }
        Kind::Wrapped(Wrapper::Readonly, _) => keywords.push("readOnly", Json::boolean(true)),
        _ => {}
    }
    keywords.set_all(own.annotations.children.clone());
    keywords
        .children
        .retain(|keyword| !own.traits.transforms || !matches!(&*keyword.name, "default" | "examples"));
    if let Kind::Wrapped(Wrapper::Prefault(fallback), _) = &own.kind
        && let Some(json) = &fallback.json
    {
        keywords.get_or_add("default", json.clone());
    }
    for keyword in &mut keywords.children {
        keyword.place.get_or_insert(range(own.place));
    }
    if !keywords.children.is_empty() {
        schema.set_all(keywords.children);
    }
}
