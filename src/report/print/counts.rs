//! Counts in words.

pub use misfit_engine::text::numeral;

/// `1 answer` or `1,200 answers`, for a noun whose plural ends in "s".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", numeral(count), if count == 1 { "" } else { "s" })
}

/// `87.5%`. It is never rounded up to 100% while something fails, nor down to 0% while something passes.
pub fn percentage(part: usize, whole: usize) -> String {
    let tenths = match part {
        0 => 0.0,
        _ if part == whole => 1000.0,
        _ => (1000.0 * part as f64 / whole as f64).round().clamp(1.0, 999.0),
    };
    format!("{}%", tenths / 10.0)
}
