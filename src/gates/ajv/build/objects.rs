//! The object group.

use super::{Builder, Built, Site};
use crate::gates::ajv::NoVerdict;
use crate::gates::ajv::evaluated::{Extent, PROPERTIES, Record, allocate};
use crate::gates::ajv::javascript::{PROTO, entries, in_key_order, is_inherited};
use crate::gates::ajv::keywords::is_trivial;
use crate::gates::ajv::program::{Check, Properties, Property};
use crate::json::{Kind, Value};
use crate::schema::{Keyword, KeywordSet, NameTable};

/// With more names than this, `additionalProperties` asks the `properties` object itself.
const INLINE_NAMES: usize = 8;

impl<'a> Builder<'a, '_> {
    /// Adds the survey if the group needs one, and gives its place among the steps.
    pub(super) fn begin_survey(&mut self, site: &mut Site<'a, '_>) -> Option<usize> {
        let users = const {
            KeywordSet::of(&[Keyword::Properties, Keyword::Required, Keyword::AdditionalProperties])
        };
        if !site.keywords.present.meets(users) {
            return None;
        }
        let declared = site.keywords.get(Keyword::Properties);
        let mut names = NameTable::with_capacity(declared.map_or(0, Value::len));
        for entry in declared.into_iter().flat_map(entries) {
            names.push(entry.name(), Property { is_declared: true, ..Property::default() });
        }
        let ignores_proto = names.len() < declared.map_or(0, Value::len);
        if ignores_proto && names.len() > INLINE_NAMES {
            names.push(PROTO, Property { is_declared: true, ..Property::default() });
        }
        let (mut required_count, mut likely) = (0, 0);
        for name in
            site.keywords.get(Keyword::Required).into_iter().flat_map(Value::items).filter_map(Value::string)
        {
            let place = names.find(name, likely).unwrap_or_else(|| names.push(name, Property::default()));
            required_count += usize::from(!std::mem::replace(&mut names[place].is_required, true));
            likely = place + 1;
        }
        site.add(Check::Survey(Box::new(Properties {
            names,
            required_count,
            inherited: Vec::new(),
            ignores_proto,
        })));
        Some(site.steps.len() - 1)
    }

    pub(super) fn required(&mut self, names: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        site.add(Check::Required(checked_names(names)?));
        Ok(())
    }

    pub(super) fn property_names(&mut self, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        if let Some(place) = self.optional(schema, site.scope)? {
            site.add(Check::PropertyNames(place, allocate(&mut self.program.units[site.scope.unit].flags)));
        }
        Ok(())
    }

    pub(super) fn additional_properties(&mut self, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        self.mark_all(&mut site.records[PROPERTIES]);
        if !is_trivial(schema) {
            let written = site.keywords.get(Keyword::PatternProperties).into_iter().flat_map(entries);
            let patterns = written.map(|entry| self.pattern(entry.key)).collect::<Built<_>>()?;
            if let Some(rest) = self.rest(schema, site.scope)? {
                site.add(Check::AdditionalProperties(patterns, rest));
            }
        }
        Ok(())
    }

    /// All the lists come before any schema.
    pub(super) fn dependencies(
        &mut self,
        keyword: Keyword,
        map: Value<'a>,
        site: &mut Site<'a, '_>,
    ) -> Built<()> {
        let (lists, schemas): (Vec<_>, Vec<_>) = in_key_order(map)
            .filter(|entry| keyword != Keyword::Dependencies || entry.name() != PROTO)
            .partition(|entry| {
                keyword == Keyword::DependentRequired
                    || keyword == Keyword::Dependencies && entry.value.is(Kind::Array)
            });
        for entry in lists {
            site.add(Check::DependentNames {
                keyword,
                trigger: entry.key,
                names: checked_names(entry.value)?,
            });
            self.nest(entry.value.len())?;
        }
        for entry in schemas.into_iter().filter(|entry| !is_trivial(entry.value)) {
            let child = self.branch(entry.value, site)?;
            site.add(Check::DependentSchema(entry.key, child));
            self.nest(1)?;
        }
        Ok(())
    }

    pub(super) fn properties(
        &mut self,
        map: Value<'a>,
        site: &mut Site<'a, '_>,
        survey: Option<usize>,
    ) -> Built<()> {
        if self.keeps_records && entries(map).next().is_some() {
            let names = entries(map).map(|entry| entry.name()).collect();
            let effects = site.merge([Record::Fixed(Box::new(Extent { names, count: 0 })), Record::None]);
            site.add_effects(effects);
        }
        for (at, entry) in entries(map).enumerate() {
            let place = self.nested(entry.value, site.scope)?;
            if let Some(Check::Survey(properties)) = survey.map(|step| &mut site.steps[step].check) {
                properties.names[at].place = place;
                properties.inherited.extend(place.filter(|_| is_inherited(entry.name())).map(|_| at));
            }
        }
        site.add(Check::Properties);
        Ok(())
    }

    pub(super) fn pattern_properties(&mut self, map: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        let record = &mut site.records[PROPERTIES];
        if entries(map).next().is_none()
            || record.is_all() && entries(map).all(|entry| is_trivial(entry.value))
        {
            return Ok(());
        }
        let mut effects = Vec::new();
        let cells = &mut self.program.units[site.scope.unit].cells;
        let marks = (!record.is_all()).then(|| record.move_into_cell(&mut effects, cells));
        site.add_effects(effects);
        for entry in entries(map) {
            let pattern = self.pattern(entry.key)?;
            let place = self.optional(entry.value, site.scope)?;
            site.add(Check::PatternProperty { pattern, place, marks });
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
