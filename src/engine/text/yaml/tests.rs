use super::{YamlFault, YamlFaultKind};
use crate::limits::Limit;
use crate::text::excerpt::{Excerpt, Origin};
use crate::text::json::{self, Value};

fn read(yaml: &str) -> Result<Vec<Excerpt<'static>>, YamlFault> {
    super::read(yaml, &Origin::default())
}

fn json_of(yaml: &str) -> String {
    let documents = read(yaml).unwrap_or_else(|fault| panic!("{yaml:?}: {fault:?}"));
    documents.iter().map(|document| &*document.text).collect::<Vec<_>>().join(" ")
}

#[test]
fn scalars_have_the_types_of_the_core_schema() {
    #[rustfmt::skip]
    let scalars = [
        ("", "null"), ("~", "null"), ("Null", "null"), ("TRUE", "true"), ("'true'", r#""true""#),
        ("no", r#""no""#), ("on", r#""on""#), ("2027-01-02", r#""2027-01-02""#), ("12:30", r#""12:30""#),
        ("+1", "1"), ("007", "7"), ("-0", "-0"), (".5", "0.5"), ("1.", "1"), ("1.50", "1.50"), ("-1E+3", "-1E+3"),
        ("0x1F", "31"), ("0o17", "15"), ("12345678901234567890123", "12345678901234567890123"),
        ("1_000", r#""1_000""#), ("1.2.3", r#""1.2.3""#), ("1e", r#""1e""#), (".", r#"".""#), (".inf", r#"".inf""#),
        ("!!str 12", r#""12""#), ("!!int '12'", "12"), ("! 12", r#""12""#),
        (r"'^\d+$'", r#""^\\d+$""#), (r#""\u00e9\n""#, r#""é\n""#),
        ("|\n  one\n  two\n", r#""one\ntwo\n""#), (">-\n  one\n  two\n", r#""one two""#),
    ];
    for (yaml, expected) in scalars {
        assert_eq!(json_of(&format!("a: {yaml}")), format!(r#"{{"a":{expected}}}"#), "{yaml}");
    }
}

#[test]
fn keys_aliases_merges_and_documents() {
    let cases = [
        ("200: a\nnull: b\n'<<': c", r#"{"200":"a","null":"b","<<":"c"}"#),
        ("a: &n {b: [1]}\nc: *n", r#"{"a":{"b":[1]},"c":{"b":[1]}}"#),
        ("a: &n 1\n*n : 2", r#"{"a":1,"1":2}"#),
        (
            "- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {a: 3, <<: [*x, *y]}",
            r#"[{"a":1,"b":1},{"b":2,"c":2},{"b":1,"c":2,"a":3}]"#,
        ),
        ("%YAML 1.2\n---\na: 1\n---\n# nothing\n---\nb: 2\n...\n", r#"{"a":1} {"b":2}"#),
    ];
    for (yaml, expected) in cases {
        assert_eq!(json_of(yaml), expected, "{yaml}");
    }
}

#[test]
fn values_lead_back_to_their_own_text() {
    let yaml = "# é😀\né: '😀 ''x'''  # why\r\nblock: |\n  é\n  😀\n\nlist:\n- \"é\" # c\n- a: 1\n  b: [ 2 ] # d\n\nn: &n {k: é é }\nm: *n\nz: 3\n";
    let converted = &read(yaml).unwrap()[0];
    let document = json::read(&converted.text).into_document().unwrap();
    let at = |path: &str| {
        let step = |value: Value<'_>, name: &str| match name.parse() {
            Ok(index) => value.items().nth(index).unwrap().index(),
            Err(_) => value.get(name).unwrap().index(),
        };
        let index = path.split('/').fold(0, |index, name| step(document.value(index), name));
        &yaml[converted.origin.locate(document.value(index).range())]
    };
    let expected = [
        ("é", "'😀 ''x'''"),
        ("block", "|\n  é\n  😀"),
        ("list/0", "\"é\""),
        ("list/1", "a: 1\n  b: [ 2 ]"),
        ("n", "&n {k: é é }"),
        ("m", "*n"),
        ("m/k", "é é"),
        ("z", "3"),
    ];
    assert_eq!(expected.map(|(path, _)| (path, at(path))), expected);
}

#[test]
fn what_has_no_json_is_a_fault() {
    let kind = |yaml: &str| read(yaml).err().unwrap().kind;
    assert!(matches!(kind("a: 1\n b: 2"), YamlFaultKind::Syntax(_)));
    assert!(matches!(kind("a: *nowhere"), YamlFaultKind::Syntax(_)));
    assert!(matches!(kind("[1]: 2"), YamlFaultKind::CollectionAsKey));
    assert!(matches!(kind("a: &a {b: *a}"), YamlFaultKind::Cycle));
    assert!(matches!(kind("<<: 1"), YamlFaultKind::BadMerge));

    let chain = |count, link: fn(usize) -> String| -> String {
        (0..count).map(|level| format!("k{}: &a{} {}\n", level + 1, level + 1, link(level))).collect()
    };
    let doubling = chain(60, |level| format!("[*a{level}, *a{level}]"));
    assert!(matches!(kind(&format!("k0: &a0 x\n{doubling}")), YamlFaultKind::Limit(Limit::Aliases)));
    let merging = chain(5_000, |level| format!("{{<<: *a{level}, own{level}: 1}}"));
    assert!(matches!(kind(&format!("k0: &a0 {{}}\n{merging}")), YamlFaultKind::Limit(Limit::Aliases)));
    let deepening = chain(300, |level| format!("[*a{level}]"));
    assert!(matches!(kind(&format!("k0: &a0 x\n{deepening}")), YamlFaultKind::Limit(Limit::Nesting(_))));
}

#[test]
fn any_text_gives_json_or_a_fault_within_it() {
    const PIECES: &[&str] = &[
        "a", "é😀", ": ", ":", "\n", "\r\n", "  ", "\t", "- ", "? ", "[", "]", "{", "}", ", ", "&x ", "*x ",
        "<<", "'", "\"", "|\n", ">-\n", " #", "---\n", "!!str ", "1e3", "\\", "%",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50_000 {
        let yaml: String = (0..random.usize(1..14)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        match read(&yaml) {
            Err(fault) => assert!(yaml.is_char_boundary(fault.at), "{yaml:?}"),
            Ok(documents) => {
                for document in documents {
                    let reading = json::read(&document.text);
                    assert!(reading.is_json(), "{yaml:?}");
                    let root = reading.value().unwrap();
                    for value in root.leaves().chain([root]) {
                        assert!(yaml.get(document.origin.locate(value.range())).is_some(), "{yaml:?}");
                    }
                }
            }
        }
    }
}
