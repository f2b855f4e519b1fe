//! Does what `wasm-bindgen --target web` does. That command comes with a test runner and an HTTP client, which make it
//! much slower to compile.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, out_dir, out_name] = &arguments[..] else {
        return Err("Usage: misfit-bindgen WASM OUT_DIR OUT_NAME".into());
    };
    Bindgen::new().input_path(wasm).web(true)?.typescript(true).out_name(out_name).generate(out_dir)?;
    Ok(())
}
