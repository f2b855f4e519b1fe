//! Searches one response or stream event by the tables in `responses`.

use super::Ending;
use super::keys::{field, is_key, text_field};
use super::responses::{COPIES, ENDINGS, NAME_KEYS, PARTS, Part, SIGNS, SLOT_KEYS, Sign, When};
use crate::json::{Kind, Member, Value};

/// A piece of an answer, as one event has it.
pub struct Piece<'a> {
    pub kind: PieceKind,
    pub value: Value<'a>,
    pub at: Place<'a>,
    pub path: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PieceKind {
    Text,
    Name,
    Arguments,
    Structured,
    Stop(Ending),
}

/// What the objects above a member say about it.
#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    /// The key at the top of the event, through which the walk came.
    entry: &'a [u8],
    pub choice: usize,
    pub slot: Option<&'a str>,
    pub is_signed: bool,
    pub is_chunk: bool,
    pub is_repeat: bool,
    is_call: bool,
    pub is_tool_result: bool,
}

/// One response or stream event, searched.
#[derive(Default)]
pub struct Event<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub is_chunk: bool,
    /// The paste ends inside it, at `end`.
    pub is_cut_off: bool,
    pub end: usize,
    /// It is a call only if a tool of its name exists, as `{name, parameters}` is.
    pub is_guess: bool,
    path: String,
}

impl<'a> Event<'a> {
    pub fn search(value: Value<'a>, is_signed: bool) -> Self {
        let mut event = Event {
            path: "$".into(),
            is_cut_off: value.is_open(),
            end: value.range().end,
            ..Event::default()
        };
        event.visit(value, "", Place { is_signed, ..Place::default() });
        event
    }

    /// Whether it has anything of an answer, or says why there is none.
    pub fn has_answer(&self) -> bool {
        self.pieces.iter().any(|piece| piece.kind != PieceKind::Stop(Ending::Whole))
    }

    /// Whether it has a call, or text that may have JSON in it.
    pub fn has_json(&self) -> bool {
        self.pieces.iter().any(|piece| match piece.kind {
            PieceKind::Text => {
                piece.value.string().is_some_and(|text| text.contains(&b'{') || text.contains(&b'['))
            }
            kind => !matches!(kind, PieceKind::Stop(_)),
        })
    }

    pub fn is_plain_call(&self) -> bool {
        self.pieces.iter().all(|piece| !piece.at.is_signed)
    }

    pub fn tool_names(&self) -> impl Iterator<Item = &'a str> {
        self.pieces
            .iter()
            .filter(|piece| piece.kind == PieceKind::Name)
            .filter_map(|piece| piece.value.as_str())
    }

    /// The keys at the top that lead to an answer.
    pub fn entries(&self) -> impl Iterator<Item = &'a [u8]> {
        self.pieces.iter().filter(|piece| piece.kind != PieceKind::Name).map(|piece| piece.at.entry)
    }

    fn visit(&mut self, value: Value<'a>, above: &str, mut at: Place<'a>) {
        let path_length = self.path.len();
        for (index, item) in value.items().enumerate().filter(|(_, item)| item.is(Kind::Object)) {
            self.path += &format!("[{index}]");
            self.visit(item, above, at);
            self.path.truncate(path_length);
        }
        for sign in value.members().filter_map(|member| sign_of(member, value)) {
            match sign {
                Sign::Skip => return,
                Sign::Block if !above.is_empty() && !at.is_signed && above != "content" => {}
                _ => at.take(sign),
            }
            self.is_chunk |= at.is_chunk || sign == Sign::Block && above.is_empty();
        }
        let slot = SLOT_KEYS.iter().find_map(|key| field(value, key)).filter(|_| !is_choices(above));
        at.slot = slot
            .or(field(value, "id").filter(|_| at.is_call && at.slot.is_none()))
            .map(Value::source)
            .or(at.slot);
        self.name_call(value, &mut at);
        for member in value.members().filter(|member| !member.value.is(Kind::Null)) {
            let name = member.name();
            let applies = |row: &&(&str, Option<&str>, Part)| {
                is_key(name, row.0) && row.1.is_none_or(|key| key == above)
            };
            let Some(&(key, _, part)) = PARTS.iter().find(applies) else { continue };
            let is_copy_of = |original| {
                field(value, original).is_some_and(|original| match original.string() {
                    // Beside empty text, the calls may be only in the copy.
                    Some(b"") => field(value, "tool_calls").is_some(),
                    _ => !original.is(Kind::Object),
                })
            };
            if COPIES.iter().any(|&(copy, original)| copy == key && is_copy_of(original)) {
                continue;
            }
            // A tail such as `{"message": {"content": …}}` has no sign but its shape.
            let is_tail = matches!(
                (above, key),
                ("message" | "delta", "content") | ("parts", "text") | ("" | "function", "arguments")
            ) && value.len() == 1
                && holds_object(member.value);
            self.path.extend([".", &member.key.to_text()]);
            self.visit_part(
                member.value,
                value,
                key,
                part,
                Place {
                    entry: if above.is_empty() { name } else { at.entry },
                    is_signed: at.is_signed || is_tail,
                    ..at
                },
            );
            self.path.truncate(path_length);
        }
    }

    /// A name beside `arguments` is a call even without a sign.
    fn name_call(&mut self, object: Value<'a>, at: &mut Place<'a>) {
        let Some(name) =
            NAME_KEYS.iter().find_map(|key| field(object, key)).filter(|name| name.is(Kind::String))
        else {
            return;
        };
        let is_arguments = |value: Value| value.is(Kind::Object) || holds_object(value);
        let is_at_top =
            at.entry.is_empty() || at.is_signed || is_key(at.entry, "function") || is_key(at.entry, "params");
        at.is_call |=
            is_at_top && ["arguments", "args"].iter().any(|key| field(object, key).is_some_and(is_arguments));
        let has_object = |key: &&str| field(object, key).is_some_and(|value| value.is(Kind::Object));
        if !at.is_call && at.entry.is_empty() && ["parameters", "input"].iter().any(has_object) {
            (at.is_call, self.is_guess) = (true, true);
        }
        if at.is_call && name.string() != Some(b"") {
            self.add(PieceKind::Name, name, *at);
        }
    }

    fn visit_part(&mut self, value: Value<'a>, object: Value<'a>, key: &str, part: Part, mut at: Place<'a>) {
        let event_is_about = |word| text_field(object, "type").is_some_and(|kind| kind.contains(word));
        let kind = match (part, value.kind()) {
            (Part::Choices, _) => return self.visit_choices(value, key, at),
            (Part::Inward(sign), _) => {
                sign.into_iter().for_each(|sign| at.take(sign));
                self.is_chunk |= at.is_chunk;
                return self.visit(value, key, at);
            }
            (Part::Arguments, Kind::Object | Kind::String)
                if at.is_call || at.is_signed && key == "arguments" =>
            {
                PieceKind::Arguments
            }
            (Part::Text | Part::Delta, Kind::Object | Kind::Array) => return self.visit(value, key, at),
            _ if !at.is_signed => return,
            (Part::Done, _) if value.boolean() == Some(true) => PieceKind::Stop(Ending::Whole),
            (Part::Structured, _) => PieceKind::Structured,
            (Part::Error, Kind::Object) => {
                return self.add(
                    PieceKind::Stop(Ending::Failed),
                    field(value, "message").unwrap_or(value),
                    at,
                );
            }
            (_, kind) if kind != Kind::String => return,
            (Part::ArgumentsPiece, _) => PieceKind::Arguments,
            (Part::Delta, _) if event_is_about("arguments") || event_is_about("tool-input") => {
                PieceKind::Arguments
            }
            (Part::Delta, _) if event_is_about("refusal") => PieceKind::Stop(Ending::Refused),
            (Part::Text | Part::Delta, _) => PieceKind::Text,
            (Part::Refusal, _) if value.string() != Some(b"") => PieceKind::Stop(Ending::Refused),
            (Part::Stop, _) if value.string() == Some(b"") => return,
            (Part::Stop, _) if key == "block_reason" => PieceKind::Stop(Ending::Refused),
            (Part::Stop, _) => PieceKind::Stop(ending_of(value)),
            (Part::Status, _) if ending_of(value) != Ending::Whole => PieceKind::Stop(ending_of(value)),
            _ => return,
        };
        self.add(kind, value, at);
    }

    fn visit_choices(&mut self, choices: Value<'a>, key: &str, at: Place<'a>) {
        let path_length = self.path.len();
        for (place, choice) in choices.items().enumerate() {
            let index = field(choice, "index").and_then(Value::number).filter(|_| choices.len() == 1);
            self.path += &format!("[{place}]");
            self.visit(
                choice,
                key,
                Place { choice: index.map_or(place, |index| index.to_f64() as usize), ..at },
            );
            self.path.truncate(path_length);
        }
    }

    fn add(&mut self, kind: PieceKind, value: Value<'a>, at: Place<'a>) {
        self.pieces.push(Piece { kind, value, at, path: self.path.clone() });
    }
}

impl Place<'_> {
    fn take(&mut self, sign: Sign) {
        self.is_signed = true;
        self.is_chunk |= matches!(sign, Sign::Chunk | Sign::Repeat);
        self.is_repeat |= sign == Sign::Repeat;
        self.is_call |= sign == Sign::Call;
        self.is_tool_result |= sign == Sign::ToolResult;
    }
}

pub fn holds_object(string: Value) -> bool {
    string.string().is_some_and(|text| text.trim_ascii_start().starts_with(b"{"))
}

fn is_choices(key: &str) -> bool {
    PARTS.iter().any(|row| row.2 == Part::Choices && row.0 == key)
}

pub fn sign_of(member: Member, object: Value) -> Option<Sign> {
    let name = member.name();
    let text = member.value.as_str().unwrap_or_default();
    let holds = |when: When| match when {
        When::Present => !member.value.is(Kind::Null),
        When::True => member.value.boolean() == Some(true),
        When::Is(words) => words.contains(&text),
        When::StartsWith(starts) => starts.iter().any(|start| text.starts_with(start)),
        When::EndsWith(ends) => ends.iter().any(|end| text.ends_with(end)),
        When::Beside(key) => field(object, key).is_some(),
    };
    SIGNS.iter().find(|(key, when, _)| is_key(name, key) && holds(*when)).map(|row| row.2)
}

fn ending_of(reason: Value) -> Ending {
    let reason = reason.to_text().to_ascii_lowercase().replace('-', "_");
    ENDINGS
        .iter()
        .find(|(_, reasons)| reasons.contains(&&*reason))
        .map_or(Ending::Whole, |(ending, _)| *ending)
}
