//! Interprets a program as Ajv's generated code would run.
//!
//! Beneath a union, `not`, a condition, `contains` or `propertyNames`, errors pile up in a list: that
//! is branch mode. Elsewhere the first failure ends the unit, and replaces the list.

mod arrays;
mod assertions;
mod calls;
mod logic;
mod objects;

use super::evaluated::{Record, Records};
use super::javascript;
use super::oddity::Inquiry;
use super::program::{Check, FlagId, PlaceId, Program, UnitId};
use super::sentence::{Failure, Reason};
use super::{NoVerdict, Oddities, Oddity, Outcome, Refusal};
use crate::json::{Paths, Value};
use crate::limits;
use crate::schema::Types;

/// Enough for most answers, so that the stack is allocated once.
const USUAL_SURVEYED: usize = 32;

pub fn first_failure<'a: 'v, 'v>(program: &Program<'a>, answer: Value<'v>, budget: u64) -> Outcome<'v> {
    let mut run = Run::new(program, budget, 1);
    let refusal = run.start(answer).and_then(|()| {
        run.failures.pop().map(|first| first.worded(answer, &mut Paths::default())).transpose()
    });
    match refusal {
        Ok(None) => Outcome::Accepted(run.oddities),
        Ok(Some(refusal)) => Outcome::Refused(refusal),
        Err(reason) => Outcome::None(reason),
    }
}

pub fn oddity_at<'a: 'v, 'v>(
    program: &Program<'a>,
    answer: Value<'v>,
    disputed: Value<'v>,
    budget: u64,
) -> Option<Oddity> {
    let mut run = Run::new(program, budget, 0);
    run.inquiry = Some(Inquiry::about(disputed));
    run.start(answer).ok()?;
    run.inquiry?.finding()
}

/// The whole list as it stands when Ajv returns.
pub fn all_failures<'a>(
    program: &Program<'a>,
    answer: Value<'a>,
    budget: u64,
) -> Result<Vec<Refusal<'a>>, NoVerdict> {
    let mut run = Run::new(program, budget, usize::MAX);
    run.start(answer)?;
    let mut paths = Paths::default();
    run.failures.iter().map(|failure| failure.worded(answer, &mut paths)).collect()
}

/// Leaves the current unit: by its `return`, or for good if `Run::halt` says why.
struct Exit;

/// For a place, whether it passed. For a check, whether the rest of its group runs.
type Flow = Result<bool, Exit>;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Direct,
    Branch,
}

/// The current unit's call, and where its share of each stack begins.
#[derive(Clone, Copy, Default)]
struct Frame {
    failures: usize,
    flags: usize,
    cells: usize,
    surveyed: usize,
    depth: usize,
    /// The value that the unit was called on, and how many calls in a row have been on it.
    value: u32,
    streak: usize,
}

struct Run<'p, 'a, 'v> {
    program: &'p Program<'a>,
    /// The first `kept` of the `count` failures.
    failures: Vec<Failure<'v>>,
    count: usize,
    kept: usize,
    frame: Frame,
    flags: Vec<bool>,
    cells: Vec<Record<'v>>,
    /// The records of the unit that returned last.
    returned: Records<'v>,
    anchors: Vec<(&'a [u8], UnitId)>,
    /// For each object being checked: the members that have a schema still to pass, as its place and their value.
    surveyed: Vec<(u32, u32)>,
    /// Set while checking a value that is not in the JSON. It has no type and equals nothing.
    phantom: Option<&'v [u8]>,
    oddities: Oddities,
    inquiry: Option<Inquiry<'v>>,
    halt: Option<NoVerdict>,
    budget: u64,
    depth: usize,
    open_places: usize,
}

impl<'p, 'a: 'v, 'v> Run<'p, 'a, 'v> {
    fn new(program: &'p Program<'a>, budget: u64, kept: usize) -> Self {
        Run {
            program,
            failures: Vec::new(),
            count: 0,
            kept,
            frame: Frame::default(),
            flags: Vec::new(),
            cells: Vec::new(),
            returned: Records::default(),
            anchors: Vec::new(),
            surveyed: Vec::with_capacity(USUAL_SURVEYED),
            phantom: None,
            oddities: Oddities::default(),
            inquiry: None,
            halt: None,
            budget,
            depth: 0,
            open_places: 0,
        }
    }

    fn start(&mut self, answer: Value<'v>) -> Result<(), NoVerdict> {
        let _ = self.call(0, answer, &[]);
        self.halt.map_or(Ok(()), Err)
    }

    #[inline(never)]
    fn depart(&mut self, oddity: Oddity, value: Value) {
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
        self.budget = self.budget.checked_sub(steps as u64).ok_or_else(|| self.give_up(NoVerdict::Steps))?;
        Ok(())
    }

    /// Most places are a bare `type`, which needs no call.
    #[inline(always)]
    fn visit(&mut self, place: PlaceId, value: Value<'v>, mode: Mode) -> Flow {
        if self.program.places[place].passes_unchecked(value) && self.phantom.is_none() {
            Ok(true)
        } else {
            self.run_steps(place, value, mode)
        }
    }

    #[inline(never)]
    fn has_type(&self, types: Types, value: Value) -> bool {
        if self.phantom.is_some() { types == Types::ANY } else { types.admits(value, javascript::is_integer) }
    }

    #[inline(never)]
    fn run_steps(&mut self, place: PlaceId, value: Value<'v>, mode: Mode) -> Flow {
        let place = &self.program.places[place];
        self.spend(1 + place.steps.len())?;
        if self.depth == limits::WALK_DEPTH {
            return Err(self.give_up(NoVerdict::Overflow));
        }
        self.depth += 1;
        let before = self.count;
        // In branch mode this does not keep the typeless group from running.
        let kind = self.phantom.is_none().then(|| value.kind());
        if !kind.is_some_and(|kind| place.early_types.has(kind)) && !self.has_type(place.early_types, value) {
            self.fail_type(place.source, value, mode)?;
        }
        let mut survey = objects::Survey::empty(self.surveyed.len());
        let (mut group, mut goes_on) = (None, true);
        for step in &place.steps {
            if step.group != group {
                if self.count != before {
                    break;
                }
                (group, goes_on) = (step.group, true);
            }
            if group.is_none() || group == kind {
                goes_on = goes_on && self.check(&step.check, value, mode, &mut survey)?;
            } else if matches!(step.check, Check::DeferredType) {
                self.fail_type(place.source, value, mode)?;
            }
        }
        self.surveyed.truncate(survey.start);
        self.depth -= 1;
        Ok(self.count == before)
    }

    /// Only chooses. This frame stays on the stack while subschemas run, so it must be small.
    #[inline(always)]
    fn check(
        &mut self,
        check: &'p Check<'a>,
        value: Value<'v>,
        mode: Mode,
        survey: &mut objects::Survey<'p, 'a>,
    ) -> Flow {
        match check {
            Check::DeferredType => Ok(true),
            Check::Effects(effects) => self.merge_if(true, effects),
            Check::Assert(assertion) => self.assert(assertion, value, mode),
            Check::DynamicAnchor(name, unit) => self.set_anchor(name, *unit),
            Check::DynamicCall { anchor, unit, on_pass } => {
                let (unit, on_pass) = self.dynamic_callee(anchor.as_ref(), value).unwrap_or((*unit, on_pass));
                self.call(unit, value, on_pass)
            }
            Check::Inline(target) => self.inline(target, value, mode),
            Check::Not(place) => self.not(*place, value, mode),
            Check::DependentSchema(trigger, child) if self.is_present(*trigger, value)? => {
                self.child(child, value, mode)
            }
            Check::DependentSchema(..) => Ok(true),
            Check::Call(unit, on_pass) => self.call(*unit, value, on_pass),
            Check::AnyOf { branches, may_stop } => self.any_of(branches, *may_stop, value, mode),
            Check::OneOf(branches) => self.one_of(branches, value, mode),
            Check::Also(member) => self.child(member, value, mode),
            Check::If(conditional) => self.conditional(conditional, value, mode),
            Check::PrefixItems(places, flag) => self.prefix_items(places, *flag, value, mode),
            Check::Items { from, place } => self.items(*from, *place, value, mode),
            Check::Contains { place, least, most, flag } => {
                self.contains(*place, (*least, *most), *flag, value, mode)
            }
            Check::UniqueItems(types) => self.unique_items(*types, value, mode),
            Check::UnevaluatedItems(record, rest) => self.unevaluated_items(record, *rest, value, mode),
            Check::Survey(properties) => self.survey(properties, value, survey),
            Check::Required(_) if survey.has_all_required => Ok(true),
            Check::Required(names) => self.required(*names, value, mode),
            Check::AdditionalProperties(..) if !survey.has_undeclared => Ok(true),
            Check::PropertyNames(place, flag) => self.property_names(*place, *flag, value, mode),
            Check::AdditionalProperties(patterns, rest) => {
                self.additional_properties(patterns, *rest, survey, value, mode)
            }
            Check::Properties if self.surveyed.len() == survey.start => Ok(true),
            Check::Properties => self.properties(survey, value, mode),
            Check::DependentNames { keyword, trigger, names } => {
                self.dependent_names(*keyword, *trigger, *names, value, mode)
            }
            Check::PatternProperty { pattern, place, marks } => {
                self.pattern_property(pattern, *place, *marks, value, mode)
            }
            Check::UnevaluatedProperties(record, rest) => {
                self.unevaluated_properties(record, *rest, value, mode)
            }
        }
    }

    fn visit_phantom(&mut self, place: PlaceId, parent: Value<'v>, name: &'v [u8], mode: Mode) -> Flow {
        self.phantom = Some(name);
        let passed = self.visit(place, parent, mode);
        self.phantom = None;
        passed
    }

    #[inline(never)]
    fn fail_type(&mut self, schema: Value<'a>, value: Value<'v>, mode: Mode) -> Flow {
        self.fail(Reason::Type(schema), value, mode)
    }

    #[inline]
    fn require(&mut self, holds: bool, reason: Reason<'a>, value: Value<'v>, mode: Mode) -> Flow {
        if holds { Ok(true) } else { self.fail(reason, value, mode) }
    }

    #[inline(never)]
    fn fail(&mut self, reason: Reason<'a>, value: Value<'v>, mode: Mode) -> Flow {
        if mode == Mode::Direct {
            self.reset(self.frame.failures);
        }
        self.append(reason, value, mode)
    }

    #[inline(never)]
    fn append(&mut self, reason: Reason<'a>, value: Value<'v>, mode: Mode) -> Flow {
        if self.count < self.kept {
            self.failures.push(Failure { reason, value, phantom: self.phantom });
        }
        self.count += 1;
        if mode == Mode::Direct { Err(Exit) } else { Ok(false) }
    }

    fn reset(&mut self, count: usize) {
        self.count = count;
        self.failures.truncate(count);
    }

    fn flag(&mut self, flag: FlagId) -> &mut bool {
        &mut self.flags[self.frame.flags + flag]
    }
}
