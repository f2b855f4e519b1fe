//! A type, once generics and the like are worked out, and its JSON Schema.

use std::rc::Rc;

use crate::limits::{self, Limit};
use crate::read::source::javascript::{Literal, Place, placed};
use crate::read::source::zod::keywords::{listed, never, of_type};
use crate::read::source::{Unread, UnreadPlaces};
use crate::text::json::pointer_segment;
use crate::text::tree::{Json, distinct};

pub type Shape = Rc<Placed>;

pub struct Placed {
    pub form: Form,
    pub place: Place,
    /// The shapes within it, itself included, and how deep they go. Parts are shared, so both can far exceed its memory.
    pub size: usize,
    pub depth: usize,
}

#[derive(Clone)]
pub enum Form {
    Any,
    Never,
    Undefined,
    /// `string`, `number` or `boolean`, by JSON Schema's name.
    Scalar(&'static str),
    Literal(Literal),
    /// A template literal, as a pattern without anchors.
    Pattern(String),
    Array(Shape),
    /// It is printed as an array, which only some code of the user's could turn into one.
    Set(Shape, Unread),
    Tuple {
        items: Vec<Shape>,
        required: usize,
        rest: Option<Shape>,
    },
    Object(Object),
    Union(Vec<Shape>),
    Intersection(Vec<Shape>),
    /// One of the reader's instances, which is printed under `$defs`.
    Named(usize),
    /// With the keywords of a JSDoc comment.
    Documented(Shape, Json<'static>),
    Unread(Unread),
}

#[derive(Clone, Default)]
pub struct Object {
    pub fields: Vec<Field>,
    /// An index signature: the types of its keys and of its values.
    pub rest: Option<(Shape, Shape)>,
    /// What it extends or picks from, but was not read.
    pub gaps: Vec<Unread>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub place: Place,
    pub is_required: bool,
    pub shape: Shape,
}

impl Placed {
    pub fn new(form: Form, place: Place) -> Placed {
        const BYTES_PER_SHAPE: usize = 64;
        let (parts, bytes): (Vec<&Shape>, usize) = match &form {
            Form::Array(inner) | Form::Set(inner, _) => (vec![inner], 0),
            Form::Documented(inner, keywords) => (vec![inner], keywords.weight()),
            Form::Tuple { items, rest, .. } => (items.iter().chain(rest).collect(), 0),
            Form::Object(Object { fields, rest, gaps }) => {
                let rest = rest.iter().flat_map(|(keys, values)| [keys, values]);
                let names: usize = fields.iter().map(|field| field.name.len()).sum();
                (
                    fields.iter().map(|field| &field.shape).chain(rest).collect(),
                    names + gaps.len() * BYTES_PER_SHAPE,
                )
            }
            Form::Union(parts) | Form::Intersection(parts) => (parts.iter().collect(), 0),
            Form::Literal(Literal::Text(text)) | Form::Pattern(text) => (Vec::new(), text.len()),
            _ => (Vec::new(), 0),
        };
        let size = parts.iter().fold(1 + bytes / BYTES_PER_SHAPE, |sum, part| sum.saturating_add(part.size));
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        Placed { form, place, size, depth }
    }
}

/// Prints shapes, and notes which instances they refer to.
pub struct Printer<'p> {
    /// Each instance's name. The first is the root.
    pub names: &'p [String],
    pub referred: &'p mut Vec<usize>,
    /// Present for the schema that has the marks of unread places.
    pub unread: Option<&'p mut UnreadPlaces>,
}

pub fn check_size(size: usize) -> Result<(), Limit> {
    if size > limits::SOURCE_NODES { Err(Limit::SchemaNodes(limits::SOURCE_NODES)) } else { Ok(()) }
}

impl Printer<'_> {
    pub fn print(&mut self, shape: &Placed) -> Json<'static> {
        let mut schema = match &shape.form {
            Form::Any | Form::Unread(_) => Json::object(),
            Form::Never | Form::Undefined => never(),
            Form::Scalar(name) => of_type(name),
            Form::Literal(Literal::Null) => of_type("null"),
            Form::Literal(literal) => of_type(literal.type_name()).with("const", literal.to_json()),
            Form::Pattern(pattern) => {
                of_type("string").with("pattern", Json::string(&format!("^{pattern}$")))
            }
            Form::Array(items) => of_type("array").with("items", self.print(items)),
            Form::Set(items, _) => {
                of_type("array").with("items", self.print(items)).with("uniqueItems", Json::boolean(true))
            }
            Form::Tuple { items, required, rest } => self.tuple(items, *required, rest.as_deref()),
            Form::Object(object) => self.object(object),
            Form::Union(options) => self.union(options),
            Form::Intersection(parts) => Json::object().with("allOf", self.each(parts)),
            Form::Named(0) => Json::object().with("$ref", Json::string("#")),
            Form::Named(index) => {
                self.referred.push(*index);
                let reference = format!("#/$defs/{}", pointer_segment(&self.names[*index]));
                Json::object().with("$ref", Json::string(&reference))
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
        let mut schema = of_type("array");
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
        let (mut schema, mut properties) = (of_type("object"), Json::object());
        object.fields.iter().for_each(|field| properties.push(&field.name, self.print(&field.shape)));
        if !object.fields.is_empty() {
            schema.push("properties", properties);
        }
        let required = object.fields.iter().filter(|field| field.is_required);
        let required: Vec<_> = required.map(|field| placed(Json::string(&field.name), field.place)).collect();
        if !required.is_empty() {
            schema.push("required", Json::array(required));
        }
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
        let literal =
            |option: &Shape| if let Form::Literal(it) = &option.form { Some(it.clone()) } else { None };
        let options: Vec<_> =
            options.iter().filter(|option| !matches!(option.form, Form::Undefined)).cloned().collect();
        if let [only] = &options[..] {
            return self.print(only);
        }
        if let Some(literals) =
            options.iter().map(|option| Some((String::new(), literal(option)?))).collect::<Option<Vec<_>>>()
        {
            let mut schema = listed(&literals, true);
            schema
                .get_mut("enum")
                .into_iter()
                .for_each(|values| values.children = distinct(values.children.iter()));
            return schema;
        }
        crate::read::source::zod::any_of(self.each(&options).children)
    }
}
