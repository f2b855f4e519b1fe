//! Finds the answers in the answer box, and maps positions back to it.

mod answer;
mod block;
mod conversation;
mod ending;
mod framing;
mod offers;
mod protocol;
mod record;
mod reply;
mod transcript;
mod turn;
mod unwrap;
mod wrapper;
mod written_call;

pub use answer::{Absence, Answer, Channel, Context, Misdelivery, Wrapper};
pub use ending::{Ending, Stop};
pub use offers::{FieldOffer, offers_in};
pub use record::{id_of, is_answer_name, logged_output};
pub use reply::{Surrounding, SurroundingKind};
pub use unwrap::{Unwrapping, each_answer};
pub use wrapper::{Expectation, is_wrapper};
