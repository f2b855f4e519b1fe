//! Tool calls that an open model writes into its reply, where a server has failed to take them out.
//!
//! This file knows the markers around a call whose arguments are JSON. `spelled_call` reads the calls that are not.

/// What stands before a tool's name.
const NAME_MARKERS: [&str; 12] = [
    "to=functions.",              // Harmony
    "<function=",                 // Llama, Qwen
    "<invoke name=\"",            // Claude, MiniMax
    "DSML｜invoke name=\"",       // DeepSeek
    "DSML|invoke name=\"",        // DeepSeek, with the bars of ASCII
    "<｜tool▁call▁begin｜>",      // DeepSeek 3.1
    "function<｜tool▁sep｜>",     // DeepSeek 3
    "<|tool_call_begin|>",        // Kimi
    "<|tool_call_begin|> ",       // Kimi, as servers print its tokens
    "<|tool_call>call:",          // Gemma
    "<start_function_call>call:", // FunctionGemma
    "[TOOL_CALLS]",               // Mistral
];
/// What stands before a whole `{name, arguments}`, or before a list of calls.
const CALL_MARKERS: [&str; 7] = [
    "<tool_call>",
    "<function_call>",
    "<|python_tag|>",
    "[TOOL_CALLS]",
    "<|tool_calls_section_begin|>",
    "<｜tool▁calls▁begin｜>",
    "<｜DSML｜function_calls>",
];

/// The tool that the last marker in this stretch of a reply names.
pub fn tool_named_in(text: &str) -> Option<&str> {
    let start = NAME_MARKERS.iter().filter_map(|marker| Some(text.rfind(marker)? + marker.len())).max()?;
    // Kimi writes `functions.name:0`.
    Some(name_at(text[start..].trim_start_matches("functions."))).filter(|name| !name.is_empty())
}

/// The name of a tool or of an argument that the text starts with, which may be empty.
pub fn name_at(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '.')).unwrap_or(text.len())]
}

/// Whether this stretch of a reply ends by announcing a call.
pub fn announces_call(text: &str) -> bool {
    CALL_MARKERS.iter().any(|marker| text.trim_end().ends_with(marker))
}

/// Where the markup of the first call begins.
pub fn start_of_first(text: &str) -> Option<usize> {
    let start = NAME_MARKERS.iter().chain(&CALL_MARKERS).filter_map(|marker| text.find(marker)).min()?;
    Some(text[..start].strip_suffix("<｜").or(text[..start].strip_suffix("<|")).map_or(start, str::len))
}

/// The first piece of a call's markup in a string, where a server's parser has taken it for part of an argument.
pub fn leaked_markup(string: &str) -> Option<&'static str> {
    #[rustfmt::skip]
    const PIECES: [&str; 12] = [
        "</parameter>", "<parameter name=", "<parameter=", "</invoke>", "</function>", "</tool_call>", "</arg_value>",
        "<arg_key>", "</｜DSML｜", "<|tool_call_end|>", "<｜tool▁call▁end｜>", "<|call|>",
    ];
    let from = string.find('<')?;
    PIECES
        .into_iter()
        .filter_map(|piece| Some((string[from..].find(piece)?, piece)))
        .min()
        .map(|(_, piece)| piece)
}
