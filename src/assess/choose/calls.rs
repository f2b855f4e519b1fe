//! Asks the schema about the calls that a model spelled out in tags or as Python.

use crate::assess::prepared::Prepared;
use crate::read::answers::{Channel, Context, Message, Notation, SpelledCall, spelled_calls_in_reply};
use crate::schema::{Compiled, Level, Types};
use crate::text::excerpt::Excerpt;
use crate::text::json::Reading;

/// One message for each call. `whole` is the attempt to read the text as one value.
pub fn spelled_in(prepared: &Prepared, text: &Excerpt, whole: &Reading, context: &Context) -> Vec<Message> {
    let mut calls = spelled_calls_in_reply(&text.text, whole);
    calls.retain(|call| is_meant_as_call(prepared, call));
    let (count, mut messages) = (calls.len(), Vec::new());
    for mut call in calls {
        let called = Context { channel: Channel::Call, tool: Some(call.tool.into()), ..Context::default() };
        if let Ok(choice) = prepared.choose_for(&called) {
            for argument in &mut call.arguments {
                argument.wanted = kinds_of_property(prepared.compiled(choice), argument.name);
            }
        }
        // Each earlier call was ended by the next one.
        let stop = context.stop.clone().filter(|_| messages.len() + 1 == count);
        messages.push(call.into_message(text, &Context { stop, ..context.clone() }));
    }
    messages
}

/// Tags are unmistakable. Python may be a sample of code or a printed object, so the schema must know the call.
fn is_meant_as_call(prepared: &Prepared, call: &SpelledCall) -> bool {
    let has_known_argument = || {
        call.arguments.iter().any(|argument| prepared.outline().names(Level::Root, argument.name.as_bytes()))
    };
    match call.notation {
        Notation::Tags => true,
        _ if prepared.pasted.has_tool(call.tool) => true,
        Notation::PythonList => call.tool.starts_with(char::is_lowercase) && has_known_argument(),
        Notation::PythonLine => false,
    }
}

fn kinds_of_property(schema: &Compiled, name: &str) -> Types {
    let described = schema.possibly_with([Compiled::ROOT]).filter_map(|node| {
        let members = node.members()?;
        members.properties.get(name.as_bytes()).and_then(|property| property.schema).or(members.additional)
    });
    described.map(|node| schema.kinds(node)).reduce(|all, kinds| all | kinds).unwrap_or(Types::ANY)
}
