//! The WebAssembly boundary. It holds no logic: texts go to [`misfit::call`], and its JSON comes back.

mod direct;
mod watch;
mod worker;

use misfit::{Mistake, Options, Schema, Text};
use wasm_bindgen::prelude::*;

/// A small check spends a tenth of its time in the standard allocator, and about half as much in this one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// A panic would otherwise reach JavaScript as a bare "unreachable".
#[wasm_bindgen(start)]
fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

/// The options are JSON.
fn compile(schema: Text, options: Option<&str>) -> Result<Schema, Mistake> {
    Ok(Schema::new(schema, options.map_or(Ok(Options::default()), Options::from_json)?))
}
