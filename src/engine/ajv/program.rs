//! A schema in the shape of the JavaScript that Ajv generates for it.

use std::sync::Arc;

use super::evaluated::{CellId, CellUpdate, Coverage, Coverages};
use super::formats;
use super::javascript::DeepEqual;
use crate::schema::{Keyword, NameTable, Pattern, Types};
use crate::text::json::{Kind, Value, ValueSet};

pub type SectionId = usize;
pub type UnitId = usize;
/// A pass flag. It starts unset at each call of its unit, and survives from one item to the next.
pub type FlagId = usize;

#[derive(Default)]
pub struct Program<'a> {
    pub sections: Vec<Section<'a>>,
    /// The first is the root.
    pub units: Vec<Unit<'a>>,
}

/// A function: the root, or a `$ref` target that itself holds references. Other targets are inlined.
#[derive(Default)]
pub struct Unit<'a> {
    pub body: SectionId,
    pub flags: usize,
    pub cells: usize,
    /// What a caller learns was evaluated. Absent until the unit is built.
    pub coverages: Option<Coverages<'a>>,
    /// The size of the function, which bounds the size of its stack frame.
    pub sections: usize,
}

/// The code for one subschema. One that is inlined in several places may have several.
pub struct Section<'a> {
    pub source: Value<'a>,
    /// The types checked before anything else. A deferred `type` is an instruction instead.
    pub early_types: Types,
    pub instructions: Vec<Instruction<'a>>,
    /// The types that pass with no instruction to run, as under most schemas of a property.
    unchecked: Types,
    /// It asks for nothing but a type, limits and listed values.
    pub is_simple: bool,
}

impl<'a> Section<'a> {
    /// `earlier` are the program's sections so far, which the instructions refer to.
    pub fn new(
        source: Value<'a>,
        early_types: Types,
        instructions: Vec<Instruction<'a>>,
        earlier: &[Section],
    ) -> Self {
        let bare_types = |branch: &Subsection| {
            let section = &earlier[branch.section];
            (section.instructions.is_empty() && branch.on_pass.is_empty())
                .then(|| section.early_types.with_integers())
        };
        let mut unchecked = early_types;
        for instruction in &instructions {
            unchecked = match (instruction.group, &instruction.check) {
                (Some(kind), Check::DeferredType) => unchecked & Types::of(kind),
                (Some(kind), _) => unchecked.without(kind),
                // As in Pydantic's `Optional[str]`.
                (None, Check::AnyOf { branches, .. }) => {
                    let any =
                        branches.iter().try_fold(Types::NONE, |any, branch| Some(any | bare_types(branch)?));
                    unchecked & any.unwrap_or(Types::NONE)
                }
                (None, _) => Types::NONE,
            };
        }
        let is_simple = instructions.iter().all(|instruction| {
            use Assertion::{Const, Enum, Limit};
            matches!(instruction.check, Check::DeferredType | Check::Assert(Const(_) | Enum(_) | Limit(..)))
        });
        Section { source, early_types, instructions, unchecked, is_simple }
    }

    #[inline(always)]
    pub fn passes_unchecked(&self, value: Value) -> bool {
        self.unchecked.admits(value, |_| false)
    }
}

pub struct Instruction<'a> {
    /// The kind of value that the instruction's group is for. The typeless group comes first.
    pub group: Option<Kind>,
    pub check: Check<'a>,
}

/// A subschema, and what is merged once it passes.
pub struct Subsection<'a> {
    pub section: SectionId,
    pub on_pass: Vec<CellUpdate<'a>>,
}

pub enum Assertion<'a> {
    False,
    Const(Value<'a>),
    Enum(ValueSet<'a, DeepEqual>),
    /// `maximum`, `minLength` and the like, or `items: false` after `prefixItems`.
    Limit(Keyword, f64),
    Pattern(Arc<Pattern<'a>>),
    /// With its name.
    Format(Value<'a>, formats::FormatTest),
}

pub enum Check<'a> {
    Assert(Assertion<'a>),
    /// A `type` that Ajv checks with the keywords for that type: it fails when its group does not apply.
    DeferredType,
    /// Merges that happen whatever the answer is.
    Updates(Vec<CellUpdate<'a>>),
    DynamicAnchor(&'a [u8], UnitId),
    /// Calls the anchor's unit if one has run, or else `unit`.
    DynamicCall {
        anchor: Option<(&'a [u8], Vec<CellUpdate<'a>>)>,
        unit: UnitId,
        on_pass: Vec<CellUpdate<'a>>,
    },
    Call(UnitId, Vec<CellUpdate<'a>>),
    Inline(Subsection<'a>),
    Not(SectionId),
    /// Every branch runs, unless nothing is left to merge and it `may_stop` at the first pass.
    AnyOf {
        branches: Vec<Subsection<'a>>,
        may_stop: bool,
    },
    OneOf(Vec<Subsection<'a>>),
    /// One member of an `allOf`.
    Also(Subsection<'a>),
    If(Box<Conditional<'a>>),
    /// Positions with a trivial schema have none.
    PrefixItems(Vec<Option<SectionId>>, FlagId),
    Items {
        from: usize,
        section: SectionId,
    },
    /// With a trivial schema there is no section, and every item matches.
    Contains {
        section: Option<SectionId>,
        least: f64,
        most: Option<f64>,
        flag: FlagId,
    },
    /// With the scalar types that `items` names, if it does.
    UniqueItems(Option<Types>),
    UnevaluatedItems(Coverage<'a>, Rest),
    /// Looks each member up once, for the three checks that follow.
    MemberScan(Box<PropertyTable<'a>>),
    Required(Value<'a>),
    PropertyNames(SectionId, FlagId),
    AdditionalProperties(Vec<Arc<Pattern<'a>>>, Rest),
    Properties,
    DependentNames {
        keyword: Keyword,
        trigger: Value<'a>,
        names: Value<'a>,
    },
    DependentSchema(Value<'a>, Subsection<'a>),
    PatternProperty {
        pattern: Arc<Pattern<'a>>,
        section: Option<SectionId>,
        /// The cell that each matching key is added to.
        marks: Option<CellId>,
    },
    UnevaluatedProperties(Coverage<'a>, Rest),
}

/// What becomes of the items or members that nothing else took.
#[derive(Clone, Copy)]
pub enum Rest {
    Forbidden,
    Checked(SectionId),
}

pub struct Conditional<'a> {
    /// Its updates happen whether or not it passes.
    pub condition: Subsection<'a>,
    pub then: Option<Subsection<'a>>,
    pub otherwise: Option<Subsection<'a>>,
}

/// The names in `properties`, in key order, and then those that only `required` has.
pub struct PropertyTable<'a> {
    pub names: NameTable<'a, NamedProperty>,
    pub required_count: usize,
    /// The indexes in `names` of inherited names that have a schema.
    pub inherited: Vec<usize>,
    /// `properties` has the key `__proto__`, which Ajv drops.
    pub ignores_proto: bool,
}

#[derive(Default)]
pub struct NamedProperty {
    /// Absent if the schema is trivial.
    pub section: Option<SectionId>,
    pub is_declared: bool,
    pub is_required: bool,
}
