//! One stretch of text, call or other block of a response, while its pieces arrive.

use super::protocol::PartialArguments;
use crate::text::excerpt::ExcerptBuilder;
use crate::text::json::{Kind, Paths, Range, Value};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum BlockKind {
    #[default]
    Text,
    Call,
    /// An MCP tool's `structuredContent`.
    Structured,
    /// Reasoning, commentary, and any block whose type is not listed as an answer.
    Aside,
    /// The use of a tool that has no schema.
    BuiltInTool,
    /// A built-in tool that the provider runs itself. Only the text after it is the answer.
    ServerTool,
}

#[derive(Default)]
pub struct Block {
    pub kind: BlockKind,
    pub tool: Option<String>,
    /// The group of tools that it belongs to, in Responses.
    pub namespace: Option<String>,
    /// The call's id, as it was written.
    pub id: Option<String>,
    pub body: ExcerptBuilder,
    /// Where the first piece stood, as JSONPath.
    pub path: String,
    pub pieces: usize,
    /// The body is a value of the wrapper, not a string's content.
    pub is_value: bool,
    pub is_plain_call: bool,
    /// A stream gave this call the index of an earlier one.
    pub shares_index: bool,
    /// The framework says that it refused this call's arguments.
    pub is_refused: bool,
    pub partial_arguments: Option<Box<PartialArguments>>,
    /// Where the block was announced, which stands for arguments that never come.
    pub anchor: Range,
}

impl Block {
    pub fn add(&mut self, piece: Value, paths: &mut Paths) {
        let is_text = piece.is(Kind::String) && self.kind != BlockKind::Structured;
        if is_text && piece.string() == Some(b"") {
            self.anchor = piece.range();
            return;
        }
        // A stream starts a call with `{}` in place of the arguments to come.
        if self.is_value || !is_text {
            self.body = ExcerptBuilder::default();
            self.pieces = 0;
        }
        if self.pieces == 0 {
            self.path = paths.find(piece.document().root(), piece).json_path();
        }
        if is_text {
            self.body.decode(piece);
        } else {
            self.body.copy(piece.document().text(), piece.range());
        }
        self.pieces += 1;
        self.is_value = !is_text;
    }

    /// Adds a later block's text to this one's.
    pub fn join(&mut self, later: Block) {
        if self.pieces == 0 {
            *self = later;
        } else {
            self.body.append(later.body);
            self.pieces += later.pieces;
        }
    }
}
