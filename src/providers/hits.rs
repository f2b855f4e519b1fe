//! Applies the rules to a schema. Each place where one applies is a hit. The report words the hits, a rewrite
//! mends them, and a pasted error is matched against them.

use hashbrown::HashSet;

use super::Effect;
use super::inventory::{Inventory, Site};
use super::rules::{self, Condition, ProviderRule};
use super::sent::{Declaration, Sent};
use super::setting::CallSetting;
use crate::phrases::{clip, quoted};
use crate::text::json::{Kind, Range};
use crate::text::tree::Json;

/// Characters of a value that a sentence shows, and the most that is underlined of one.
const SHOWN: usize = 80;

/// A place where a rule's condition is met.
#[derive(Clone)]
pub struct Hit<'s, 'a> {
    pub rule: &'static ProviderRule,
    pub effect: Effect,
    pub site: Site<'s, 'a>,
    /// Empty if no single keyword is at fault.
    pub keyword: &'s str,
    /// What stands for `{detail}` in the rule's advice, if that is not the keyword's value.
    detail: Option<String>,
}

/// Gives `read` every hit in these schemas, each with the schema that it is in. They come through a callback because
/// they borrow from inventories that last only for this call.
pub fn with_hits<'s, 'a, T>(
    schemas: &[(&'s Sent<'a>, CallSetting<'s>)],
    read: impl FnOnce(&[(&'s Sent<'a>, Hit<'_, 'a>)]) -> T,
) -> T {
    let inventories: Vec<Inventory> =
        schemas.iter().map(|(sent, setting)| Inventory::new(&sent.tree, *setting)).collect();
    let mut all = Vec::new();
    let mut start = 0;
    for request in schemas.chunk_by(|(one, _), (other, _)| one.choice.is_in_same_request_as(other.choice)) {
        let own = &inventories[start..start + request.len()];
        all.extend(in_request(own).into_iter().map(|(index, hit)| (request[index].0, hit)));
        for ((sent, _), inventory) in request.iter().zip(own) {
            let mut found = sent.declaration().map(|own| in_declaration(own, inventory)).unwrap_or_default();
            if !sent.choice.is_stand_in {
                found.extend(of_rules(rules::all(), inventory));
            }
            all.extend(found.into_iter().map(|hit| (*sent, hit)));
        }
        start += request.len();
    }
    read(&all)
}

/// The hits of these rules in one schema, in the order of its subschemas.
pub fn of_rules<'s, 'a>(
    rules: impl IntoIterator<Item = &'static ProviderRule>,
    inventory: &'s Inventory<'s, 'a>,
) -> Vec<Hit<'s, 'a>> {
    // Most rules are about keywords that a schema has nowhere, and need not be tried on each subschema.
    let written: HashSet<&str> =
        inventory.sites().flat_map(|site| site.schema().members()).map(|member| &*member.name).collect();
    let may_be_met = |rule: &&ProviderRule| match rule.condition {
        Condition::Has(keywords) | Condition::HasWhere(keywords, _) => {
            keywords.iter().any(|keyword| written.contains(keyword))
        }
        Condition::Declared(_) | Condition::Totals(..) => false,
        _ => true,
    };
    let rules = rules.into_iter().filter(may_be_met);
    let applying: Vec<_> =
        rules.filter_map(|rule| Some((rule, rule.effect_in(&inventory.setting)?))).collect();
    let mut hits = Vec::new();
    for site in inventory.sites() {
        for &(rule, effect) in &applying {
            meet(&rule.condition, site, &mut |keyword, detail| {
                hits.push(Hit { rule, effect, site, keyword, detail })
            });
        }
    }
    hits
}

/// Calls `found` with the keyword at fault and the sentence's detail, each time that the site meets the condition.
fn meet<'s>(condition: &Condition, site: Site<'s, '_>, found: &mut dyn FnMut(&'s str, Option<String>)) {
    let members = site.schema().members();
    let among =
        |keywords: &'static [&str]| members.iter().filter(move |member| keywords.contains(&&*member.name));
    match *condition {
        Condition::Has(keywords) => among(keywords).for_each(|member| found(&member.name, None)),
        Condition::HasWhere(keywords, test) => {
            among(keywords).filter(|_| test(site)).for_each(|member| found(&member.name, None));
        }
        Condition::Member(test) => {
            members.iter().filter(|member| test(site, member)).for_each(|member| found(&member.name, None));
        }
        Condition::Members(at_fault) => at_fault(site).into_iter().for_each(|name| found(name, None)),
        Condition::Is(keyword, test) if test(site) => found(keyword, None),
        Condition::Finds(keyword, find) => {
            if let Some(detail) = find(site) {
                found(keyword, Some(detail));
            }
        }
        Condition::Named(test) if test(site) => found("", Some(quoted(site.name.as_bytes()))),
        Condition::Exceeds(count, most) if site.is_root() => {
            let count = count(site.inventory);
            if count > most {
                found("", Some(count.to_string()));
            }
        }
        _ => {}
    }
}

/// The hits on the limits of a request that has these schemas. Each comes with the index of the
/// schema that takes the count past the limit, and stands at that one's root.
fn in_request<'s, 'a>(inventories: &'s [Inventory<'s, 'a>]) -> Vec<(usize, Hit<'s, 'a>)> {
    let mut hits = Vec::new();
    for rule in rules::all() {
        let Condition::Totals(count, faulty) = &rule.condition else { continue };
        let (mut total, mut culprit) = (0, None);
        for (index, inventory) in inventories.iter().enumerate() {
            let Some(effect) = rule.effect_in(&inventory.setting) else { continue };
            total += count(inventory);
            if culprit.is_none() && total >= *faulty.start() {
                culprit = Some((index, effect));
            }
        }
        if let Some((index, effect)) = culprit
            && faulty.contains(&total)
        {
            let site = inventories[index].site(0);
            hits.push((index, Hit { rule, effect, site, keyword: "", detail: Some(total.to_string()) }));
        }
    }
    hits
}

/// The hits on the tool or format around a schema. They stand at the schema's root.
fn in_declaration<'s, 'a>(declaration: Declaration, inventory: &'s Inventory<'s, 'a>) -> Vec<Hit<'s, 'a>> {
    let hit = |rule: &'static ProviderRule| {
        let Condition::Declared(test) = rule.condition else { return None };
        let effect = rule.effect_in(&inventory.setting).filter(|_| test(declaration))?;
        let detail = declaration.name.map(|name| quoted(name.as_bytes()));
        Some(Hit { rule, effect, site: inventory.site(0), keyword: "", detail })
    };
    rules::all().filter_map(hit).collect()
}

/// The hits for which the provider refuses a schema that is sent alone, or may.
pub fn obstacles<'s, 'a>(inventory: &'s Inventory<'s, 'a>) -> Vec<Hit<'s, 'a>> {
    let rules =
        rules::all().filter(|rule| rule.effect_in(&inventory.setting).is_some_and(Effect::is_obstacle));
    let mut hits = of_rules(rules, inventory);
    let on_totals = in_request(std::slice::from_ref(inventory)).into_iter().map(|(_, hit)| hit);
    hits.extend(on_totals.filter(|hit| hit.effect.is_obstacle()));
    hits
}

impl<'s, 'a> Hit<'s, 'a> {
    pub fn schema_path(&self) -> String {
        format!("#{}", self.site.pointer())
    }

    /// The keyword's value, or the subschema if it lacks the keyword.
    pub fn subject(&self) -> &'s Json<'a> {
        self.member().unwrap_or(self.site.schema())
    }

    fn member(&self) -> Option<&'s Json<'a>> {
        if self.keyword.is_empty() { None } else { self.site.schema().get(self.keyword) }
    }

    pub fn detail(&self) -> String {
        self.detail.clone().unwrap_or_else(|| clip(&self.subject().to_json(), SHOWN))
    }

    pub fn message(&self) -> String {
        // A keyword may contain "{detail}", and a detail "{keyword}", so neither is searched once it is in.
        let keyword = quoted(self.keyword.as_bytes());
        let parts: Vec<String> =
            self.rule.advice.split("{detail}").map(|part| part.replace("{keyword}", &keyword)).collect();
        if parts.len() == 1 { parts.concat() } else { parts.join(&self.detail()) }
    }

    /// What to underline, in the text that the schema was read from.
    pub fn range(&self) -> Range {
        match (self.member(), &self.rule.condition, self.site.key) {
            (Some(member), ..) => range_of_member(member),
            (_, Condition::Named(_), Some(key)) => key.range(),
            _ => range_of_schema(self.site.schema()),
        }
    }
}

/// All of a short member, but only the key of a long one, so that underlines inside it can still be told apart.
fn range_of_member(member: &Json) -> Range {
    let (Some(key), Some(value)) = (member.key, member.source) else { return range_of_schema(member) };
    let has_subschemas = member.children.iter().any(|child| child.is(Kind::Object));
    if member.is_container() && (has_subschemas || value.range().len() > SHOWN) {
        key.range()
    } else {
        key.range().start..value.range().end
    }
}

/// All of a short subschema, but only the `type` or the first key of a long one.
pub fn range_of_schema(schema: &Json) -> Range {
    let whole = schema.source.map_or(0..0, |source| source.range());
    match schema.get("type").or(schema.members().first()) {
        Some(member) if whole.len() > SHOWN && member.key.is_some() => range_of_member(member),
        _ => whole,
    }
}
