//! The languages that a schema can be pasted in.

use serde::{Deserialize, Serialize};

use crate::read::source::Language;

/// What a pasted schema is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SchemaLanguage {
    /// JSON, or nearly JSON.
    Json,
    /// YAML.
    Yaml,
    /// Python classes, as Pydantic 2 reads them.
    Pydantic,
    /// Zod schemas.
    Zod,
    /// TypeScript's own types.
    TypeScript,
}

impl From<Language> for SchemaLanguage {
    fn from(language: Language) -> SchemaLanguage {
        match language {
            Language::Pydantic => SchemaLanguage::Pydantic,
            Language::Zod => SchemaLanguage::Zod,
            Language::TypeScript => SchemaLanguage::TypeScript,
        }
    }
}
