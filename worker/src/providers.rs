//! Questions about providers, which both ways in pass on as JSON.

use misfit::Schema;
use misfit::providers::{Target, Use};
use serde::Deserialize;

use crate::to_json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    Check(Use),
    Rewrite(Target, Use),
    RewriteAsSent,
}

pub fn answer(schema: &Schema, question: &str) -> Result<String, String> {
    let question = serde_json::from_str(question).map_err(|error| format!("Bad target or use: {error}"))?;
    let rewrite = match question {
        Question::Check(usage) => return Ok(to_json(&schema.check_providers(usage))),
        Question::Rewrite(target, usage) => schema.rewrite_for(target, usage),
        Question::RewriteAsSent => schema.rewrite_as_sent(),
    };
    Ok(match rewrite {
        Ok(rewrite) => to_json(&rewrite),
        Err(no_rewrite) => to_json(&no_rewrite),
    })
}
