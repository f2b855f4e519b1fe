//! Runs the keywords for objects, in Ajv's order.

use std::sync::Arc;

use hashbrown::HashSet;

use super::{ErrorMode, Interpreter, Passed};
use crate::ajv::evaluated::{CellId, Coverage};
use crate::ajv::javascript::{in_key_order, is_inherited};
use crate::ajv::program::{FlagId, PropertyTable, Rest, SectionId};
use crate::ajv::sentence::Reason;
use crate::ajv::{NoVerdict, Oddity};
use crate::schema::{Keyword, Pattern};
use crate::text::json::{Member, Value};

/// From this many names on, `required` is a loop, which does notice the empty name.
const LOOPED_NAMES: usize = 200;
/// With more required names than this, the object's own are put in a set first.
const MOST_NAMES_SEARCHED: usize = 16;
/// In place of a value's index, for an inherited name that the object lacks.
const PHANTOM: u32 = u32::MAX;

/// A member that has yet to pass its schema. They sort into the order in which Ajv checks them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PendingMember {
    /// Its index in the table of properties.
    property: u32,
    /// Its value's index in the answer.
    value: u32,
}

/// What one pass over an object's members found.
pub(super) struct MemberScan<'p, 'a> {
    properties: Option<&'p PropertyTable<'a>>,
    /// Where this object's entries in `Interpreter::pending` begin.
    pub start: usize,
    pub has_all_required: bool,
    pub has_undeclared: bool,
}

impl MemberScan<'_, '_> {
    pub fn empty(start: usize) -> Self {
        MemberScan { properties: None, start, has_all_required: true, has_undeclared: false }
    }
}

impl<'p, 'a: 'v, 'v> Interpreter<'p, 'a, 'v> {
    #[inline(never)]
    pub(super) fn scan(
        &mut self,
        properties: &'p PropertyTable<'a>,
        object: Value<'v>,
        scan: &mut MemberScan<'p, 'a>,
    ) -> Passed {
        self.spend(object.len())?;
        let sections = &self.program.sections[..];
        let (mut likely, mut declared, mut required, mut is_in_order) = (0, 0, 0, true);
        for member in object.members() {
            let Some(at) = properties.names.find(member.name(), likely) else { continue };
            let property = &properties.names[at];
            if property.is_declared {
                declared += 1;
            }
            if property.is_required {
                required += 1;
            }
            is_in_order &= at >= likely;
            likely = at + 1;
            if property.section.is_some_and(|section| !sections[section].passes_at_once(member.value)) {
                self.pending.push(PendingMember { property: at as u32, value: member.value.index() });
            }
        }
        for &at in properties.inherited.iter().filter(|&&at| object.get(properties.names.name(at)).is_none())
        {
            self.pending.push(PendingMember { property: at as u32, value: PHANTOM });
            is_in_order = false;
        }
        if !is_in_order {
            self.pending[scan.start..].sort_unstable();
        }
        if properties.ignores_proto {
            self.note_oddity(Oddity::ProtoKey, object);
        }
        scan.properties = Some(properties);
        scan.has_all_required = required == properties.required_count;
        scan.has_undeclared = declared < object.len();
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn required(&mut self, names: Value<'a>, object: Value<'v>, mode: ErrorMode) -> Passed {
        match self.first_missing(names, names.len() >= LOOPED_NAMES, object)? {
            Some(name) => self.fail(Reason::Missing(name), object, mode),
            None => Ok(true),
        }
    }

    #[inline(never)]
    pub(super) fn dependent_names(
        &mut self,
        keyword: Keyword,
        trigger: Value<'a>,
        names: Value<'a>,
        object: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        let holds = !self.is_present(trigger, object)? || self.first_missing(names, false, object)?.is_none();
        self.require(holds, Reason::Dependent { keyword, trigger, names }, object, mode)
    }

    /// Ajv tests `data.name === undefined && (missing = name)`, which is falsy for the empty name.
    #[inline(never)]
    fn first_missing(
        &mut self,
        names: Value<'a>,
        notices_empty: bool,
        object: Value<'v>,
    ) -> Result<Option<Value<'a>>, super::Exit> {
        self.spend(names.len() + object.len())?;
        let index: Option<HashSet<_>> = if names.len() > MOST_NAMES_SEARCHED {
            Some(object.members().map(Member::name).collect())
        } else {
            None
        };
        let has = |name| match &index {
            Some(index) => index.contains(name),
            None => object.get(name).is_some(),
        };
        for written in names.items() {
            match written.string().unwrap_or_default() {
                name if has(name) => {}
                name if is_inherited(name) => self.note_oddity(Oddity::InheritedName, object),
                b"" if !notices_empty => self.note_oddity(Oddity::EmptyName, object),
                _ => return Ok(Some(written)),
            }
        }
        Ok(None)
    }

    #[inline(never)]
    pub(super) fn is_present(&mut self, name: Value<'a>, object: Value<'v>) -> Passed {
        self.spend(object.len())?;
        let name = name.string().unwrap_or_default();
        let is_own = object.get(name).is_some();
        if !is_own && is_inherited(name) {
            self.note_oddity(Oddity::InheritedName, object);
            return Ok(true);
        }
        Ok(is_own)
    }

    /// An empty object leaves the flag as it was, which may skip the rest of the group.
    #[inline(never)]
    pub(super) fn property_names(
        &mut self,
        section: SectionId,
        flag: FlagId,
        object: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        self.spend(object.len())?;
        for member in in_key_order(object) {
            *self.flag(flag) = self.visit(section, member.key, ErrorMode::Branch)?;
            if !*self.flag(flag) {
                return self.append(Reason::Plain(Keyword::PropertyNames), object, mode);
            }
        }
        Ok(*self.flag(flag))
    }

    #[inline(never)]
    pub(super) fn additional_properties(
        &mut self,
        patterns: &[Arc<Pattern<'a>>],
        rest: Rest,
        scan: &MemberScan,
        object: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        let Some(properties) = scan.properties else { return Ok(true) };
        // The scan has found a member that nothing takes, and the error does not say which.
        if patterns.is_empty() && matches!(rest, Rest::Forbidden) {
            return self.fail(Reason::Plain(Keyword::AdditionalProperties), object, mode);
        }
        // In a map of strings, say, there is no need to sort the members or to look them up.
        if let ([], Rest::Checked(section)) = (patterns, rest)
            && object.members().all(|member| self.program.sections[section].passes_at_once(member.value))
        {
            return Ok(true);
        }
        self.leftovers(Keyword::AdditionalProperties, rest, object, mode, &mut |run, member| {
            let mut is_taken =
                properties.names.get(member.name()).is_some_and(|property| property.is_declared);
            for pattern in patterns {
                is_taken = is_taken || run.matches(pattern, member.key)?;
            }
            Ok(is_taken)
        })
    }

    #[inline(never)]
    pub(super) fn unevaluated_properties(
        &mut self,
        coverage: &Coverage<'a>,
        rest: Rest,
        object: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        self.note_oddity(Oddity::EvaluatedRecord, object);
        self.leftovers(Keyword::UnevaluatedProperties, rest, object, mode, &mut |run, member| match run
            .read(coverage)
        {
            Coverage::Fixed(evaluated) => Ok(evaluated.names.contains(member.name())),
            other => Ok(other.is_all()),
        })
    }

    /// Checks the members that no other keyword has taken.
    #[inline(never)]
    fn leftovers(
        &mut self,
        keyword: Keyword,
        rest: Rest,
        object: Value<'v>,
        mode: ErrorMode,
        is_taken: &mut dyn FnMut(&mut Self, Member<'v>) -> Passed,
    ) -> Passed {
        self.spend(object.len())?;
        for member in in_key_order(object) {
            if is_taken(self, member)? {
                continue;
            }
            let passed = match rest {
                Rest::Forbidden => self.fail(Reason::Plain(keyword), object, mode)?,
                Rest::Checked(section) => self.visit(section, member.value, mode)?,
            };
            if !passed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn properties(
        &mut self,
        scan: &MemberScan<'p, 'a>,
        object: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        let Some(PropertyTable { names, .. }) = scan.properties else { return Ok(true) };
        for entry in scan.start..self.pending.len() {
            let PendingMember { property: at, value } = self.pending[entry];
            let Some(section) = names[at as usize].section else { continue };
            let passed = if value == PHANTOM {
                self.note_oddity(Oddity::InheritedName, object);
                self.visit_phantom(section, object, names.name(at as usize), mode)?
            } else {
                self.visit(section, object.document().value(value), mode)?
            };
            if !passed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// While it marks keys the loop does not stop at a failure, and only the last key decides what follows.
    #[inline(never)]
    pub(super) fn pattern_property(
        &mut self,
        pattern: &Pattern,
        section: Option<SectionId>,
        marks: Option<CellId>,
        object: Value<'v>,
        mode: ErrorMode,
    ) -> Passed {
        let mut passed = true;
        for member in in_key_order(object) {
            if !self.matches(pattern, member.key)? {
                continue;
            }
            if let Some(section) = section {
                passed = self.visit(section, member.value, mode)?;
            }
            match marks.map(|cell| self.cell(cell)) {
                Some(Coverage::Fixed(evaluated)) => {
                    evaluated.names.insert(member.name());
                }
                Some(Coverage::None) => return Err(self.give_up(NoVerdict::Throws)),
                None if !passed => break,
                _ => {}
            }
        }
        Ok(passed)
    }
}
