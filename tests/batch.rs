//! A log's summary from Rust, however the log is cut into blocks.

use misfit::batch::Summary;
use misfit::{Options, Outcome, Schema};

fn in_blocks(schema: &Schema, log: &[u8], block_bytes: usize) -> Summary {
    let (mut summary, mut order) = schema.survey(log).begin();
    for end in (block_bytes..log.len()).step_by(block_bytes).chain([log.len()]) {
        order.is_last = end == log.len();
        let tally = schema.tally(&log[order.cursor.offset as usize..end], order.clone());
        order.cursor = tally.cursor.clone();
        summary.add(tally);
    }
    summary.finish();
    summary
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

    let json = |summary| serde_json::to_string::<Summary>(&summary).unwrap();
    assert_eq!(json(in_blocks(&schema, log.as_bytes(), 30_011)), json(whole));
}
