//! The worker's half of the conversation. `worker/library/thread/thread.ts` owns the other half, and the kill.

use gloo_worker::{Codec, HandlerId, Registrable, Worker, WorkerScope};
use js_sys::Uint8Array;
use misfit::batch::{Layout, Order, Run};
use misfit::{Schema, Text};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{Serializer, preserve};
use wasm_bindgen::prelude::*;

use crate::watch::while_posting_patterns;
use crate::{read_options, retry_prompt_for};

#[wasm_bindgen(js_name = serveRequests)]
pub fn serve_requests() {
    Checker::registrar().encoding::<PlainObjects>().register();
}

/// Messages cross as JavaScript's own objects, which `postMessage` copies.
struct PlainObjects;

impl Codec for PlainObjects {
    fn encode<I: Serialize>(input: I) -> JsValue {
        input.serialize(&Serializer::json_compatible()).expect("results are plain data")
    }

    fn decode<O: for<'de> Deserialize<'de>>(input: JsValue) -> O {
        serde_wasm_bindgen::from_value(input).expect("thread.ts sends only typed requests")
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Check(SchemaAndOptions, JsText),
    Repair(SchemaAndOptions, JsText),
    FillDefaults(SchemaAndOptions, JsText),
    Survey(SchemaAndOptions, JsText),
    Tally(SchemaAndOptions, JsText, Order),
    Record(JsText, Layout),
    Compare(Run, Run),
    Explain(SchemaAndOptions),
    /// The question and the answer are JSON, as in `providers.rs`.
    Providers(SchemaAndOptions, String),
    Indent(String),
    PatternSpan(SchemaAndOptions, String),
    /// A report, as JSON.
    RetryPrompt(String),
    #[cfg(feature = "programs")]
    Tool(misfit::tool::Call),
}

/// What a `Schema` is made from.
#[derive(Serialize, Deserialize, PartialEq)]
struct SchemaAndOptions {
    schema: JsText,
    /// As JSON.
    options: Option<String>,
}

/// A string or a `Uint8Array`.
#[derive(Serialize, Deserialize, PartialEq)]
#[serde(transparent)]
struct JsText(#[serde(with = "preserve")] JsValue);

impl JsText {
    fn read<T>(&self, read: impl FnOnce(Text) -> T) -> T {
        match self.0.as_string() {
            Some(text) => read(Text::Str(&text)),
            None => read(Text::Bytes(&self.bytes())),
        }
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.unchecked_ref::<Uint8Array>().to_vec()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Reply {
    Value(#[serde(with = "preserve")] JsValue),
    /// The caller's mistake, in words.
    Mistake(String),
}

struct Checker {
    /// The latest schema stays compiled, for the next keystroke in the answer or the next lines of a batch.
    latest: Option<(SchemaAndOptions, Schema)>,
}

impl Checker {
    fn schema(&mut self, given: SchemaAndOptions) -> Result<&Schema, String> {
        let kept = match self.latest.take().filter(|(latest, _)| *latest == given) {
            Some(kept) => kept,
            None => {
                let options = read_options(given.options.as_deref())?;
                let schema = given.schema.read(|text| Schema::new(text, options));
                (given, schema)
            }
        };
        Ok(&self.latest.insert(kept).1)
    }

    fn answer(&mut self, request: Request) -> Result<JsValue, String> {
        Ok(match request {
            Request::Check(given, answer) => {
                let schema = self.schema(given)?;
                answer.read(|text| PlainObjects::encode(schema.check(text)))
            }
            Request::Repair(given, answer) => {
                let schema = self.schema(given)?;
                answer.read(|text| PlainObjects::encode(schema.repair(text)))
            }
            Request::FillDefaults(given, answer) => {
                let schema = self.schema(given)?;
                answer.read(|text| PlainObjects::encode(schema.fill_defaults(text)))
            }
            Request::Survey(given, start) => PlainObjects::encode(self.schema(given)?.survey(&start.bytes())),
            Request::Tally(given, block, order) => {
                PlainObjects::encode(self.schema(given)?.tally(&block.bytes(), order))
            }
            Request::Record(record, layout) => {
                String::from_utf8_lossy(&layout.text_of(&record.bytes(), None)).as_ref().into()
            }
            Request::Compare(before, after) => PlainObjects::encode(misfit::batch::compare(&before, &after)),
            Request::Explain(given) => PlainObjects::encode(self.schema(given)?.explain()),
            Request::PatternSpan(given, pattern) => {
                PlainObjects::encode(self.schema(given)?.pattern_span(&pattern))
            }
            Request::Indent(text) => misfit::indent(&text).into(),
            Request::Providers(given, question) => {
                crate::providers::answer(self.schema(given)?, &question)?.into()
            }
            Request::RetryPrompt(report) => retry_prompt_for(&report)?.into(),
            #[cfg(feature = "programs")]
            Request::Tool(call) => misfit::tool::call(&call).into(),
        })
    }
}

impl Worker for Checker {
    type Message = ();
    type Input = Request;
    type Output = Reply;

    fn create(_: &WorkerScope<Self>) -> Self {
        Checker { latest: None }
    }

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, id: HandlerId) {
        let answer = match request {
            // A batch's requests are too many and too short to be worth the messages.
            Request::Tally(..) => self.answer(request),
            _ => while_posting_patterns(|| self.answer(request)),
        };
        scope.respond(id, answer.map_or_else(Reply::Mistake, Reply::Value));
    }
}
