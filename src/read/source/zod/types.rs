//! The schemas that Zod would hold after running the code. The JSON Schema is printed from them, and the
//! estimate in `gates::zod` follows them, so it knows all that printing leaves out.

use std::ops::{Index, IndexMut};
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

pub use super::traits::Absence;
use super::traits::Traits;
use crate::read::source::javascript::Place;
pub use crate::read::source::javascript::{Literal, Regex};
use crate::read::source::{Reach, Unread};
use crate::schema::NodeId;
use crate::text::tree::Json;

/// Something in the code that was not read. The copies of a type share it.
pub type Gap = Arc<Unread>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(usize);

#[derive(Default)]
pub struct Types(pub(super) Vec<Type>);

/// One instance of a Zod schema. Each method makes a new one, as in Zod.
#[derive(Clone)]
pub struct Type {
    pub kind: Kind,
    /// In the order in which they run.
    pub checks: Vec<Check>,
    /// The user's own sentence for an issue.
    pub message: Option<String>,
    pub place: Place,
    /// The instance that `.describe()` or a check was added to.
    pub parent: Option<TypeId>,
    /// The object of keywords from `.describe()` and `.meta()`.
    pub annotations: Json<'static>,
    /// From `.meta({ id })`: its name under `$defs`.
    pub id: Option<String>,
    /// Unread places that are no step in reading a value, such as a computed description.
    pub side_gaps: Vec<Gap>,
    pub traits: Traits,
    /// Present if there is no code, and `gates::zod` has guessed the type from this subschema.
    pub guessed_from: Option<NodeId>,
    /// For [`Type::position_of`], which is first called when the types no longer change.
    pub positions: OnceLock<HashMap<Box<[u8]>, usize>>,
}

#[derive(Clone)]
pub enum Kind {
    Any,
    Never,
    Null,
    Undefined,
    Scalar {
        of: Scalar,
        coerces: bool,
    },
    /// An enum or a literal, each value with its name.
    Listed {
        entries: Vec<(String, Literal)>,
        is_enum: bool,
    },
    TemplateLiteral(Regex),
    Array(TypeId),
    Tuple {
        items: Vec<TypeId>,
        rest: Option<TypeId>,
    },
    Object(Object),
    Record {
        keys: TypeId,
        values: TypeId,
        mode: RecordMode,
    },
    Union {
        options: Vec<TypeId>,
        choice: Choice,
    },
    Intersection(TypeId, TypeId),
    Wrapped(Wrapper, TypeId),
    Pipe(TypeId, TypeId),
    /// A function of the user's, which turns the value into something unknown.
    Transform(Gap),
    /// What JSON cannot hold, such as a `Map`, by Zod's name for it.
    NotJson(&'static str),
    Unread(Gap),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    String,
    Number,
    Boolean,
    Date,
    BigInt,
}

#[derive(Clone, Default)]
pub struct Object {
    pub fields: Vec<Field>,
    /// The type of other keys. Without one they are dropped.
    pub catchall: Option<TypeId>,
    /// Shapes that were spread or extended, but not read. They may declare any other key.
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub place: Place,
    pub of: TypeId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RecordMode {
    /// If the keys are an enum, each is required.
    Exhaustive,
    Partial,
    /// Keys that do not fit are let through.
    Loose,
}

/// How a union picks its option.
#[derive(Clone, PartialEq)]
pub enum Choice {
    First,
    Only,
    ByKey(String),
}

#[derive(Clone)]
pub enum Wrapper {
    Optional,
    ExactOptional,
    NonOptional,
    Nullable,
    Readonly,
    Lazy,
    /// A getter in a shape. It is read late, as `z.lazy` is, but is no schema of its own.
    Getter,
    Default(Fallback),
    Prefault(Fallback),
    Catch(Fallback),
}

/// A value that stands in for a missing or a bad one.
#[derive(Clone, Default)]
pub struct Fallback {
    /// Nothing if it is computed.
    pub json: Option<Json<'static>>,
    pub literal: Option<Literal>,
}

#[derive(Clone)]
pub struct Check {
    pub test: Test,
    pub message: Option<String>,
    /// `{ abort: true }`
    pub aborts: bool,
    pub place: Place,
}

#[derive(Clone)]
pub enum Test {
    Length {
        least: Option<usize>,
        most: Option<usize>,
    },
    Bound {
        limit: f64,
        is_upper: bool,
        is_exclusive: bool,
    },
    MultipleOf(f64),
    /// `.int()`, `z.int32()`, `z.float32()` and their kin.
    NumberFormat {
        least: f64,
        most: f64,
        is_integer: bool,
    },
    /// Zod 3's `.int()`, which takes a whole number of any size.
    Whole,
    Format(Box<Format>),
    Rewrite(fn(&str) -> String),
    /// A refinement, or a check whose argument is computed.
    Unread(Gap),
    /// A function or an unknown method that may change the value, so that later checks cannot be run either.
    UnreadRewrite(Gap),
}

#[derive(Clone)]
pub struct Format {
    /// The `format` that Zod prints, if any.
    pub keyword: Option<String>,
    pub pattern: Option<Regex>,
    pub judge: Judge,
    /// Zod's sentence for a string that fails.
    pub complaint: String,
}

/// What decides whether a string has a format.
#[derive(Clone)]
pub enum Judge {
    Pattern,
    Url {
        protocol: Option<Regex>,
        hostname: Option<Regex>,
    },
    Function(fn(&str) -> bool),
    Jwt,
    /// For a guessed type: the pattern that the JSON Schema has with this text.
    PatternInSchema(String),
    /// For a guessed type: a format that Misfit has no check for.
    Unknown,
}

impl Type {
    pub fn new(kind: Kind, place: Place) -> Type {
        Type {
            kind,
            checks: Vec::new(),
            message: None,
            place,
            parent: None,
            annotations: Json::object(),
            id: None,
            side_gaps: Vec::new(),
            traits: Traits::default(),
            guessed_from: None,
            positions: OnceLock::new(),
        }
    }

    /// Where an object has the field with this name, or an enum this string.
    pub fn position_of(&self, name: &[u8]) -> Option<usize> {
        let index = || {
            let names: Vec<Option<&String>> = match &self.kind {
                Kind::Object(object) => object.fields.iter().map(|field| Some(&field.name)).collect(),
                Kind::Listed { entries, .. } => entries
                    .iter()
                    .map(|(_, value)| if let Literal::Text(text) = value { Some(text) } else { None })
                    .collect(),
                _ => Vec::new(),
            };
            names.into_iter().zip(0..).filter_map(|(name, at)| Some((name?.as_bytes().into(), at))).collect()
        };
        self.positions.get_or_init(index).get(name).copied()
    }

    /// Unread code that may have changed the whole type, as `patch` may in `patch(z.string())`. Not even a refusal is
    /// certain then.
    pub fn overriding_gap(&self) -> Option<&Gap> {
        match &self.checks.first()?.test {
            Test::Unread(gap) if gap.reach == Reach::MayConvert => Some(gap),
            _ => None,
        }
    }

    /// What was not read of this type itself.
    pub fn gaps(&self) -> impl Iterator<Item = &Gap> {
        let of_kind = match &self.kind {
            Kind::Unread(gap) | Kind::Transform(gap) => std::slice::from_ref(gap),
            Kind::Object(object) => &object.gaps,
            _ => &[],
        };
        let of_checks = self.checks.iter().filter_map(|check| match &check.test {
            Test::Unread(gap) | Test::UnreadRewrite(gap) => Some(gap),
            _ => None,
        });
        of_kind.iter().chain(of_checks).chain(&self.side_gaps)
    }

    /// About how many subschemas' worth of memory a copy of it takes, without its parts.
    pub fn weight(&self) -> usize {
        const BYTES_PER_SUBSCHEMA: usize = 128;
        const BYTES_PER_ENTRY: usize = 32;
        let of_text = |text: &str| BYTES_PER_ENTRY + text.len();
        let of_kind = match &self.kind {
            Kind::Listed { entries, .. } => {
                entries.iter().map(|(name, value)| of_text(name) + value.to_text().len()).sum()
            }
            Kind::Object(object) => object.fields.iter().map(|field| of_text(&field.name)).sum(),
            Kind::TemplateLiteral(regex) => regex.source.len(),
            Kind::Wrapped(Wrapper::Default(value) | Wrapper::Prefault(value) | Wrapper::Catch(value), _) => {
                value.json.as_ref().map_or(0, Json::weight)
            }
            Kind::Tuple { items: parts, .. } | Kind::Union { options: parts, .. } => {
                BYTES_PER_ENTRY * parts.len()
            }
            _ => 0,
        };
        let of_checks = self.checks.iter().map(|check| {
            let pattern = if let Test::Format(format) = &check.test { format.pattern.as_ref() } else { None };
            of_text(check.message.as_deref().unwrap_or_default())
                + pattern.map_or(0, |regex| regex.source.len())
        });
        let of_words = self.annotations.weight() + self.message.as_ref().map_or(0, String::len);
        (of_kind + of_checks.sum::<usize>() + of_words + BYTES_PER_ENTRY * self.gaps().count())
            / BYTES_PER_SUBSCHEMA
    }
}

impl Check {
    pub fn new(test: Test, place: Place) -> Check {
        Check { test, message: None, aborts: false, place }
    }
}

impl Kind {
    /// The types within, in the order in which Zod prints them.
    pub fn parts(&self) -> Vec<TypeId> {
        match self {
            Kind::Array(inner) | Kind::Wrapped(_, inner) => vec![*inner],
            Kind::Tuple { items, rest } => items.iter().chain(rest).copied().collect(),
            Kind::Object(object) => {
                object.fields.iter().map(|field| field.of).chain(object.catchall).collect()
            }
            Kind::Union { options, .. } => options.clone(),
            Kind::Record { keys: left, values: right, .. }
            | Kind::Intersection(left, right)
            | Kind::Pipe(left, right) => vec![*left, *right],
            _ => Vec::new(),
        }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0[id.0]
    }
}

impl IndexMut<TypeId> for Types {
    fn index_mut(&mut self, id: TypeId) -> &mut Type {
        &mut self.0[id.0]
    }
}

impl Types {
    pub fn add(&mut self, new: Type) -> TypeId {
        self.0.push(new);
        TypeId(self.0.len() - 1)
    }

    /// The type that a getter gives. Of getters that only give each other, it is one of them.
    pub fn past_getters(&self, mut id: TypeId) -> TypeId {
        const MOST_GETTERS: usize = 16;
        for _ in 0..MOST_GETTERS {
            match self[id] {
                Type { kind: Kind::Wrapped(Wrapper::Getter, inner), parent: None, .. } => id = inner,
                _ => break,
            }
        }
        id
    }
}
