//! The Model Context Protocol: a call to a tool, and a tool's result.

use super::{Protocol, WireShape};
use crate::read::answers::Ending;
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{
    any_field, field, has_field, has_only, is_key, is_true, items_of, nested_field, text_field, type_of,
};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "MCP",
    shapes: &[
        WireShape::whole(&["jsonrpc", "method", "params"], is_call, read_call),
        WireShape::whole(&["jsonrpc", "result"], is_reply, read_reply),
        WireShape::whole(
            &["content", "structured_content", "is_error", "result_type"],
            is_result,
            read_result,
        ),
    ],
};

pub static BARE_RESULT: WireShape = WireShape::whole(&["content", "_meta"], is_bare_result, read_result);

fn is_bare_result(value: Value) -> bool {
    let is_result_block =
        |block| matches!(type_of(block), "text" | "image" | "audio" | "resource" | "resource_link");
    has_field(value, "content", Kind::Array)
        && value.members().all(|member| {
            matches!(member.name(), b"content" | b"_meta" | b"meta") || member.value.is(Kind::Null)
        })
        && items_of(value, "content").all(is_result_block)
}

fn is_call(value: Value) -> bool {
    text_field(value, "method") == Some("tools/call") && has_field(value, "params", Kind::Object)
}

fn is_reply(value: Value) -> bool {
    field(value, "jsonrpc").is_some()
        && field(value, "result").is_some_and(|result| {
            any_field(result, &["content", "structured_content"]).is_some()
                || is_unfinished(result)
                || result.is(Kind::Object) && has_only(result, &["result_type", "_meta"])
        })
}

/// The tool asks for more input, or has started a task whose result is fetched later.
fn is_unfinished(result: Value) -> bool {
    matches!(text_field(result, "result_type"), Some("input_required" | "task"))
        || nested_field(result, &["task", "task_id"]).is_some()
}

fn is_result(value: Value) -> bool {
    field(value, "structured_content").is_some()
        || matches!(text_field(value, "result_type"), Some("input_required" | "task"))
        || (field(value, "result_type").is_some() || null_result(value).is_some())
            && has_field(value, "content", Kind::Array)
        || has_field(value, "is_error", Kind::Boolean) && has_field(value, "content", Kind::Array)
}

fn read_call(request: Value, transcript: &mut Transcript) {
    let params = field(request, "params").unwrap_or(request);
    transcript.call(None, field(params, "name"), field(params, "arguments"));
}

fn read_reply(reply: Value, transcript: &mut Transcript) {
    read_result(field(reply, "result").unwrap_or(reply), transcript);
}

fn texts_of<'a>(result: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    let blocks = items_of(result, "content").filter(|block| type_of(*block) == "text");
    blocks.filter_map(|block| field(block, "text"))
}

/// A tool may return null. But SDKs also print a missing `structuredContent` as null, so it counts only if the text
/// beside it is `null` too, or if there is no text and the result came straight from the wire.
fn null_result(result: Value<'_>) -> Option<Value<'_>> {
    let structured = result.members().find(|member| is_key(member.name(), "structured_content"))?.value;
    let is_meant = match texts_of(result).next() {
        Some(text) => text.to_text().trim() == "null",
        None => field(result.document().root(), "jsonrpc").is_some(),
    };
    is_meant.then_some(structured)
}

fn read_result(result: Value, transcript: &mut Transcript) {
    transcript.turn().is_tool_result = true;
    let mut texts = texts_of(result);
    // An error's content is its message, which the tool's schema does not describe.
    if is_true(result, "is_error") {
        transcript.end(Ending::Failed, texts.next().unwrap_or(result));
    } else if is_unfinished(result) {
        transcript.turn().is_pending = true;
        transcript.turn().awaits_input = text_field(result, "result_type") == Some("input_required");
    } else if let Some(structured) = field(result, "structured_content").or_else(|| null_result(result)) {
        transcript.open_with(None, BlockKind::Structured, Some(structured));
    } else {
        texts.for_each(|text| transcript.text(Some(text)));
    }
}
