//! Finds the schema and the answer in what was pasted, and maps positions back to it.
//!
//! A text is read strictly first, and cleaned only when that fails.

mod answer;
mod choice;
mod event;
mod excerpt;
mod gemini;
mod keys;
mod prose;
mod reply;
mod requests;
mod responses;
mod schema;
mod shell;
mod text;
mod turns;
mod unwrap;
mod wrapper;

pub use answer::Answer;
pub use choice::Unchosen;
pub use excerpt::{Excerpt, Origin, Rewrite};
pub use reply::{Surrounding, SurroundingKind};
pub use requests::{Role, is_bare};
pub use responses::{Channel, Ending};
pub use schema::{PastedSchema, SchemaRemark};
pub use text::Text;
pub use turns::Stop;
pub use unwrap::each_answer;
pub use wrapper::{Expectation, is_wrapper};
