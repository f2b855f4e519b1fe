//! What a provider's error shows beyond the rules, such as `'default' is not permitted`.

use super::complaint::Complaint;
use crate::providers::inventory::Inventory;
use crate::providers::sent::Sent;
use crate::text::json::Value;
use crate::text::tree::Json;

/// An error that names more is only partly mended, and the rewrite says so.
const MOST_REFUSALS: usize = 6;

/// The rows of `rules/learned.rs` read this, so the check and the rewrite treat it like any other rule.
#[derive(Clone, Copy, Default)]
pub struct Lesson<'a> {
    refusals: [Option<Refusal<'a>>; MOST_REFUSALS],
    /// Gemini refused an object that lists no properties.
    pub wants_properties: bool,
    /// Gemini refused a subschema without a type, so a value of any type must travel as a string.
    pub wants_types: bool,
    /// Anthropic could not compile the grammar, whatever its published limits allow.
    pub has_large_grammar: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Refusal<'a> {
    keyword: &'a str,
    /// Present if only this format or pattern is refused.
    value: Option<&'a str>,
}

impl<'a> Lesson<'a> {
    /// What one line of an error shows about the schemas that it may be about.
    pub(super) fn of(complaint: &Complaint, suspects: &[&Sent<'a>]) -> Self {
        let mut lesson = Lesson {
            wants_properties: complaint.wants_properties(),
            wants_types: complaint.wants_types(),
            has_large_grammar: complaint.is_about_the_grammar(),
            ..Lesson::default()
        };
        let (keywords, mut patterns) = (complaint.named_keywords(), Vec::new());
        for sent in suspects {
            let inventory = Inventory::complete(&sent.tree);
            for site in inventory.sites() {
                let is_here = complaint.may_be_at(site);
                for member in site.schema().members() {
                    let Some(keyword) = member.key.and_then(Value::as_str) else { continue };
                    let with_value = Refusal { keyword, value: member.source.and_then(Value::as_str) };
                    match keyword {
                        "format" if complaint.names_format(site, &member.text) => _ = lesson.add(with_value),
                        _ if !is_here => {}
                        _ if keywords.contains(&keyword) => _ = lesson.add(Refusal { keyword, value: None }),
                        "pattern" if complaint.is_about_a_pattern() => patterns.push(with_value),
                        _ => {}
                    }
                }
            }
        }
        // Such an error does not quote the pattern, so it is known only where there is no other.
        patterns.dedup();
        if let [only] = patterns[..] {
            lesson.add(only);
        }
        lesson
    }

    /// Takes in what another line shows. False if there was no room for all of it.
    pub(super) fn absorb(&mut self, other: Lesson<'a>) -> bool {
        self.wants_properties |= other.wants_properties;
        self.wants_types |= other.wants_types;
        self.has_large_grammar |= other.has_large_grammar;
        other.refusals.into_iter().flatten().all(|refusal| self.add(refusal))
    }

    fn add(&mut self, refusal: Refusal<'a>) -> bool {
        let slot = self.refusals.iter_mut().find(|slot| slot.is_none_or(|known| known == refusal));
        slot.map(|slot| *slot = Some(refusal)).is_some()
    }

    pub fn names_keywords(&self) -> bool {
        self.refusals[0].is_some()
    }

    /// A provider names one place at a time, so the keyword is taken to be refused wherever it stands.
    pub fn refuses(&self, member: &Json) -> bool {
        let is_it = |refusal: &Refusal| {
            member.name == refusal.keyword && refusal.value.is_none_or(|value| member.text == value)
        };
        self.refusals.iter().flatten().any(is_it)
    }
}
