//! Seeded property tests that hold the reader to `serde_json`, and each position to its value.

use fastrand::Rng;

use super::{Kind, Paths, Positions, Value, read, read_record};
use crate::text::excerpt::{Excerpt, ExcerptBuilder, Origin};

const CASES: u64 = 3_000;
const SCALARS: &[&str] = &[
    "null",
    "true",
    "false",
    "0",
    "-0",
    "7",
    "-12",
    "1.50",
    "0.1",
    "-0.007",
    "2e3",
    "1E-2",
    "123456789012345",
    "12345678901234567890",
    "9007199254740993.5",
];
const STRING_PIECES: &[&str] =
    &["a", "key", "é", "😀", " ", "/", "~", r"\n", r#"\""#, r"\\", r"\/", r"\u0061", r"\ud83d\ude00"];
const BLANKS: &[&str] = &["", "", "", " ", "\n", "\r\n", "\t"];
const DAMAGE: &[&str] = &[
    "", "\"", "'", ",", ":", "[", "]", "{", "}", "\\", "0", "-", ".", "e", "/", "#", "\n", "\u{1}", "T", "(",
];

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn string(rng: &mut Rng) -> String {
    let most = if rng.u8(..10) == 0 { 30 } else { 3 };
    format!("\"{}\"", (0..rng.usize(..most)).map(|_| pick(rng, STRING_PIECES)).collect::<String>())
}

fn text(rng: &mut Rng, depth: usize) -> String {
    // Wide containers take other paths through the reader and through `Paths`.
    let width = if depth == 1 && rng.u8(..8) == 0 { rng.usize(30..100) } else { rng.usize(..5) };
    let mut children = |key: bool| {
        let child =
            |_| format!("{}{}", if key { string(rng) + ":" } else { String::new() }, text(rng, depth - 1));
        (0..width).map(child).collect::<Vec<_>>().join(",")
    };
    let value = match width % 2 {
        _ if depth == 0 => {
            if rng.bool() {
                string(rng)
            } else {
                pick(rng, SCALARS).into()
            }
        }
        0 => format!("[{}]", children(false)),
        _ => format!("{{{}}}", children(true)),
    };
    [pick(rng, BLANKS), &value, pick(rng, BLANKS)].concat()
}

fn texts() -> impl Iterator<Item = (Rng, String)> {
    (0..CASES).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let text = text(&mut rng, seed as usize % 4);
        (rng, text)
    })
}

/// Built through the accessors, so that they are what is tested.
fn to_serde(value: Value) -> serde_json::Value {
    match value.kind() {
        Kind::Null => serde_json::Value::Null,
        Kind::Boolean => value.boolean().into(),
        Kind::Number => {
            assert_eq!(
                value.number().unwrap().to_f64().to_bits(),
                value.source().parse::<f64>().unwrap().to_bits()
            );
            serde_json::from_str(value.source()).unwrap()
        }
        Kind::String => value.as_str().into(),
        Kind::Array => value.items().map(to_serde).collect(),
        Kind::Object => {
            let object: serde_json::Map<_, _> =
                value.members().map(|member| (member.key.to_text().into(), to_serde(member.value))).collect();
            assert_eq!((value.len(), value.members().count()), (object.len(), object.len()));
            object.into()
        }
    }
}

fn descendants(value: Value<'_>) -> Vec<Value<'_>> {
    std::iter::once(value).chain(value.values().flat_map(descendants)).collect()
}

#[test]
fn reads_what_serde_json_reads() {
    for (_, text) in texts() {
        let reading = read(&text);
        assert!(reading.is_json(), "{text}");
        assert_eq!(
            to_serde(reading.value().unwrap()),
            serde_json::from_str::<serde_json::Value>(&text).unwrap()
        );
    }
}

#[test]
fn refuses_what_serde_json_refuses() {
    let mut refused = 0;
    for (mut rng, mut text) in texts() {
        let start = text.floor_char_boundary(rng.usize(..text.len()));
        let end = text.ceil_char_boundary(start + rng.usize(..2));
        text.replace_range(start..end, pick(&mut rng, DAMAGE));
        // Unlike `Value`, this takes lone surrogates and huge numbers, as `JSON.parse` does.
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        assert_eq!(read(&text).is_json(), is_json, "{text}");
        refused += u64::from(!is_json);
    }
    assert!(refused > CASES / 2);
}

#[test]
fn every_span_and_pointer_selects_its_value() {
    for (_, text) in texts() {
        let reading = read(&text);
        let (root, units) = (reading.value().unwrap(), text.encode_utf16().collect::<Vec<_>>());
        let (whole, mut paths, mut positions) = (to_serde(root), Paths::default(), Positions::new(&text));
        for value in descendants(root).into_iter().rev().take(100) {
            let span = positions.span(value.range());
            let selected: serde_json::Value =
                serde_json::from_str(&String::from_utf16(&units[span.start..span.end]).unwrap()).unwrap();
            assert_eq!(whole.pointer(&paths.find(root, value).pointer()), Some(&selected));

            let lines: Vec<_> = units[..span.start].split(|&unit| unit == u16::from(b'\n')).collect();
            assert_eq!((span.line, span.column), (lines.len(), lines[lines.len() - 1].len() + 1));
        }
    }
}

#[test]
fn every_beginning_of_a_container_is_cut_off_and_a_sound_tree() {
    for (mut rng, text) in texts().filter(|(_, text)| text.trim().starts_with(['[', '{'])) {
        let text = text.trim();
        let reading = read(&text[..text.ceil_char_boundary(rng.usize(1..text.len()))]);
        assert!(reading.is_cut_off() && reading.slips.is_empty(), "{text}");
        assert!(
            descendants(reading.value().unwrap()).iter().all(|value| value.values().count() == value.len())
        );
    }
}

#[test]
fn a_part_of_a_reading_is_what_reading_its_source_gives() {
    let nodes = |root: Value| -> Vec<_> {
        let described =
            |value: Value| (value.index(), value.range(), value.string().map(Vec::from), value.len());
        descendants(root).into_iter().map(described).collect()
    };
    let mut compared = 0;
    for (_, text) in texts() {
        let reading = read(&text);
        for value in descendants(reading.value().unwrap()).into_iter().take(10) {
            let Some(part) = reading.part(value, value.source()) else { continue };
            assert_eq!(nodes(part.value().unwrap()), nodes(read(value.source()).value().unwrap()), "{text}");
            compared += 1;
        }
    }
    assert!(compared > CASES);

    let record = read_record(r#"{"a": [NaN], "b": [null]}"#);
    let has_part = |value: Value| record.part(value, value.source()).is_some();
    assert_eq!(record.value().unwrap().values().map(has_part).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_decoded_string_has_the_same_places_however_late_they_are_asked_for() {
    for (mut rng, _) in texts() {
        let text = format!("[0, {}]", string(&mut rng));
        let reading = read(&text);
        let literal = reading.value().unwrap().items().last().unwrap();
        let mut builder = ExcerptBuilder::default();
        builder.decode(literal);
        let (eager, late) =
            (builder.finish(&Origin::default()), Excerpt::decoded(literal, &Origin::default()));
        assert_eq!((&eager.text, eager.origin.is_decoded()), (&late.text, late.origin.is_decoded()));
        for start in 0..=late.text.len() {
            let range = start..rng.usize(start..=late.text.len());
            assert_eq!(eager.origin.locate(range.clone()), late.origin.locate(range), "{text}");
        }
    }
}
