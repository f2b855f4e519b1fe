//! The worker's half of the conversation. `worker/library/thread/thread.ts` owns the other half, and the kill.

use gloo_worker::{Codec, HandlerId, Registrable, Worker, WorkerScope};
use js_sys::Uint8Array;
use misfit::{Mistake, Schema, Text};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{Serializer, preserve};
use wasm_bindgen::prelude::*;

use crate::compile;
use crate::watch::while_posting_patterns;

#[wasm_bindgen(js_name = serveRequests)]
pub fn serve_requests() {
    Checker::registrar().encoding::<PlainObjects>().register();
}

/// Messages cross as JavaScript's own objects, which `postMessage` copies.
struct PlainObjects;

impl Codec for PlainObjects {
    fn encode<I: Serialize>(input: I) -> JsValue {
        input.serialize(&Serializer::json_compatible()).expect("replies are plain data")
    }

    fn decode<O: for<'de> Deserialize<'de>>(input: JsValue) -> O {
        serde_wasm_bindgen::from_value(input).expect("thread.ts sends only typed requests")
    }
}

/// As `Request` in worker/library/calls.ts.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    /// As JSON.
    call: String,
    subject: Option<Subject>,
    text: JsText,
    #[serde(default)]
    is_unwatched: bool,
}

/// What a `Schema` is made from.
#[derive(Serialize, Deserialize, PartialEq)]
struct Subject {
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
            None => read(Text::Bytes(&self.0.unchecked_ref::<Uint8Array>().to_vec())),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Reply {
    Json(String),
    Mistake(String),
}

struct Checker {
    /// The latest schema stays compiled, for the next keystroke in the answer or the next lines of a batch.
    latest: Option<(Subject, Schema)>,
}

impl Checker {
    fn schema(&mut self, subject: Subject) -> Result<&Schema, Mistake> {
        let schema = match self.latest.take().filter(|(latest, _)| *latest == subject) {
            Some((_, schema)) => schema,
            None => subject.schema.read(|text| compile(text, subject.options.as_deref()))?,
        };
        Ok(&self.latest.insert((subject, schema)).1)
    }

    fn answer(&mut self, Request { call, subject, text, .. }: Request) -> Result<String, Mistake> {
        let schema = subject.map(|subject| self.schema(subject)).transpose()?;
        text.read(|text| misfit::call(&call, schema, text))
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
        let answer = if request.is_unwatched {
            self.answer(request)
        } else {
            while_posting_patterns(|| self.answer(request))
        };
        scope.respond(id, answer.map_or_else(|mistake| Reply::Mistake(mistake.to_string()), Reply::Json));
    }
}
