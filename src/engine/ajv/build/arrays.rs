//! Builds the keywords for arrays, in Ajv's order.

use super::{Built, OpenSection};
use crate::ajv::evaluated::{Coverage, Extent, ITEMS};
use crate::ajv::javascript::double;
use crate::ajv::keywords;
use crate::ajv::program::{Assertion, Check};
use crate::schema::{Keyword, Types};
use crate::text::json::{Kind, Value};

impl<'a> OpenSection<'a, '_, '_> {
    pub(super) fn prefix_items(&mut self, schemas: Value<'a>) -> Built<()> {
        if self.builder.tracks_coverage && schemas.len() > 0 {
            let evaluated = Coverage::Fixed(Box::new(Extent { count: schemas.len(), ..Extent::default() }));
            let updates = self.merge([Coverage::None, evaluated]);
            self.add_updates(updates);
        }
        let sections = schemas.items().map(|schema| self.nested(schema)).collect::<Built<_>>()?;
        let flag = self.new_flag();
        self.add(Check::PrefixItems(sections, flag));
        Ok(())
    }

    pub(super) fn items(&mut self, schema: Value<'a>) -> Built<()> {
        self.cover_all(ITEMS);
        match (self.keywords.get(Keyword::PrefixItems).map(Value::len), schema.boolean()) {
            (Some(length), Some(false)) => self.assert(Assertion::Limit(Keyword::Items, length as f64)),
            (length, _) => self.items_from(length.unwrap_or(0), schema)?,
        }
        Ok(())
    }

    pub(super) fn items_from(&mut self, from: usize, schema: Value<'a>) -> Built<()> {
        if let Some(section) = self.optional(schema)? {
            self.add(Check::Items { from, section });
        }
        Ok(())
    }

    pub(super) fn contains(&mut self, schema: Value<'a>) -> Built<()> {
        let least = self.keywords.get(Keyword::MinContains).map_or(1.0, double);
        let most = self.keywords.get(Keyword::MaxContains).map(double);
        if least == 0.0 && most.is_none() {
            return Ok(());
        }
        let section = if most.is_some_and(|most| least > most) { None } else { self.optional(schema)? };
        if section.is_some() {
            // Every item counts as evaluated, matching or not.
            self.cover_all(ITEMS);
        }
        let flag = self.new_flag();
        self.add(Check::Contains { section, least, most, flag });
        Ok(())
    }

    pub(super) fn unique_items(&mut self, is_on: Value<'a>) -> Built<()> {
        if is_on.boolean() == Some(true) {
            let of_items = |name| self.keywords.get(Keyword::Items)?.get(name);
            let types = keywords::types(of_items("type"), of_items("nullable"))?;
            let are_scalars = types != Types::NONE && !types.has(Kind::Object) && !types.has(Kind::Array);
            self.add(Check::UniqueItems(are_scalars.then_some(types)));
        }
        Ok(())
    }
}
