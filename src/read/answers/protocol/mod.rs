//! The providers' protocols, one to a file. Each lists its shapes: how to tell one, and how to read it.

mod anthropic;
mod batch_line;
mod bedrock;
mod chat;
mod cohere;
mod error;
mod framework;
mod gemini;
mod interactions;
mod langchain;
mod lone;
mod mcp;
mod ollama;
mod partial_args;
mod responses;
mod vercel;

pub use chat::NAME as CHAT_COMPLETIONS;
pub use error::{error_in, is_bare_complaint, message_of_error, unmistakable_error};
pub use framework::speaker as framework_speaker;
pub use langchain::speaker as langchain_speaker;
pub use partial_args::PartialArguments;

use std::sync::LazyLock;

use super::transcript::Transcript;
use crate::read::keys::KeySieve;
use crate::text::json::{Kind, Value};

/// The first shape that fits counts, so the more particular protocols come first.
static PROTOCOLS: [&Protocol; 15] = [
    &batch_line::PROTOCOL,
    &framework::PROTOCOL,
    &langchain::PROTOCOL,
    &responses::PROTOCOL,
    &interactions::PROTOCOL,
    &anthropic::PROTOCOL,
    &cohere::PROTOCOL,
    &chat::PROTOCOL,
    &gemini::PROTOCOL,
    &bedrock::PROTOCOL,
    &ollama::PROTOCOL,
    &mcp::PROTOCOL,
    &vercel::PROTOCOL,
    &error::PROTOCOL,
    &lone::PROTOCOL,
];

pub struct Protocol {
    /// Completes "read as …".
    pub name: &'static str,
    shapes: &'static [WireShape],
}

pub struct WireShape {
    pub strength: Strength,
    /// The top-level keys that give the shape away. A value that has none of them is not tested further. A whole
    /// response or an event is data if the schema names all of these that it has.
    pub signature: Keys,
    fits: Test,
    pub read: Reducer,
}

type Keys = &'static [&'static str];
type Test = fn(Value) -> bool;
type Reducer = fn(Value, &mut Transcript);

/// What a value of this shape is.
#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    /// A whole response.
    Whole,
    /// One event of a stream, which must come to an end.
    Event,
    /// An error body, alone or within a stream.
    Error,
    /// A lone message, call or block, which data can look like.
    Fragment,
}

impl WireShape {
    const fn whole(signature: Keys, fits: Test, read: Reducer) -> WireShape {
        WireShape { strength: Strength::Whole, signature, fits, read }
    }

    const fn event(signature: Keys, fits: Test, read: Reducer) -> WireShape {
        WireShape { strength: Strength::Event, signature, fits, read }
    }

    const fn fragment(signature: Keys, fits: Test, read: Reducer) -> WireShape {
        WireShape { strength: Strength::Fragment, signature, fits, read }
    }
}

#[derive(Clone, Copy)]
pub struct Recognised {
    pub protocol: &'static Protocol,
    pub shape: &'static WireShape,
}

impl Recognised {
    pub fn is_fragment(self) -> bool {
        self.shape.strength == Strength::Fragment
    }

    /// For one of several responses that share an id. LangChain prints a chunk just as it does a message.
    pub fn as_chunk(self) -> Recognised {
        let is_langchain = std::ptr::eq(self.protocol, &langchain::PROTOCOL);
        if is_langchain { Recognised { shape: &langchain::CHUNK, ..self } } else { self }
    }
}

/// Whether this is a provider's whole response, or one event of its stream.
pub fn is_response(value: Value) -> bool {
    SHAPES.first_fitting(value, SHAPES.responses).is_some()
}

/// A quicker test, which every response and event passes.
pub fn may_be_response(value: Value) -> bool {
    SHAPES.signatures.lists_met_by(value) & SHAPES.responses != 0
}

/// Like [`recognise`], without the lone messages and calls that plain data can look like.
pub fn recognise_surely(value: Value) -> Option<Recognised> {
    SHAPES.first_fitting(value, !SHAPES.fragments)
}

/// An MCP tool's result that has only `content`. Nothing in it tells it from a model's message.
pub fn bare_tool_result(value: Value) -> Option<Recognised> {
    (mcp::BARE_RESULT.fits)(value)
        .then_some(Recognised { protocol: &mcp::PROTOCOL, shape: &mcp::BARE_RESULT })
}

/// The shape of this value, judged without the schema. A whole response, an event or an error comes before a fragment.
pub fn recognise(value: Value) -> Option<Recognised> {
    recognise_surely(value).or_else(|| recognise_fragment(value))
}

/// For a value that [`recognise_surely`] has passed over.
pub fn recognise_fragment(value: Value) -> Option<Recognised> {
    SHAPES.first_fitting(value, SHAPES.fragments)
}

static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::new);

/// The shapes of all protocols in one list. A set of them is a number, with a bit for each.
struct Shapes {
    list: Vec<Recognised>,
    /// Spares plain data the tests of nearly all shapes, which would take longer than checking it.
    signatures: KeySieve,
    responses: u64,
    fragments: u64,
}

impl Shapes {
    fn new() -> Shapes {
        let shapes_of = |&protocol: &&'static Protocol| {
            protocol.shapes.iter().map(move |shape| Recognised { protocol, shape })
        };
        let list: Vec<_> = PROTOCOLS.iter().flat_map(shapes_of).collect();
        let signatures = KeySieve::new(&list.iter().map(|one| one.shape.signature).collect::<Vec<_>>());
        let set_of = |strength| {
            list.iter().rev().fold(0, |set, one| set << 1 | u64::from(one.shape.strength == strength))
        };
        let (responses, fragments) =
            (set_of(Strength::Whole) | set_of(Strength::Event), set_of(Strength::Fragment));
        Shapes { list, signatures, responses, fragments }
    }

    fn first_fitting(&self, value: Value, among: u64) -> Option<Recognised> {
        if !value.is(Kind::Object) {
            return None;
        }
        // A printed object can be told by its class, and one of Bedrock's errors by the end of its only key.
        let needs_no_key = value.len() == 1 && among & !self.responses != 0
            || value.source().as_bytes().first() != Some(&b'{');
        let suspects = if needs_no_key { among } else { among & self.signatures.lists_met_by(value) };
        let found = self.first_among(value, suspects);
        debug_assert_eq!(found, self.first_among(value, among), "a signature lacks a key");
        Some(self.list[found?])
    }

    fn first_among(&self, value: Value, mut suspects: u64) -> Option<usize> {
        loop {
            let index = suspects.trailing_zeros() as usize;
            if (self.list.get(index)?.shape.fits)(value) {
                return Some(index);
            }
            suspects &= suspects - 1;
        }
    }
}
