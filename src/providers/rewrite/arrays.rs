//! Remedies for arrays.

use super::Rewriter;
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::providers::moved::restate;
use crate::text::json::Kind;
use crate::text::tree::{self, Json};

impl<'a> Rewriter<'a> {
    pub(super) fn add_items(&mut self, schema: &mut Json<'a>) {
        if schema.has("prefixItems") && self.target().takes_a_subset() {
            return self.make_items_uniform(schema);
        }
        if self.has_unevaluated_items {
            self.record(Widens, r#""unevaluatedItems" no longer judges the items of this array."#);
        }
        schema.set("items", Json::object());
        self.record(Keeps, r#"Added "items": {}."#);
    }

    /// Gives a tuple one schema for all its items.
    pub(super) fn make_items_uniform(&mut self, schema: &mut Json<'a>) {
        let Some(tuple) = schema.remove("prefixItems") else { return };
        let length = tuple.children.iter().take_while(|item| !item.is_false()).count();
        let is_bounded = schema.number_of("maxItems").is_some_and(|most| most <= length as f64);
        let is_ended = length < tuple.children.len() || schema.get("items").is_some_and(Json::is_false);
        let mut rest = schema.remove("items");
        if is_bounded || is_ended || rest.as_ref().is_some_and(Json::accepts_anything) {
            rest = None;
        }
        if rest.is_none() && !is_bounded {
            schema.set("maxItems", Json::integer(length as i64));
            if !is_ended {
                self.record(Narrows, "This tuple can no longer have items after those that it describes.");
            }
        }
        let mut distinct = tree::distinct(tuple.children[..length].iter().chain(&rest));
        if distinct.len() > 1 {
            schema.set("items", Json::object().with("anyOf", Json::array(distinct)));
            restate(schema, &without_annotations(tuple));
            self.record(Widens, "Any item of this tuple may now fit any of its schemas. Their order is only in the description.");
        } else {
            schema.set("items", distinct.pop().unwrap_or_else(|| Json::boolean(false)));
            self.record(Keeps, r#"Wrote this tuple of like items with "items"."#);
        }
    }
}

/// The tuple as the description restates it. Titles tell its items apart; the other annotations stay on the branches.
fn without_annotations(mut tuple: Json) -> Json {
    for item in tuple.children.iter_mut().filter(|item| item.is(Kind::Object)) {
        item.each_schema(&mut |schema| {
            schema.take_where(&|member| !member.constrains() && member.name != "title");
        });
    }
    tuple
}
