//! Lists what could be the answer in a pasted text: where it stands, how it was found, and how it ended.
//!
//! Nothing here knows the schema. Where a text can be read in two ways, as data that looks like a provider's
//! response can, both readings are given, and `assess::choose` picks one.

mod answer;
mod beside;
mod block;
mod conversation;
mod ending;
mod field;
mod framing;
mod log;
mod model_text;
mod paste;
mod protocol;
mod reasoning;
mod record;
mod reply;
mod spelled_call;
mod transcript;
mod turn;
mod wrapper;
mod written_call;

pub use answer::{Absence, Answer, Channel, Context, Message, Misdelivery, Rejecter, Wrapper};
pub use ending::{Ending, Stop, keys_of_endings};
pub use field::{Field, records_in, select_field};
pub use framing::complaints::{Complaint, in_list as complaints_in, is_error_list};
pub use framing::exception::{Exception, bare_error};
pub use framing::parser_error::ParserError;
pub use framing::rejection::message as rejected_by_server;
pub use log::{Bystander, Log};
pub use model_text::{Candidate, candidates_in_reply, spelled_calls_in_reply};
pub use paste::{Form, Paste, is_one_value};
pub use protocol::{is_response, may_be_response, unmistakable_error};
pub use record::{Naming, id_of, is_answer_name, is_from_person, is_output};
pub use reply::{Surrounding, SurroundingKind};
pub use spelled_call::{Notation, SpelledCall};
pub use wrapper::{Evidence, Signature, Wrapped};
pub use written_call::leaked_markup;
