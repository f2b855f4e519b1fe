//! Which of a document's schemas an answer is most like. It only orders the offer, so a rough count will do,
//! where checking against each would mean compiling the document a thousand times over.

use std::cmp::Reverse;

use super::references::References;
use crate::order::Order;
use crate::schema::Types;
use crate::text::json::{Kind, Value};

/// The schemas looked at for one candidate.
const VISITS: usize = 200;
/// How many of an object's members, and of an array's items, are looked at.
const SAMPLED_MEMBERS: usize = 32;
const SAMPLED_ITEMS: usize = 2;
/// What it costs to look at one keyword, or at one entry of a list.
const STEPS_PER_ENTRY: usize = 4;

/// A key that the schema names counts for more than a fault, since the answer is expected to have faults.
const NAMED_KEY: i32 = 8;
const WRONG_KIND: i32 = -2;
const LISTED_VALUE: i32 = 2;
const MISSING_KEY: i32 = -2;
const UNUSED_KEY: i32 = -1;

/// The schemas' indexes. Those that fit equally keep their order. Nothing if none is like the answer at all, or if
/// the steps run out.
pub fn best_first<'a>(
    references: References<'a>,
    schemas: &[Value<'a>],
    answer: Value,
    steps: &mut u64,
) -> Option<Vec<usize>> {
    let mut judge = Judge { references, visits_left: 0, steps };
    let rank = |(index, &schema): (usize, &Value<'a>)| {
        judge.visits_left = VISITS;
        let score = judge.score(schema, answer);
        // A union fits as well as its best branch, which says more.
        let is_union = schema.get("oneOf").or(schema.get("anyOf")).is_some();
        (Reverse(score), is_union, index)
    };
    let mut ranks: Vec<_> = schemas.iter().enumerate().map(rank).collect();
    ranks.order_by(Ord::cmp);
    let (Reverse(best_score), ..) = *ranks.first()?;
    (best_score > 0 && *steps > 0).then(|| ranks.into_iter().map(|(.., index)| index).collect())
}

struct Judge<'s, 'a> {
    references: References<'a>,
    visits_left: usize,
    steps: &'s mut u64,
}

impl<'a> Judge<'_, 'a> {
    /// Says whether any steps are left. Thousands of candidates may refer to one schema with a long list.
    fn spend(&mut self, steps: usize) -> bool {
        *self.steps = self.steps.saturating_sub(steps as u64);
        *self.steps > 0
    }

    fn score(&mut self, schema: Value<'a>, value: Value) -> i32 {
        if self.visits_left == 0 {
            return 0;
        }
        self.visits_left -= 1;
        let length_of = |keyword| schema.get(keyword).map_or(0, Value::len);
        let lists = || ["type", "enum", "allOf", "oneOf", "anyOf"].map(length_of).iter().sum::<usize>();
        if *self.steps == 0 || !self.spend(STEPS_PER_ENTRY * (schema.len() + lists())) {
            return 0;
        }
        let types = schema.get("type").and_then(Types::listed_in).unwrap_or(Types::ANY);
        if !types.with_integers().has(value.kind()) {
            return if value.is(Kind::Null) { 0 } else { WRONG_KIND };
        }
        let items_at = |keyword| schema.get(keyword).into_iter().flat_map(Value::items);
        let target = self.references.target_of(schema);
        let mut score: i32 =
            target.into_iter().chain(items_at("allOf")).map(|part| self.score(part, value)).sum();
        let branches = items_at("oneOf").chain(items_at("anyOf"));
        score += branches.map(|branch| self.score(branch, value)).max().unwrap_or(0);
        if items_at("enum").chain(schema.get("const")).any(|listed| listed.source() == value.source()) {
            score += LISTED_VALUE;
        }
        if let Some(items) = schema.get("items") {
            score += value.items().take(SAMPLED_ITEMS).map(|item| self.score(items, item)).sum::<i32>();
        }
        if value.is(Kind::Object) {
            score += self.score_members(schema, value);
        }
        score
    }

    fn score_members(&mut self, schema: Value<'a>, object: Value) -> i32 {
        let members: Vec<_> = object.members().take(SAMPLED_MEMBERS).collect();
        let length_of = |keyword| schema.get(keyword).map_or(0, Value::len);
        if !self.spend((members.len() + STEPS_PER_ENTRY) * (length_of("required") + length_of("properties")))
        {
            return 0;
        }
        let has = |name: Value| members.iter().any(|member| Some(member.name()) == name.string());
        let required = schema.get("required").into_iter().flat_map(Value::items);
        let mut score = required.filter(|&name| !has(name)).map(|_| MISSING_KEY).sum();
        let Some(properties) = schema.get("properties") else { return score };
        for member in &members {
            if let Some(property) = properties.get(member.name()) {
                score += NAMED_KEY + self.score(property, member.value);
            }
        }
        // Of two schemas that name all of the answer's keys, the one that names no others is likelier.
        if properties.members().any(|property| !has(property.key)) {
            score += UNUSED_KEY;
        }
        score
    }
}
