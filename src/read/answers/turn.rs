//! All that the model said in one alternative of one response, and the messages that this makes.

use hashbrown::HashMap;

use super::answer::{Absence, Context, Message, Misdelivery, Rejecter, Wrapper};
use super::block::{Block, BlockKind};
use super::{Channel, Ending, Stop, reasoning};
use crate::text::excerpt::Origin;

#[derive(Default)]
pub struct Turn {
    pub protocol: &'static str,
    pub alternative: usize,
    /// The response's id, where its chunks repeat one.
    pub id: Option<String>,
    /// The last two chunks had that id, so another id begins another response. Some gateways give each chunk its own.
    pub has_steady_id: bool,
    pub blocks: Vec<Block>,
    /// The block that each of a stream's indices or ids stands for.
    pub keys: HashMap<String, usize>,
    /// Kept in case the server has left the answer in it.
    pub reasoning: Block,
    pub stop: Option<Stop>,
    /// It is streamed, and the stream has not said that it is over.
    pub awaits_end: bool,
    /// A `[DONE]` ended the stream. Gateways add that even to one that broke off.
    pub has_done_line: bool,
    pub is_pending: bool,
    pub awaits_input: bool,
    /// How many of the blocks came before the AI SDK's current step, or before Anthropic's last `fallback`.
    pub step_start: usize,
    pub is_tool_result: bool,
}

impl Turn {
    /// A turn always gives a message, if only one that says why there is no answer.
    pub fn into_messages(mut self, origin: &Origin, end: usize) -> Vec<Message> {
        let answers = answers_among(std::mem::take(&mut self.blocks));
        let has_answer = answers.iter().any(|block| block.kind == BlockKind::Call || block.pieces > 0);
        let lacks_arguments =
            answers.last().is_some_and(|last| last.kind == BlockKind::Call && last.pieces == 0);
        let mut messages: Vec<_> = answers.into_iter().map(|block| self.message(block, origin)).collect();
        // Any other JSON shows whether it is whole. But `12` may be the start of `125`, and no arguments are `{}`.
        let ends_in_digit = |last: &Message| last.body.text.ends_with(|end: char| end.is_ascii_digit());
        let may_go_on = self.has_done_line && (lacks_arguments || messages.last().is_some_and(ends_in_digit));
        if self.stop.is_none() && (self.awaits_end || may_go_on || self.is_pending && has_answer) {
            let reason =
                if self.is_pending { "it is still being written" } else { "the stream has no ending" };
            let range = origin.locate(end..end);
            self.stop = Some(Stop { ending: Ending::CutOff, reason: reason.into(), range });
        }
        if let [only] = &mut messages[..]
            && self.reasoning.pieces > 0
        {
            let reasoning = std::mem::take(&mut self.reasoning);
            reasoning::take_answer_from(self.message(reasoning, origin), only);
        }
        if let [first, _, ..] = &mut messages[..] {
            first.context.is_beside_call = first.context.channel == Channel::Text;
        }
        // Each earlier message was ended by the next one.
        if let Some(last) = messages.last_mut() {
            last.context.stop = self.stop;
        }
        messages
    }

    /// Drops what the AI SDK's current step has said, since that step starts again.
    pub fn reset_step(&mut self) {
        self.blocks.truncate(self.step_start);
        self.keys.clear();
    }

    fn message(&self, mut block: Block, origin: &Origin) -> Message {
        let mut context = Context {
            tool: block.tool,
            namespace: block.namespace,
            alternative: self.alternative,
            wrapper: Some(Wrapper { protocol: Some(self.protocol), path: block.path, pieces: block.pieces }),
            is_value: block.is_value,
            is_plain_call: block.is_plain_call,
            shares_index: block.shares_index,
            rejecter: block.is_refused.then_some(Rejecter::Code),
            ..Context::default()
        };
        match block.kind {
            BlockKind::Call => {
                context.channel = Channel::Call;
                if let Some(leaves) = block.partial_arguments {
                    block.body = leaves.write();
                } else if block.pieces == 0 {
                    block.body.push(b"{}", block.anchor);
                    context.is_value = true;
                }
            }
            BlockKind::Structured if self.is_tool_result => context.channel = Channel::ToolResult,
            BlockKind::Structured => {}
            _ if block.pieces == 0 => {
                block.body.push(b"", block.anchor);
                context.absence = Some(match block.kind {
                    _ if self.awaits_input => Absence::InputRequired,
                    _ if self.is_pending => Absence::Pending,
                    BlockKind::Text => Absence::Empty,
                    _ => Absence::BuiltInTool,
                });
            }
            _ if self.is_tool_result => {
                context.channel = Channel::ToolResult;
                context.misdelivery = Some(Misdelivery::Unstructured);
            }
            _ if block.is_value => context.misdelivery = Some(Misdelivery::ValueAsContent),
            _ => {}
        }
        Message { body: block.body.finish(origin), context }
    }
}

/// The joined text and then the calls. If there is neither, one empty block that says what there was instead.
fn answers_among(blocks: Vec<Block>) -> Vec<Block> {
    let mut text = Block::default();
    let mut calls = Vec::new();
    let mut used_built_in_tool = false;
    let mut text_is_superseded = false;
    for block in blocks {
        match block.kind {
            BlockKind::Structured => return vec![block],
            BlockKind::Call => calls.push(block),
            BlockKind::Text if text_is_superseded && block.pieces > 0 => {
                text = block;
                text_is_superseded = false;
            }
            BlockKind::Text => text.join(block),
            BlockKind::BuiltInTool | BlockKind::ServerTool => {
                used_built_in_tool = true;
                text_is_superseded |= block.kind == BlockKind::ServerTool;
            }
            BlockKind::Aside => {}
        }
    }
    if text.pieces == 0 && used_built_in_tool {
        text.kind = BlockKind::BuiltInTool;
    }
    // Words before a call are no answer, but JSON is.
    if calls.is_empty() || text.body.starts_as_json() {
        calls.insert(0, text);
    }
    calls
}
