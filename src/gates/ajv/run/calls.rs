//! Calls to units, and the cells that each call has.

use super::{Exit, Flow, Frame, Mode, Run};
use crate::gates::ajv::evaluated::{CellId, Effect, Record};
use crate::gates::ajv::program::{Child, Unit, UnitId};
use crate::gates::ajv::{NoVerdict, Oddity};
use crate::json::Value;

/// Node's stack holds about 120,000 words, and a frame has a few for each place in its unit.
const MOST_OPEN_PLACES: usize = 30_000;

impl<'p, 'a: 'v, 'v> Run<'p, 'a, 'v> {
    #[inline(never)]
    pub(super) fn call(&mut self, unit: UnitId, value: Value<'v>, on_pass: &[Effect<'a>]) -> Flow {
        let unit = &self.program.units[unit];
        let outer = self.frame;
        self.enter(unit, value)?;
        let passed = matches!(self.run_steps(unit.body, value, Mode::Direct), Ok(true));
        self.leave(unit, passed && !on_pass.is_empty());
        self.frame = outer;
        if self.halt.is_some() { Err(Exit) } else { self.merge_if(passed, on_pass) }
    }

    #[inline(never)]
    fn enter(&mut self, unit: &Unit, value: Value) -> Result<(), Exit> {
        let streak = if self.frame.value == value.index() { self.frame.streak + 1 } else { 1 };
        // Only a new anchor can keep a unit that is called again on the same value from looping.
        let loops = streak > 2 * self.program.units.len() * (self.anchors.len() + 1);
        self.open_places += unit.places;
        if loops || self.open_places > MOST_OPEN_PLACES && self.depth > 0 {
            return Err(self.give_up(NoVerdict::Overflow));
        }
        self.frame = Frame {
            failures: self.count,
            flags: self.flags.len(),
            cells: self.cells.len(),
            surveyed: self.surveyed.len(),
            depth: self.depth,
            value: value.index(),
            streak,
        };
        self.flags.resize(self.frame.flags + unit.flags, false);
        self.cells.resize_with(self.frame.cells + unit.cells, Record::default);
        Ok(())
    }

    #[inline(never)]
    fn leave(&mut self, unit: &Unit<'a>, returns_records: bool) {
        if returns_records && let Some(records) = &unit.records {
            self.returned = records.each_ref().map(|record| self.read(record).clone());
        }
        self.flags.truncate(self.frame.flags);
        self.cells.truncate(self.frame.cells);
        self.surveyed.truncate(self.frame.surveyed);
        self.depth = self.frame.depth;
        self.open_places -= unit.places;
    }

    /// An inlined target merges even when it fails.
    #[inline(never)]
    pub(super) fn inline(&mut self, target: &Child<'a>, value: Value<'v>, mode: Mode) -> Flow {
        let passed = self.visit(target.place, value, mode)?;
        self.merge_if(true, &target.on_pass).map(|_| passed)
    }

    #[inline(never)]
    pub(super) fn set_anchor(&mut self, name: &'a [u8], unit: UnitId) -> Flow {
        if self.anchor(name).is_none() {
            self.anchors.push((name, unit));
        }
        Ok(true)
    }

    /// The first unit that has run with this anchor, even one since left.
    #[inline(never)]
    pub(super) fn dynamic_callee(
        &mut self,
        anchor: Option<&'p (&'a [u8], Vec<Effect<'a>>)>,
        value: Value,
    ) -> Option<(UnitId, &'p [Effect<'a>])> {
        self.depart(Oddity::DynamicReference, value);
        let (name, on_pass) = anchor?;
        Some((self.anchor(name)?, on_pass))
    }

    fn anchor(&self, name: &[u8]) -> Option<UnitId> {
        self.anchors.iter().find(|anchor| anchor.0 == name).map(|anchor| anchor.1)
    }

    pub(super) fn cell(&mut self, cell: CellId) -> &mut Record<'v> {
        &mut self.cells[self.frame.cells + cell]
    }

    pub(super) fn read<'r>(&'r self, record: &'r Record<'a>) -> &'r Record<'v> {
        if let Record::Cell(cell) = record { &self.cells[self.frame.cells + cell] } else { record }
    }

    #[inline]
    pub(super) fn merge_if(&mut self, passed: bool, effects: &[Effect<'a>]) -> Flow {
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
