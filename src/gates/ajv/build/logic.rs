//! `not`, `anyOf`, `oneOf`, `allOf` and `if`.

use super::{Builder, Built, Site};
use crate::gates::ajv::NoVerdict;
use crate::gates::ajv::evaluated::Record;
use crate::gates::ajv::keywords::is_trivial;
use crate::gates::ajv::program::{Check, Child, Conditional};
use crate::json::Value;
use crate::schema::Keyword;

impl<'a> Builder<'a, '_> {
    /// A subschema that counts only if it is taken and passes.
    pub(super) fn branch(&mut self, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<Child<'a>> {
        let (place, records) = self.subschema(schema, site.scope)?;
        let cells = &mut self.program.units[site.scope.unit].cells;
        let mut on_pass = Vec::new();
        site.records
            .iter_mut()
            .zip(records)
            .for_each(|(own, child)| own.merge_on_pass(child, &mut on_pass, cells));
        Ok(Child { place, on_pass })
    }

    pub(super) fn not(&mut self, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        // Ajv drops the code after a `not` that always fails, and may then read a cell that it declared there.
        let later = [Keyword::AnyOf, Keyword::OneOf, Keyword::AllOf, Keyword::If];
        if is_trivial(schema) && later.iter().any(|&keyword| site.keywords.has(keyword)) {
            self.doubt
                .get_or_insert(NoVerdict::Unmodelled("a \"not\" that always fails beside other combinators"));
        }
        let (place, _) = self.subschema(schema, site.scope)?;
        site.add(Check::Not(place));
        Ok(())
    }

    pub(super) fn any_of(&mut self, schemas: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        let may_stop = site.records.iter().all(Record::is_all);
        self.nest(if may_stop { schemas.len() } else { 0 })?;
        let branches = schemas.items().map(|schema| self.branch(schema, site)).collect::<Built<_>>()?;
        site.add(Check::AnyOf { branches, may_stop });
        Ok(())
    }

    pub(super) fn one_of(&mut self, schemas: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        let outer_blocks = self.blocks;
        let branches = schemas
            .items()
            .map(|schema| self.nest(1).and_then(|()| self.branch(schema, site)))
            .collect::<Built<_>>()?;
        self.blocks = outer_blocks;
        site.add(Check::OneOf(branches));
        Ok(())
    }

    pub(super) fn all_of(&mut self, schemas: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        for schema in schemas.items().filter(|&schema| !is_trivial(schema)) {
            let member = self.member(schema, site)?;
            site.add(Check::Also(member));
            self.nest(1)?;
        }
        Ok(())
    }

    pub(super) fn conditional(&mut self, condition: Value<'a>, site: &mut Site<'a, '_>) -> Built<()> {
        let clauses = [Keyword::Then, Keyword::Else]
            .map(|keyword| site.keywords.get(keyword).filter(|&clause| !is_trivial(clause)));
        // With nothing to decide, even what the condition would evaluate is ignored.
        if clauses.iter().all(Option::is_none) {
            return Ok(());
        }
        let condition = self.member(condition, site)?;
        let then = clauses[0].map(|schema| self.branch(schema, site)).transpose()?;
        let otherwise = clauses[1].map(|schema| self.branch(schema, site)).transpose()?;
        site.add(Check::If(Box::new(Conditional { condition, then, otherwise })));
        Ok(())
    }

    /// A subschema whose record is merged as if it were sure to pass.
    fn member(&mut self, schema: Value<'a>, site: &mut Site<'a, '_>) -> Built<Child<'a>> {
        let (place, records) = self.subschema(schema, site.scope)?;
        Ok(Child { place, on_pass: site.merge(records) })
    }
}
