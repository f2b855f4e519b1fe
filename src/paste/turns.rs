//! Joins the pieces of responses and stream events into the messages that the model sent.

use super::event::{Event, Piece, PieceKind};
use super::excerpt::ExcerptBuilder;
use super::{Channel, Ending, Excerpt, Origin};
use crate::json::{Kind, Range};
use crate::limits;

/// One thing that the model said, taken out of its wrapper.
pub struct Message {
    pub channel: Channel,
    pub tool: Option<String>,
    pub choice: usize,
    pub body: Excerpt<'static>,
    /// Where the first piece stood, as JSONPath.
    pub path: String,
    pub pieces: usize,
    /// The wrapper held it as a value, not as text, so it is written however the wrapper is.
    pub is_value: bool,
    /// It stood in a plain `{name, arguments}`, as open models write themselves.
    pub is_plain_call: bool,
    pub stop: Option<Stop>,
}

/// Why the model stopped short.
#[derive(Clone)]
pub struct Stop {
    pub ending: Ending,
    /// The provider's word for it, or the model's refusal.
    pub reason: String,
    /// In the pasted text.
    pub range: Range,
}

/// A message while its pieces arrive.
#[derive(Default)]
struct Draft {
    tool: Option<String>,
    slot: Option<String>,
    body: ExcerptBuilder,
    path: String,
    pieces: usize,
    is_value: bool,
    is_plain_call: bool,
    /// A stream began it, and no arguments have come yet.
    is_awaited: bool,
}

impl Draft {
    fn add(&mut self, piece: &Piece) {
        let is_text = piece.value.is(Kind::String) && piece.kind != PieceKind::Structured;
        // A stream starts a call with `{}` in place of the arguments to come.
        if self.is_value && is_text && piece.value.string() != Some(b"") {
            (self.body, self.pieces, self.is_value) = Default::default();
        }
        if self.is_value || piece.at.is_repeat && !self.body.is_empty() {
            return;
        }
        if self.body.is_empty() {
            self.path.clone_from(&piece.path);
        }
        if is_text {
            self.body.decode(piece.value)
        } else {
            self.body.copy(piece.value.document().text(), piece.value.range())
        }
        self.pieces += usize::from(piece.value.string() != Some(b""));
        self.is_value = !is_text;
        self.is_awaited &= self.is_value && piece.value.len() == 0 && !piece.at.is_repeat;
    }
}

/// All that the model said in one choice of one response.
#[derive(Default)]
struct Turn {
    choice: usize,
    text: Draft,
    calls: Vec<Draft>,
    structured: Option<Draft>,
    is_tool_result: bool,
    stop: Option<Stop>,
    has_stopped: bool,
}

impl Turn {
    fn cut_off(&mut self, range: Range) {
        self.stop = Some(Stop {
            ending: Ending::CutOff,
            reason: "the paste ends before the response does".into(),
            range,
        });
    }

    fn call(&mut self, piece: &Piece) -> &mut Draft {
        let name = Some(piece.value.to_text().into_owned()).filter(|_| piece.kind == PieceKind::Name);
        let is_same = |call: &Draft| match (&name, piece.at.slot) {
            // Some streams repeat the name in every chunk. Others give each call the same index.
            (Some(_), slot) => {
                slot.is_some()
                    && call.slot.as_deref() == slot
                    && call.tool == name
                    && piece.at.is_chunk
                    && (piece.at.is_repeat || !call.body.ends_as_json())
            }
            (None, Some(slot)) if piece.at.is_chunk => call.slot.as_deref() == Some(slot),
            (None, _) => piece.at.is_chunk && !piece.value.is(Kind::Object) || call.path.is_empty(),
        };
        let found = self.calls.iter().rposition(is_same).unwrap_or_else(|| {
            let slot = piece.at.slot.map(String::from);
            self.calls.push(Draft {
                tool: name.clone(),
                slot,
                is_plain_call: !piece.at.is_signed,
                is_awaited: piece.at.is_chunk && piece.at.slot.is_some(),
                ..Draft::default()
            });
            self.calls.len() - 1
        });
        &mut self.calls[found]
    }
}

/// Gathers the messages of one or many events.
pub struct Turns<'o> {
    origin: &'o Origin,
    open: Vec<Turn>,
    messages: Vec<Message>,
}

impl<'o> Turns<'o> {
    pub fn new(origin: &'o Origin) -> Self {
        Turns { origin, open: Vec::new(), messages: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.messages.len().max(self.open.len()) > limits::PARTS
            || self.open.iter().any(|turn| turn.calls.len() > limits::PARTS)
    }

    pub fn add(&mut self, event: &Event) {
        let begins_anew = |piece: &Piece| {
            !piece.at.is_repeat
                && !matches!(piece.kind, PieceKind::Stop(_))
                && piece.value.string() != Some(b"")
        };
        // Some streams give every chunk a reason to stop.
        let goes_on = |piece: &Piece| {
            piece.kind == PieceKind::Text
                && event.is_chunk
                && !piece.value.to_text().trim_start().starts_with(['{', '[', '`'])
        };
        let follows_stop =
            |piece: &Piece| self.open.iter().any(|turn| turn.has_stopped && turn.choice == piece.at.choice);
        if event
            .pieces
            .iter()
            .take(limits::PARTS)
            .any(|piece| begins_anew(piece) && follows_stop(piece) && !goes_on(piece))
        {
            self.close();
        }
        for piece in &event.pieces {
            if self.is_full() {
                return;
            }
            self.add_piece(piece);
        }
        if let Some(turn) = self.open.last_mut().filter(|turn| event.is_cut_off && !turn.has_stopped) {
            turn.cut_off(self.origin.locate(event.end..event.end));
        }
        if !event.is_chunk && event.has_answer() {
            self.close();
        }
    }

    fn add_piece(&mut self, piece: &Piece) {
        let found = self.open.iter().position(|turn| turn.choice == piece.at.choice).unwrap_or_else(|| {
            self.open.push(Turn { choice: piece.at.choice, ..Turn::default() });
            self.open.len() - 1
        });
        let turn = &mut self.open[found];
        turn.is_tool_result |= piece.at.is_tool_result;
        match piece.kind {
            PieceKind::Text => turn.text.add(piece),
            PieceKind::Name => _ = turn.call(piece),
            PieceKind::Arguments => turn.call(piece).add(piece),
            PieceKind::Structured => turn.structured.get_or_insert_default().add(piece),
            PieceKind::Stop(Ending::Whole) => turn.has_stopped = true,
            // `incomplete` only says that a more exact reason exists.
            PieceKind::Stop(ending) if turn.stop.as_ref().is_none_or(|stop| stop.reason == "incomplete") => {
                let reason = piece.value.to_text().into_owned();
                turn.stop = Some(Stop { ending, reason, range: self.origin.locate(piece.value.range()) });
                turn.has_stopped = true;
            }
            PieceKind::Stop(_) => {}
        }
    }

    fn close(&mut self) {
        for mut turn in std::mem::take(&mut self.open) {
            if !turn.has_stopped
                && turn.stop.is_none()
                && turn.calls.last().is_some_and(|call| call.is_awaited)
            {
                turn.cut_off(0..0);
            }
            let text_channel = if turn.is_tool_result { Channel::ToolResult } else { Channel::Text };
            let text = turn.structured.unwrap_or(turn.text);
            let is_silent = turn.has_stopped && (turn.choice > 0 || self.messages.is_empty());
            let has_spoken = !text.path.is_empty() || turn.stop.is_some() || is_silent;
            // Words before a call are no answer, but JSON is.
            let has_text = turn.calls.is_empty() && has_spoken || text.body.starts_as_json();
            let calls = turn.calls.into_iter().map(|mut call| {
                // A call may leave its arguments out.
                if call.path.is_empty() {
                    call.body.push(b"{}", 0..0);
                }
                (Channel::Call, call)
            });
            let first = self.messages.len();
            self.messages.extend(has_text.then_some((text_channel, text)).into_iter().chain(calls).map(
                |(channel, draft)| Message {
                    channel,
                    tool: draft.tool,
                    choice: turn.choice,
                    body: draft.body.finish(self.origin),
                    path: draft.path,
                    pieces: draft.pieces,
                    is_value: draft.is_value,
                    is_plain_call: draft.is_plain_call,
                    stop: None,
                },
            ));
            if let Some(last) = self.messages[first..].last_mut() {
                last.stop = turn.stop;
            }
        }
    }

    pub fn finish(mut self) -> Vec<Message> {
        self.close();
        self.messages
    }
}
