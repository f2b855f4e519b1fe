//! The WebAssembly boundary. It holds no logic: texts go to [`misfit::call`], and its JSON comes back.

mod direct;
#[cfg(target_arch = "wasm32")]
mod heap;
mod watch;
mod worker;

use misfit::{Mistake, Options, Schema, Text};
use wasm_bindgen::prelude::*;

/// A panic would otherwise reach JavaScript as a bare "unreachable".
#[wasm_bindgen(start)]
fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

/// The options are JSON.
fn compile(schema: Text, options: Option<&str>) -> Result<Schema, Mistake> {
    Ok(Schema::new(schema, options.map_or(Ok(Options::default()), Options::from_json)?))
}
