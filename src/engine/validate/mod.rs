//! Validates a value as the JSON Schema specification says. One pass over a schema and a value is called a walk.
//! It finds violations as data, and `report::advice` puts them into words.

mod arrays;
mod assertions;
mod intent;
mod kept;
mod lookup;
mod objects;
mod references;
mod unions;
mod violation;
mod walk;

pub use violation::{OtherBranch, Problem, RawViolation};
use walk::Walk;
pub use walk::{BYTES_PER_STEP, ENTRIES_PER_STEP};

use crate::limits::{self, Limit};
use crate::schema::{Compiled, Keyword, Members, NodeId, Rule};
use crate::text::json::Value;

/// How much a walk may do.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// How many to keep.
    pub violations: usize,
    pub steps: u64,
    pub visits: u64,
    /// How many references may be followed in a row for the same value.
    pub reference_chain: usize,
}

impl Allowance {
    pub fn for_input(bytes: usize, violations: usize) -> Self {
        Allowance::of_steps(limits::step_budget(bytes), violations)
    }

    pub fn of_steps(steps: u64, violations: usize) -> Self {
        Allowance { violations, steps, visits: u64::MAX, reference_chain: usize::MAX }
    }
}

/// Why a walk ended before it had seen everything.
#[derive(Clone)]
pub enum Halt<'a> {
    Limit(Limit),
    /// The schemas of a reference loop that the answer reached.
    Loop(Vec<NodeId>),
    /// A string with a lone surrogate, which this pattern cannot be run on.
    Unmatchable(Value<'a>),
}

#[derive(Default)]
pub struct Findings<'s, 'a, 'v> {
    /// In the order of the text.
    pub violations: Vec<RawViolation<'s, 'a, 'v>>,
    pub is_truncated: bool,
    /// Pairs of a subschema and a value.
    pub visits: u64,
    pub halt: Option<Halt<'v>>,
    /// Members that are null and that some schema requires, by `Value::index`.
    pub required_nulls: Vec<u32>,
    /// The first few keys that the schema does not name, each of which may be a misspelt optional property.
    pub unnamed_keys: Vec<UnnamedKey<'s, 'a, 'v>>,
    /// Some string does not have a format that is only an annotation. It may be in a branch that does not count.
    pub has_format_mismatch: bool,
}

#[derive(Clone, Copy)]
pub struct UnnamedKey<'s, 'a, 'v> {
    pub key: Value<'v>,
    pub object: Value<'v>,
    pub members: &'s Members<'a>,
}

pub fn validate<'s, 'a: 'v, 'v>(
    schema: &'s Compiled<'a>,
    value: Value<'v>,
    allowance: Allowance,
) -> Findings<'s, 'a, 'v> {
    Walk::new(schema, allowance).list(value)
}

/// The violations that there would be if every known format were checked, and that only a format causes.
pub fn format_mismatches<'s, 'a: 'v, 'v>(
    schema: &'s Compiled<'a>,
    value: Value<'v>,
    allowance: Allowance,
) -> Vec<RawViolation<'s, 'a, 'v>> {
    let mut walk = Walk::new(schema, allowance);
    walk.asserts_every_format = true;
    let mut violations = walk.list(value).violations;
    violations.retain(|violation| {
        let cause = if let Problem::Name(cause) = &violation.problem { cause } else { violation };
        matches!(cause.problem, Problem::Breaks(Rule::FormatAnnotation(_)))
    });
    violations.dedup_by_key(|violation| violation.value.index());
    violations
}

/// Answers many yes-or-no questions about one document, from a shared allowance.
pub struct Prober<'s, 'a, 'v>(Walk<'s, 'a, 'v>);

impl<'s, 'a: 'v, 'v> Prober<'s, 'a, 'v> {
    pub fn new(schema: &'s Compiled<'a>, allowance: Allowance) -> Self {
        Prober(Walk::new(schema, allowance))
    }

    /// False too once the allowance is spent.
    pub fn passes(&mut self, node: NodeId, value: Value<'v>) -> bool {
        self.0.probe(node, value, None).unwrap_or(false)
    }

    /// The branch of a union that a list of violations would take this value to be meant for, if it fits none.
    pub fn meant_branch(&mut self, keyword: Keyword, branches: &[NodeId], value: Value<'v>) -> Option<usize> {
        self.0.meant_branch(keyword, branches, value).ok()?
    }

    /// Counts the caller's own work against the allowance, and says whether the walk may go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.0.spend(steps).is_ok() && self.halt().is_none()
    }

    pub fn steps_left(&self) -> u64 {
        self.0.allowance.steps
    }

    pub fn halt(&self) -> Option<&Halt<'v>> {
        self.0.found.halt.as_ref()
    }
}
