//! Server-sent events, by the WHATWG rules: comments and field names go, and `data` lines join.

use crate::read::keys::is_among;
use crate::text::excerpt::Excerpt;
use crate::text::json::Range;

const HEARTBEATS: [&str; 6] = ["ping", "keep-alive", "keepalive", "heartbeat", "done", "null"];

pub struct EventStream {
    /// The text with all but the events' data turned to spaces, so that every offset stays as it was.
    pub data: Excerpt<'static>,
    /// The data of the first event that is named `error`.
    pub error: Option<Range>,
    /// The first event whose data is words, such as a proxy's `Internal Server Error`.
    pub plain_words: Option<Range>,
}

/// A line that is no field is kept, since servers send a bare error body in the middle of a stream.
pub fn read(stream: &Excerpt) -> Option<EventStream> {
    let lines = || stream.text.split_inclusive(['\n', '\r']);
    if !lines().any(|line| line.starts_with("data:")) {
        return None;
    }
    let mut data = String::with_capacity(stream.text.len());
    let (mut error, mut plain_words) = (None, None);
    let mut continues_data = false;
    let mut is_error_event = false;
    for line in lines() {
        let content = line.trim_end_matches(['\n', '\r']);
        let dropped = match content.split_once(':') {
            Some(("data", payload)) => {
                let end = data.len() + content.len();
                let range = end - payload.trim_start().len()..end;
                if is_error_event {
                    error.get_or_insert(range);
                } else if !continues_data && is_words(payload.trim()) {
                    plain_words.get_or_insert(range);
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
        // Data that does not end as a value does goes on in the next line.
        if line != "\n" || !data.ends_with('\r') {
            continues_data = content.starts_with("data:") && !content.trim_end().ends_with('}');
        }
        data.extend(std::iter::repeat_n(' ', dropped));
        data.push_str(&line[dropped..]);
    }
    Some(EventStream {
        data: Excerpt { text: data.into(), origin: stream.origin.clone() },
        error,
        plain_words,
    })
}

fn is_words(data: &str) -> bool {
    (data.starts_with(char::is_alphabetic) || data.starts_with("[ERROR"))
        && !is_among(data.as_bytes(), &HEARTBEATS)
}
