//! Whether an answer reaches a place in the schema's source code that Misfit did not read.

use hashbrown::HashSet;

use super::Assessment;
use super::prepared::Prepared;
use crate::gates::{Doubt, Ruling};
use crate::options::Decider;
use crate::read::source::Unread;
use crate::schema::{Compiled, Rule};
use crate::text::json::Value;
use crate::validate::{Allowance, Prober};

impl<'x, 'a> Assessment<'x, 'a> {
    /// The first such place that keeps the answer from passing.
    pub(super) fn find_unread(&self, prepared: &'x Prepared<'a>) -> Option<&'x Unread> {
        let unread = prepared.pasted.unread(self.choice.ok()?);
        if unread.is_empty() {
            return None;
        }
        // The code's own library knows best where an answer leads, since it follows aliases and conversions.
        let own_library = self.deciding_gate.filter(|&gate| Some(gate) == prepared.library_of_code());
        match own_library.and_then(|gate| self.estimate_of(gate)) {
            Some(estimate) if let Ruling::Unknown(Doubt::Unread { index, .. }) = estimate.ruling => {
                unread.get(index)
            }
            Some(_) => None,
            None => self.all_unread(prepared).first().copied(),
        }
    }

    /// All that the schema leads the answer to. With `gate: "ajv"` the user asks about the JSON Schema alone, so
    /// a validator does not count then, but a type that the schema lacks still does.
    pub fn all_unread(&self, prepared: &'x Prepared<'a>) -> Vec<&'x Unread> {
        let (Ok(choice), Some(value)) = (self.choice, self.value) else { return Vec::new() };
        let Some(schema) = prepared.checked(choice) else { return Vec::new() };
        let reached = reached(schema, value, Allowance::of_steps(self.steps, 0));
        let counts = |unread: &Unread| unread.is_gap_in_schema || prepared.options.gate != Some(Decider::Ajv);
        let places = prepared.pasted.unread(choice).iter().enumerate();
        places
            .filter(|(index, unread)| reached.contains(index) && counts(unread))
            .map(|(_, unread)| unread)
            .collect()
    }
}

/// Follows the answer through the schema, and through each option of a union that it fits.
fn reached<'a: 'v, 'v>(schema: &Compiled<'a>, answer: Value<'v>, allowance: Allowance) -> HashSet<usize> {
    let mut found = HashSet::new();
    let mut prober = Prober::new(schema, allowance);
    let (mut pending, mut seen) = (vec![(Compiled::ROOT, answer)], HashSet::new());
    while let Some((node, value)) = pending.pop() {
        if !seen.insert((node, value.index())) {
            continue;
        }
        found.extend(Unread::all_of_subschema(schema[node].source).map(|(index, _)| index));
        for rule in &schema[node].rules {
            match rule {
                Rule::Ref(link) => pending.extend(schema.target(*link).map(|target| (target, value))),
                Rule::AllOf(parts) => pending.extend(parts.iter().map(|&part| (part, value))),
                Rule::Union(_, options) => {
                    let fitting: Vec<_> =
                        options.iter().copied().filter(|&one| prober.passes(one, value)).collect();
                    // Once the allowance is spent, any option could be the one.
                    let followed = if fitting.is_empty() || !prober.spend(0) { options } else { &fitting };
                    pending.extend(followed.iter().map(|&option| (option, value)));
                }
                Rule::Items(items) => {
                    let each = value.items().enumerate();
                    pending.extend(each.filter_map(|(index, item)| Some((items.schema_at(index)?, item))));
                }
                Rule::Members(members) => {
                    for member in value.members() {
                        pending.extend(
                            members.schemas_for(member.key).into_iter().map(|own| (own, member.value)),
                        );
                    }
                }
                Rule::PropertyNames(keys) => {
                    pending.extend(value.members().map(|member| (*keys, member.key)))
                }
                _ => {}
            }
        }
    }
    found
}
