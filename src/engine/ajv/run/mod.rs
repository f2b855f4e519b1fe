//! Interprets a program as Ajv's generated code would run.
//!
//! Ajv has two ways of failing, which [`ErrorMode`] tells apart. Its `errors[0]` depends on which was in force.

mod arrays;
mod assertions;
mod calls;
mod logic;
mod objects;

use super::evaluated::{Coverage, Coverages};
use super::javascript;
use super::oddity::Inquiry;
use super::program::{Check, FlagId, Program, SectionId, UnitId};
use super::sentence::{RawError, Reason};
use super::{AjvOutcome, NoVerdict, Oddities, Oddity, WordedError};
use crate::limits;
use crate::schema::Types;
use crate::text::json::{Paths, Value};

// What work costs, in steps of the budget.
const STEPS_PER_MATCH: usize = 4;
const STEPS_PER_NAME_SET: usize = 4;
const MATCH_WORK_PER_STEP: usize = 8;
const COMPARED_BYTES_PER_STEP: usize = 32;
const HASHED_BYTES_PER_STEP: usize = 2;

const ROOT_UNIT: UnitId = 0;

/// Enough for most answers, so that the stack is allocated once.
const USUAL_PENDING: usize = 32;

pub fn first_failure<'a: 'v, 'v>(program: &Program<'a>, answer: Value<'v>, budget: u64) -> AjvOutcome<'v> {
    let mut run = Interpreter::new(program, budget, 1);
    if let Err(reason) = run.start(answer) {
        return AjvOutcome::None(reason);
    }
    let Some(first) = run.failures.pop() else { return AjvOutcome::Accepted(run.oddities) };
    first.worded(answer, &mut Paths::default()).map_or_else(AjvOutcome::None, AjvOutcome::Refused)
}

pub fn oddity_at<'a: 'v, 'v>(
    program: &Program<'a>,
    answer: Value<'v>,
    disputed: Value<'v>,
    budget: u64,
) -> Option<Oddity> {
    let mut run = Interpreter::new(program, budget, 0);
    run.inquiry = Some(Inquiry::about(disputed));
    run.start(answer).ok()?;
    run.inquiry?.finding()
}

/// The whole list as it stands when Ajv returns.
pub fn all_failures<'a>(
    program: &Program<'a>,
    answer: Value<'a>,
    budget: u64,
) -> Result<Vec<WordedError<'a>>, NoVerdict> {
    let mut run = Interpreter::new(program, budget, usize::MAX);
    run.start(answer)?;
    let mut paths = Paths::default();
    run.failures.iter().map(|failure| failure.worded(answer, &mut paths)).collect()
}

/// Leaves the current unit: by its `return`, or for good if `Interpreter::halt` says why.
struct Exit;

/// For a section, whether it passed. For a check, whether the rest of its group runs.
type Passed = Result<bool, Exit>;

#[derive(Clone, Copy, PartialEq)]
enum ErrorMode {
    /// The first failure replaces the unit's list of errors, and returns from the unit.
    Direct,
    /// Beneath a union, `not`, a condition, `contains` or `propertyNames`: failures pile up in the list.
    Branch,
}

/// The current unit's call, and where its share of each stack begins.
#[derive(Clone, Copy, Default)]
struct Frame {
    failures: usize,
    flags: usize,
    cells: usize,
    pending: usize,
    depth: usize,
    /// The value that the unit was called on, and how many calls in a row have been on it.
    value: u32,
    streak: usize,
}

struct Interpreter<'p, 'a, 'v> {
    program: &'p Program<'a>,
    /// The first `kept` of the `count` failures.
    failures: Vec<RawError<'v>>,
    count: usize,
    kept: usize,
    frame: Frame,
    flags: Vec<bool>,
    cells: Vec<Coverage<'v>>,
    /// The coverages of the unit that returned last.
    returned: Coverages<'v>,
    /// The first unit that has run with each `$dynamicAnchor`.
    anchors: Vec<(&'a [u8], UnitId)>,
    /// For each object being checked, the members that have yet to pass their schemas.
    pending: Vec<objects::PendingMember>,
    /// Set while checking a value that is not in the JSON. It has no type and equals nothing.
    phantom: Option<&'v [u8]>,
    oddities: Oddities,
    inquiry: Option<Inquiry<'v>>,
    /// Why the run was given up.
    halt: Option<NoVerdict>,
    budget: u64,
    pattern_budget: u64,
    depth: usize,
    /// The sections of all the units that have been called and have not returned: a measure of Node's stack.
    open_sections: usize,
}

impl<'p, 'a: 'v, 'v> Interpreter<'p, 'a, 'v> {
    fn new(program: &'p Program<'a>, budget: u64, kept: usize) -> Self {
        Interpreter {
            program,
            failures: Vec::new(),
            count: 0,
            kept,
            frame: Frame::default(),
            flags: Vec::new(),
            cells: Vec::new(),
            returned: Coverages::default(),
            anchors: Vec::new(),
            pending: Vec::with_capacity(USUAL_PENDING),
            phantom: None,
            oddities: Oddities::default(),
            inquiry: None,
            halt: None,
            budget,
            pattern_budget: limits::pattern_step_budget(budget),
            depth: 0,
            open_sections: 0,
        }
    }

    fn start(&mut self, answer: Value<'v>) -> Result<(), NoVerdict> {
        match (self.call(ROOT_UNIT, answer, &[]), self.halt) {
            (Err(Exit), Some(reason)) => Err(reason),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn note_oddity(&mut self, oddity: Oddity, value: Value) {
        self.oddities.add(oddity);
        if let Some(inquiry) = &mut self.inquiry {
            inquiry.consider(oddity, value);
        }
    }

    #[cold]
    fn give_up(&mut self, reason: NoVerdict) -> Exit {
        self.halt = Some(reason);
        Exit
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<(), Exit> {
        self.budget = crate::host::spend(self.budget, steps).ok_or_else(|| self.give_up(NoVerdict::Steps))?;
        Ok(())
    }

    /// Most sections are a bare `type`, which needs no call.
    #[inline(always)]
    fn visit(&mut self, section: SectionId, value: Value<'v>, mode: ErrorMode) -> Passed {
        if self.program.sections[section].passes_unchecked(value) && self.phantom.is_none() {
            Ok(true)
        } else {
            self.run_section(section, value, mode)
        }
    }

    #[inline(never)]
    fn has_type(&self, types: Types, value: Value) -> bool {
        if self.phantom.is_some() { types == Types::ANY } else { types.admits(value, javascript::is_integer) }
    }

    #[inline(never)]
    fn run_section(&mut self, section: SectionId, value: Value<'v>, mode: ErrorMode) -> Passed {
        let section = &self.program.sections[section];
        self.spend(1 + section.instructions.len())?;
        if self.depth == limits::WALK_DEPTH {
            return Err(self.give_up(NoVerdict::Overflow));
        }
        self.depth += 1;
        let before = self.count;
        let kind = if self.phantom.is_none() { Some(value.kind()) } else { None };
        // In branch mode a wrong type does not keep the group for every kind from running.
        if !kind.is_some_and(|kind| section.early_types.has(kind))
            && !self.has_type(section.early_types, value)
        {
            self.fail_type(section.source, value, mode)?;
        }
        let mut scan = objects::MemberScan::empty(self.pending.len());
        let (mut group, mut goes_on) = (None, true);
        for instruction in &section.instructions {
            if instruction.group != group {
                if self.count != before {
                    break;
                }
                (group, goes_on) = (instruction.group, true);
            }
            if group.is_none() || group == kind {
                goes_on = goes_on && self.check(&instruction.check, value, mode, &mut scan)?;
            } else if matches!(instruction.check, Check::DeferredType) {
                self.fail_type(section.source, value, mode)?;
            }
        }
        self.pending.truncate(scan.start);
        self.depth -= 1;
        Ok(self.count == before)
    }

    /// Only dispatches. This frame stays on the stack while subschemas run, so it must be small.
    #[inline(always)]
    fn check(
        &mut self,
        check: &'p Check<'a>,
        value: Value<'v>,
        mode: ErrorMode,
        scan: &mut objects::MemberScan<'p, 'a>,
    ) -> Passed {
        match check {
            Check::DeferredType => Ok(true),
            Check::Updates(updates) => self.merge_if(true, updates),
            Check::Assert(assertion) => self.assert(assertion, value, mode),
            Check::DynamicAnchor(name, unit) => self.set_anchor(name, *unit),
            Check::DynamicCall { anchor, unit, on_pass } => {
                let (unit, on_pass) = self.dynamic_callee(anchor.as_ref(), value).unwrap_or((*unit, on_pass));
                self.call(unit, value, on_pass)
            }
            Check::Inline(target) => self.inline(target, value, mode),
            Check::Not(section) => self.not(*section, value, mode),
            Check::DependentSchema(trigger, child) if self.is_present(*trigger, value)? => {
                self.child(child, value, mode)
            }
            Check::DependentSchema(..) => Ok(true),
            Check::Call(unit, on_pass) => self.call(*unit, value, on_pass),
            Check::AnyOf { branches, may_stop } => self.any_of(branches, *may_stop, value, mode),
            Check::OneOf(branches) => self.one_of(branches, value, mode),
            Check::Also(member) => self.child(member, value, mode),
            Check::If(conditional) => self.conditional(conditional, value, mode),
            Check::PrefixItems(sections, flag) => self.prefix_items(sections, *flag, value, mode),
            Check::Items { from, section } => self.items(*from, *section, value, mode),
            Check::Contains { section, least, most, flag } => {
                self.contains(*section, (*least, *most), *flag, value, mode)
            }
            Check::UniqueItems(types) => self.unique_items(*types, value, mode),
            Check::UnevaluatedItems(coverage, rest) => self.unevaluated_items(coverage, *rest, value, mode),
            Check::MemberScan(properties) => self.scan(properties, value, scan),
            Check::Required(_) if scan.has_all_required => Ok(true),
            Check::Required(names) => self.required(*names, value, mode),
            Check::AdditionalProperties(..) if !scan.has_undeclared => Ok(true),
            Check::PropertyNames(section, flag) => self.property_names(*section, *flag, value, mode),
            Check::AdditionalProperties(patterns, rest) => {
                self.additional_properties(patterns, *rest, scan, value, mode)
            }
            Check::Properties if self.pending.len() == scan.start => Ok(true),
            Check::Properties => self.properties(scan, value, mode),
            Check::DependentNames { keyword, trigger, names } => {
                self.dependent_names(*keyword, *trigger, *names, value, mode)
            }
            Check::PatternProperty { pattern, section, marks } => {
                self.pattern_property(pattern, *section, *marks, value, mode)
            }
            Check::UnevaluatedProperties(coverage, rest) => {
                self.unevaluated_properties(coverage, *rest, value, mode)
            }
        }
    }

    fn visit_phantom(
        &mut self,
        section: SectionId,
        parent: Value<'v>,
        name: &'v [u8],
        mode: ErrorMode,
    ) -> Passed {
        self.phantom = Some(name);
        let passed = self.visit(section, parent, mode);
        self.phantom = None;
        passed
    }

    #[inline(never)]
    fn fail_type(&mut self, schema: Value<'a>, value: Value<'v>, mode: ErrorMode) -> Passed {
        self.fail(Reason::Type(schema), value, mode)
    }

    #[inline]
    fn require(&mut self, holds: bool, reason: Reason<'a>, value: Value<'v>, mode: ErrorMode) -> Passed {
        if holds { Ok(true) } else { self.fail(reason, value, mode) }
    }

    #[inline(never)]
    fn fail(&mut self, reason: Reason<'a>, value: Value<'v>, mode: ErrorMode) -> Passed {
        if mode == ErrorMode::Direct {
            self.reset(self.frame.failures);
        }
        self.append(reason, value, mode)
    }

    /// Adds an error after those of the subschemas, as a union or an `if` does.
    #[inline(never)]
    fn append(&mut self, reason: Reason<'a>, value: Value<'v>, mode: ErrorMode) -> Passed {
        if self.count < self.kept {
            self.failures.push(RawError { reason, value, phantom: self.phantom });
        }
        self.count += 1;
        if mode == ErrorMode::Direct { Err(Exit) } else { Ok(false) }
    }

    /// Forgets all but the first `count` errors.
    fn reset(&mut self, count: usize) {
        self.count = count;
        self.failures.truncate(count);
    }

    fn flag(&mut self, flag: FlagId) -> &mut bool {
        &mut self.flags[self.frame.flags + flag]
    }
}
