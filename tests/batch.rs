//! A log's summary from Rust, however the log is cut into blocks, and comparisons of two.

use misfit::batch::Summary;
use misfit::{Options, Outcome, Schema};

/// As a host does it, to which the log arrives in pieces of these sizes.
fn in_pieces(schema: &Schema, log: &[u8], mut next_size: impl FnMut() -> usize) -> Summary {
    let mut end = log.len().min(next_size());
    let mut survey = schema.survey(&log[..end]);
    while survey.needs > end && end < log.len() {
        end = log.len().min(survey.needs + next_size());
        survey = schema.survey(&log[..end]);
    }
    let (mut summary, mut order) = survey.begin();
    end = order.cursor.offset as usize;
    while !order.is_last {
        end = log.len().min(end + next_size());
        order.is_last = end == log.len();
        let tally = schema.tally(&log[order.cursor.offset as usize..end], order.clone());
        order.cursor = tally.cursor.clone();
        summary.add(tally);
    }
    summary.finish();
    summary
}

fn json(summary: Summary) -> String {
    serde_json::to_string(&summary).unwrap()
}

#[test]
fn the_summary_does_not_depend_on_the_blocks() {
    let schema = Schema::new(r#"{"items": {"type": "integer", "minimum": 1}}"#, Options::default());
    // Long enough for `batch` to take several blocks, with one record that is longer than a block.
    let padding = " ".repeat(100);
    let log =
        format!("[1]\n[0{padding}]\n[1.5]\n[0]\n").repeat(1200) + &format!("[{}1]", " ".repeat(600_000));
    let whole = schema.batch(log.as_bytes());
    let groups =
        Vec::from_iter(whole.groups.iter().map(|group| (&*group.label, group.count, group.rows.len())));
    assert_eq!((whole.outcome, whole.counts.total, whole.counts.passed), (Outcome::Failed, 4801, 1201));
    assert_eq!(groups, [("$[*] minimum", 2400, 1000), ("$[*] type", 1200, 1000)]);

    assert_eq!(json(in_pieces(&schema, log.as_bytes(), || 30_011)), json(whole));
}

const SCHEMA: &str = r#"{"type": "object", "properties": {"qty": {"minimum": 1}}, "required": ["qty"]}"#;

/// The text before, between and after the records, how one is written, and the path of its answer.
const LAYOUTS: &[[&str; 5]] = &[
    ["", "\n", "\n", RECORD, "$.output"],
    ["\u{FEFF}", "\r\n", "", RECORD, "$.output"],
    ["[", ",", "]", RECORD, "$.output"],
    ["", "", "", RECORD, "$.output"],
    ["[\n  ", ",\n  ", "\n]\n", INDENTED, "$.output"],
    ["  ", "\n  ", "\n", INDENTED, "$.output"],
    [
        r#"{"a": [{"list": "]"}], "run": {"list": ["#,
        ", ",
        r#"], "b": {}}, "c": "}"}"#,
        RECORD,
        "$.run.list[*].output",
    ],
    [r#"{"runs": [ {"list": [  ]}, {"list": ["#, ", ", "]} ]}", RECORD, "$.runs[*].list[*].output"],
    ["{\n \"list\": [\n  ", ",\n  ", "\n ]\n}\n", INDENTED, "$.list[*].output"],
    [
        "id,model,prompt,output\r\n",
        "\r\n",
        "\r\n",
        "qID,mMODEL,\"a,\nPROMPT\",\"{\"\"qty\"\": QTY}\"",
        "$.output",
    ],
];
const RECORD: &str = r#"{"id":"qID","model":"mMODEL","prompt":"é]},{PROMPT","output":"{\"qty\":QTY}"}"#;
const INDENTED: &str = "{\n    \"id\": \"qID\", \"model\": \"mMODEL\",\n    \"prompt\": \"PROMPT\",\n    \"output\": {\"qty\": QTY}\n  }";

/// Every fourth record fails. `prompt_bytes` gives each one's length.
fn log_of(
    [start, between, end, record, _]: [&str; 5],
    count: usize,
    prompt_bytes: impl Fn(usize) -> usize,
) -> Vec<u8> {
    let records = (0..count).map(|index| {
        let record = record.replace("ID", &index.to_string()).replace("MODEL", &(index % 2).to_string());
        record.replace("QTY", &(index % 4).to_string()).replace("PROMPT", &"x".repeat(prompt_bytes(index)))
    });
    [start, &Vec::from_iter(records).join(between), end].concat().into_bytes()
}

/// Drops a byte or adds one that means something, or cuts the log short.
fn damage(log: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let marks = Vec::from_iter((0..log.len()).filter(|&at| !log[at].is_ascii_alphanumeric()));
    let Some(at) = random.choice(marks) else { return };
    match random.u8(..10) {
        0 => log.truncate(at),
        1..6 => _ = log.remove(at),
        _ => log.insert(at, *random.choice(b"\"'{}[],\n\\`").unwrap()),
    }
}

fn schema_at(at: Option<&str>) -> Schema {
    let [at, by] = [at, Some("$.model")].map(|path| path.map(|path| path.parse().unwrap()));
    Schema::new(SCHEMA, Options { at, by, ..Options::default() })
}

#[test]
fn any_cutting_of_a_broken_log_gives_the_same_summary() {
    let mut random = fastrand::Rng::with_seed(23);
    for &layout in LAYOUTS {
        let schemas = [schema_at(Some(layout[4])), schema_at(None)];
        for round in 0..80 {
            let mut log = log_of(layout, 8, |index| index);
            (0..round % 4).for_each(|_| damage(&mut log, &mut random));
            let schema = &schemas[usize::from(round % 5 == 4)];
            let most = [1, 9, 200][round % 3];
            let cut = in_pieces(schema, &log, || random.usize(1..=most));
            assert_eq!(json(cut), json(schema.batch(&log)), "{}", String::from_utf8_lossy(&log));
        }
    }
}

#[test]
fn long_records_get_their_field_and_their_rate_however_they_are_cut() {
    let mut random = fastrand::Rng::with_seed(23);
    // A list within a list is read on request, but is not offered.
    for (position, &layout) in LAYOUTS.iter().filter(|layout| !layout[4].contains("runs")).enumerate() {
        let sizes = [[300_000, 10, 10, 10], [150_000, 150_000, 10, 10]][position % 2];
        let mut log = log_of(layout, 4, |index| sizes[index]);
        let mut same_when_cut = |schema: &Schema, log: &[u8]| {
            let whole = schema.batch(log);
            assert_eq!(
                json(in_pieces(schema, log, || random.usize(1..300_000))),
                json(whole.clone()),
                "{layout:?}"
            );
            whole
        };
        assert_eq!(same_when_cut(&schema_at(None), &log).at.as_deref(), Some(layout[4]));
        let schema = schema_at(Some(layout[4]));
        let Summary { counts, runs, .. } = same_when_cut(&schema, &log);
        assert_eq!((counts.total, counts.passed, runs[0].summary.counts.passed), (4, 3, 1), "{layout:?}");
        damage(&mut log, &mut fastrand::Rng::with_seed(position as u64));
        same_when_cut(&schema, &log);
    }
}

#[test]
fn no_lost_quote_or_bracket_hides_the_records_after_it() {
    for &layout in LAYOUTS {
        let (schema, log) = (schema_at(Some(layout[4])), log_of(layout, 12, |_| 1));
        let second = layout[0].len() + layout[3].len()..layout[0].len() + 2 * layout[3].len();
        for at in second.filter(|&at| b"\"{}".contains(&log[at])) {
            let damaged = [&log[..at], &log[at + 1..]].concat();
            let Summary { counts, why_no_rate, .. } = schema.batch(&damaged);
            assert!(counts.total >= 11 || why_no_rate.is_some(), "{}", String::from_utf8_lossy(&damaged));
        }
    }
}

/// JSON Lines of so many records, each with these members.
fn run_of(count: usize, members: impl Fn(usize) -> String) -> Summary {
    let log = String::from_iter((0..count).map(|index| format!("{{{}}}\n", members(index))));
    let options = Options { at: Some("$.output".parse().unwrap()), ..Options::default() };
    Schema::new(r#"{"properties": {"qty": {"minimum": 1}}}"#, options).batch(log.as_bytes())
}

fn output(passes: bool) -> String {
    format!(r#""output": {{"qty": {}}}"#, u8::from(passes))
}

#[test]
fn long_runs_are_paired_too() {
    let [before, after] = [0, 6].map(|failing| {
        run_of(100_010, |index| format!(r#""id": {index}, {}"#, output(index < 100_010 - failing)))
    });
    let comparison = before.compare(&after);
    assert_eq!(
        (comparison.outcome, &*comparison.pairs.unwrap().broke.cases[0].id),
        (Outcome::Failed, "100004")
    );
}

#[test]
fn records_without_an_id_cannot_break_unseen() {
    let run = |others_pass| {
        run_of(100, |index| match index {
            ..60 => format!(r#""id": {index}, {}"#, output(true)),
            _ => output(others_pass),
        })
    };
    assert_eq!(run(true).compare(&run(false)).outcome, Outcome::Failed);
}

#[test]
fn a_first_run_that_was_not_checked_is_no_low_bar() {
    let half = run_of(100, |index| output(index % 2 == 0));
    let unchecked = run_of(100, |_| r#""output": {"detail": "Busy"}"#.into());
    let without_field = run_of(100, |_| r#""text": 1"#.into());
    assert_eq!(half.compare(&half).outcome, Outcome::Passed);
    for before in [unchecked, without_field] {
        assert_eq!(before.compare(&half).outcome, Outcome::Unchecked);
    }
}
