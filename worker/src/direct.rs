//! Calls made on the caller's own thread. JavaScript writes the texts straight into an [`Inbox`], and
//! results go back as JSON, which one `JSON.parse` reads faster than many crossings could build it.

use std::ops::Range;

use js_sys::TypeError;
use misfit::{Checked, Mistake, Report, Schema, Text, Verdict};
use wasm_bindgen::prelude::*;

use crate::compile;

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
        // SAFETY: worker/library/direct/core.ts says `is_string` only of what `TextEncoder` has just written, which is UTF-8.
        if is_string { Text::Str(unsafe { str::from_utf8_unchecked(bytes) }) } else { Text::Bytes(bytes) }
    }
}

/// The schema, if the call takes one, and then the text are in the inbox.
#[wasm_bindgen]
pub fn call(
    inbox: &Inbox,
    call: &str,
    schema_end: Option<usize>,
    schema_is_string: bool,
    text_end: usize,
    text_is_string: bool,
    options: Option<String>,
) -> Result<String, TypeError> {
    let schema = schema_end.map(|end| compile(inbox.text(0..end, schema_is_string), options.as_deref()));
    let schema = schema.transpose().map_err(type_error)?;
    let text = inbox.text(schema_end.unwrap_or(0)..text_end, text_is_string);
    misfit::call(call, schema.as_ref(), text).map_err(type_error)
}

/// A schema for many answers. Its calls take about a microsecond, so each has an entry of its own.
#[wasm_bindgen]
pub struct Compiled {
    schema: Schema,
    /// The latest, if it was not the usual pass.
    report: Option<Box<Report>>,
}

#[wasm_bindgen]
impl Compiled {
    #[wasm_bindgen(constructor)]
    pub fn new(
        inbox: &Inbox,
        length: usize,
        is_string: bool,
        options: Option<String>,
    ) -> Result<Compiled, TypeError> {
        let schema = compile(inbox.text(0..length, is_string), options.as_deref()).map_err(type_error)?;
        Ok(Compiled { schema, report: None })
    }

    /// For the usual pass, its `checkedNodes`. For any other report, -1.
    pub fn check(&mut self, inbox: &Inbox, length: usize, is_string: bool) -> f64 {
        match self.schema.check_briefly(inbox.text(0..length, is_string)) {
            Checked::UsualPass(checked_nodes) => checked_nodes as f64,
            Checked::Other(report) => {
                self.report = Some(report);
                -1.0
            }
        }
    }

    /// That of the latest check. In the usual pass, `checkedNodes` is zero.
    pub fn report(&mut self) -> String {
        let report = self.report.take().or_else(|| self.schema.usual_pass(0).map(Box::new));
        serde_json::to_string(&report.as_deref()).expect("it is plain data")
    }

    /// Nothing if the answer is accepted. A refusal is three lines, since for so little JSON costs more than the check.
    pub fn verdict(&self, inbox: &Inbox, length: usize, is_string: bool) -> Option<String> {
        match self.schema.verdict(inbox.text(0..length, is_string)) {
            Verdict::Accepted => None,
            Verdict::Refused { keyword, message, instance_path, .. } if !message.contains('\n') => {
                Some([&keyword, "\n", &message, "\n", &instance_path].concat())
            }
            other => Some(serde_json::to_string(&other).expect("it is plain data")),
        }
    }
}

fn type_error(mistake: Mistake) -> TypeError {
    TypeError::new(&mistake.to_string())
}
