//! Applies each rule of a node to a value.
//!
//! Each keyword is implemented once, and runs in three modes. Usually every violation is listed. A probe asks only
//! whether a value passes, and stops at the first violation. A glance collects the first few, to show why another
//! branch of a union fails.

use super::lookup::MemberFinder;
use super::references::{References, add_marks};
use super::{Allowance, Findings, Halt, Problem};
use crate::limits::{self, Limit};
use crate::schema::{Compiled, Keyword, NodeId, Rule};
use crate::text::json::{Kind, Value};

/// Ends the walk: a probe or a glance has seen enough, or `Findings::halt` says why.
pub struct EndWalk;

pub type Flow<T = ()> = Result<T, EndWalk>;

// A step is about the work of applying one simple rule. These say how much of other work counts as one.

/// Bytes of text that are scanned.
pub const BYTES_PER_STEP: usize = 8;
/// Entries of a list that is searched.
pub const ENTRIES_PER_STEP: usize = 8;
/// Marks of evaluated children that are copied.
pub const MARKS_PER_STEP: usize = 16;

/// Which of a container's children some keyword has evaluated. Kept only below `unevaluated*`.
pub type Evaluated<'m> = Option<&'m mut [bool]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Every violation goes into the list.
    List,
    /// A short list, for a branch that was not meant.
    Glance,
    /// Only whether the value passes.
    Probe,
}

/// Borrows from the compiled schema (`'s`), the schema's text (`'a`) and the answer (`'v`).
pub struct Walk<'s, 'a, 'v> {
    pub schema: &'s Compiled<'a>,
    pub found: Findings<'s, 'a, 'v>,
    pub mode: Mode,
    /// The violations that the list keeps, or past which a glance stops.
    pub room: usize,
    /// The list has no room for violations of the value with this index, or of later ones.
    pub horizon: u32,
    /// Violations that went into the list, with those that have since been dropped.
    pub reported: usize,
    /// Whether to check formats though the options do not, to find the values that get a warning.
    pub asserts_every_format: bool,
    pub allowance: Allowance,
    pub pattern_steps: u64,
    pub references: References,
    pub lookup: MemberFinder<'v>,
    depth: usize,
}

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    pub fn new(schema: &'s Compiled<'a>, allowance: Allowance) -> Self {
        Walk {
            schema,
            found: Findings::default(),
            mode: Mode::List,
            room: allowance.violations,
            asserts_every_format: false,
            allowance,
            pattern_steps: limits::pattern_step_budget(allowance.steps),
            horizon: u32::MAX,
            reported: 0,
            references: References::default(),
            lookup: MemberFinder::default(),
            depth: 0,
        }
    }

    /// Runs a part of the walk in another mode, and says whether it ran to its end.
    #[inline]
    pub fn in_mode(&mut self, mode: Mode, room: usize, walk: impl FnOnce(&mut Self) -> Flow) -> Flow<bool> {
        let outer = (self.mode, self.room, self.horizon, self.depth);
        let (open, scope) = (self.references.open.len(), self.references.scope.len());
        (self.mode, self.room, self.horizon) = (mode, room, u32::MAX);
        let finished = walk(self).is_ok();
        (self.mode, self.room, self.horizon, self.depth) = outer;
        self.references.open.truncate(open);
        self.references.scope.truncate(scope);
        if self.found.halt.is_some() { Err(EndWalk) } else { Ok(finished) }
    }

    /// Whether the value passes. What a failed schema evaluated does not count.
    #[inline(never)]
    pub fn probe(&mut self, node: NodeId, value: Value<'v>, evaluated: Evaluated) -> Flow<bool> {
        match evaluated {
            None => self.in_mode(Mode::Probe, 0, |walk| walk.visit(node, value, None)),
            Some(evaluated) => self.probe_on_a_copy(node, value, evaluated),
        }
    }

    #[cold]
    #[inline(never)]
    fn probe_on_a_copy(&mut self, node: NodeId, value: Value<'v>, evaluated: &mut [bool]) -> Flow<bool> {
        self.spend(evaluated.len() / MARKS_PER_STEP)?;
        let mut own = evaluated.to_vec();
        let passed = self.in_mode(Mode::Probe, 0, |walk| walk.visit(node, value, Some(&mut own)))?;
        if passed {
            evaluated.copy_from_slice(&own);
        }
        Ok(passed)
    }

    #[inline]
    pub fn report(
        &mut self,
        node: NodeId,
        keyword: Option<Keyword>,
        value: Value<'v>,
        problem: impl FnOnce() -> Problem<'s, 'a, 'v>,
    ) -> Flow {
        if self.mode == Mode::Probe {
            return Err(EndWalk);
        }
        self.keep(node, keyword, value, problem())
    }

    #[cold]
    pub fn halt(&mut self, halt: Halt<'v>) -> EndWalk {
        self.found.halt = Some(halt);
        EndWalk
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Flow {
        let left = crate::host::spend(self.allowance.steps, steps);
        self.allowance.steps = left.ok_or_else(|| self.halt(Halt::Limit(Limit::Steps)))?;
        Ok(())
    }

    #[inline(always)]
    pub fn visit(&mut self, id: NodeId, value: Value<'v>, evaluated: Evaluated) -> Flow {
        let node = &self.schema[id];
        self.found.visits += 1;
        if !node.types.has(value.kind()) || self.found.visits > self.allowance.visits {
            self.check_type_and_visits(id, value)?;
        }
        if node.rules.is_empty() || self.passes_at_once(&node.rules, value)? {
            Ok(())
        } else if node.has_unevaluated {
            self.apply_rules_with_own_record(id, value, evaluated)
        } else {
            self.apply_rules(id, value, evaluated)
        }
    }

    /// Most schemas of a property have one simple rule, which needs none of the bookkeeping of `apply_rules`.
    #[inline(always)]
    fn passes_at_once(&mut self, rules: &[Rule<'a>], value: Value<'v>) -> Flow<bool> {
        let [rule @ (Rule::Bound { .. } | Rule::Size { .. } | Rule::Enum(..) | Rule::Const(_))] = rules
        else {
            return Ok(false);
        };
        self.spend(2)?;
        self.holds(rule, value)
    }

    /// The rare part of `visit`, kept out of line: the limit on visits, integers, and a wrong type.
    #[inline(never)]
    fn check_type_and_visits(&mut self, id: NodeId, value: Value<'v>) -> Flow {
        if self.found.visits > self.allowance.visits {
            self.found.visits = self.allowance.visits;
            return Err(self.halt(Halt::Limit(Limit::Visits(self.allowance.visits))));
        }
        let node = &self.schema[id];
        if node.admits_type_of(value) {
            Ok(())
        } else {
            self.report(id, Some(Keyword::Type), value, || Problem::Type(node.types))
        }
    }

    #[inline(never)]
    fn apply_rules(&mut self, id: NodeId, value: Value<'v>, mut evaluated: Evaluated) -> Flow {
        if value.index() >= self.horizon {
            return Ok(());
        }
        let node = &self.schema[id];
        self.spend(1 + node.rules.len())?;
        if self.depth == limits::WALK_DEPTH {
            return Err(self.halt(Halt::Limit(Limit::WalkDepth)));
        }
        self.depth += 1;
        let scope = self.references.scope.len();
        if self.schema.has_dynamic_references {
            self.enter_resource(node.resource)?;
        }
        let is_open = value.is_open();
        for rule in node.rules.iter().filter(|rule| !is_open || applies_when_cut_off(rule)) {
            self.apply(id, rule, value, evaluated.as_deref_mut())?;
        }
        self.references.scope.truncate(scope);
        self.depth -= 1;
        Ok(())
    }

    /// `unevaluated*` sees what its own schema evaluates, and not what that schema's siblings do.
    #[cold]
    #[inline(never)]
    fn apply_rules_with_own_record(&mut self, id: NodeId, value: Value<'v>, outer: Evaluated) -> Flow {
        let mut own = vec![false; value.len()];
        self.apply_rules(id, value, Some(&mut own))?;
        add_marks(outer, &own);
        Ok(())
    }

    /// Only picks the function for the rule. This frame stays on the stack while subschemas are walked, so it must be small.
    #[inline(always)]
    fn apply(&mut self, id: NodeId, rule: &'s Rule<'a>, value: Value<'v>, evaluated: Evaluated) -> Flow {
        match rule {
            Rule::Ref(link) => self.follow(self.schema.target(*link), value, evaluated),
            Rule::DynamicRef(link, anchor) => {
                self.follow(self.dynamic_target(*link, anchor), value, evaluated)
            }
            Rule::AllOf(schemas) => self.all_of(schemas, value, evaluated),
            Rule::Union(keyword, branches) => self.union(id, *keyword, branches, value, evaluated),
            Rule::If { condition, then, otherwise } => {
                self.conditional(*condition, *then, *otherwise, value, evaluated)
            }
            Rule::Not(schema) if self.probe(*schema, value, None)? => self.breaks(id, rule, value),
            Rule::Members(members) if value.is(Kind::Object) => self.members(id, members, value, evaluated),
            Rule::Items(items) if value.is(Kind::Array) => self.items(id, items, value, evaluated),
            Rule::Not(_) | Rule::Members(_) | Rule::Items(_) => Ok(()),
            Rule::Contains { .. } | Rule::UniqueItems | Rule::Unevaluated(Keyword::UnevaluatedItems, _) => {
                self.apply_to_array(id, rule, value, evaluated)
            }
            Rule::PropertyNames(_)
            | Rule::DependentNames { .. }
            | Rule::DependentSchema { .. }
            | Rule::Unevaluated(..) => self.apply_to_object(id, rule, value, evaluated),
            _ if self.holds(rule, value)? => Ok(()),
            _ => self.breaks(id, rule, value),
        }
    }

    #[inline(never)]
    fn all_of(&mut self, schemas: &[NodeId], value: Value<'v>, mut evaluated: Evaluated) -> Flow {
        self.spend(schemas.len())?;
        for &schema in schemas {
            self.visit(schema, value, evaluated.as_deref_mut())?;
        }
        Ok(())
    }

    #[inline(never)]
    fn conditional(
        &mut self,
        condition: NodeId,
        then: Option<NodeId>,
        otherwise: Option<NodeId>,
        value: Value<'v>,
        mut evaluated: Evaluated,
    ) -> Flow {
        let holds = self.probe(condition, value, evaluated.as_deref_mut())?;
        let clause = if holds { then } else { otherwise };
        let Some(clause) = clause else { return Ok(()) };
        self.visit(clause, value, evaluated)
    }
}

/// Whether a value that was cut off and breaks this rule would break it however it had gone on.
fn applies_when_cut_off(rule: &Rule) -> bool {
    matches!(
        rule,
        Rule::Never
            | Rule::Ref(_)
            | Rule::DynamicRef(..)
            | Rule::AllOf(_)
            | Rule::Union(..)
            | Rule::Size { is_upper: true, .. }
            | Rule::Items(_)
            | Rule::Members(_)
            | Rule::PropertyNames(_)
    )
}

pub fn mark(evaluated: &mut Evaluated, child: usize) {
    if let Some(evaluated) = evaluated {
        evaluated[child] = true;
    }
}
