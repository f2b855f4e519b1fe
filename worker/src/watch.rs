//! Posts which pattern is running, so that `worker/library/thread/thread.ts` can name it if it has to kill the worker.

use std::cell::RefCell;
use std::collections::BTreeMap;

use misfit::SlowMatch;
use misfit::host::Suspect;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Posting takes longer than most matches. After this many, a match is posted only if its string is the longest yet.
const POSTED_MATCHES: usize = 500;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: JsValue);
}

#[derive(Serialize)]
enum Message {
    Pattern(Option<Suspect>),
}

#[derive(Default)]
struct Watch {
    patterns: BTreeMap<String, Matches>,
    /// The match that is running was posted, so its end must be too.
    is_posted: bool,
    /// The latest pattern whose matches are no longer all posted. Between posted matches, it is the one to suspect.
    last_unposted: Option<Suspect>,
}

#[derive(Default)]
struct Matches {
    count: usize,
    longest: usize,
}

thread_local! {
    static WATCH: RefCell<Watch> = RefCell::default();
}

pub fn while_posting_patterns<T>(work: impl FnOnce() -> T) -> T {
    WATCH.take();
    misfit::watch_patterns(|event| WATCH.with_borrow_mut(|watch| watch.hear(event)), work)
}

impl Watch {
    fn hear(&mut self, event: SlowMatch) {
        match event {
            SlowMatch::Begins { pattern, copy, bytes } => self.begin(pattern, copy, bytes),
            SlowMatch::Ends if self.is_posted => {
                self.is_posted = false;
                post(self.last_unposted.clone());
            }
            SlowMatch::Ends => {}
        }
    }

    fn begin(&mut self, source: &str, copy: u32, bytes: usize) {
        let matches = self.patterns.entry(source.into()).or_default();
        matches.count += 1;
        if matches.count == POSTED_MATCHES {
            self.last_unposted = Some(Suspect { source: source.into(), copy, is_running: false });
        }
        if matches.count <= POSTED_MATCHES || bytes > matches.longest {
            matches.longest = matches.longest.max(bytes);
            self.is_posted = true;
            post(Some(Suspect { source: source.into(), copy, is_running: true }));
        }
    }
}

fn post(suspect: Option<Suspect>) {
    post_message(serde_wasm_bindgen::to_value(&Message::Pattern(suspect)).expect("it is plain data"));
}
