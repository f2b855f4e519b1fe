//! The deepest inputs fit in the stack that a thread has by default. A failure here aborts the run.
//!
//! Frames are largest without optimisation, as in a dependent's debug build, so tests are built that way.

use misfit::batch::Order;
use misfit::providers::{Target, Use};
use misfit::tool::{Action, Call};
use misfit::{GateName, Options, Schema, Status, limits};

const DEFAULT_STACK: usize = 2 << 20;
/// Leaves a few levels for what stands around the nested part.
const LEVELS: usize = limits::NESTING - 4;

fn nested(opening: &str, inside: &str, closing: &str, levels: usize) -> String {
    [&opening.repeat(levels), inside, &closing.repeat(levels)].concat()
}

/// So many definitions, each of which is `link` with `NEXT` as a reference to the following one.
fn chain(link: &str, length: usize) -> String {
    let definition = |index: usize| {
        let next = format!(r##"{{"$ref": "#/$defs/{}"}}"##, index + 1);
        format!(r#""{index}": {},"#, link.replace("NEXT", &next))
    };
    let definitions: String = (0..length).map(definition).collect();
    format!(r##"{{"$ref": "#/$defs/0", "$defs": {{{definitions} "{length}": {{"type": "string"}}}}}}"##)
}

/// Unions within each other, nearly as deep as a walk may go. They end in `"type": "string"`.
fn deepest_unions() -> String {
    const UNIONS_PER_LINK: usize = 100;
    chain(
        &nested(r#"{"anyOf": ["#, "NEXT", "]}", UNIONS_PER_LINK),
        limits::WALK_DEPTH / (UNIONS_PER_LINK + 1),
    )
}

/// Takes every way in, and drops what each gives.
fn use_everything(schema_text: &str, answer: &str) -> Status {
    let gates = vec![GateName::Pydantic, GateName::Zod, GateName::Mcp];
    let schema = Schema::new(schema_text, Options { gates, ..Options::default() });
    let report = schema.check(answer);
    serde_json::to_string(&report.clone()).unwrap();
    schema.verdict(answer);
    schema.repair(answer);
    schema.fill_defaults(answer);
    schema.explain();
    schema.check_providers(Use::Tool);
    for target in Target::ALL {
        let _ = schema.rewrite_for(target, Use::Format);
    }
    let cursor = schema.survey(answer.as_bytes()).cursor;
    schema.tally(&answer.as_bytes()[cursor.offset as usize..], Order::new(cursor, true));
    misfit::indent(answer);
    for action in [Action::Normalize, Action::Explain] {
        let (schema, data) = (schema_text.into(), Some(answer.into()));
        misfit::tool::call(&Call { action, schema, data, ..Call::default() });
    }
    report.status
}

#[track_caller]
fn assert_fits(schema: &str, answer: &str, expected: Status) {
    let (schema, answer) = (schema.to_string(), answer.to_string());
    let thread = std::thread::Builder::new().stack_size(DEFAULT_STACK);
    let status = thread.spawn(move || use_everything(&schema, &answer)).unwrap().join().unwrap();
    assert_eq!(status, expected);
}

#[test]
fn nested_answers() {
    let (arrays, objects) = (nested("[", "1", "]", LEVELS), nested(r#"{"a":"#, "1", "}", LEVELS));
    assert_fits("{}", &"[".repeat(10_000), Status::TooLarge);
    assert_fits("{}", &format!("See {}", nested("{'a': (", "None", ",)}", LEVELS / 2)), Status::NotJson);
    assert_fits(&format!(r#"{{"const": {objects}}}"#), &objects, Status::Valid);
    assert_fits(r#"{"uniqueItems": true}"#, &format!("[{arrays}, {arrays}]"), Status::Invalid);
    assert_fits(&format!(r#"{{"properties": {{"a": {{"default": {objects}}}}}}}"#), "{}", Status::Valid);
}

#[test]
fn recursive_schemas_on_nested_answers() {
    let of_arrays = r##"{"anyOf": [{"type": "null"}, {"type": "array", "items": {"$ref": "#"}}]}"##;
    assert_fits(of_arrays, &nested("[", "1", "]", LEVELS), Status::Invalid);
    let of_objects =
        r##"{"type": "object", "properties": {"a": {"anyOf": [{"$ref": "#"}, {"type": "null"}]}}}"##;
    assert_fits(of_objects, &nested(r#"{"a":"#, "null", "}", LEVELS), Status::Valid);
}

#[test]
fn nested_schemas() {
    let string = r#"{"type": "string"}"#;
    let of_arrays = nested(r#"{"type": "array", "items":"#, string, "}", LEVELS);
    assert_fits(&of_arrays, &nested("[", "1", "]", LEVELS), Status::Invalid);
    let of_objects = nested(r#"{"type": "object", "properties": {"a":"#, string, "}}", LEVELS / 2);
    assert_fits(&of_objects, &nested(r#"{"a":"#, "1", "}", LEVELS / 2), Status::Invalid);
    assert_fits(&nested(r#"{"not":"#, string, "}", LEVELS), "1", Status::Invalid);
    assert_fits(&nested(r#"{"oneOf": ["#, string, "]}", LEVELS / 2), "1", Status::Invalid);
}

#[test]
fn nested_yaml() {
    let in_blocks: String = (0..LEVELS).map(|level| format!("{}items:\n", " ".repeat(level))).collect();
    let schema = format!("type: array\n{in_blocks}{}type: string", " ".repeat(LEVELS));
    assert_fits(&schema, &nested("[", "1", "]", LEVELS), Status::Invalid);
}

#[test]
fn chains_of_references() {
    for link in [
        "NEXT",
        r#"{"anyOf": [NEXT]}"#,
        r#"{"allOf": [NEXT]}"#,
        r#"{"if": NEXT, "else": false, "unevaluatedItems": false}"#,
    ] {
        assert_fits(&chain(link, limits::WALK_DEPTH + 1), "[]", Status::TooLarge);
    }
    assert_fits(&deepest_unions(), "[]", Status::Invalid);
    assert_fits(
        &chain(r#"{"type": "object", "properties": {"a": NEXT}}"#, limits::WALK_DEPTH),
        "{}",
        Status::Valid,
    );
}

#[test]
fn patterns() {
    let alternatives = vec!["ab"; limits::PATTERN_ALTERNATIVES].join("|");
    // A lookahead sends a pattern to the other engine, and `\-` to the loose reading.
    for start in ["", "(?=a)", r"\\-?(?=a)"] {
        for pattern in [nested("(", "a", ")?", LEVELS), alternatives.clone()] {
            assert_fits(&format!(r#"{{"pattern": "{start}{pattern}"}}"#), r#""ab""#, Status::Valid);
        }
    }
    assert_fits(
        &format!(r#"{{"pattern": "{}"}}"#, nested("(", "a", ")", 10_000)),
        r#""a""#,
        Status::TooLarge,
    );
}

#[test]
fn a_pattern_at_the_bottom_of_the_deepest_walk() {
    let pattern = format!(r#""pattern": "(?=a){}""#, vec!["a"; limits::PATTERN_ALTERNATIVES].join("|"));
    assert_fits(&deepest_unions().replace(r#""type": "string""#, &pattern), r#""a""#, Status::Valid);
}
