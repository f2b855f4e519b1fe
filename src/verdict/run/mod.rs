//! Interprets a program as Ajv's generated code would run.
//!
//! Beneath a union, `not`, a condition, `contains` or `propertyNames`, errors pile up in a list: that
//! is branch mode. Elsewhere the first failure ends the unit, and replaces the list.

mod arrays;
mod objects;

use super::evaluated::{CellId, Effect, Record, Records};
use super::javascript::{self, DeepEqual, double};
use super::program::{Check, Child, Conditional, FlagId, PlaceId, Program, UnitId};
use super::sentence::{Failure, Reason};
use super::{NoVerdict, Oddity, Outcome, Refusal};
use crate::json::{Equality, Paths, Value, wtf8};
use crate::limits;
use crate::schema::{Keyword, Pattern, Types, Unmatchable};

/// Node's stack holds about 120,000 words, and a frame has a few for each place in its unit.
const MOST_OPEN_PLACES: usize = 30_000;

pub fn first_failure<'a: 'v, 'v>(program: &Program<'a>, answer: Value<'v>, budget: u64) -> Outcome<'v> {
    let mut run = Run::new(program, budget, 1);
    let refusal = run.start(answer).and_then(|()| {
        run.failures.pop().map(|first| first.worded(answer, &mut Paths::default())).transpose()
    });
    match refusal {
        Ok(None) => Outcome::Accepted(run.oddity),
        Ok(Some(refusal)) => Outcome::Refused(refusal, run.oddity),
        Err(reason) => Outcome::None(reason),
    }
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

/// Where the current unit's share of each stack begins.
#[derive(Clone, Copy, Default)]
struct Frame {
    failures: usize,
    flags: usize,
    cells: usize,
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
    /// For each object being checked: the members that have a schema, as its place and their value.
    surveyed: Vec<(u32, u32)>,
    /// Set while checking a value that is not in the JSON. It has no type and equals nothing.
    phantom: Option<&'v [u8]>,
    oddity: Option<Oddity>,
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
            surveyed: Vec::new(),
            phantom: None,
            oddity: None,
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

    fn call(&mut self, unit: UnitId, value: Value<'v>, on_pass: &[Effect<'a>]) -> Flow {
        let unit = &self.program.units[unit];
        let (depth, surveyed) = (self.depth, self.surveyed.len());
        self.open_places += unit.places;
        if self.open_places > MOST_OPEN_PLACES && depth > 0 {
            return Err(self.give_up(NoVerdict::Overflow));
        }
        let frame = Frame { failures: self.count, flags: self.flags.len(), cells: self.cells.len() };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.flags.resize(frame.flags + unit.flags, false);
        self.cells.resize_with(frame.cells + unit.cells, Record::default);
        let passed = matches!(self.visit(unit.body, value, Mode::Direct), Ok(true));
        if passed
            && !on_pass.is_empty()
            && let Some(records) = &unit.records
        {
            self.returned = records.each_ref().map(|record| self.read(record).clone());
        }
        self.flags.truncate(frame.flags);
        self.cells.truncate(frame.cells);
        self.surveyed.truncate(surveyed);
        self.open_places -= unit.places;
        (self.frame, self.depth) = (outer, depth);
        if self.halt.is_some() { Err(Exit) } else { self.merge_if(passed, on_pass) }
    }

    /// Most places are a bare `type`, which needs no call.
    #[inline(always)]
    fn visit(&mut self, place: PlaceId, value: Value<'v>, mode: Mode) -> Flow {
        let found = &self.program.places[place];
        if found.steps.is_empty() && self.has_type(found.early_types, value) {
            Ok(true)
        } else {
            self.run_steps(place, value, mode)
        }
    }

    #[inline(always)]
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
        if !self.has_type(place.early_types, value) {
            self.fail(Reason::Type(place.source), value, mode)?;
        }
        let kind = self.phantom.is_none().then(|| value.kind());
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
                self.fail(Reason::Type(place.source), value, mode)?;
            }
        }
        self.surveyed.truncate(survey.start);
        self.depth -= 1;
        Ok(self.count == before)
    }

    #[inline]
    fn check(
        &mut self,
        check: &'p Check<'a>,
        value: Value<'v>,
        mode: Mode,
        survey: &mut objects::Survey<'p, 'a>,
    ) -> Flow {
        let is_real = self.phantom.is_none();
        match check {
            Check::False => self.fail(Reason::False, value, mode),
            Check::DeferredType => Ok(true),
            Check::Effects(effects) => self.merge_if(true, effects),
            Check::DynamicAnchor(name, unit) => {
                if self.anchor(name).is_none() {
                    self.anchors.push((name, *unit));
                }
                Ok(true)
            }
            Check::DynamicCall { anchor, unit, on_pass } => {
                self.oddity = Some(Oddity::DynamicReference);
                let anchored =
                    anchor.as_ref().and_then(|(name, on_pass)| Some((self.anchor(name)?, on_pass)));
                let (unit, on_pass) = anchored.unwrap_or((*unit, on_pass));
                self.call(unit, value, on_pass)
            }
            Check::Call(unit, on_pass) => self.call(*unit, value, on_pass),
            Check::Inline(place, effects) => {
                let passed = self.visit(*place, value, mode)?;
                self.merge_if(true, effects).map(|_| passed)
            }
            Check::Const(wanted) => {
                self.spend(value.len())?;
                self.require(
                    is_real && DeepEqual::equal(*wanted, value),
                    Reason::Plain(Keyword::Const),
                    value,
                    mode,
                )
            }
            Check::Enum(allowed) => {
                self.spend(value.len())?;
                self.require(is_real && allowed.contains(value), Reason::Plain(Keyword::Enum), value, mode)
            }
            Check::Not(place) => {
                let matches = self.quietly(*place, value)?;
                self.require(!matches, Reason::Plain(Keyword::Not), value, mode)
            }
            Check::AnyOf { branches, may_stop } => self.any_of(branches, *may_stop, value, mode),
            Check::OneOf(branches) => self.one_of(branches, value, mode),
            Check::Also(member) => self.child(member, value, mode),
            Check::If(conditional) => self.conditional(conditional, value, mode),
            Check::Limit(keyword, limit) => {
                self.spend(if value.is_container() { 0 } else { value.range().len() / 64 })?;
                self.require(is_within(*keyword, *limit, value), Reason::Limit(*keyword, *limit), value, mode)
            }
            Check::Pattern(pattern) => {
                let matches = self.matches(pattern, value)?;
                self.require(matches, Reason::Pattern(pattern.written), value, mode)
            }
            Check::PrefixItems(places, flag) => self.prefix_items(places, *flag, value, mode),
            Check::Items { from, place } => self.items(*from, *place, value, mode),
            Check::NoMoreItems(most) => {
                self.require(value.len() <= *most, Reason::Limit(Keyword::Items, *most as f64), value, mode)
            }
            Check::Contains { place, least, most, flag } => {
                self.contains(*place, (*least, *most), *flag, value, mode)
            }
            Check::UniqueItems(types) => self.unique_items(*types, value, mode),
            Check::UnevaluatedItems(record, rest) => self.unevaluated_items(record, *rest, value, mode),
            Check::Survey(properties) => self.survey(properties, value, survey),
            Check::Required(names) => self.required(*names, survey, value, mode),
            Check::PropertyNames(place, flag) => self.property_names(*place, *flag, value, mode),
            Check::AdditionalProperties(patterns, rest) => {
                self.additional_properties(patterns, *rest, survey, value, mode)
            }
            Check::Properties => self.properties(survey, value, mode),
            Check::DependentNames { keyword, trigger, names } => {
                self.dependent_names(*keyword, *trigger, *names, value, mode)
            }
            Check::DependentSchema(trigger, child) => {
                if self.is_present(*trigger, value)? {
                    self.child(child, value, mode)
                } else {
                    Ok(true)
                }
            }
            Check::PatternProperty { pattern, place, marks } => {
                self.pattern_property(pattern, *place, *marks, value, mode)
            }
            Check::UnevaluatedProperties(record, rest) => {
                self.unevaluated_properties(record, *rest, value, mode)
            }
        }
    }

    #[inline(never)]
    fn any_of(&mut self, branches: &[Child<'a>], may_stop: bool, value: Value<'v>, mode: Mode) -> Flow {
        let before = self.count;
        let mut passed = false;
        for branch in branches {
            passed |= self.child(branch, value, Mode::Branch)?;
            if passed && may_stop {
                break;
            }
        }
        self.close_union(passed, before, Keyword::AnyOf, value, mode)
    }

    #[inline(never)]
    fn one_of(&mut self, branches: &[Child<'a>], value: Value<'v>, mode: Mode) -> Flow {
        let before = self.count;
        let mut passes = 0;
        for branch in branches {
            let passed = self.visit(branch.place, value, Mode::Branch)?;
            passes += usize::from(passed);
            if passes == 2 {
                break;
            }
            self.merge_if(passed, &branch.on_pass)?;
        }
        self.close_union(passes == 1, before, Keyword::OneOf, value, mode)
    }

    fn close_union(
        &mut self,
        passed: bool,
        before: usize,
        keyword: Keyword,
        value: Value<'v>,
        mode: Mode,
    ) -> Flow {
        if !passed {
            return self.append(Reason::Plain(keyword), value, mode);
        }
        self.reset(before);
        Ok(true)
    }

    #[inline(never)]
    fn conditional(&mut self, conditional: &Conditional<'a>, value: Value<'v>, mode: Mode) -> Flow {
        let holds = self.quietly(conditional.condition.place, value)?;
        self.merge_if(true, &conditional.condition.on_pass)?;
        let (keyword, clause) =
            if holds { (Keyword::Then, &conditional.then) } else { (Keyword::Else, &conditional.otherwise) };
        match clause {
            Some(clause) if !self.child(clause, value, mode)? => {
                self.append(Reason::Clause(keyword), value, mode)
            }
            _ => Ok(true),
        }
    }

    fn child(&mut self, child: &Child<'a>, value: Value<'v>, mode: Mode) -> Flow {
        let passed = self.visit(child.place, value, mode)?;
        self.merge_if(passed, &child.on_pass)
    }

    fn quietly(&mut self, place: PlaceId, value: Value<'v>) -> Flow {
        let before = self.count;
        self.visit(place, value, Mode::Branch).inspect(|_| self.reset(before))
    }

    fn visit_phantom(&mut self, place: PlaceId, parent: Value<'v>, name: &'v [u8], mode: Mode) -> Flow {
        self.phantom = Some(name);
        let passed = self.visit(place, parent, mode);
        self.phantom = None;
        passed
    }

    fn anchor(&self, name: &[u8]) -> Option<UnitId> {
        self.anchors.iter().find(|anchor| anchor.0 == name).map(|anchor| anchor.1)
    }

    fn matches(&mut self, pattern: &Pattern, string: Value) -> Flow {
        self.spend(4 + string.range().len() / 8)?;
        pattern.matches(string).map_err(|cause| {
            self.give_up(match cause {
                Unmatchable::TooLarge => NoVerdict::NearOverflow,
                Unmatchable::LoneSurrogate => NoVerdict::Unmodelled("a lone surrogate under this pattern"),
            })
        })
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

    fn cell(&mut self, cell: CellId) -> &mut Record<'v> {
        &mut self.cells[self.frame.cells + cell]
    }

    fn read<'r>(&'r self, record: &'r Record<'a>) -> &'r Record<'v> {
        if let Record::Cell(cell) = record { &self.cells[self.frame.cells + cell] } else { record }
    }

    #[inline]
    fn merge_if(&mut self, passed: bool, effects: &[Effect<'a>]) -> Flow {
        if passed {
            effects.iter().try_for_each(|effect| self.apply(effect))?;
        }
        Ok(passed)
    }

    #[inline(never)]
    fn apply(&mut self, effect: &Effect<'a>) -> Result<(), Exit> {
        let (cell, record) = match effect {
            Effect::Set(cell, record) | Effect::Add(cell, record) => (*cell, self.read(record).clone()),
            Effect::Receive(cell, which) => (*cell, std::mem::take(&mut self.returned[*which])),
        };
        self.spend(if let Record::Fixed(extent) = &record { 4 + extent.names.len() } else { 1 })?;
        match effect {
            Effect::Add(..) => self.cell(cell).add(&record),
            _ => *self.cell(cell) = record,
        }
        Ok(())
    }
}

#[inline]
fn is_within(keyword: Keyword, limit: f64, value: Value) -> bool {
    let length_against =
        |limit: f64| wtf8::compare_length(value.string().unwrap_or_default(), limit as usize);
    match keyword {
        Keyword::Maximum => double(value) <= limit,
        Keyword::Minimum => double(value) >= limit,
        Keyword::ExclusiveMaximum => double(value) < limit,
        Keyword::ExclusiveMinimum => double(value) > limit,
        Keyword::MultipleOf => javascript::is_multiple(double(value), limit),
        Keyword::MaxLength => limit >= 0.0 && length_against(limit).is_le(),
        Keyword::MinLength => length_against(limit.ceil()).is_ge(),
        Keyword::MaxItems | Keyword::MaxProperties => value.len() as f64 <= limit,
        _ => value.len() as f64 >= limit,
    }
}
