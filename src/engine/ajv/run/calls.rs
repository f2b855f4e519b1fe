//! Calls to units, and the cells that each call has.

use super::{ErrorMode, Exit, Frame, Interpreter, Passed, STEPS_PER_NAME_SET};
use crate::ajv::evaluated::{CellId, CellUpdate, Coverage};
use crate::ajv::program::{Subsection, Unit, UnitId};
use crate::ajv::{NoVerdict, Oddity};
use crate::text::json::Value;

/// Node's stack holds about 120,000 words, and a frame has a few for each section in its unit.
const MOST_OPEN_SECTIONS: usize = 30_000;

impl<'p, 'a: 'v, 'v> Interpreter<'p, 'a, 'v> {
    #[inline(never)]
    pub(super) fn call(&mut self, unit: UnitId, value: Value<'v>, on_pass: &[CellUpdate<'a>]) -> Passed {
        let unit = &self.program.units[unit];
        let outer = self.frame;
        self.enter(unit, value)?;
        let passed = matches!(self.run_section(unit.body, value, ErrorMode::Direct), Ok(true));
        self.leave(unit, passed && !on_pass.is_empty());
        self.frame = outer;
        if self.halt.is_some() { Err(Exit) } else { self.merge_if(passed, on_pass) }
    }

    #[inline(never)]
    fn enter(&mut self, unit: &Unit, value: Value) -> Result<(), Exit> {
        let streak = if self.frame.value == value.index() { self.frame.streak + 1 } else { 1 };
        // Only a new anchor can keep a unit that is called again on the same value from looping.
        let loops = streak > 2 * self.program.units.len() * (self.anchors.len() + 1);
        self.open_sections += unit.sections;
        if loops || self.open_sections > MOST_OPEN_SECTIONS && self.depth > 0 {
            return Err(self.give_up(NoVerdict::Overflow));
        }
        self.frame = Frame {
            failures: self.count,
            flags: self.flags.len(),
            cells: self.cells.len(),
            pending: self.pending.len(),
            depth: self.depth,
            value: value.index(),
            streak,
        };
        self.flags.resize(self.frame.flags + unit.flags, false);
        self.cells.resize_with(self.frame.cells + unit.cells, Coverage::default);
        Ok(())
    }

    #[inline(never)]
    fn leave(&mut self, unit: &Unit<'a>, returns_coverage: bool) {
        if returns_coverage && let Some(coverages) = &unit.coverages {
            self.returned = coverages.each_ref().map(|coverage| self.read(coverage).clone());
        }
        self.flags.truncate(self.frame.flags);
        self.cells.truncate(self.frame.cells);
        self.pending.truncate(self.frame.pending);
        self.depth = self.frame.depth;
        self.open_sections -= unit.sections;
    }

    /// An inlined target merges even when it fails.
    #[inline(never)]
    pub(super) fn inline(&mut self, target: &Subsection<'a>, value: Value<'v>, mode: ErrorMode) -> Passed {
        let passed = self.visit(target.section, value, mode)?;
        self.merge_if(true, &target.on_pass)?;
        Ok(passed)
    }

    #[inline(never)]
    pub(super) fn set_anchor(&mut self, name: &'a [u8], unit: UnitId) -> Passed {
        if self.anchor(name).is_none() {
            self.anchors.push((name, unit));
        }
        Ok(true)
    }

    /// The first unit that has run with this anchor, even one since left.
    #[inline(never)]
    pub(super) fn dynamic_callee(
        &mut self,
        anchor: Option<&'p (&'a [u8], Vec<CellUpdate<'a>>)>,
        value: Value,
    ) -> Option<(UnitId, &'p [CellUpdate<'a>])> {
        self.note_oddity(Oddity::DynamicReference, value);
        let (name, on_pass) = anchor?;
        Some((self.anchor(name)?, on_pass))
    }

    fn anchor(&self, name: &[u8]) -> Option<UnitId> {
        self.anchors.iter().find(|(known, _)| *known == name).map(|&(_, unit)| unit)
    }

    pub(super) fn cell(&mut self, cell: CellId) -> &mut Coverage<'v> {
        &mut self.cells[self.frame.cells + cell]
    }

    pub(super) fn read<'r>(&'r self, coverage: &'r Coverage<'a>) -> &'r Coverage<'v> {
        if let Coverage::Cell(cell) = coverage { &self.cells[self.frame.cells + cell] } else { coverage }
    }

    /// Applies the updates if the subschema passed, and hands `passed` on.
    #[inline]
    pub(super) fn merge_if(&mut self, passed: bool, updates: &[CellUpdate<'a>]) -> Passed {
        if passed {
            updates.iter().try_for_each(|update| self.apply(update))?;
        }
        Ok(passed)
    }

    #[inline(never)]
    fn apply(&mut self, update: &CellUpdate<'a>) -> Result<(), Exit> {
        let (cell, coverage) = match update {
            CellUpdate::Set(cell, coverage) | CellUpdate::Add(cell, coverage) => {
                (*cell, self.read(coverage).clone())
            }
            CellUpdate::Receive(cell, which) => (*cell, std::mem::take(&mut self.returned[*which])),
        };
        self.spend(if let Coverage::Fixed(extent) = &coverage {
            STEPS_PER_NAME_SET + extent.names.len()
        } else {
            1
        })?;
        match update {
            CellUpdate::Add(..) => self.cell(cell).add(&coverage),
            _ => *self.cell(cell) = coverage,
        }
        Ok(())
    }
}
