//! Builds the keywords for objects, in Ajv's order.

use super::{Built, OpenSection};
use crate::ajv::NoVerdict;
use crate::ajv::evaluated::{Coverage, Extent, PROPERTIES};
use crate::ajv::javascript::{PROTO, entries, in_key_order, is_inherited};
use crate::ajv::keywords::is_trivial;
use crate::ajv::program::{Check, NamedProperty, PropertyTable};
use crate::schema::{Keyword, KeywordSet, NameTable};
use crate::text::json::{Kind, Value};

/// With more names than this, `additionalProperties` asks the `properties` object itself, which has `__proto__`.
const INLINE_NAMES: usize = 8;

impl<'a> OpenSection<'a, '_, '_> {
    /// Adds the scan if the group needs one, and gives its index among the instructions.
    pub(super) fn begin_scan(&mut self) -> Option<usize> {
        let users = const {
            KeywordSet::of(&[Keyword::Properties, Keyword::Required, Keyword::AdditionalProperties])
        };
        if !self.keywords.present.meets(users) {
            return None;
        }
        let declared = self.keywords.get(Keyword::Properties);
        let mut names = NameTable::with_capacity(declared.map_or(0, Value::len));
        for entry in declared.into_iter().flat_map(entries) {
            names.push(entry.name(), NamedProperty { is_declared: true, ..NamedProperty::default() });
        }
        let ignores_proto = names.len() < declared.map_or(0, Value::len);
        if ignores_proto && names.len() > INLINE_NAMES {
            names.push(PROTO, NamedProperty { is_declared: true, ..NamedProperty::default() });
        }
        let (mut required_count, mut likely) = (0, 0);
        let required = self.keywords.get(Keyword::Required);
        for name in required.into_iter().flat_map(Value::items).filter_map(Value::string) {
            let at = names.find(name, likely).unwrap_or_else(|| names.push(name, NamedProperty::default()));
            if !names[at].is_required {
                names[at].is_required = true;
                required_count += 1;
            }
            likely = at + 1;
        }
        let table = PropertyTable { names, required_count, inherited: Vec::new(), ignores_proto };
        self.add(Check::MemberScan(Box::new(table)));
        Some(self.instructions.len() - 1)
    }

    pub(super) fn required(&mut self, names: Value<'a>) -> Built<()> {
        self.add(Check::Required(checked_names(names)?));
        Ok(())
    }

    pub(super) fn property_names(&mut self, schema: Value<'a>) -> Built<()> {
        if let Some(section) = self.optional(schema)? {
            let flag = self.new_flag();
            self.add(Check::PropertyNames(section, flag));
        }
        Ok(())
    }

    pub(super) fn additional_properties(&mut self, schema: Value<'a>) -> Built<()> {
        self.cover_all(PROPERTIES);
        if !is_trivial(schema) {
            let written = self.keywords.get(Keyword::PatternProperties).into_iter().flat_map(entries);
            let patterns = written.map(|entry| self.pattern(entry.key)).collect::<Built<_>>()?;
            if let Some(rest) = self.rest(schema)? {
                self.add(Check::AdditionalProperties(patterns, rest));
            }
        }
        Ok(())
    }

    /// Ajv checks all the lists of names before any of the schemas.
    pub(super) fn dependencies(&mut self, keyword: Keyword, map: Value<'a>) -> Built<()> {
        let (lists, schemas): (Vec<_>, Vec<_>) = in_key_order(map)
            .filter(|entry| keyword != Keyword::Dependencies || entry.name() != PROTO)
            .partition(|entry| {
                keyword == Keyword::DependentRequired
                    || keyword == Keyword::Dependencies && entry.value.is(Kind::Array)
            });
        for entry in lists {
            self.add(Check::DependentNames {
                keyword,
                trigger: entry.key,
                names: checked_names(entry.value)?,
            });
            self.builder.nest(entry.value.len())?;
        }
        for entry in schemas.into_iter().filter(|entry| !is_trivial(entry.value)) {
            let child = self.branch(entry.value)?;
            self.add(Check::DependentSchema(entry.key, child));
            self.builder.nest(1)?;
        }
        Ok(())
    }

    pub(super) fn properties(&mut self, map: Value<'a>, scan: Option<usize>) -> Built<()> {
        if self.builder.tracks_coverage && entries(map).next().is_some() {
            let names = entries(map).map(|entry| entry.name()).collect();
            let updates = self.merge([Coverage::Fixed(Box::new(Extent { names, count: 0 })), Coverage::None]);
            self.add_updates(updates);
        }
        for (at, entry) in entries(map).enumerate() {
            let section = self.nested(entry.value)?;
            if let Some(Check::MemberScan(properties)) =
                scan.map(|instruction| &mut self.instructions[instruction].check)
            {
                properties.names[at].section = section;
                if section.is_some() && is_inherited(entry.name()) {
                    properties.inherited.push(at);
                }
            }
        }
        self.add(Check::Properties);
        Ok(())
    }

    pub(super) fn pattern_properties(&mut self, map: Value<'a>) -> Built<()> {
        let coverage = &mut self.coverages[PROPERTIES];
        if entries(map).next().is_none()
            || coverage.is_all() && entries(map).all(|entry| is_trivial(entry.value))
        {
            return Ok(());
        }
        let mut updates = Vec::new();
        let cells = &mut self.builder.program.units[self.scope.unit].cells;
        let marks = if coverage.is_all() { None } else { Some(coverage.move_into_cell(&mut updates, cells)) };
        self.add_updates(updates);
        for entry in entries(map) {
            let pattern = self.pattern(entry.key)?;
            let section = self.optional(entry.value)?;
            self.add(Check::PatternProperty { pattern, section, marks });
            self.builder.nest(1)?;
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
