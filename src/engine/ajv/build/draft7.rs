//! Where Ajv's class for draft 7, with ajv-formats, builds something other than the class for 2020-12.

use super::{Built, OpenSection};
use crate::ajv::NoVerdict;
use crate::ajv::formats::FormatTest;
use crate::ajv::program::Assertion;
use crate::schema::{Draft, Keyword, Keywords};
use crate::text::json::{Kind, Value};

pub fn drop_later_keywords(keywords: &mut Keywords) -> Built<()> {
    for keyword in keywords.present.iter() {
        if !Draft::V7.keywords().has(keyword) && keyword != Keyword::LegacyId {
            keywords.remove(keyword);
        }
    }
    let names_meta_schema = |target: Value| target.to_text().contains("//json-schema.org/");
    if keywords.get(Keyword::Ref).is_some_and(names_meta_schema) {
        return Err(NoVerdict::Unmodelled("a reference to a meta-schema").into());
    }
    Ok(())
}

/// ajv-formats adds these keywords, which are not modelled.
pub fn refuse_format_limits(keywords: &Keywords) -> Built<()> {
    let limits = ["formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum"];
    if keywords.has(Keyword::Format) && limits.iter().any(|name| keywords.schema.get(name).is_some()) {
        return Err(NoVerdict::Unmodelled("limits on a format, such as \"formatMinimum\"").into());
    }
    Ok(())
}

impl<'a> OpenSection<'a, '_, '_> {
    /// Builds the keyword if it is one that differs, and says whether it was.
    pub(super) fn draft7_keyword(&mut self, keyword: Keyword, value: Value<'a>) -> Built<bool> {
        match (keyword, value.string()) {
            (Keyword::Format, Some(name)) => {
                if let Some(test) = FormatTest::named(name)
                    && self.group == Some(test.kind())
                {
                    self.assert(Assertion::Format(value, test));
                }
            }
            (Keyword::Items, _) if value.is(Kind::Array) => self.tuple(value)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn tuple(&mut self, schemas: Value<'a>) -> Built<()> {
        match self.keywords.get(Keyword::AdditionalItems) {
            Some(rest) if rest.boolean() == Some(false) => {
                self.assert(Assertion::Limit(Keyword::AdditionalItems, schemas.len() as f64));
            }
            Some(rest) => self.items_from(schemas.len(), rest)?,
            None => {}
        }
        self.prefix_items(schemas)
    }
}
