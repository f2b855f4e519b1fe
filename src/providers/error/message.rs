//! Takes the provider's own sentences out of what a client, a gateway or a log has put around them.

use super::complaint::find_schema_error;
use crate::limits;
use crate::read::prose::values_in;
use crate::text::json::Value;

/// Gateways and logs nest an error in further strings, each of which escapes it again.
const MOST_NESTED_STRINGS: usize = 3;

/// The lines of a pasted error that are about a schema. Gemini reports several faults, one to a line.
pub fn lines_about_schemas(error: &str) -> Vec<String> {
    let mut text = error[..error.floor_char_boundary(limits::ERROR_BYTES)].to_string();
    for _ in 0..MOST_NESTED_STRINGS {
        let Some(messages) = messages_in(&text) else { break };
        text = messages;
    }
    // A log that was cut or wrapped holds no whole value, so its escapes are still there.
    for _ in 0..MOST_NESTED_STRINGS {
        text = text.replace("\\\"", "\"").replace("\\'", "'");
    }
    let text = text.replace("\\n* ", "\n* ").replace("\\nInvalid ", "\nInvalid ");
    let lines = text.lines().filter(|line| find_schema_error(line).is_some());
    lines.take(limits::ERROR_LINES).map(String::from).collect()
}

/// The strings about a schema in the text's JSON or Python values, one to a line. Nothing if there are none.
fn messages_in(text: &str) -> Option<String> {
    let mut messages = String::new();
    for reading in values_in(text).filter(|reading| reading.fault.is_none()) {
        let strings = reading.value().into_iter().flat_map(Value::leaves).filter_map(Value::as_str);
        for message in strings.filter(|string| find_schema_error(string).is_some()) {
            messages.extend([message, "\n"]);
        }
    }
    (!messages.is_empty()).then_some(messages)
}
