//! A schema in the shape of the JavaScript that Ajv generates for it.

use std::sync::Arc;

use super::evaluated::{CellId, Effect, Record, Records};
use super::formats;
use super::javascript::DeepEqual;
use crate::json::{Kind, Value, ValueSet};
use crate::schema::{Keyword, NameTable, Pattern, Types};

pub type PlaceId = usize;
pub type UnitId = usize;
/// A pass flag. It starts unset at each call of its unit, and survives from one item to the next.
pub type FlagId = usize;

#[derive(Default)]
pub struct Program<'a> {
    pub places: Vec<Place<'a>>,
    /// The first is the root.
    pub units: Vec<Unit<'a>>,
}

/// A function: the root, or a `$ref` target that itself holds references. Other targets are inlined.
#[derive(Default)]
pub struct Unit<'a> {
    pub body: PlaceId,
    pub flags: usize,
    pub cells: usize,
    /// What a caller learns was evaluated. Absent until the unit is built.
    pub records: Option<Records<'a>>,
    /// The size of the function, which bounds the size of its stack frame.
    pub places: usize,
}

/// A schema at one place in a unit.
pub struct Place<'a> {
    pub source: Value<'a>,
    /// The types checked before anything else. A deferred `type` is a step instead.
    pub early_types: Types,
    pub steps: Vec<Step<'a>>,
    /// The types that pass with no step to take, as under most schemas of a property.
    unchecked: Types,
}

impl<'a> Place<'a> {
    pub fn new(source: Value<'a>, early_types: Types, steps: Vec<Step<'a>>) -> Self {
        let mut unchecked = early_types;
        for step in &steps {
            unchecked = match (step.group, &step.check) {
                (Some(kind), Check::DeferredType) => unchecked & Types::of(kind),
                (Some(kind), _) => unchecked.without(kind),
                (None, _) => Types::NONE,
            };
        }
        Place { source, early_types, steps, unchecked }
    }

    #[inline(always)]
    pub fn passes_unchecked(&self, value: Value) -> bool {
        self.unchecked.admits(value, |_| false)
    }
}

pub struct Step<'a> {
    /// The kind of value that the step's group is for. The typeless group comes first.
    pub group: Option<Kind>,
    pub check: Check<'a>,
}

/// A subschema, and what is merged once it passes.
pub struct Child<'a> {
    pub place: PlaceId,
    pub on_pass: Vec<Effect<'a>>,
}

pub enum Assertion<'a> {
    False,
    Const(Value<'a>),
    Enum(ValueSet<'a, DeepEqual>),
    /// `maximum`, `minLength` and the like, or `items: false` after `prefixItems`.
    Limit(Keyword, f64),
    Pattern(Arc<Pattern<'a>>),
    /// With its name.
    Format(Value<'a>, formats::Test),
}

pub enum Check<'a> {
    Assert(Assertion<'a>),
    /// Fails when its group does not apply.
    DeferredType,
    /// Merges that happen whatever the answer is.
    Effects(Vec<Effect<'a>>),
    DynamicAnchor(&'a [u8], UnitId),
    /// Calls the anchor's unit if one has run, or else `unit`.
    DynamicCall {
        anchor: Option<(&'a [u8], Vec<Effect<'a>>)>,
        unit: UnitId,
        on_pass: Vec<Effect<'a>>,
    },
    Call(UnitId, Vec<Effect<'a>>),
    Inline(Child<'a>),
    Not(PlaceId),
    /// Every branch runs, unless nothing is left to merge and it `may_stop` at the first pass.
    AnyOf {
        branches: Vec<Child<'a>>,
        may_stop: bool,
    },
    OneOf(Vec<Child<'a>>),
    /// One member of an `allOf`.
    Also(Child<'a>),
    If(Box<Conditional<'a>>),
    /// Positions with a trivial schema have none.
    PrefixItems(Vec<Option<PlaceId>>, FlagId),
    Items {
        from: usize,
        place: PlaceId,
    },
    /// With no schema, only the length counts.
    Contains {
        place: Option<PlaceId>,
        least: f64,
        most: Option<f64>,
        flag: FlagId,
    },
    /// With the scalar types that `items` names, if it does.
    UniqueItems(Option<Types>),
    UnevaluatedItems(Record<'a>, Rest),
    /// Looks each member up once, for the three checks that follow.
    Survey(Box<Properties<'a>>),
    Required(Value<'a>),
    PropertyNames(PlaceId, FlagId),
    AdditionalProperties(Vec<Arc<Pattern<'a>>>, Rest),
    Properties,
    DependentNames {
        keyword: Keyword,
        trigger: Value<'a>,
        names: Value<'a>,
    },
    DependentSchema(Value<'a>, Child<'a>),
    PatternProperty {
        pattern: Arc<Pattern<'a>>,
        place: Option<PlaceId>,
        marks: Option<CellId>,
    },
    UnevaluatedProperties(Record<'a>, Rest),
}

/// What becomes of the items or members that nothing else took.
#[derive(Clone, Copy)]
pub enum Rest {
    Forbidden,
    Checked(PlaceId),
}

pub struct Conditional<'a> {
    /// Its effects happen whether or not it passes.
    pub condition: Child<'a>,
    pub then: Option<Child<'a>>,
    pub otherwise: Option<Child<'a>>,
}

/// The names in `properties`, in key order, and then those that only `required` has.
pub struct Properties<'a> {
    pub names: NameTable<'a, Property>,
    pub required_count: usize,
    /// The places in `names` of inherited names that have a schema.
    pub inherited: Vec<usize>,
    pub ignores_proto: bool,
}

#[derive(Default)]
pub struct Property {
    /// Absent if the schema is trivial.
    pub place: Option<PlaceId>,
    pub is_declared: bool,
    pub is_required: bool,
}
