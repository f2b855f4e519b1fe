//! What only Rust callers see.

use misfit::tool::{self, Action, Call};
use misfit::{GateName, IssueCode, Options, Schema, Side, Span, Status};

#[test]
fn threads_share_a_schema() {
    let options =
        Options { gates: vec![GateName::Pydantic, GateName::Zod, GateName::Mcp], ..Options::default() };
    let schema = Schema::new(r#"{"type": "string", "pattern": "^a+$"}"#, options);
    // Nothing is compiled yet, so the threads race to do it.
    std::thread::scope(|scope| {
        for (answer, status) in [(r#""aa""#, Status::Valid), (r#""ab""#, Status::Invalid)].repeat(4) {
            let schema = &schema;
            scope.spawn(move || assert_eq!(schema.check(answer).status, status));
        }
    });
    let moved = std::thread::spawn(move || schema.check("1").status);
    assert_eq!(moved.join().unwrap(), Status::Invalid);
}

#[test]
fn a_spans_bytes_select_what_its_units_do() {
    // Characters of two, three and four bytes go into every string of the fuzzer's seeds.
    let seeds =
        include_str!("fuzz/seeds.txt").replace(r#"":""#, r#"":"é€😀"#).replace(r#"": ""#, r#"": "é€😀"#);
    let mut shifted = 0;
    let mut compare = |text: &str, span: Span| {
        let units: Vec<_> = text.encode_utf16().collect();
        assert_eq!(text[span.bytes()], String::from_utf16(&units[span.start..span.end]).unwrap(), "{text}");
        if span.bytes().end != span.end {
            shifted += 1;
        }
    };
    for (schema_text, answer) in seeds.lines().filter_map(|line| line.split_once(" ⇒ ")) {
        let schema = Schema::new(schema_text, Options::default());
        for report in schema.check(answer).each_part() {
            for violation in &report.violations {
                compare(answer, violation.span);
                violation.schema_span.into_iter().for_each(|span| compare(schema_text, span));
            }
            for note in &report.notes {
                let text = if note.about == Side::Schema { schema_text } else { answer };
                note.span.into_iter().for_each(|span| compare(text, span));
            }
            report.schema_issues.iter().for_each(|issue| compare(schema_text, issue.span));
        }
        schema
            .repair(answer)
            .iter()
            .flat_map(|repair| &repair.edits)
            .for_each(|edit| compare(answer, edit.span));
    }
    assert!(shifted > 20, "only {shifted} spans had a wide character before their end");
}

#[test]
fn the_json_of_a_span_has_no_bytes() {
    let span = misfit::check("false", r#" "é""#, &Options::default()).violations[0].span;
    assert_eq!(span.bytes(), 1..5);
    assert_eq!(serde_json::to_string(&span).unwrap(), r#"{"start":1,"end":4,"line":1,"column":2}"#);
}

#[test]
fn an_issue_has_a_code_to_match_on() {
    let report = misfit::check(r##"{"$ref": "#/nowhere"}"##, "1", &Options::default());
    assert_eq!(report.schema_issues[0].code, IssueCode::BrokenReference);
}

#[test]
fn an_unknown_action_is_a_bad_call() {
    let call: Call = serde_json::from_str(r#"{"action": "Validate", "schema": "{}", "data": "1"}"#).unwrap();
    assert_eq!(call.action, Action::Unknown("Validate".into()));
    let result: serde_json::Value = serde_json::from_str(&tool::call(&call)).unwrap();
    assert_eq!(result["action"], "Validate");
    assert_eq!(result["schemaIssues"][0]["code"], "bad-call");
}
