//! What Ajv and the other gates answer.

use serde::{Deserialize, Serialize};

use super::Name;
use crate::text::json::Span;

/// What Ajv 8 for 2020-12 answers, with `strict` and `validateFormats` off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "outcome", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Verdict {
    /// The gate lets the answer through.
    Accepted,
    /// The gate refuses the answer, with its first error.
    #[non_exhaustive]
    Refused {
        /// Always `behavior_output_invalid`.
        #[cfg_attr(test, ts(type = r#""behavior_output_invalid""#))]
        code: Name,
        /// An RFC 6901 pointer.
        instance_path: String,
        /// `json` for text that is not JSON.
        keyword: Name,
        /// Ajv's sentence.
        message: String,
    },
    /// The schema does not compile.
    SchemaRefused {
        /// Ajv's reason.
        message: String,
    },
    /// There is no verdict.
    None {
        /// Why not.
        message: String,
    },
}

impl Verdict {
    pub(crate) fn refused(instance_path: String, keyword: &'static str, message: String) -> Verdict {
        Verdict::Refused {
            code: "behavior_output_invalid".into(),
            instance_path,
            keyword: keyword.into(),
            message,
        }
    }
}

/// An estimate of what a library would say. It cannot see custom validators or strict modes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(tag = "outcome", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Gate {
    /// It takes the answer.
    Accepted,
    /// It refuses the answer, with its first error.
    #[non_exhaustive]
    Refused {
        /// An RFC 6901 pointer. Pydantic and Zod point at a missing key itself.
        instance_path: String,
        /// The library's name for the error, such as `missing` or `invalid_type`.
        code: Name,
        /// The library's sentence.
        message: String,
        /// The place, the sentence and the code on one line, to match with a traceback.
        printed: String,
        /// The value in the pasted answer, or the object that lacks it. Absent for text that is not JSON.
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<Span>,
        /// What `span` points at, in [`Report::decoded`](crate::Report::decoded).
        #[serde(skip_serializing_if = "Option::is_none")]
        decoded_span: Option<Span>,
    },
    /// There is no estimate.
    None {
        /// Why not.
        message: String,
    },
}
