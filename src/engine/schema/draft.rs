//! The versions of JSON Schema, and which keywords each one has.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::keyword::Vocabulary;
use super::{Keyword, KeywordSet};
use crate::text::json::Value;

/// A version of the JSON Schema specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Draft {
    /// Draft 4.
    #[serde(rename = "4")]
    V4,
    /// Draft 6.
    #[serde(rename = "6")]
    V6,
    /// Draft 7.
    #[serde(rename = "7")]
    V7,
    /// Draft 2019-09.
    #[serde(rename = "2019-09")]
    V2019,
    /// Draft 2020-12.
    #[serde(rename = "2020-12")]
    V2020,
}

impl Draft {
    /// The draft that a `$schema` names, however its scheme and ending are written.
    pub(super) fn named_by(uri: &str) -> Option<Draft> {
        let (_, address) = uri.split_once("://")?;
        match address.trim_end_matches(['#', '/']).strip_prefix("json-schema.org/")? {
            "draft-04/schema" => Some(Draft::V4),
            "draft-06/schema" => Some(Draft::V6),
            "draft-07/schema" => Some(Draft::V7),
            "draft/2019-09/schema" => Some(Draft::V2019),
            "draft/2020-12/schema" | "schema" => Some(Draft::V2020),
            _ => None,
        }
    }

    pub fn keywords(self) -> KeywordSet {
        use Draft::*;
        static SETS: [KeywordSet; 5] = [
            KeywordSet::of_draft(V4),
            KeywordSet::of_draft(V6),
            KeywordSet::of_draft(V7),
            KeywordSet::of_draft(V2019),
            KeywordSet::of_draft(V2020),
        ];
        SETS[self as usize]
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Draft::V4 => "draft 4",
            Draft::V6 => "draft 6",
            Draft::V7 => "draft 7",
            Draft::V2019 => "draft 2019-09",
            Draft::V2020 => "draft 2020-12",
        })
    }
}

/// A draft, and the keywords that are in force.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub draft: Draft,
    pub keywords: KeywordSet,
    pub asserts_formats: bool,
}

impl Dialect {
    pub fn of(draft: Draft) -> Dialect {
        Dialect { draft, keywords: draft.keywords(), asserts_formats: false }
    }

    /// The schema declares no draft, and an older one was guessed. Newer keywords still count, so that the
    /// guess never turns a fault into a pass.
    pub fn guessed(draft: Draft) -> Dialect {
        Dialect { keywords: draft.keywords().union(Draft::V2020.keywords()), ..Dialect::of(draft) }
    }

    /// Narrows the dialect to a meta-schema's `$vocabulary`. Fails with a vocabulary that it requires and Misfit lacks.
    pub fn with_vocabularies(mut self, listed: Value<'_>) -> Result<Dialect, Value<'_>> {
        let mut vocabularies = vec![Vocabulary::Core];
        for entry in listed.members() {
            let uri = entry.key.to_text();
            let official =
                uri.strip_prefix("https://json-schema.org/draft/").and_then(|uri| uri.split_once("/vocab/"));
            match official.map(|(_, name)| name) {
                Some("applicator") if self.draft == Draft::V2019 => {
                    vocabularies.extend([Vocabulary::Applicator, Vocabulary::Unevaluated]);
                }
                Some("applicator") => vocabularies.push(Vocabulary::Applicator),
                Some("unevaluated") => vocabularies.push(Vocabulary::Unevaluated),
                Some("validation") => vocabularies.push(Vocabulary::Validation),
                Some("format-assertion") => self.asserts_formats = true,
                None if entry.value.boolean() == Some(true) => return Err(entry.key),
                _ => {}
            }
        }
        let is_on =
            |keyword: &Keyword| keyword.is_annotation() || vocabularies.contains(&keyword.vocabulary());
        self.keywords = self.keywords.iter().filter(is_on).collect();
        Ok(self)
    }
}
