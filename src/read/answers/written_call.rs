//! Tool calls that an open model writes into its reply, where a server has failed to take them out.

/// What stands before a tool's name: in Harmony, in Llama's and Qwen's tags, in Claude's, and in Mistral's.
const NAME_MARKERS: [&str; 4] = ["to=functions.", "<function=", "<invoke name=\"", "[TOOL_CALLS]"];
/// What stands before a whole `{name, arguments}`.
const CALL_MARKERS: [&str; 4] = ["<tool_call>", "<function_call>", "<|python_tag|>", "[TOOL_CALLS]"];

/// The tool that the last marker in this stretch of a reply names.
pub fn tool_named_in(text: &str) -> Option<&str> {
    let start = NAME_MARKERS.iter().filter_map(|marker| Some(text.rfind(marker)? + marker.len())).max()?;
    let name = text[start..].split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '.')).next()?;
    (!name.is_empty()).then_some(name)
}

/// Whether the arguments are tags, one for each, and so no JSON.
pub fn has_tags_for_arguments(text: &str) -> bool {
    text.contains("<parameter=") || text.contains("<parameter name=")
}

/// Whether this stretch of a reply ends by announcing a call.
pub fn announces_call(text: &str) -> bool {
    CALL_MARKERS.iter().any(|marker| text.trim_end().ends_with(marker))
}
