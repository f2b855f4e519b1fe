//! The Model Context Protocol: a call to a tool, and a tool's result.

use super::{Protocol, WireShape};
use crate::read::answers::Ending;
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field, has_field, is_true, items_of, text_field, type_of};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "MCP",
    shapes: &[
        WireShape::whole(&["jsonrpc", "method", "params"], is_call, read_call),
        WireShape::whole(&["jsonrpc", "result"], is_reply, read_reply),
        WireShape::whole(&["content", "structured_content", "is_error"], is_result, read_result),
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
        && field(value, "result")
            .is_some_and(|result| any_field(result, &["content", "structured_content"]).is_some())
}

fn is_result(value: Value) -> bool {
    field(value, "structured_content").is_some()
        || has_field(value, "is_error", Kind::Boolean) && has_field(value, "content", Kind::Array)
}

fn read_call(request: Value, transcript: &mut Transcript) {
    let params = field(request, "params").unwrap_or(request);
    transcript.call(None, field(params, "name"), field(params, "arguments"));
}

fn read_reply(reply: Value, transcript: &mut Transcript) {
    read_result(field(reply, "result").unwrap_or(reply), transcript);
}

fn read_result(result: Value, transcript: &mut Transcript) {
    transcript.turn().is_tool_result = true;
    let mut texts = items_of(result, "content")
        .filter(|block| type_of(*block) == "text")
        .filter_map(|block| field(block, "text"));
    // An error's content is its message, which the tool's schema does not describe.
    if is_true(result, "is_error") {
        transcript.end(Ending::Failed, texts.next().unwrap_or(result));
    } else if let Some(structured) = field(result, "structured_content") {
        transcript.open_with(None, BlockKind::Structured, Some(structured));
    } else {
        texts.for_each(|text| transcript.text(Some(text)));
    }
}
