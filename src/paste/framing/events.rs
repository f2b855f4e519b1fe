//! Server-sent events, by the WHATWG rules: comments and field names go, and `data` lines join.

use crate::excerpt::Excerpt;
use crate::json::Range;

pub struct EventStream {
    /// The text with all but the events' data turned to spaces, so that every offset stays as it was.
    pub data: Excerpt<'static>,
    /// The data of the first event that is named `error`.
    pub error: Option<Range>,
}

/// A line that is no field is kept, since servers send a bare error body in the middle of a stream.
pub fn read(stream: &Excerpt) -> Option<EventStream> {
    let lines = || stream.text.split_inclusive(['\n', '\r']);
    if !lines().any(|line| line.starts_with("data:")) {
        return None;
    }
    let mut data = String::with_capacity(stream.text.len());
    let mut error = None;
    let mut is_error_event = false;
    for line in lines() {
        let content = line.trim_end_matches(['\n', '\r']);
        let dropped = match content.split_once(':') {
            Some(("data", payload)) => {
                let end = data.len() + content.len();
                if is_error_event {
                    error.get_or_insert(end - payload.trim_start().len()..end);
                }
                "data:".len()
            }
            Some(("event", name)) => {
                is_error_event = name.trim() == "error";
                content.len()
            }
            Some(("" | "id" | "retry", _)) => content.len(),
            _ => 0,
        };
        data.extend(std::iter::repeat_n(' ', dropped));
        data.push_str(&line[dropped..]);
    }
    Some(EventStream { data: Excerpt { text: data.into(), origin: stream.origin.clone() }, error })
}
