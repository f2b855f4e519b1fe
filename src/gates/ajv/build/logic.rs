//! `not`, `anyOf`, `oneOf`, `allOf` and `if`.

use super::{Built, OpenSection, ProgramBuilder};
use crate::gates::ajv::NoVerdict;
use crate::gates::ajv::evaluated::Coverage;
use crate::gates::ajv::keywords::is_trivial;
use crate::gates::ajv::program::{Check, Conditional, Subsection};
use crate::schema::Keyword;
use crate::text::json::Value;

impl<'a> ProgramBuilder<'a, '_> {
    /// A subschema that counts only if it is taken and passes.
    pub(super) fn branch(
        &mut self,
        schema: Value<'a>,
        current: &mut OpenSection<'a, '_>,
    ) -> Built<Subsection<'a>> {
        let (section, coverages) = self.subschema(schema, current.scope)?;
        let cells = &mut self.program.units[current.scope.unit].cells;
        let mut on_pass = Vec::new();
        for (own, child) in current.coverages.iter_mut().zip(coverages) {
            own.merge_on_pass(child, &mut on_pass, cells);
        }
        Ok(Subsection { section, on_pass })
    }

    pub(super) fn not(&mut self, schema: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        // Ajv drops the code after a `not` that always fails, and may then read a cell that it declared there.
        let later = [Keyword::AnyOf, Keyword::OneOf, Keyword::AllOf, Keyword::If];
        if is_trivial(schema) && later.iter().any(|&keyword| current.keywords.has(keyword)) {
            self.doubt
                .get_or_insert(NoVerdict::Unmodelled("a \"not\" that always fails beside other combinators"));
        }
        let (section, _) = self.subschema(schema, current.scope)?;
        current.add(Check::Not(section));
        Ok(())
    }

    pub(super) fn any_of(&mut self, schemas: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        let may_stop = current.coverages.iter().all(Coverage::is_all);
        self.nest(if may_stop { schemas.len() } else { 0 })?;
        let branches = schemas.items().map(|schema| self.branch(schema, current)).collect::<Built<_>>()?;
        current.add(Check::AnyOf { branches, may_stop });
        Ok(())
    }

    pub(super) fn one_of(&mut self, schemas: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        let outer_blocks = self.blocks;
        let mut branches = Vec::with_capacity(schemas.len());
        for schema in schemas.items() {
            self.nest(1)?;
            branches.push(self.branch(schema, current)?);
        }
        self.blocks = outer_blocks;
        current.add(Check::OneOf(branches));
        Ok(())
    }

    pub(super) fn all_of(&mut self, schemas: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<()> {
        for schema in schemas.items().filter(|&schema| !is_trivial(schema)) {
            let member = self.member(schema, current)?;
            current.add(Check::Also(member));
            self.nest(1)?;
        }
        Ok(())
    }

    pub(super) fn conditional(
        &mut self,
        condition: Value<'a>,
        current: &mut OpenSection<'a, '_>,
    ) -> Built<()> {
        let [then, otherwise] = [Keyword::Then, Keyword::Else]
            .map(|keyword| current.keywords.get(keyword).filter(|&clause| !is_trivial(clause)));
        // With nothing to decide, even what the condition would evaluate is ignored.
        if then.is_none() && otherwise.is_none() {
            return Ok(());
        }
        let condition = self.member(condition, current)?;
        let then = then.map(|schema| self.branch(schema, current)).transpose()?;
        let otherwise = otherwise.map(|schema| self.branch(schema, current)).transpose()?;
        current.add(Check::If(Box::new(Conditional { condition, then, otherwise })));
        Ok(())
    }

    /// A subschema whose coverage is merged as if it were sure to pass.
    fn member(&mut self, schema: Value<'a>, current: &mut OpenSection<'a, '_>) -> Built<Subsection<'a>> {
        let (section, coverages) = self.subschema(schema, current.scope)?;
        Ok(Subsection { section, on_pass: current.merge(coverages) })
    }
}
