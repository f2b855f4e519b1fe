//! Guesses which branch of a failed `anyOf` or `oneOf` a value was meant for: by its tag, its type, and then its keys.
//! A tag is a member that tells the branches apart, such as `"kind": "dog"`.

use super::Problem;
use crate::schema::{Compiled, NodeId, Rule, Types};
use crate::text::json::{Kind, Member, Value};

/// How many subschemas of a branch are looked at. This affects which violations are shown, never whether a value passes.
const LOOKS: usize = 64;

/// Pairs of a branch and a member that are looked at.
const PAIRS: usize = 200_000;
/// However many branches there are, this many members are looked at.
const FEWEST_MEMBERS: usize = 64;

/// How many of the value's members, from the first on, decide among so many branches.
pub fn looked_members(branches: usize, value: Value) -> usize {
    value.len().min(FEWEST_MEMBERS.max(PAIRS / branches))
}

pub enum Intent<'s, 'a, 'v> {
    /// The branches that are equally likely. There is at least one.
    Likely(Vec<usize>),
    /// No branch can be meant, as with an unknown tag. One violation of this value says why.
    NoBranch(Value<'v>, Problem<'s, 'a, 'v>),
}

/// The `const` and `enum` rules, one of which a value must satisfy.
type ListingRules<'s, 'a> = Vec<&'s Rule<'a>>;

#[inline(never)]
pub fn of<'s, 'a, 'v>(schema: &'s Compiled<'a>, branches: &[NodeId], value: Value<'v>) -> Intent<'s, 'a, 'v> {
    let kinds: Vec<Types> = branches.iter().map(|&branch| schema.kinds(branch)).collect();
    let mut likely: Vec<usize> =
        (0..branches.len()).filter(|&index| kinds[index].has_some(value.kind())).collect();
    if likely.is_empty() {
        return Intent::NoBranch(
            value,
            Problem::Type(kinds.into_iter().fold(Types::NONE, |all, own| all | own)),
        );
    }
    if likely.len() == 1 {
        return Intent::Likely(likely);
    }
    let listings = |key: Option<&[u8]>| -> Vec<Option<ListingRules>> {
        likely.iter().map(|&index| listing(schema, branches[index], key, &mut (0..LOOKS))).collect()
    };
    if let Some(own) = listings(None).into_iter().collect::<Option<Vec<_>>>().map(|all| all.concat())
        && !allows(&own, value)
        && !value.is_open()
    {
        return Intent::NoBranch(value, Problem::NotListed(own));
    }
    let looked = looked_members(branches.len(), value);
    let whole = value.members().take(looked).filter(|member| !member.value.is_open());
    let tags = whole.filter_map(|member| Tag::new(member, listings(Some(member.name()))));
    // Of equally strong tags this takes the first, where `max_by_key` would take the last.
    if let Some(tag) = tags.min_by_key(|tag| std::cmp::Reverse(tag.strength())) {
        likely = tag.narrow(&likely);
        if likely.is_empty() {
            let rules = tag.listings.into_iter().flatten().flatten().collect();
            return Intent::NoBranch(tag.value, Problem::UnknownTag(rules));
        }
    }
    let score = |index: usize| key_score(schema, branches[index], value, looked, &mut (0..LOOKS));
    let scores: Vec<_> = likely.into_iter().map(|index| (score(index), index)).collect();
    let best = scores.iter().map(|(score, _)| *score).max();
    Intent::Likely(
        scores.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, index)| index).collect(),
    )
}

/// A member for which the likely branches list different values.
struct Tag<'s, 'a, 'v> {
    value: Value<'v>,
    /// For each likely branch. Absent where it leaves the member open.
    listings: Vec<Option<ListingRules<'s, 'a>>>,
}

impl<'s, 'a, 'v> Tag<'s, 'a, 'v> {
    fn new(member: Member<'v>, listings: Vec<Option<ListingRules<'s, 'a>>>) -> Option<Self> {
        let listed: Vec<_> = listings.iter().flatten().collect();
        let sample = |listing: &ListingRules<'s, 'a>| listing.first()?.listed_values().next();
        let lacks_sample = |listing, of| sample(of).is_some_and(|value| !allows(listing, value));
        let differ = listed.array_windows().any(|&[a, b]| {
            lacks_sample(b, a) || lacks_sample(a, b) || allows(a, member.value) != allows(b, member.value)
        });
        differ.then_some(Tag { value: member.value, listings })
    }

    /// The branches that list the tag's value, or else those that leave the member open.
    fn narrow(&self, likely: &[usize]) -> Vec<usize> {
        let wanted =
            if self.is_listed().any(|is_listed| is_listed == Some(true)) { Some(true) } else { None };
        let each = likely.iter().zip(self.is_listed());
        each.filter(|(_, is_listed)| *is_listed == wanted).map(|(&index, _)| index).collect()
    }

    /// For each likely branch, whether it lists the value. Absent where it leaves the member open.
    fn is_listed(&self) -> impl Iterator<Item = Option<bool>> {
        self.listings.iter().map(|listing| listing.as_ref().map(|listing| allows(listing, self.value)))
    }

    /// A tag is surer the more branches have it, and the more of them allow just one value.
    fn strength(&self) -> (usize, usize, bool) {
        let listed = || self.listings.iter().flatten();
        let single = listed().filter(|listing| listing.iter().all(|rule| rule.listed_count() == 1));
        (listed().count(), single.count(), self.is_listed().any(|is_listed| is_listed == Some(true)))
    }
}

fn allows(listing: &ListingRules, value: Value) -> bool {
    listing.iter().any(|rule| rule.lists(value))
}

/// The values that a schema lists for itself, or for its member `key`.
fn listing<'s, 'a>(
    schema: &'s Compiled<'a>,
    node: NodeId,
    key: Option<&[u8]>,
    looks: &mut std::ops::Range<usize>,
) -> Option<ListingRules<'s, 'a>> {
    looks.next()?;
    schema[node].rules.iter().find_map(|rule| match (rule, key) {
        (Rule::Const(_) | Rule::Enum(..), None) => Some(vec![rule]),
        (Rule::Members(members), Some(key)) => {
            listing(schema, members.properties.get(key)?.schema?, None, looks)
        }
        (Rule::Ref(link), _) => listing(schema, schema.target(*link)?, key, looks),
        (Rule::AllOf(all), _) => all.iter().find_map(|&node| listing(schema, node, key, looks)),
        (Rule::Union(_, any), _) => {
            let relevant = any.iter().filter(|&&node| key.is_none() || schema.kinds(node).has(Kind::Object));
            relevant
                .map(|&node| listing(schema, node, key, looks))
                .collect::<Option<Vec<_>>>()
                .map(|all| all.concat())
        }
        _ => None,
    })
}

/// Two points for each key that the schema names, less one for each required key that is missing.
fn key_score(
    schema: &Compiled,
    node: NodeId,
    value: Value,
    looked: usize,
    looks: &mut std::ops::Range<usize>,
) -> isize {
    if looks.next().is_none() || !value.is(Kind::Object) {
        return 0;
    }
    let score = |rule: &Rule| match rule {
        Rule::Members(members) => {
            let known =
                value.members().take(looked).filter_map(|member| members.properties.get(member.name()));
            let (named, required) = known.fold((0, 0), |(named, required), property| {
                (named + 1, if property.is_required { required + 1 } else { required })
            });
            let missing = members.required_count as isize - required;
            2 * named - missing
        }
        Rule::Ref(link) => {
            schema.target(*link).map_or(0, |target| key_score(schema, target, value, looked, looks))
        }
        Rule::AllOf(all) => all.iter().map(|&node| key_score(schema, node, value, looked, looks)).sum(),
        Rule::Union(_, any) => {
            any.iter().map(|&node| key_score(schema, node, value, looked, looks)).max().unwrap_or(0)
        }
        _ => 0,
    };
    schema[node].rules.iter().map(score).sum()
}
