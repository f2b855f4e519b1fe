//! Prints a type as JSON Schema.

use hashbrown::HashSet;

use super::shape::{Form, Object, Placed, Shape, check_size};
use super::types::Read;
use crate::read::source::UnreadPlaces;
use crate::read::source::javascript::schema::{self, address, any_of, constant, never, one_of_values};
use crate::read::source::javascript::{Literal, placed};
use crate::text::tree::{Json, distinct};

/// The first of the instances, with those that it leads to under `$defs`. Each has a shape and a name.
pub fn document(
    shapes: &[Shape],
    names: &[String],
    unread: Option<&mut UnreadPlaces>,
) -> Read<Json<'static>> {
    let mut printer = Printer { names, referred: Vec::new(), unread };
    let (root, mut size) = (printer.print(&shapes[0]), shapes[0].size);
    let (mut definitions, mut seen) = (Json::object(), HashSet::new());
    for turn in 0.. {
        let Some(&index) = printer.referred.get(turn) else { break };
        if seen.insert(index) {
            size += shapes[index].size;
            check_size(size)?;
            definitions.push(&names[index], printer.print(&shapes[index]));
        }
    }
    Ok(schema::document(Json { place: None, ..root }, definitions))
}

/// Prints shapes, and notes which instances they refer to.
struct Printer<'p> {
    /// Each instance's name. The first is the root.
    names: &'p [String],
    referred: Vec<usize>,
    /// Present for the schema that has the marks of unread places.
    unread: Option<&'p mut UnreadPlaces>,
}

impl Printer<'_> {
    fn print(&mut self, shape: &Placed) -> Json<'static> {
        let mut schema = match &shape.form {
            Form::Any | Form::Unread(_) => Json::object(),
            Form::Never | Form::Undefined => never(),
            Form::Scalar(name) => Json::of_type(name),
            Form::Literal(Literal::Null) => Json::of_type("null"),
            Form::Literal(literal) => constant(literal),
            Form::Pattern(pattern) => {
                Json::of_type("string").with("pattern", Json::string(&format!("^{pattern}$")))
            }
            Form::Array(items) => Json::of_type("array").with("items", self.print(items)),
            Form::Set(items, _) => Json::of_type("array")
                .with("items", self.print(items))
                .with("uniqueItems", Json::boolean(true)),
            Form::Tuple { items, required, rest } => self.tuple(items, *required, rest.as_deref()),
            Form::Object(object) => self.object(object),
            Form::Union(options) => self.union(options),
            Form::Intersection(parts) => Json::object().with("allOf", self.each(parts)),
            Form::Named(0) => Json::object().with("$ref", Json::string("#")),
            Form::Named(index) => {
                self.referred.push(*index);
                Json::object().with("$ref", address(&self.names[*index]))
            }
            Form::Documented(inner, keywords) => {
                let mut schema = self.print(inner);
                schema.set_all(keywords.children.clone());
                return schema;
            }
        };
        let gaps = match &shape.form {
            Form::Unread(gap) | Form::Set(_, gap) => std::slice::from_ref(gap),
            Form::Object(object) => &object.gaps,
            _ => &[],
        };
        if let Some(unread) = &mut self.unread {
            for gap in gaps {
                unread.mark(&mut schema, gap.clone());
            }
        }
        placed(schema, shape.place)
    }

    fn each(&mut self, shapes: &[Shape]) -> Json<'static> {
        Json::array(shapes.iter().map(|shape| self.print(shape)).collect())
    }

    #[inline(never)]
    fn tuple(&mut self, items: &[Shape], required: usize, rest: Option<&Placed>) -> Json<'static> {
        let mut schema = Json::of_type("array");
        if !items.is_empty() {
            schema.push("prefixItems", self.each(items));
        }
        if required > 0 {
            schema.push("minItems", Json::integer(required as i64));
        }
        match rest {
            Some(rest) => schema.with("items", self.print(rest)),
            None => schema.with("maxItems", Json::integer(items.len() as i64)),
        }
    }

    #[inline(never)]
    fn object(&mut self, object: &Object) -> Json<'static> {
        let (mut schema, mut properties) = (Json::of_type("object"), Json::object());
        object.fields.iter().for_each(|field| properties.push(&field.name, self.print(&field.shape)));
        if !object.fields.is_empty() {
            schema.push("properties", properties);
        }
        let required = object.fields.iter().filter(|field| field.is_required);
        schema.require(required.map(|field| placed(Json::string(&field.name), field.place)).collect());
        if let Some((keys, values)) = &object.rest {
            let values = self.print(values);
            match &keys.form {
                Form::Pattern(pattern) => {
                    schema.push("patternProperties", Json::object().with(&format!("^{pattern}$"), values))
                }
                _ => schema.push("additionalProperties", values),
            }
        }
        schema
    }

    /// Literals become one `enum`, and bare types one `type`.
    #[inline(never)]
    fn union(&mut self, options: &[Shape]) -> Json<'static> {
        let options: Vec<_> =
            options.iter().filter(|option| !matches!(option.form, Form::Undefined)).cloned().collect();
        if let [only] = &options[..] {
            return self.print(only);
        }
        if let Some(literals) = options.iter().map(|option| option.literal()).collect::<Option<Vec<_>>>() {
            let mut schema = one_of_values(&literals);
            if let Some(values) = schema.get_mut("enum") {
                values.children = distinct(values.children.iter());
            }
            return schema;
        }
        any_of(self.each(&options).children)
    }
}
