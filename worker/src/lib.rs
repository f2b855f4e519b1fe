//! The WebAssembly boundary. It holds no logic: text goes in, and the core's results come out.

#[cfg(feature = "programs")]
mod direct;
mod providers;
mod watch;
mod worker;

use misfit::Options;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// A panic would otherwise reach JavaScript as a bare "unreachable".
#[wasm_bindgen(start)]
fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

fn read_options(json: Option<&str>) -> Result<Options, String> {
    json.map_or(Ok(Options::default()), serde_json::from_str).map_err(|error| format!("Bad options: {error}"))
}

fn retry_prompt_for(report_json: &str) -> Result<String, String> {
    let report = serde_json::from_str(report_json).map_err(|error| format!("Not a report: {error}"))?;
    Ok(misfit::retry_prompt(&report))
}

fn to_json(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("results have only strings as keys")
}
