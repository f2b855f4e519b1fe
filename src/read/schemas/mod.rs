//! Finds the schemas in the schema box: bare JSON or YAML, a provider's request, an OpenAPI document,
//! or source code.

mod choice;
mod definitions;
mod delivery;
mod editable;
pub mod gemini;
pub mod names;
mod openapi;
mod pasted;
mod requests;
pub mod shell;
pub mod target;
mod yaml;

pub use choice::{Choice, Unchosen};
pub use delivery::{Api, Delivery};
pub use editable::Holding;
pub use pasted::{PastedSchema, SchemaRemark, holds_schemas};
pub use requests::{Placement, Role, forced_names, is_bare};
