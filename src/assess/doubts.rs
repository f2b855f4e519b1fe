//! Whether the value that was checked is the one that the user meant to check.

use super::choose::{self, Rival};
use super::prepared::Prepared;
use super::whole;
use crate::read::answers::Context;
use crate::schema::Coverage;
use crate::text::json::Value;

/// Signs that what was checked is not what the user meant to check.
#[derive(Default)]
pub struct Doubts<'x> {
    pub are_swapped: bool,
    pub is_schema_echo: bool,
    /// Present if the answer fits only because no rule applies to it.
    pub escape: Option<Escape<'x>>,
    /// The value inside the one level that the schema does not have.
    pub extra_level: Option<Value<'x>>,
    /// Fields that look more like the answer than the whole does.
    pub rivals: Vec<Rival>,
    /// Present if the answer fits, but the schema names fewer than half of its keys.
    pub little_described: Option<Coverage>,
}

/// How an answer gets past a schema without being checked.
#[derive(Clone, Copy)]
pub enum Escape<'x> {
    /// The schema names none of the answer's keys.
    OtherKeys,
    /// The schema has rules only for another kind of value, and no `type`.
    OtherKind,
    /// The schema's rules stand under this key, where nothing applies them: `$defs` with no `$ref`, or a misspelt `properties`.
    RulesUnused(Value<'x>),
}

impl<'x> Doubts<'x> {
    /// `fits` says that no violation was found in `root`.
    pub(super) fn of<'a: 'x>(
        prepared: &Prepared<'a>,
        choice: usize,
        context: &Context,
        root: Value<'x>,
        fits: bool,
    ) -> Self {
        let (schema, outline) = (prepared.compiled(choice), prepared.outline_of(choice));
        let mut doubts =
            Doubts { is_schema_echo: whole::is_schema_echo(schema, outline, root), ..Doubts::default() };
        // A protocol or the user has said that this is the answer.
        let is_settled = context.is_from_protocol() || context.is_meant_whole || !prepared.options.unwrap;
        let coverage = outline.coverage(root);
        let is_all_named = coverage.keys > 0 && coverage.named == coverage.keys;
        // Most answers end here.
        if doubts.is_schema_echo
            || is_all_named && (!fits || is_settled || outline.unchecked_members(root).is_empty())
        {
            return doubts;
        }
        if fits {
            doubts.escape = if whole::slips_past(schema, outline, root) {
                Some(Escape::OtherKind)
            } else if outline.misses_every_key(root) {
                Some(Escape::OtherKeys)
            } else {
                whole::key_of_unused_rules(schema)
                    .filter(|_| !prepared.lacks_keywords(choice))
                    .map(Escape::RulesUnused)
            };
            let is_little = 2 * coverage.named < coverage.keys && outline.checks_only_named_keys(root);
            doubts.little_described = (is_little && doubts.escape.is_none()).then_some(coverage);
        }
        doubts.extra_level = whole::extra_level(outline, root);
        // A JSON string that holds JSON gets a hint instead. Single quotes show that a console printed the string.
        let may_be_wrapper = root.is_container() || root.source().starts_with('\'');
        if may_be_wrapper && !is_settled && doubts.extra_level.is_none() {
            doubts.rivals = choose::rivals_in(root, outline, Some(schema));
        }
        doubts
    }
}
