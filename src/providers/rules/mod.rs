//! What each provider refuses, ignores or restricts. One row is one rule: to add or date one, edit its row.
//!
//! `docs/provider-rules.md` is generated from the rows.

mod anthropic;
mod conditions;
mod declarations;
mod gemini;
mod learned;
mod mcp;
mod openai;

pub use anthropic::{
    LONGEST_ARGUMENT_NAME, MOST_OPTIONAL_WITHOUT_DOUBT, MOST_UNIONS_WITHOUT_DOUBT, PATTERN_TOO_COMPLEX,
    TOO_COMPLEX, has_counted_properties, union_properties,
};
pub use conditions::{contradicts, is_illegal, listed};
pub use declarations::SHORT_NAME;
pub use gemini::{WANTS_PROPERTIES, WANTS_TYPE};
pub use learned::PASTED_ERROR;
pub use openai::{MOST_OBJECT_DEPTH, fails_own_pattern};

use super::Effect;
use super::inventory::{Inventory, Site};
use super::rewrite::Remedy;
use super::sent::Declaration;
use super::setting::CallSetting;
use crate::read::schemas::target::{Target, Use};
use crate::text::tree::Json;

/// When the rules were last revised.
pub const RULES_DATE: &str = "2026-12-31";

pub fn all() -> impl Iterator<Item = &'static ProviderRule> {
    [openai::RULES, anthropic::RULES, gemini::RULES, declarations::RULES, mcp::RULES, learned::RULES]
        .into_iter()
        .flatten()
}

/// One row of the table.
pub struct ProviderRule {
    /// The name that users see. Rows that are cases of one rule share it. No code depends on it.
    pub id: &'static str,
    /// Empty for a rule of MCP's.
    pub targets: &'static [Target],
    pub condition: Condition,
    pub effect: Effect,
    /// For a rule whose effect is `Unenforced`.
    pub lapse: Lapse,
    /// Whether the rule holds in this setting. Where that is unknown, a refusal is only doubtful.
    pub holds: fn(&CallSetting) -> Option<bool>,
    /// What to change. `{keyword}` and `{detail}` are filled in.
    pub advice: &'static str,
    /// What is uncertain, if anything.
    pub doubt: &'static str,
    pub remedy: Option<Remedy>,
    /// Parts of the provider's error. `*` stands for any text, and `{keyword}` for the keyword at fault.
    pub errors: &'static [&'static str],
    /// It holds only where the provider's error has shown it.
    pub is_learned: bool,
    pub source: &'static str,
    /// The month of the latest evidence. Empty where the source has none.
    pub date: &'static str,
}

/// How much of a keyword the provider does not enforce.
#[derive(Clone, Copy, PartialEq)]
pub enum Lapse {
    /// The keyword, and all within it.
    Whole,
    /// That only one branch of a `oneOf` may fit.
    Exclusivity,
    /// Whether the letters of a listed value are capitals.
    Case,
}

/// Where in a schema a rule applies.
pub enum Condition {
    /// The subschema has one of these keywords.
    Has(&'static [&'static str]),
    /// The subschema has one of these keywords, and passes a test.
    HasWhere(&'static [&'static str], fn(Site) -> bool),
    /// A member of the subschema passes a test.
    Member(fn(Site, &Json) -> bool),
    /// These members of the subschema are at fault. For a test that would be slow to repeat for each member.
    Members(for<'s> fn(Site<'s, '_>) -> Vec<&'s str>),
    /// The subschema passes a test. The keyword at fault may be one that it lacks, or empty.
    Is(&'static str, fn(Site) -> bool),
    /// Like `Is`, with a test that gives the `{detail}` of the advice.
    Finds(&'static str, fn(Site) -> Option<String>),
    /// A property's name passes a test.
    Named(fn(Site) -> bool),
    /// The tool or format around the schema passes a test.
    Declared(fn(Declaration) -> bool),
    /// A count over the whole schema is above a limit.
    Exceeds(fn(&Inventory) -> usize, usize),
    /// A count over all the schemas of a request is within a range.
    Totals(fn(&Inventory) -> usize, std::ops::RangeInclusive<usize>),
}

const fn rule(
    effect: Effect,
    id: &'static str,
    targets: &'static [Target],
    condition: Condition,
) -> ProviderRule {
    ProviderRule {
        id,
        targets,
        condition,
        effect,
        lapse: Lapse::Whole,
        holds: |_| Some(true),
        advice: "",
        doubt: "",
        remedy: None,
        errors: &[],
        is_learned: false,
        source: "",
        date: "",
    }
}

impl ProviderRule {
    const fn advice(self, advice: &'static str) -> ProviderRule {
        ProviderRule { advice, ..self }
    }

    const fn doubt(self, doubt: &'static str) -> ProviderRule {
        ProviderRule { doubt, ..self }
    }

    const fn when(self, holds: fn(&CallSetting) -> Option<bool>) -> ProviderRule {
        ProviderRule { holds, ..self }
    }

    const fn only(self, lapse: Lapse) -> ProviderRule {
        ProviderRule { lapse, ..self }
    }

    const fn remedy(self, remedy: Remedy) -> ProviderRule {
        ProviderRule { remedy: Some(remedy), ..self }
    }

    const fn fix(self, (remedy, advice): conditions::Fix) -> ProviderRule {
        self.remedy(remedy).advice(advice)
    }

    const fn errors(self, errors: &'static [&'static str]) -> ProviderRule {
        ProviderRule { errors, ..self }
    }

    const fn source(self, source: &'static str, date: &'static str) -> ProviderRule {
        ProviderRule { source, date, ..self }
    }

    pub fn is_about_declarations(&self) -> bool {
        matches!(self.condition, Condition::Declared(_))
    }

    /// Nothing if the rule does not apply.
    pub fn effect_in(&self, setting: &CallSetting) -> Option<Effect> {
        let applies =
            if setting.is_for_mcp { self.targets.is_empty() } else { self.targets.contains(&setting.target) };
        if !applies {
            return None;
        }
        match ((self.holds)(setting), self.effect) {
            (Some(false), _) => None,
            (holds, Effect::Refused) if holds.is_none() || setting.is_approximate => Some(Effect::Doubtful),
            (_, effect) => Some(effect),
        }
    }
}

fn for_tools(setting: &CallSetting) -> Option<bool> {
    Some(setting.usage == Use::Tool)
}

fn for_formats(setting: &CallSetting) -> Option<bool> {
    Some(setting.usage == Use::Format)
}
