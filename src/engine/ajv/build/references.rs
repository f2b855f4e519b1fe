//! `$ref`, `$dynamicRef`, and the units that they call.

use super::{Built, OpenSection, ProgramBuilder, Scope, is_async};
use crate::ajv::evaluated::{CellUpdate, Coverage, Coverages, allocate};
use crate::ajv::javascript::is_inherited;
use crate::ajv::keywords::holds_references;
use crate::ajv::program::{Check, Subsection, Unit, UnitId};
use crate::ajv::resolve::{RefTarget, Resolution};
use crate::ajv::{NoVerdict, SchemaFault, address};
use crate::schema::Keyword;
use crate::text::json::Value;

/// What a reference turned out to be.
#[derive(Clone, Copy)]
pub(super) enum Callee<'a> {
    Called(UnitId, Value<'a>),
    Inlined(Value<'a>),
    AcceptsAll,
}

impl<'a> ProgramBuilder<'a, '_> {
    /// Builds a unit, unless it is being built already.
    pub(super) fn unit(&mut self, target: RefTarget<'a>) -> Built<UnitId> {
        let is_same = |open: &RefTarget| open.schema.id() == target.schema.id() && open.base == target.base;
        if let Some((_, unit)) = self.open.iter().find(|(open, _)| is_same(open)) {
            return Ok(*unit);
        }
        let unit = self.program.units.len();
        self.program.units.push(Unit::default());
        self.open.push((target.clone(), unit));
        let outer_blocks = std::mem::replace(&mut self.blocks, self.levels * super::BLOCKS_PER_LEVEL);
        let base = if target.base.is_empty() { "#" } else { &target.base };
        let scope = Scope { unit, root: target.root, base, is_async: is_async(target.schema) };
        let (body, coverages) = self.section(target.schema, scope, true)?;
        self.blocks = outer_blocks;
        self.open.pop();
        self.program.units[unit].body = body;
        self.program.units[unit].coverages = Some(coverages);
        Ok(unit)
    }

    fn look_up(&mut self, written: &str, scope: Scope<'a, '_>) -> Built<Callee<'a>> {
        let key = (scope.root.schema.id(), address::resolve(scope.base, written)?);
        if let Some(known) = self.callees.get(&key) {
            return Ok(*known);
        }
        let known = match self.resolver.find(&key.1, scope.root, scope.base)? {
            Resolution::Function => Callee::AcceptsAll,
            Resolution::Schema(RefTarget { schema, .. }) if !holds_references(schema) => {
                Callee::Inlined(schema)
            }
            Resolution::Schema(target) => {
                let schema = target.schema;
                Callee::Called(self.unit_to_call(target)?, schema)
            }
            Resolution::Nothing if scope.base != scope.root.id && !address::is_normal(scope.base) => {
                return Err(address::UNUSUAL.into());
            }
            Resolution::Nothing => {
                return Err(SchemaFault::Reference
                    .saying(format!("can't resolve reference {written} from id {}", scope.base)));
            }
        };
        self.callees.insert(key, known);
        Ok(known)
    }

    fn unit_to_call(&mut self, target: RefTarget<'a>) -> Built<UnitId> {
        let id = target.schema.id();
        if id != target.root.schema.id() {
            return self.unit(target);
        }
        if let Some(&unit) = self.roots.get(&id) {
            return Ok(unit);
        }
        let unit = self.unit(target)?;
        self.roots.insert(id, unit);
        Ok(unit)
    }
}

impl<'a> OpenSection<'a, '_, '_> {
    pub(super) fn reference(&mut self, written: Value<'a>) -> Built<()> {
        match self.builder.look_up(written.as_str().ok_or(address::UNUSUAL)?, self.scope)? {
            Callee::AcceptsAll => {}
            Callee::Inlined(schema) => self.inline(schema)?,
            Callee::Called(_, schema) if is_async(schema) && !self.scope.is_async => {
                return Err(SchemaFault::Async.saying("async schema referenced by sync schema"));
            }
            Callee::Called(unit, _) => {
                let on_pass = self.merge_call(Some(unit));
                self.add(Check::Call(unit, on_pass));
            }
        }
        Ok(())
    }

    fn inline(&mut self, schema: Value<'a>) -> Built<()> {
        let (section, coverages) = match self.builder.shared.get(&schema.id()) {
            Some(shared) => shared.clone(),
            None => {
                let variables = |unit: &Unit| (unit.flags, unit.cells);
                let before = variables(&self.builder.program.units[self.scope.unit]);
                let built = self.subschema(schema)?;
                if before == variables(&self.builder.program.units[self.scope.unit]) {
                    self.builder.shared.insert(schema.id(), built.clone());
                }
                built
            }
        };
        let updates = self.merge(coverages);
        self.add(Check::Inline(Subsection { section, on_pass: updates }));
        Ok(())
    }

    /// Merges what a unit evaluates: now if it is built and knows that, or else once it returns.
    fn merge_call(&mut self, callee: Option<UnitId>) -> Vec<CellUpdate<'a>> {
        let mut updates = Vec::new();
        if !self.builder.tracks_coverage {
            return updates;
        }
        let known: Option<Coverages> =
            callee.and_then(|unit| self.builder.program.units[unit].coverages.clone());
        for (which, own) in self.coverages.iter_mut().enumerate().filter(|(_, own)| !own.is_all()) {
            match known.as_ref().map(|coverages| &coverages[which]) {
                None | Some(Coverage::Cell(_)) => {
                    let cell = allocate(&mut self.builder.program.units[self.scope.unit].cells);
                    updates.push(CellUpdate::Receive(cell, which));
                    own.merge(Coverage::Cell(cell), &mut updates);
                }
                Some(coverage) => own.merge(coverage.clone(), &mut updates),
            }
        }
        updates
    }

    pub(super) fn dynamic_anchor(&mut self, written: Value<'a>) -> Built<()> {
        if written.boolean() == Some(false) {
            return Ok(());
        }
        let name = anchor_name(written.string().unwrap_or_default())?;
        let Scope { unit, root, .. } = self.scope;
        self.builder.anchors.insert((root.schema.id(), name));
        let unit = if self.is_unit_body {
            unit
        } else {
            self.builder.unit(RefTarget { schema: self.keywords.schema, ..root.target() })?
        };
        self.add(Check::DynamicAnchor(name, unit));
        Ok(())
    }

    /// The reference is never resolved as a URI, and knows only of anchors built before it.
    pub(super) fn dynamic_reference(&mut self, keyword: Keyword, written: Value<'a>) -> Built<()> {
        let Some([b'#', name @ ..]) = written.string() else {
            let message = format!("\"{}\" only supports hash fragment reference", keyword.name());
            return Err(SchemaFault::DynamicReference.saying(message));
        };
        let is_known = self.builder.anchors.contains(&(self.scope.root.schema.id(), anchor_name(name)?));
        let anchor = if is_known { Some((name, self.merge_call(None))) } else { None };
        let on_pass = self.merge_call(None);
        self.add(Check::DynamicCall { anchor, unit: self.scope.unit, on_pass });
        Ok(())
    }
}

fn anchor_name(name: &[u8]) -> Built<&[u8]> {
    if is_inherited(name) {
        Err(NoVerdict::Unmodelled("an anchor that every JavaScript object inherits").into())
    } else {
        Ok(name)
    }
}
