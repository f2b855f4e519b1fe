//! Lists what could be the answer in a pasted text: where it stands, how it was found, and how it ended.
//!
//! Nothing here knows the schema. Where a text can be read in two ways, as data that looks like a provider's
//! response can, both readings are given, and `assess::choose` picks one.

mod answer;
mod block;
mod conversation;
mod ending;
mod field;
mod framing;
mod log;
mod model_text;
mod paste;
mod protocol;
mod record;
mod reply;
mod transcript;
mod turn;
mod wrapper;
mod written_call;

pub use answer::{Absence, Answer, Channel, Context, Message, Misdelivery, Wrapper};
pub use ending::{Ending, Stop};
pub use field::{records_in, select_field};
pub use framing::exception::{bare_error, is_error_list};
pub use log::{Bystander, Log};
pub use model_text::{Candidate, candidates_in_reply};
pub use paste::{Form, Paste, is_one_value};
pub use protocol::{is_response, unmistakable_error};
pub use record::{Naming, id_of, is_answer_name};
pub use reply::{Surrounding, SurroundingKind};
pub use wrapper::{Evidence, Signature, Wrapped};
