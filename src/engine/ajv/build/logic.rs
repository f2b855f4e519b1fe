//! `not`, `anyOf`, `oneOf`, `allOf` and `if`.

use super::{Built, OpenSection};
use crate::ajv::NoVerdict;
use crate::ajv::evaluated::Coverage;
use crate::ajv::keywords::is_trivial;
use crate::ajv::program::{Check, Conditional, Subsection};
use crate::schema::Keyword;
use crate::text::json::Value;

impl<'a> OpenSection<'a, '_, '_> {
    /// A subschema that counts only if it is taken and passes.
    pub(super) fn branch(&mut self, schema: Value<'a>) -> Built<Subsection<'a>> {
        let (section, coverages) = self.subschema(schema)?;
        let cells = &mut self.builder.program.units[self.scope.unit].cells;
        let mut on_pass = Vec::new();
        for (own, child) in self.coverages.iter_mut().zip(coverages) {
            own.merge_on_pass(child, &mut on_pass, cells);
        }
        Ok(Subsection { section, on_pass })
    }

    pub(super) fn not(&mut self, schema: Value<'a>) -> Built<()> {
        // Ajv drops the code after a `not` that always fails, and may then read a cell that it declared there.
        let later = [Keyword::AnyOf, Keyword::OneOf, Keyword::AllOf, Keyword::If];
        if is_trivial(schema) && later.iter().any(|&keyword| self.keywords.has(keyword)) {
            self.builder
                .doubt
                .get_or_insert(NoVerdict::Unmodelled("a \"not\" that always fails beside other combinators"));
        }
        let (section, _) = self.subschema(schema)?;
        self.add(Check::Not(section));
        Ok(())
    }

    pub(super) fn any_of(&mut self, schemas: Value<'a>) -> Built<()> {
        let may_stop = self.coverages.iter().all(Coverage::is_all);
        self.builder.nest(if may_stop { schemas.len() } else { 0 })?;
        let branches = schemas.items().map(|schema| self.branch(schema)).collect::<Built<_>>()?;
        self.add(Check::AnyOf { branches, may_stop });
        Ok(())
    }

    pub(super) fn one_of(&mut self, schemas: Value<'a>) -> Built<()> {
        let outer_blocks = self.builder.blocks;
        let mut branches = Vec::with_capacity(schemas.len());
        for schema in schemas.items() {
            self.builder.nest(1)?;
            branches.push(self.branch(schema)?);
        }
        self.builder.blocks = outer_blocks;
        self.add(Check::OneOf(branches));
        Ok(())
    }

    pub(super) fn all_of(&mut self, schemas: Value<'a>) -> Built<()> {
        for schema in schemas.items().filter(|&schema| !is_trivial(schema)) {
            let member = self.member(schema)?;
            self.add(Check::Also(member));
            self.builder.nest(1)?;
        }
        Ok(())
    }

    pub(super) fn conditional(&mut self, condition: Value<'a>) -> Built<()> {
        let [then, otherwise] = [Keyword::Then, Keyword::Else]
            .map(|keyword| self.keywords.get(keyword).filter(|&clause| !is_trivial(clause)));
        // With nothing to decide, even what the condition would evaluate is ignored.
        if then.is_none() && otherwise.is_none() {
            return Ok(());
        }
        let condition = self.member(condition)?;
        let then = then.map(|schema| self.branch(schema)).transpose()?;
        let otherwise = otherwise.map(|schema| self.branch(schema)).transpose()?;
        self.add(Check::If(Box::new(Conditional { condition, then, otherwise })));
        Ok(())
    }

    /// A subschema whose coverage is merged as if it were sure to pass.
    fn member(&mut self, schema: Value<'a>) -> Built<Subsection<'a>> {
        let (section, coverages) = self.subschema(schema)?;
        Ok(Subsection { section, on_pass: self.merge(coverages) })
    }
}
