//! Calls made on the caller's own thread. JavaScript writes the texts straight into an [`Inbox`], and
//! results go back as JSON, which one `JSON.parse` reads faster than many crossings could build it.

use std::ops::Range;

use js_sys::TypeError;
use misfit::{Schema, Text, Verdict};
use wasm_bindgen::prelude::*;

use crate::{read_options, retry_prompt_for, to_json};

/// Memory of the module that JavaScript writes a text into, so that it is copied only once.
#[wasm_bindgen]
#[derive(Default)]
pub struct Inbox(Vec<u8>);

#[wasm_bindgen]
impl Inbox {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Inbox {
        Inbox::default()
    }

    /// Keeps what was written, and gives the address to write at from now on.
    pub fn grow(&mut self, length: usize) -> *mut u8 {
        self.0.reserve_exact(length.saturating_sub(self.0.len()));
        self.0.resize(length, 0);
        self.0.as_mut_ptr()
    }

    fn text(&self, range: Range<usize>, is_string: bool) -> Text<'_> {
        let bytes = &self.0[range];
        // SAFETY: worker/library/direct/calls.ts says `is_string` only of what `TextEncoder` has just written, which is UTF-8.
        if is_string { Text::Str(unsafe { str::from_utf8_unchecked(bytes) }) } else { Text::Bytes(bytes) }
    }
}

#[wasm_bindgen]
pub struct Compiled(Schema);

#[wasm_bindgen]
impl Compiled {
    #[wasm_bindgen(constructor)]
    pub fn new(
        inbox: &Inbox,
        length: usize,
        is_string: bool,
        options: Option<String>,
    ) -> Result<Compiled, TypeError> {
        let options = read_options(options.as_deref()).map_err(|message| TypeError::new(&message))?;
        Ok(Compiled(Schema::new(inbox.text(0..length, is_string), options)))
    }

    pub fn check(&self, inbox: &Inbox, length: usize, is_string: bool) -> String {
        to_json(&self.0.check(inbox.text(0..length, is_string)))
    }

    /// Nothing if the answer is accepted. A refusal is three lines, since for so little JSON costs more than the check.
    pub fn verdict(&self, inbox: &Inbox, length: usize, is_string: bool) -> Option<String> {
        match self.0.verdict(inbox.text(0..length, is_string)) {
            Verdict::Accepted => None,
            Verdict::Refused { keyword, message, instance_path, .. } if !message.contains('\n') => {
                Some([&keyword, "\n", &message, "\n", &instance_path].concat())
            }
            other => Some(to_json(&other)),
        }
    }

    /// The question is as in `providers.rs`.
    #[wasm_bindgen(js_name = askProviders)]
    pub fn ask_providers(&self, question: &str) -> Result<String, TypeError> {
        crate::providers::answer(&self.0, question).map_err(|message| TypeError::new(&message))
    }

    pub fn repair(&self, inbox: &Inbox, length: usize, is_string: bool) -> String {
        to_json(&self.0.repair(inbox.text(0..length, is_string)))
    }
}

/// The schema and then the answer are in the inbox. This spares JavaScript an object that it would have to track.
#[wasm_bindgen]
pub fn check(
    inbox: &Inbox,
    schema_end: usize,
    schema_is_string: bool,
    answer_end: usize,
    answer_is_string: bool,
    options: Option<String>,
) -> Result<String, TypeError> {
    let Compiled(schema) = Compiled::new(inbox, schema_end, schema_is_string, options)?;
    Ok(to_json(&schema.check(inbox.text(schema_end..answer_end, answer_is_string))))
}

#[wasm_bindgen(js_name = retryPrompt)]
pub fn retry_prompt(report_json: &str) -> Result<String, TypeError> {
    retry_prompt_for(report_json).map_err(|message| TypeError::new(&message))
}
