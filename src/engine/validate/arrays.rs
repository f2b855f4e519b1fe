//! The rules for arrays.

use super::Problem;
use super::walk::{Evaluated, Flow, Walk, mark};
use crate::schema::{Items, Keyword, NodeId, Rule};
use crate::text::json::{Exact, Kind, Value, twins};

/// Hashing a value takes longer than scanning its text.
const HASHED_BYTES_PER_STEP: usize = 2;

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    #[inline(never)]
    pub(super) fn items(
        &mut self,
        id: NodeId,
        items: &Items,
        array: Value<'v>,
        mut evaluated: Evaluated,
    ) -> Flow {
        self.spend(array.len())?;
        for (index, item) in array.items().enumerate() {
            let Some(schema) = items.schema_at(index) else { break };
            if index >= items.prefix.len() && self.schema[schema].is_never() {
                self.unwanted_item(id, items.rest_keyword, index, item)?;
            } else {
                self.visit(schema, item, None)?;
            }
            mark(&mut evaluated, index);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn apply_to_array(
        &mut self,
        id: NodeId,
        rule: &'s Rule<'a>,
        array: Value<'v>,
        evaluated: Evaluated,
    ) -> Flow {
        self.spend(array.len())?;
        match *rule {
            _ if !array.is(Kind::Array) => Ok(()),
            Rule::Unevaluated(keyword @ Keyword::UnevaluatedItems, schema) => {
                for ((index, item), is_evaluated) in
                    array.items().enumerate().zip(evaluated.unwrap_or_default())
                {
                    if std::mem::replace(is_evaluated, true) {
                        continue;
                    }
                    if self.schema[schema].is_never() {
                        self.unwanted_item(id, keyword, index, item)?;
                    } else {
                        self.visit(schema, item, None)?;
                    }
                }
                Ok(())
            }
            Rule::Contains { schema, least, most, counts_as_evaluated } => {
                let evaluated = if counts_as_evaluated { evaluated } else { None };
                self.contains(id, schema, (least, most), array, evaluated)
            }
            Rule::UniqueItems => self.unique_items(id, array),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn unwanted_item(&mut self, id: NodeId, keyword: Keyword, index: usize, item: Value<'v>) -> Flow {
        self.report(id, Some(keyword), item, || Problem::UnwantedItem { index })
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
        self.spend(array.range().len() / HASHED_BYTES_PER_STEP)?;
        let mut twins = twins::<Exact>(array.items().enumerate());
        let Some((first, second)) = twins.next() else { return Ok(()) };
        self.report(id, Some(Keyword::UniqueItems), array, || Problem::Duplicates {
            first,
            second,
            pairs: 1 + twins.count(),
        })
    }
}
