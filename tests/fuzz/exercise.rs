//! What must hold for any input. Shared by the fuzzer and the seeded mutation test.

use misfit::batch::Order;
use misfit::providers::{Acceptance, Target, Use};
use misfit::{Cause, GateName, Options, Report, Schema, Span, Status, tool};

/// The input is a schema, a zero byte, and an answer.
pub fn exercise(input: &[u8]) {
    let mut texts = input.splitn(2, |&byte| byte == 0);
    let (schema_text, answer) = (texts.next().unwrap_or_default(), texts.next().unwrap_or_default());
    let unwrap = !input.len().is_multiple_of(8);
    let gates = vec![GateName::Pydantic, GateName::Zod, GateName::Mcp];
    let formats = !input.len().is_multiple_of(3);
    let at = if unwrap && input.len().is_multiple_of(5) { "$.output".parse().ok() } else { None };
    let options =
        Options { unwrap, at, formats, gates, likely_gate: true, decode: true, ..Options::default() };
    let schema = Schema::new(schema_text, options);

    let report = schema.check(answer);
    let verdict = schema.verdict(answer);
    assert!(unwrap || report.verdict == verdict || report.cause == Cause::Swapped);
    assert_sound(&report, answer);
    assert_in_proportion(&report, input);
    misfit::retry_prompt(&report);

    for edited in [schema.repair(answer), schema.fill_defaults(answer)].into_iter().flatten() {
        assert_ne!(edited.report.status, Status::NotJson, "an edit must leave JSON: {}", edited.text);
        assert_sound(&edited.report, edited.text.as_bytes());
    }
    assert_in_proportion(&schema.check_providers(Use::Tool), input);
    if let Ok(rewrite) = schema.rewrite_for(Target::ALL[input.len() % Target::ALL.len()], Use::Format) {
        assert_ne!(rewrite.after.outcome, Acceptance::Refused, "{}", rewrite.text);
    }
    schema.explain();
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

/// A result that grows with the product of two sizes soon passes this, and one that grows with the input does not.
fn assert_in_proportion(result: &impl std::fmt::Debug, input: &[u8]) {
    let (bytes, most) = (format!("{result:?}").len(), (1 << 20) + 4096 * input.len());
    assert!(bytes <= most, "{} bytes of input gave a result of {bytes}", input.len());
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
