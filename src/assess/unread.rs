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
    /// The first such place that keeps the answer from passing. With `gate: "ajv"`, the user has waived them.
    pub(super) fn find_unread(&self, prepared: &'x Prepared<'a>) -> Option<&'x Unread> {
        let choice = self.choice.ok()?;
        let unread = prepared.pasted.unread(choice);
        if unread.is_empty() || prepared.options.gate == Some(Decider::Ajv) {
            return None;
        }
        // The code's own library knows best where an answer leads, since it follows aliases and conversions.
        let own_library = self.deciding_gate.filter(|&gate| Some(gate) == prepared.library_of_code());
        let index = match self.estimates.iter().find(|estimate| Some(estimate.gate) == own_library) {
            Some(estimate) if let Ruling::Unknown(Doubt::Unread { index, .. }) = estimate.ruling => index,
            Some(_) => return None,
            None => {
                first_reached(prepared.checked(choice)?, self.value?, Allowance::of_steps(self.steps, 0))?
            }
        };
        unread.get(index)
    }
}

/// Follows the answer through the schema, and through each option of a union that it fits.
fn first_reached<'a: 'v, 'v>(
    schema: &Compiled<'a>,
    answer: Value<'v>,
    allowance: Allowance,
) -> Option<usize> {
    let mut prober = Prober::new(schema, allowance);
    let (mut pending, mut seen) = (vec![(Compiled::ROOT, answer)], HashSet::new());
    while let Some((node, value)) = pending.pop() {
        if !seen.insert((node, value.index())) {
            continue;
        }
        if let Some((index, _)) = Unread::of_subschema(schema[node].source) {
            return Some(index);
        }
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
    None
}
