//! Gathers the pieces of responses and events into messages. Each protocol's reader writes to it.

use std::collections::BTreeMap;

use super::answer::Message;
use super::block::{Block, BlockKind};
use super::protocol::{
    CHAT_COMPLETIONS, Recognised, Strength, error_in, is_bare_complaint, message_of_error,
};
use super::turn::Turn;
use super::{Ending, Stop, ending};
use crate::limits;
use crate::read::keys::{any_field, field, holds_object, is_filled};
use crate::read::prose::opens_json_or_fence;
use crate::text::excerpt::{Excerpt, Origin};
use crate::text::json::{Kind, Paths, Range, Value};

/// The index or id by which a stream's events name a block.
pub type BlockKey<'a> = Option<Value<'a>>;

#[derive(Default)]
pub struct Transcript {
    origin: Origin,
    text_length: usize,
    paths: Paths,
    protocol: &'static str,
    is_streaming: bool,
    /// The turns of the response that is being read, by alternative.
    turns: BTreeMap<usize, Turn>,
    alternative: usize,
    messages: Vec<Message>,
}

impl Transcript {
    /// For values that were read from this text.
    pub fn new(text: &Excerpt) -> Self {
        Transcript { origin: text.origin.clone(), text_length: text.text.trim_end().len(), ..Self::default() }
    }

    /// Hands the value to its protocol's reducer.
    pub fn read(&mut self, value: Value, recognised: Recognised) {
        let Recognised { protocol, shape } = recognised;
        if value.index() == 0 {
            // A new document starts, so the last one's paths are of no use.
            self.paths = Paths::default();
        }
        if shape.strength == Strength::Whole {
            self.close();
            self.is_streaming = false;
        }
        if shape.strength != Strength::Error || self.turns.is_empty() {
            self.protocol = protocol.name;
        }
        self.is_streaming |= shape.strength == Strength::Event;
        let earlier_messages = if shape.strength == Strength::Whole { self.messages.len() } else { 0 };
        (shape.read)(value, self);
        // A wrapper with nothing in it must still give a message.
        if self.turns.is_empty() && self.messages.len() == earlier_messages {
            self.turn();
        }
        self.fail_on_error_in(value);
        self.note_cut_in(value);
        if shape.strength == Strength::Whole || shape.strength == Strength::Error {
            self.close();
        }
    }

    /// Reads a response that lies within another wrapper, such as a batch's line.
    pub fn read_nested(&mut self, response: Value, recognised: Recognised) {
        self.protocol = recognised.protocol.name;
        self.turn().awaits_end = recognised.shape.strength == Strength::Event;
        (recognised.shape.read)(response, self);
    }

    /// Takes one of many values if it is a response or an event, or is anything at all within a stream.
    pub fn take(&mut self, value: Value, recognised: Option<Recognised>) -> bool {
        let is_streamed = |fragment: Recognised| self.is_streaming && fragment.protocol.name == self.protocol;
        match recognised {
            Some(recognised) if !recognised.is_fragment() || is_streamed(recognised) => {
                self.read(value, recognised)
            }
            _ if !self.is_streaming => return false,
            _ if value.is_open() => self.note_cut_in(value),
            _ if is_bare_complaint(value) => self.fail(value),
            // The rest of a stream is its pings and bookkeeping, unless they carry an error.
            _ => self.fail_on_error_in(value),
        }
        true
    }

    /// Adds an empty answer for a value that stands among responses and is not one, so that it does not go unchecked in silence.
    pub fn pass_over(&mut self, value: Value) {
        if !self.messages.is_empty() {
            self.open(None, BlockKind::Text);
            self.last_block().anchor = value.range();
            self.close();
        }
    }

    pub fn is_streaming(&self) -> bool {
        self.is_streaming
    }

    pub fn is_full(&self) -> bool {
        self.messages.len() + self.turns.len() > limits::PARTS
    }

    /// Ends the response, so that what follows belongs to another.
    pub fn close(&mut self) {
        for turn in std::mem::take(&mut self.turns).into_values() {
            self.messages.extend(turn.into_messages(&self.origin, self.text_length));
        }
        self.alternative = 0;
    }

    pub fn begin_response(&mut self) {
        self.close();
        self.turn();
    }

    pub fn finish(mut self) -> Vec<Message> {
        self.close();
        self.messages
    }

    /// Turns to one of the response's alternatives: the one that its `index` names, or else by its position.
    pub fn select(&mut self, index: Option<Value>, position: usize) {
        self.alternative = index.and_then(Value::number).map_or(position, |index| index.to_f64() as usize);
        self.turn();
    }

    pub fn turn(&mut self) -> &mut Turn {
        self.turns.entry(self.alternative).or_insert_with(|| Turn {
            protocol: self.protocol,
            alternative: self.alternative,
            awaits_end: self.is_streaming,
            ..Turn::default()
        })
    }

    /// For a chunk with more to say, in a protocol that has no event for the start of a response. After a
    /// stop it may begin the next response, or belong to a stream that gives every chunk a reason to stop.
    pub fn resume(&mut self, id: Option<Value>, text: Option<Value>) {
        let id = id.map(Value::source);
        let turn = self.turn();
        let has_other_id = turn.id.as_deref().zip(id).is_some_and(|(earlier, id)| earlier != id);
        let starts_afresh = || {
            text.is_some_and(|text| opens_json_or_fence(&text.to_text()))
                && turn.blocks.last().is_none_or(is_finished)
        };
        let is_another_response = match turn.stop {
            Some(_) => has_other_id || starts_afresh(),
            None => has_other_id && turn.has_steady_id,
        };
        if is_another_response {
            let alternative = self.alternative;
            self.close();
            self.alternative = alternative;
        } else if turn.stop.take_if(|stop| stop.ending == Ending::Whole).is_some() {
            turn.awaits_end = true;
        }
        let turn = self.turn();
        turn.has_steady_id = id.is_some() && turn.id.as_deref() == id;
        turn.id = id.map(String::from);
    }
}

fn is_finished(block: &Block) -> bool {
    block.is_value || block.body.ends_as_json() || !block.body.starts_as_json()
}

/// What the model said.
impl Transcript {
    /// Begins a block, which later events may name by the key.
    pub fn open(&mut self, key: BlockKey, kind: BlockKind) {
        self.turn().blocks.push(Block { kind, ..Block::default() });
        self.name_last_block(key);
    }

    /// Begins a block with its first piece.
    pub fn open_with(&mut self, key: BlockKey, kind: BlockKind, piece: Option<Value>) {
        self.open(key, kind);
        self.add_to_last_block(piece);
    }

    pub fn forget_blocks(&mut self) {
        self.turn().blocks.clear();
        self.turn().keys.clear();
        self.turn().step_start = 0;
    }

    pub fn open_call(&mut self, key: BlockKey, name: Option<Value>) -> &mut Block {
        self.open(key, BlockKind::Call);
        let block = self.last_block();
        if let Some(name) = name {
            block.tool = Some(name.to_text().into());
            block.anchor = name.range();
        }
        block
    }

    pub fn name_last_block(&mut self, key: BlockKey) {
        let turn = self.turn();
        turn.keys.insert(key.map_or("", Value::source).into(), turn.blocks.len() - 1);
    }

    /// The block that was last begun under this key.
    pub fn block_in(&mut self, key: BlockKey) -> Option<&mut Block> {
        let turn = self.turn();
        let position = *turn.keys.get(key.map_or("", Value::source))?;
        turn.blocks.get_mut(position)
    }

    pub fn text(&mut self, piece: Option<Value>) {
        let Some(piece) = piece else { return };
        if self.turn().blocks.last().is_none_or(|block| block.kind != BlockKind::Text) {
            self.turn().blocks.push(Block::default());
        }
        self.add_to_last_block(Some(piece));
    }

    /// Keeps the reasoning of a message or a delta, until an answer has begun.
    pub fn reason(&mut self, message: Value) {
        let Some(piece) = any_field(message, &["reasoning_content", "reasoning", "thinking"]) else { return };
        let is_answer = |block: &Block| block.kind == BlockKind::Call || block.body.starts_as_json();
        if let Some(turn) = self.turns.get_mut(&self.alternative)
            && piece.is(Kind::String)
            && !turn.blocks.last().is_some_and(is_answer)
        {
            turn.reasoning.add(piece, &mut self.paths);
        }
    }

    /// A call that arrives whole.
    pub fn call(&mut self, key: BlockKey, name: Option<Value>, arguments: Option<Value>) {
        self.open_call(key, name);
        self.add_to_last_block(arguments);
    }

    pub fn add_to_last_block(&mut self, piece: Option<Value>) {
        let last = self.turns.get_mut(&self.alternative).and_then(|turn| turn.blocks.last_mut());
        if let Some((block, piece)) = last.zip(piece) {
            block.add(piece, &mut self.paths);
        }
    }

    pub fn last_block(&mut self) -> &mut Block {
        self.turn().blocks.last_mut().expect("a block was just begun")
    }

    /// Adds a streamed piece to its block, unless that is of another kind, such as a server tool's input.
    pub fn append(&mut self, key: BlockKey, kind: BlockKind, piece: Option<Value>) {
        let Some(piece) = piece else { return };
        if kind == BlockKind::Text && self.block_in(key).is_none() {
            self.open(key, kind);
        }
        let mut paths = std::mem::take(&mut self.paths);
        if let Some(block) = self.block_in(key).filter(|block| block.kind == kind) {
            block.add(piece, &mut paths);
        }
        self.paths = paths;
    }

    /// Takes an event that repeats a whole block, if its pieces were not seen.
    pub fn fill(&mut self, key: BlockKey, kind: BlockKind, whole: Option<Value>) {
        if self.block_in(key).is_none_or(|block| block.pieces == 0) {
            self.append(key, kind, whole);
        }
    }

    /// Whether a streamed piece that names a tool begins another call than the one under its key. Some
    /// streams repeat the name in every piece, and others give every call the same index.
    pub fn begins_call(
        &mut self,
        key: BlockKey,
        id: Option<Value>,
        name: Value,
        arguments: Option<Value>,
    ) -> bool {
        let Some(block) = self.block_in(key) else { return true };
        let Some(tool) = &block.tool else { return false };
        let has_other_id = id.zip(block.id.as_deref()).is_some_and(|(id, earlier)| id.source() != earlier);
        let opens_object = arguments.is_some_and(|piece| piece.is(Kind::Object) || holds_object(piece));
        *tool != name.to_text()
            || has_other_id && block.pieces == 0
            || (has_other_id || opens_object) && block.body.ends_as_json()
    }
}

/// How it ended.
impl Transcript {
    /// Takes the provider's reason to stop, if it gave one.
    pub fn stop(&mut self, reason: Option<Value>) {
        if let Some(reason) = reason.filter(is_filled) {
            self.end(Ending::of_reason(&reason.to_text()), reason);
        }
    }

    /// Takes the `finish_reason` of Chat Completions or the AI SDK, and the provider's own word beside it.
    pub fn stop_as_finished(&mut self, holder: Value) {
        self.stop(field(holder, "finish_reason").map(|reason| field(reason, "unified").unwrap_or(reason)));
        if let Some((ending, reason)) = ending::providers_own_reason(holder) {
            self.end(ending, reason);
        }
    }

    /// Takes the ending that a message states, in whichever provider's words.
    pub fn stop_as_stated(&mut self, message: Value) {
        for (ending, evidence) in ending::stated_in(message) {
            self.end(ending, evidence);
        }
    }

    /// Whether the last response has given a reason to stop.
    pub fn has_stopped(&self) -> bool {
        match self.turns.values().next() {
            Some(turn) => turn.stop.is_some(),
            None => self.messages.last().is_some_and(|last| last.context.stop.is_some()),
        }
    }

    pub fn end(&mut self, ending: Ending, evidence: Value) {
        self.add_stop(Stop::shown_by(ending, evidence, &self.origin));
    }

    pub fn end_because(&mut self, ending: Ending, reason: &str, range: Range) {
        self.add_stop(Stop { ending, reason: reason.into(), range: self.origin.locate(range) });
    }

    fn add_stop(&mut self, stop: Stop) {
        // An error that comes after a stream's last event is still that stream's.
        let earlier = match self.messages.last_mut() {
            Some(last) if self.is_streaming && self.turns.is_empty() => &mut last.context.stop,
            _ => {
                self.turn().awaits_end = false;
                &mut self.turn().stop
            }
        };
        Stop::merge(earlier, Some(stop));
    }

    /// Takes the model's refusal, or a streamed piece of it.
    pub fn refuse(&mut self, refusal: Option<Value>) {
        let Some(refusal) = refusal.filter(is_filled) else { return };
        match &mut self.turn().stop {
            Some(stop) if stop.ending == Ending::Refused => stop.reason += &refusal.to_text(),
            _ => self.end(Ending::Refused, refusal),
        }
    }

    pub fn fail(&mut self, error: Value) {
        self.end(Ending::Failed, message_of_error(error));
    }

    pub fn fail_on_error_in(&mut self, object: Value) {
        if let Some(error) = error_in(object) {
            self.fail(error);
        }
    }

    /// For a server-sent event that is named `error`, whose data may not say so itself.
    pub fn note_error_event(&mut self, data: &str, range: Range) {
        let is_failed = |message: &Message| {
            message.context.stop.as_ref().is_some_and(|stop| stop.ending == Ending::Failed)
        };
        if !self.messages.iter().any(is_failed) {
            self.end_because(Ending::Failed, data, range);
        }
    }

    /// Records that the response is cut off, if the paste ends inside this value.
    pub fn note_cut_in(&mut self, value: Value) {
        if value.is_open() {
            let end = value.range().end;
            self.end_because(Ending::CutOff, "the paste breaks off before the response ends", end..end);
        }
    }

    /// Gateways add `[DONE]` to any stream, even one that broke off. It ends only the protocol that has it.
    pub fn take_done_line(&mut self) {
        if self.protocol != CHAT_COMPLETIONS {
            return self.close();
        }
        self.turns.values_mut().for_each(|turn| turn.has_done_line = true);
        self.end_stream();
    }

    /// The stream says that it is over, with or without a reason.
    pub fn end_stream(&mut self) {
        for turn in self.turns.values_mut() {
            turn.awaits_end = false;
        }
        self.close();
    }
}
