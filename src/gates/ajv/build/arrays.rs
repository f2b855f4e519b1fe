//! Builds the keywords for arrays, in Ajv's order.

use super::{Built, OpenSection, ProgramBuilder};
use crate::gates::ajv::evaluated::{Coverage, Extent, ITEMS, allocate};
use crate::gates::ajv::javascript::double;
use crate::gates::ajv::keywords;
use crate::gates::ajv::program::{Assertion, Check};
use crate::schema::{Keyword, Types};
use crate::text::json::{Kind, Value};

impl<'a> ProgramBuilder<'a, '_> {
    pub(super) fn prefix_items(
        &mut self,
        schemas: Value<'a>,
        current: &mut OpenSection<'a, '_>,
    ) -> Built<()> {
        if self.tracks_coverage && schemas.len() > 0 {
            let evaluated = Coverage::Fixed(Box::new(Extent { count: schemas.len(), ..Extent::default() }));
            let updates = current.merge([Coverage::None, evaluated]);
            current.add_updates(updates);
        }
        let sections =
            schemas.items().map(|schema| self.nested(schema, current.scope)).collect::<Built<_>>()?;
        current
            .add(Check::PrefixItems(sections, allocate(&mut self.program.units[current.scope.unit].flags)));
        Ok(())
    }

    pub(super) fn items(&mut self, schema: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        self.cover_all(&mut current.coverages[ITEMS]);
        match (current.keywords.get(Keyword::PrefixItems).map(Value::len), schema.boolean()) {
            (Some(length), Some(false)) => current.assert(Assertion::Limit(Keyword::Items, length as f64)),
            (length, _) => {
                if let Some(section) = self.optional(schema, current.scope)? {
                    current.add(Check::Items { from: length.unwrap_or(0), section });
                }
            }
        }
        Ok(())
    }

    pub(super) fn contains(&mut self, schema: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        let least = current.keywords.get(Keyword::MinContains).map_or(1.0, double);
        let most = current.keywords.get(Keyword::MaxContains).map(double);
        if least == 0.0 && most.is_none() {
            return Ok(());
        }
        let section =
            if most.is_some_and(|most| least > most) { None } else { self.optional(schema, current.scope)? };
        if section.is_some() {
            // Every item counts as evaluated, matching or not.
            self.cover_all(&mut current.coverages[ITEMS]);
        }
        current.add(Check::Contains {
            section,
            least,
            most,
            flag: allocate(&mut self.program.units[current.scope.unit].flags),
        });
        Ok(())
    }

    pub(super) fn unique_items(&mut self, is_on: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        if is_on.boolean() == Some(true) {
            let of_items = |name| current.keywords.get(Keyword::Items)?.get(name);
            let types = keywords::types(of_items("type"), of_items("nullable"))?;
            let are_scalars = types != Types::NONE && !types.has(Kind::Object) && !types.has(Kind::Array);
            current.add(Check::UniqueItems(are_scalars.then_some(types)));
        }
        Ok(())
    }
}
