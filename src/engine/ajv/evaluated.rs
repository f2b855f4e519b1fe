//! Coverage: what `unevaluatedProperties` and `unevaluatedItems` may skip.
//!
//! Ajv works out as much as it can while building, and keeps the rest in variables. The difference shows in the
//! result: a variable that a failed branch never set loses what was gathered before it.

use hashbrown::HashSet;

/// A variable. It starts unset at each call of its unit, and survives from one item to the next.
pub type CellId = usize;

/// The names of evaluated properties, or the count of evaluated items.
#[derive(Clone, Default)]
pub struct Extent<'a> {
    pub names: HashSet<&'a [u8]>,
    pub count: usize,
}

impl<'a> Extent<'a> {
    fn add(&mut self, other: &Extent<'a>) {
        self.names.extend(&other.names);
        self.count = self.count.max(other.count);
    }
}

/// What counts as evaluated. While building, that may be whatever a cell will hold. A cell never holds `Cell`.
#[derive(Clone, Default)]
pub enum Coverage<'a> {
    #[default]
    None,
    Fixed(Box<Extent<'a>>),
    All,
    Cell(CellId),
}

/// For properties and for items.
pub type Coverages<'a> = [Coverage<'a>; 2];
pub const PROPERTIES: usize = 0;
pub const ITEMS: usize = 1;

/// A change to a cell at run time.
pub enum CellUpdate<'a> {
    Set(CellId, Coverage<'a>),
    Add(CellId, Coverage<'a>),
    /// Sets the cell to a coverage of the unit that has just returned: [`PROPERTIES`] or [`ITEMS`].
    Receive(CellId, usize),
}

impl<'a> Coverage<'a> {
    pub fn is_all(&self) -> bool {
        matches!(self, Coverage::All)
    }

    /// Unites two coverages, neither of which is a cell.
    pub fn add(&mut self, other: &Coverage<'a>) {
        match (&mut *self, other) {
            (Coverage::All, _) | (_, Coverage::None) => {}
            (Coverage::Fixed(own), Coverage::Fixed(other)) => own.add(other),
            _ => *self = other.clone(),
        }
    }

    /// Merges a child's coverage into this one, now if both are known, or else through `updates`.
    pub fn merge(&mut self, child: Coverage<'a>, updates: &mut Vec<CellUpdate<'a>>) {
        match (&*self, child) {
            (Coverage::All, _) | (_, Coverage::None) => {}
            (Coverage::None, child) => *self = child,
            (&Coverage::Cell(cell), child) => updates.push(CellUpdate::Add(cell, child)),
            (_, Coverage::Cell(cell)) => {
                updates.push(CellUpdate::Add(cell, std::mem::replace(self, Coverage::Cell(cell))))
            }
            (_, child) => self.add(&child),
        }
    }

    /// Merges a child that may not have run, which leaves the result in a cell.
    pub fn merge_on_pass(
        &mut self,
        child: Coverage<'a>,
        updates: &mut Vec<CellUpdate<'a>>,
        cells: &mut usize,
    ) {
        if !self.is_all() && !matches!(child, Coverage::None) {
            self.merge(child, updates);
            self.move_into_cell(updates, cells);
        }
    }

    pub fn move_into_cell(&mut self, updates: &mut Vec<CellUpdate<'a>>, cells: &mut usize) -> CellId {
        if let Coverage::Cell(cell) = *self {
            return cell;
        }
        let cell = allocate(cells);
        updates.push(match std::mem::replace(self, Coverage::Cell(cell)) {
            Coverage::None => CellUpdate::Set(cell, Coverage::Fixed(Box::default())),
            known => CellUpdate::Set(cell, known),
        });
        cell
    }
}

/// Takes the next of a unit's cells or flags.
pub fn allocate(count: &mut usize) -> usize {
    *count += 1;
    *count - 1
}
