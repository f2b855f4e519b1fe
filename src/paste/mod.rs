//! Finds the schema and the answer in what was pasted, and maps positions back to it.
//!
//! A text is read strictly first, and cleaned only when that fails.

mod answer;
mod event;
mod excerpt;
mod gemini;
mod keys;
mod prose;
mod requests;
mod responses;
mod schema;
mod shell;
mod text;
mod turns;
mod wrapper;

pub use answer::{Answer, Surrounding, SurroundingKind, each_answer};
pub use excerpt::{Excerpt, Origin, Rewrite};
pub use requests::{Role, is_bare};
pub use responses::{Channel, Ending};
pub use schema::{PastedSchema, SchemaRemark, Unchosen};
pub use text::Text;
pub use turns::Stop;
pub use wrapper::{Expectation, is_wrapper};
