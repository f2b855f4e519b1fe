//! Finds the schemas in the schema box: bare JSON or YAML, a provider's request, or an OpenAPI document.

mod choice;
mod delivery;
mod editable;
pub mod gemini;
mod openapi;
mod pasted;
mod requests;
mod shell;
mod source_code;
pub mod target;
mod yaml;

pub use choice::{Choice, Unchosen};
pub use delivery::{Api, Delivery};
pub use editable::Holding;
pub use pasted::{PastedSchema, SchemaRemark, holds_schemas};
pub use requests::{Role, is_bare};
pub use source_code::SourceCode;
