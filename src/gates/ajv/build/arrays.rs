//! The array group.

use super::{Builder, Built, Site};
use crate::gates::ajv::evaluated::{Extent, ITEMS, Record, allocate};
use crate::gates::ajv::javascript::double;
use crate::gates::ajv::keywords;
use crate::gates::ajv::program::{Assertion, Check};
use crate::json::{Kind, Value};
use crate::schema::{Keyword, Types};

impl<'a> Builder<'a, '_> {
    pub(super) fn prefix_items(&mut self, schemas: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        if self.keeps_records && schemas.len() > 0 {
            let evaluated = Record::Fixed(Box::new(Extent { count: schemas.len(), ..Extent::default() }));
            let effects = site.merge([Record::None, evaluated]);
            site.add_effects(effects);
        }
        let places = schemas.items().map(|schema| self.nested(schema, site.scope)).collect::<Built<_>>()?;
        site.add(Check::PrefixItems(places, allocate(&mut self.program.units[site.scope.unit].flags)));
        Ok(())
    }

    pub(super) fn items(&mut self, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        self.mark_all(&mut site.records[ITEMS]);
        match (site.keywords.get(Keyword::PrefixItems).map(Value::len), schema.boolean()) {
            (Some(length), Some(false)) => site.assert(Assertion::Limit(Keyword::Items, length as f64)),
            (length, _) => {
                if let Some(place) = self.optional(schema, site.scope)? {
                    site.add(Check::Items { from: length.unwrap_or(0), place });
                }
            }
        }
        Ok(())
    }

    pub(super) fn contains(&mut self, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        let least = site.keywords.get(Keyword::MinContains).map_or(1.0, double);
        let most = site.keywords.get(Keyword::MaxContains).map(double);
        if least == 0.0 && most.is_none() {
            return Ok(());
        }
        let place =
            if most.is_some_and(|most| least > most) { None } else { self.optional(schema, site.scope)? };
        if place.is_some() {
            // Every item counts as evaluated, matching or not.
            self.mark_all(&mut site.records[ITEMS]);
        }
        site.add(Check::Contains {
            place,
            least,
            most,
            flag: allocate(&mut self.program.units[site.scope.unit].flags),
        });
        Ok(())
    }

    pub(super) fn unique_items(&mut self, is_on: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        if is_on.boolean() == Some(true) {
            let of_items = |name| site.keywords.get(Keyword::Items)?.get(name);
            let types = keywords::types(of_items("type"), of_items("nullable"))?;
            let are_scalars = types != Types::NONE && !types.has(Kind::Object) && !types.has(Kind::Array);
            site.add(Check::UniqueItems(are_scalars.then_some(types)));
        }
        Ok(())
    }
}
