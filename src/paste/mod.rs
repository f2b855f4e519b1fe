//! Finds the schema and the answer in what was pasted, and maps positions back to it.
//!
//! An answer passes through `framing`, then one `protocol` that writes to a `transcript`, and last `reply`,
//! which finds the JSON in the model's own text. `unwrap` drives them, and `wrapper` tells a wrapper from data.

mod answer;
mod block;
mod choice;
mod conversation;
mod ending;
mod framing;
mod gemini;
mod keys;
mod offers;
mod openapi;
mod prose;
mod protocol;
mod record;
mod reply;
mod requests;
mod schema;
mod shell;
mod source_code;
mod text;
mod transcript;
mod turn;
mod unwrap;
mod wrapper;
mod written_call;
mod yaml;

pub use answer::{Absence, Answer, Channel, Context, Misdelivery, Wrapper};
pub use choice::Unchosen;
pub use ending::{Ending, Stop};
pub use offers::{FieldOffer, offers_in};
pub use record::{id_of, is_answer_name, logged_output};
pub use reply::{Surrounding, SurroundingKind};
pub use requests::{Role, is_bare};
pub use schema::{PastedSchema, SchemaRemark, holds_schemas};
pub use source_code::SourceCode;
pub use text::Text;
pub use unwrap::{Unwrapping, each_answer};
pub use wrapper::{Expectation, is_wrapper};

pub use crate::excerpt::{Excerpt, Origin};
