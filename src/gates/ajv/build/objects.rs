//! Builds the keywords for objects, in Ajv's order.

use super::{Built, OpenSection, ProgramBuilder};
use crate::gates::ajv::NoVerdict;
use crate::gates::ajv::evaluated::{Coverage, Extent, PROPERTIES, allocate};
use crate::gates::ajv::javascript::{PROTO, entries, in_key_order, is_inherited};
use crate::gates::ajv::keywords::is_trivial;
use crate::gates::ajv::program::{Check, NamedProperty, PropertyTable};
use crate::schema::{Keyword, KeywordSet, NameTable};
use crate::text::json::{Kind, Value};

/// With more names than this, `additionalProperties` asks the `properties` object itself, which has `__proto__`.
const INLINE_NAMES: usize = 8;

impl<'a> ProgramBuilder<'a, '_> {
    /// Adds the scan if the group needs one, and gives its index among the instructions.
    pub(super) fn begin_scan(&mut self, current: &mut OpenSection<'a, '_>) -> Option<usize> {
        let users = const {
            KeywordSet::of(&[Keyword::Properties, Keyword::Required, Keyword::AdditionalProperties])
        };
        if !current.keywords.present.meets(users) {
            return None;
        }
        let declared = current.keywords.get(Keyword::Properties);
        let mut names = NameTable::with_capacity(declared.map_or(0, Value::len));
        for entry in declared.into_iter().flat_map(entries) {
            names.push(entry.name(), NamedProperty { is_declared: true, ..NamedProperty::default() });
        }
        let ignores_proto = names.len() < declared.map_or(0, Value::len);
        if ignores_proto && names.len() > INLINE_NAMES {
            names.push(PROTO, NamedProperty { is_declared: true, ..NamedProperty::default() });
        }
        let (mut required_count, mut likely) = (0, 0);
        for name in current
            .keywords
            .get(Keyword::Required)
            .into_iter()
            .flat_map(Value::items)
            .filter_map(Value::string)
        {
            let at = names.find(name, likely).unwrap_or_else(|| names.push(name, NamedProperty::default()));
            if !names[at].is_required {
                names[at].is_required = true;
                required_count += 1;
            }
            likely = at + 1;
        }
        current.add(Check::MemberScan(Box::new(PropertyTable {
            names,
            required_count,
            inherited: Vec::new(),
            ignores_proto,
        })));
        Some(current.instructions.len() - 1)
    }

    pub(super) fn required(&mut self, names: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        current.add(Check::Required(checked_names(names)?));
        Ok(())
    }

    pub(super) fn property_names(
        &mut self,
        schema: Value<'a>,
        current: &mut OpenSection<'a, '_>,
    ) -> Built<()> {
        if let Some(section) = self.optional(schema, current.scope)? {
            current.add(Check::PropertyNames(
                section,
                allocate(&mut self.program.units[current.scope.unit].flags),
            ));
        }
        Ok(())
    }

    pub(super) fn additional_properties(
        &mut self,
        schema: Value<'a>,
        current: &mut OpenSection<'a, '_>,
    ) -> Built<()> {
        self.cover_all(&mut current.coverages[PROPERTIES]);
        if !is_trivial(schema) {
            let written = current.keywords.get(Keyword::PatternProperties).into_iter().flat_map(entries);
            let patterns = written.map(|entry| self.pattern(entry.key)).collect::<Built<_>>()?;
            if let Some(rest) = self.rest(schema, current.scope)? {
                current.add(Check::AdditionalProperties(patterns, rest));
            }
        }
        Ok(())
    }

    /// Ajv checks all the lists of names before any of the schemas.
    pub(super) fn dependencies(
        &mut self,
        keyword: Keyword,
        map: Value<'a>,
        current: &mut OpenSection<'a, '_>,
    ) -> Built<()> {
        let (lists, schemas): (Vec<_>, Vec<_>) = in_key_order(map)
            .filter(|entry| keyword != Keyword::Dependencies || entry.name() != PROTO)
            .partition(|entry| {
                keyword == Keyword::DependentRequired
                    || keyword == Keyword::Dependencies && entry.value.is(Kind::Array)
            });
        for entry in lists {
            current.add(Check::DependentNames {
                keyword,
                trigger: entry.key,
                names: checked_names(entry.value)?,
            });
            self.nest(entry.value.len())?;
        }
        for entry in schemas.into_iter().filter(|entry| !is_trivial(entry.value)) {
            let child = self.branch(entry.value, current)?;
            current.add(Check::DependentSchema(entry.key, child));
            self.nest(1)?;
        }
        Ok(())
    }

    pub(super) fn properties(
        &mut self,
        map: Value<'a>,
        current: &mut OpenSection<'a, '_>,
        scan: Option<usize>,
    ) -> Built<()> {
        if self.tracks_coverage && entries(map).next().is_some() {
            let names = entries(map).map(|entry| entry.name()).collect();
            let updates =
                current.merge([Coverage::Fixed(Box::new(Extent { names, count: 0 })), Coverage::None]);
            current.add_updates(updates);
        }
        for (at, entry) in entries(map).enumerate() {
            let section = self.nested(entry.value, current.scope)?;
            if let Some(Check::MemberScan(properties)) =
                scan.map(|instruction| &mut current.instructions[instruction].check)
            {
                properties.names[at].section = section;
                if section.is_some() && is_inherited(entry.name()) {
                    properties.inherited.push(at);
                }
            }
        }
        current.add(Check::Properties);
        Ok(())
    }

    pub(super) fn pattern_properties(
        &mut self,
        map: Value<'a>,
        current: &mut OpenSection<'a, '_>,
    ) -> Built<()> {
        let coverage = &mut current.coverages[PROPERTIES];
        if entries(map).next().is_none()
            || coverage.is_all() && entries(map).all(|entry| is_trivial(entry.value))
        {
            return Ok(());
        }
        let mut updates = Vec::new();
        let cells = &mut self.program.units[current.scope.unit].cells;
        let marks = if coverage.is_all() { None } else { Some(coverage.move_into_cell(&mut updates, cells)) };
        current.add_updates(updates);
        for entry in entries(map) {
            let pattern = self.pattern(entry.key)?;
            let section = self.optional(entry.value, current.scope)?;
            current.add(Check::PatternProperty { pattern, section, marks });
            self.nest(1)?;
        }
        Ok(())
    }
}

fn checked_names(names: Value<'_>) -> Built<Value<'_>> {
    if names.is(Kind::Array) && names.items().all(|name| name.is(Kind::String)) {
        return Ok(names);
    }
    Err(NoVerdict::Unmodelled("a list of property names that are not strings").into())
}
