//! Ajv's record of what `unevaluatedProperties` and `unevaluatedItems` may skip.
//!
//! It works out as much as it can while building, and keeps the rest in variables. Which is which
//! shows in the result: a variable that a failed branch never set loses what was gathered before it.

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

/// What is known while building. At run time a cell holds one of the first three.
#[derive(Clone, Default)]
pub enum Record<'a> {
    #[default]
    None,
    Fixed(Box<Extent<'a>>),
    All,
    Cell(CellId),
}

/// For properties and for items.
pub type Records<'a> = [Record<'a>; 2];
pub const PROPERTIES: usize = 0;
pub const ITEMS: usize = 1;

pub enum Effect<'a> {
    Set(CellId, Record<'a>),
    Add(CellId, Record<'a>),
    /// Sets the cell to one of the records of the unit that has just returned.
    Receive(CellId, usize),
}

impl<'a> Record<'a> {
    pub fn is_all(&self) -> bool {
        matches!(self, Record::All)
    }

    /// Unites two records, neither of which is a cell.
    pub fn add(&mut self, other: &Record<'a>) {
        match (&mut *self, other) {
            (Record::All, _) | (_, Record::None) => {}
            (Record::Fixed(own), Record::Fixed(other)) => own.add(other),
            _ => *self = other.clone(),
        }
    }

    /// Merges a child's record into this one, now if both are known, or else through `effects`.
    pub fn merge(&mut self, child: Record<'a>, effects: &mut Vec<Effect<'a>>) {
        match (&*self, child) {
            (Record::All, _) | (_, Record::None) => {}
            (Record::None, child) => *self = child,
            (&Record::Cell(cell), child) => effects.push(Effect::Add(cell, child)),
            (_, Record::Cell(cell)) => {
                effects.push(Effect::Add(cell, std::mem::replace(self, Record::Cell(cell))))
            }
            (_, child) => self.add(&child),
        }
    }

    /// Merges a child that may not have run, which leaves the result in a cell.
    pub fn merge_on_pass(&mut self, child: Record<'a>, effects: &mut Vec<Effect<'a>>, cells: &mut usize) {
        if !self.is_all() && !matches!(child, Record::None) {
            self.merge(child, effects);
            self.move_into_cell(effects, cells);
        }
    }

    pub fn move_into_cell(&mut self, effects: &mut Vec<Effect<'a>>, cells: &mut usize) -> CellId {
        if let Record::Cell(cell) = *self {
            return cell;
        }
        let cell = allocate(cells);
        effects.push(match std::mem::replace(self, Record::Cell(cell)) {
            Record::None => Effect::Set(cell, Record::Fixed(Box::default())),
            known => Effect::Set(cell, known),
        });
        cell
    }
}

/// Takes the next of a unit's cells or flags.
pub fn allocate(count: &mut usize) -> usize {
    *count += 1;
    *count - 1
}
