//! The rules for arrays.

use super::Problem;
use super::walk::{Evaluated, Flow, Walk, mark};
use crate::json::{Exact, Value, twins};
use crate::schema::{Keyword, NodeId, Rule};

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    #[inline(never)]
    pub(super) fn apply_to_array(
        &mut self,
        id: NodeId,
        rule: &'s Rule<'a>,
        array: Value<'v>,
        mut evaluated: Evaluated,
    ) -> Flow {
        self.spend(array.len())?;
        match *rule {
            Rule::Items(ref items) => {
                for (index, item) in array.items().enumerate() {
                    match (items.prefix.get(index), items.rest) {
                        (Some(&schema), _) => self.visit(schema, item, None)?,
                        (None, Some(schema)) => {
                            self.leftover_item(id, items.rest_keyword, schema, index, item)?
                        }
                        (None, None) => break,
                    }
                    mark(&mut evaluated, index);
                }
                Ok(())
            }
            Rule::Unevaluated(keyword @ Keyword::UnevaluatedItems, schema) => {
                for ((index, item), is_evaluated) in
                    array.items().enumerate().zip(evaluated.unwrap_or_default())
                {
                    if !std::mem::replace(is_evaluated, true) {
                        self.leftover_item(id, keyword, schema, index, item)?;
                    }
                }
                Ok(())
            }
            Rule::Contains { schema, least, most, counts_as_evaluated } => {
                self.contains(id, schema, (least, most), array, evaluated.filter(|_| counts_as_evaluated))
            }
            Rule::UniqueItems => self.unique_items(id, array),
            _ => Ok(()),
        }
    }

    #[inline]
    fn leftover_item(
        &mut self,
        id: NodeId,
        keyword: Keyword,
        schema: NodeId,
        index: usize,
        item: Value<'v>,
    ) -> Flow {
        if self.schema[schema].is_never() {
            return self.report(id, Some(keyword), item, || Problem::UnwantedItem { index });
        }
        self.visit(schema, item, None)
    }

    #[inline(never)]
    fn contains(
        &mut self,
        id: NodeId,
        schema: NodeId,
        (least, most): (usize, usize),
        array: Value<'v>,
        mut evaluated: Evaluated,
    ) -> Flow {
        let mut found = 0;
        for (index, item) in array.items().enumerate() {
            if found >= least && most == usize::MAX && evaluated.is_none() {
                break;
            }
            if self.probe(schema, item, None)? {
                found += 1;
                mark(&mut evaluated, index);
            }
        }
        if found < least {
            let keyword = if least == 1 { Keyword::Contains } else { Keyword::MinContains };
            self.report(id, Some(keyword), array, || Problem::TooFewMatches { found, least })?;
        }
        if found > most {
            self.report(id, Some(Keyword::MaxContains), array, || Problem::TooManyMatches { found, most })?;
        }
        Ok(())
    }

    #[inline(never)]
    fn unique_items(&mut self, id: NodeId, array: Value<'v>) -> Flow {
        self.spend(array.range().len() / 2)?;
        let twins = twins::<Exact>(array.items().enumerate());
        let Some(&(first, second)) = twins.first() else { return Ok(()) };
        self.report(id, Some(Keyword::UniqueItems), array, || Problem::Duplicates {
            first,
            second,
            pairs: twins.len(),
        })
    }
}
