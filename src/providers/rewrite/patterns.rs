//! The remedy for patterns that Python, and so OpenAI, cannot compile.

use super::Rewriter;
use crate::providers::ChangeEffect::Keeps;
use crate::text::pattern::{self, Feature};
use crate::text::tree::Json;

impl<'a> Rewriter<'a> {
    /// `keyword` is `pattern` or `patternProperties`.
    pub(super) fn make_pattern_pythonic(&mut self, schema: &mut Json<'a>, keyword: &str) {
        let Some(member) = schema.get_mut(keyword) else { return };
        if keyword == "pattern" && !is_beyond_help(&member.text) {
            member.replace(Json::string(&without_group_names(&member.text)));
        } else if keyword == "pattern" || member.children.iter().any(|entry| is_beyond_help(&entry.name)) {
            if !self.target().is_strict() && keyword == "patternProperties" {
                // It would forbid the keys that the patterns allowed.
                self.remove_and_restate(schema, "additionalProperties");
            }
            return self.drop_keyword(schema, keyword);
        } else {
            for entry in &mut member.children {
                entry.name = without_group_names(&entry.name).into();
            }
        }
        self.record(Keeps, format!("Took the names off the groups in \"{keyword}\"."));
    }
}

/// Whether taking the names off its groups would not be enough, or would break a reference to one.
fn is_beyond_help(source: &str) -> bool {
    let needs_its_names = || source.contains("\\k<") || without_group_names(source) == source;
    pattern::uses(source, &[Feature::UnicodeProperty])
        || pattern::uses(source, &[Feature::NamedGroup]) && needs_its_names()
}

fn without_group_names(source: &str) -> String {
    let mut plain = source.to_string();
    for (_, name) in pattern::features(source).into_iter().rev() {
        plain.replace_range(name, "");
    }
    plain
}
