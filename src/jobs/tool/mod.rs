//! The tool that agents call: `validate`, `paths`, `explain` and `normalize`, under limits of its own.
//!
//! ```
//! use misfit::tool::{Action, Call, call};
//!
//! let result = call(&Call {
//!     action: Action::Normalize,
//!     schema: r#"{"properties": {"unit": {"default": "C"}}}"#.into(),
//!     data: Some(r#"{"degrees": 20.50}"#.into()),
//!     ..Call::default()
//! });
//! assert!(result.contains(r#""value":{"degrees":20.50,"unit":"C"}"#));
//! ```

mod action;
mod admission;
mod annotations;
mod run;

mod result;

pub use action::Action;
#[cfg(test)]
pub(crate) use result::ToolResult;
use serde::{Deserialize, Serialize};

use crate::limits::{self, stack};

/// One call. The schema and the data are JSON text, and are read as they stand.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Call {
    /// What to do.
    pub action: Action,
    /// The schema.
    pub schema: String,
    /// The data, which `explain` does not need.
    pub data: Option<String>,
    /// Fail the call on a keyword that the schema's draft does not define, unless it only describes.
    pub strict_schema: bool,
    /// How many errors to keep, from 1 to 1,000. Callers send any JSON number, and a fraction is a bad call.
    pub max_errors: f64,
    /// Also give the normalised value as text, for a caller whose numbers are doubles.
    pub value_text: bool,
}

impl Default for Call {
    fn default() -> Self {
        Call {
            action: Action::Validate,
            schema: String::new(),
            data: None,
            strict_schema: true,
            max_errors: limits::tool::DEFAULT_ERRORS as f64,
            value_text: false,
        }
    }
}

/// Carries out a call, and gives the result as JSON text of at most 1 MiB.
pub fn call(call: &Call) -> String {
    stack::with_room(|| run::run(call).into_json())
}
