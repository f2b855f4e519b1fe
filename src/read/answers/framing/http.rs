//! The status line and headers that `curl -i` prints before a body.

use crate::text::json::Range;

pub struct HttpResponse {
    pub body: Range,
    /// The status line, if it reports an error.
    pub failure: Option<Range>,
}

/// There are several heads after a redirect, a proxy's tunnel or `100 Continue`. The last one counts.
pub fn split(text: &str) -> Option<HttpResponse> {
    let mut status = None;
    let mut is_in_head = false;
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        if is_in_head && !content.starts_with(['{', '[']) {
            is_in_head = !content.is_empty();
        } else if let Some(code) = status_code(content) {
            status = Some((code, at..at + line.trim_end().len()));
            is_in_head = true;
        } else if !content.is_empty() {
            break;
        }
        at += line.len();
    }
    let (code, line) = status?;
    Some(HttpResponse { body: at..text.len(), failure: (code >= 300).then_some(line) })
}

fn status_code(line: &str) -> Option<u16> {
    line.strip_prefix("HTTP/")?.split_whitespace().nth(1)?.parse().ok()
}
