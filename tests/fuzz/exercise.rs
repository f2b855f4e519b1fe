//! What must hold for any input. Shared by the fuzzer and the seeded mutation test.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use misfit::batch::Order;
use misfit::providers::{Acceptance, RewriteRequest, Target, Use};
use misfit::{
    Cause, GateName, Options, PlainSchema, Report, Schema, SchemaLanguage, SlowMatch, Span, Status, tool,
};

/// What the cost of one input is measured against.
#[derive(Default)]
pub struct Work {
    /// The input's length, with source code counted as in [`expansion_bytes`].
    pub bytes: usize,
    pub may_be_at_limit: bool,
}

/// The input is a schema, a zero byte, and an answer.
///
/// A pattern that backtracks is the one thing that no budget bounds. So the input is dropped when the core warns of a
/// match that could take long, and whatever else takes long is a finding.
pub fn exercise(input: &[u8]) -> Work {
    struct Dropped;
    let drop_input: fn(SlowMatch) = |_| resume_unwind(Box::new(Dropped));
    // Filled in as the calls go, so that a dropped input is still measured against its own size and allowance.
    let mut work = Work { bytes: input.len(), may_be_at_limit: false };
    let calls = AssertUnwindSafe(|| misfit::watch_patterns(drop_input, || make_every_call(input, &mut work)));
    match catch_unwind(calls) {
        Err(panic) if !panic.is::<Dropped>() => resume_unwind(panic),
        _ => work,
    }
}

fn make_every_call(input: &[u8], work: &mut Work) {
    let mut texts = input.splitn(2, |&byte| byte == 0);
    let (schema_text, answer) = (texts.next().unwrap_or_default(), texts.next().unwrap_or_default());
    // Patterns such as `a{0,50000}` can fill the room for automata, which takes memory and changes no result.
    let ends_large_count = |bytes: &[u8]| bytes[..4].iter().all(u8::is_ascii_digit) && bytes[4] == b'}';
    work.may_be_at_limit = schema_text.windows(5).any(ends_large_count);
    let unwrap = !input.len().is_multiple_of(8);
    let gates = vec![GateName::Pydantic, GateName::Zod, GateName::Mcp];
    let formats = !input.len().is_multiple_of(3);
    let at = if unwrap && input.len().is_multiple_of(5) { "$.output".parse().ok() } else { None };
    let options =
        Options { unwrap, at, formats, gates, likely_gate: true, decode: true, ..Options::default() };
    let schema = Schema::new(schema_text, options);
    work.bytes += expansion_bytes(&schema);

    let report = schema.check(answer);
    work.may_be_at_limit |= report.cause == Cause::TooLarge;
    let verdict = schema.verdict(answer);
    assert!(unwrap || report.verdict == verdict || report.cause == Cause::Swapped);
    assert_sound(&report, answer);
    assert_in_proportion(&report, work.bytes);
    misfit::retry_prompt(&report);

    for edited in [schema.repair(answer), schema.fill_defaults(answer)].into_iter().flatten() {
        assert_ne!(edited.report.status, Status::NotJson, "an edit must leave JSON: {}", edited.text);
        assert_sound(&edited.report, edited.text.as_bytes());
    }
    assert_in_proportion(&schema.check_providers(Use::Tool), work.bytes);
    assert_in_proportion(
        &schema.check_providers_with_error(Use::Format, str::from_utf8(answer).ok()),
        work.bytes,
    );
    let one = [Target::ALL[input.len() % Target::ALL.len()]];
    let several = [Target::OpenAi, Target::Anthropic, Target::Gemini];
    let request =
        RewriteRequest::new(if input.len().is_multiple_of(7) { &several } else { &one }, Use::Format);
    if let Ok(rewrite) = schema.rewrite(&request) {
        assert_ne!(rewrite.after.outcome, Acceptance::Refused, "{}", rewrite.text);
        assert_in_proportion(&rewrite, work.bytes);
        if let Some(restored) = schema.restore(answer, &request) {
            assert_sound(&restored.report, restored.text.as_bytes());
        }
    }
    schema.explain_with(answer, 0);
    schema.pattern_span("a", 0);
    assert_blocks_add_up(&schema, answer);
    let lossy = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let without_blanks = |text: String| text.replace(char::is_whitespace, "");
    assert_eq!(without_blanks(misfit::indent(&lossy(answer))), without_blanks(lossy(answer)));
    tool::call(&tool::Call {
        action: "normalize".into(),
        schema: lossy(schema_text),
        data: Some(lossy(answer)),
        strict_schema: false,
        ..Default::default()
    });
}

/// Zod prints a type in full at each use, so helpers such as `t => z.tuple([t, t])` let a line of code stand for thousands
/// of subschemas, and a provider may object to each. Each counts as `{}`, the least that it would take as JSON.
fn expansion_bytes(schema: &Schema) -> usize {
    let is_code =
        |plain: &PlainSchema| !matches!(plain.language, SchemaLanguage::Json | SchemaLanguage::Yaml);
    schema.plain().filter(is_code).map_or(0, |plain| "{}".len() * plain.text.matches('{').count())
}

/// A result that grows with the product of two sizes soon passes this, and one that grows with the input does not.
fn assert_in_proportion(result: &impl std::fmt::Debug, input_bytes: usize) {
    let (bytes, most) = (format!("{result:?}").len(), (1 << 20) + 4096 * input_bytes);
    assert!(bytes <= most, "{input_bytes} bytes of input gave a result of {bytes}");
}

/// Where a log is split into blocks must not change its counts.
fn assert_blocks_add_up(schema: &Schema, log: &[u8]) {
    let cursor = schema.survey(log).cursor;
    let start = cursor.offset as usize;
    let whole = schema.tally(&log[start..], Order::new(cursor.clone(), true)).counts;
    let first = schema.tally(&log[start..start.midpoint(log.len())], Order::new(cursor, false));
    let second = schema.tally(&log[first.cursor.offset as usize..], Order::new(first.cursor, true)).counts;
    assert_eq!(
        (first.counts.total + second.total, first.counts.valid + second.valid),
        (whole.total, whole.valid)
    );
}

fn assert_sound(report: &Report, answer: &[u8]) {
    let is_inside = |span: Span| span.start <= span.end && span.end <= answer.len();
    for part in report.each_part() {
        assert!(part.violations.iter().all(|violation| is_inside(violation.span)));
        assert!(report.status != Status::Valid || part.status == Status::Valid && part.violations.is_empty());
        assert!(part.status != Status::Invalid || !part.violations.is_empty());
    }
}
