//! What a rule may depend on besides the schema.

use super::error::Lesson;
use crate::read::schemas::target::{Target, Use};
use crate::read::schemas::{Api, Delivery};

/// The circumstances in which a schema is sent. What the paste does not tell is `None`.
#[derive(Clone, Copy)]
pub struct CallSetting<'a> {
    pub target: Target,
    pub usage: Use,
    pub api: Option<Api>,
    pub model: Option<&'a str>,
    /// A tool of the Responses API that does not mention `strict`.
    pub may_be_made_strict: bool,
    /// The rules are only the nearest that are known, so no refusal is certain.
    pub is_approximate: bool,
    /// It is in a server's `tools/list`, so MCP's rules apply in place of the target's.
    pub is_for_mcp: bool,
    /// What the provider's error has shown beyond the rules.
    pub lesson: Lesson<'a>,
}

impl<'a> CallSetting<'a> {
    pub fn as_delivered(delivery: &'a Delivery) -> Self {
        let &Delivery { target, usage, api, may_be_made_strict, is_foreign, .. } = delivery;
        // No rules are known for a format that is not strict, so those for plain tools stand in.
        let is_approximate = is_foreign || target == Target::OpenAiTools && usage == Use::Format;
        let model = delivery.model.as_deref();
        CallSetting {
            target,
            usage,
            api,
            model,
            may_be_made_strict,
            is_approximate,
            ..CallSetting::bare(target, usage)
        }
    }

    /// For a schema that comes without a request to this target.
    pub fn bare(target: Target, usage: Use) -> Self {
        let usage = if target.is_plain_tools() { Use::Tool } else { usage };
        CallSetting {
            target,
            usage,
            api: None,
            model: None,
            may_be_made_strict: false,
            is_approximate: false,
            is_for_mcp: false,
            lesson: Lesson::default(),
        }
    }

    /// For an `inputSchema` as a tool, and an `outputSchema` as a format. The target is one that looks at every subschema.
    pub fn for_mcp(usage: Use) -> Self {
        CallSetting { usage, is_for_mcp: true, ..CallSetting::bare(Target::AnthropicTools, usage) }
    }

    /// The first two short numbers in the model's name: `claude-opus-4-8` has (4, 8), and `gpt-4o` (4, 0).
    pub fn model_version(&self) -> Option<(u32, u32)> {
        let runs = self.model?.split(|character: char| !character.is_ascii_digit());
        let mut numbers = runs.filter(|run| !run.is_empty()).take_while(|run| run.len() <= 2);
        let major = numbers.next()?.parse().ok()?;
        Some((major, numbers.next().and_then(|run| run.parse().ok()).unwrap_or(0)))
    }
}
