//! A type, once generics and the like are worked out.

use std::rc::Rc;

use crate::limits::{self, Limit};
use crate::read::source::javascript::{Literal, Place, range};
use crate::read::source::{Reach, Unread};
use crate::text::tree::Json;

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

impl Object {
    /// Only one index signature is kept. So where a template tells two apart, the earlier one is unread.
    pub fn add_signature(&mut self, keys: Shape, values: Shape) {
        let is_pattern = |keys: &Shape| matches!(keys.form, Form::Pattern(_));
        if let Some((earlier, _)) = self.rest.replace((keys.clone(), values))
            && (is_pattern(&keys) || is_pattern(&earlier))
        {
            let finding = "only one of several index signatures was read".into();
            self.gaps.push(Unread::new(Reach::MayRefuse, finding, range(earlier.place)));
        }
    }
}

impl Placed {
    pub fn literal(&self) -> Option<&Literal> {
        if let Form::Literal(literal) = &self.form { Some(literal) } else { None }
    }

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

pub fn check_size(size: usize) -> Result<(), Limit> {
    if size > limits::SOURCE_NODES { Err(Limit::SchemaNodes(limits::SOURCE_NODES)) } else { Ok(()) }
}
