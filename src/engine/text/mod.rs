//! Reads JSON and YAML, writes JSON, and keeps track of where each value stands in the pasted text.

pub mod excerpt;
pub mod json;
pub mod writer;
pub mod yaml;

/// A count with its thousands apart: `12,345`.
pub fn numeral(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", numeral(count / 1000), count % 1000),
    }
}
