//! Where a schema is sent, and as what.

use serde::{Deserialize, Serialize};

/// A provider, in one of the modes that have rules of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Target {
    /// OpenAI with `strict: true`, for a format or a tool.
    #[serde(rename = "openai")]
    OpenAi,
    /// OpenAI's tools without `strict`.
    #[serde(rename = "openai-tools")]
    OpenAiTools,
    /// Anthropic's `output_config.format` and strict tools.
    #[serde(rename = "anthropic")]
    Anthropic,
    /// Anthropic's tools without `strict`.
    #[serde(rename = "anthropic-tools")]
    AnthropicTools,
    /// Gemini's `responseJsonSchema` and `parametersJsonSchema`.
    #[serde(rename = "gemini")]
    Gemini,
    /// Gemini's `responseSchema` and `parameters`.
    #[serde(rename = "gemini-openapi")]
    GeminiOpenApi,
}

/// What a schema describes. Several rules hold for only one of the two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Use {
    /// The model's answer.
    #[default]
    Format,
    /// A tool's arguments.
    Tool,
}

/// Where a schema was sent, and as what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Destination {
    /// The provider and its mode.
    pub target: Target,
    /// Whether as a format or as a tool.
    #[serde(rename = "use")]
    pub usage: Use,
}

impl Target {
    /// Every target, in the order in which they are shown.
    pub const ALL: [Target; 6] = [
        Target::OpenAi,
        Target::OpenAiTools,
        Target::Anthropic,
        Target::AnthropicTools,
        Target::Gemini,
        Target::GeminiOpenApi,
    ];

    /// Its name for people.
    pub fn label(self) -> &'static str {
        match self {
            Target::OpenAi => "OpenAI strict",
            Target::OpenAiTools => "OpenAI plain tools",
            Target::Anthropic => "Anthropic strict",
            Target::AnthropicTools => "Anthropic plain tools",
            Target::Gemini => "Gemini JSON Schema",
            Target::GeminiOpenApi => "Gemini OpenAPI",
        }
    }

    pub(crate) fn vendor(self) -> &'static str {
        match self {
            Target::OpenAi | Target::OpenAiTools => "OpenAI",
            Target::Anthropic | Target::AnthropicTools => "Anthropic",
            Target::Gemini | Target::GeminiOpenApi => "Google",
        }
    }

    pub(crate) fn is_strict(self) -> bool {
        matches!(self, Target::OpenAi | Target::Anthropic)
    }

    pub(crate) fn is_plain_tools(self) -> bool {
        matches!(self, Target::OpenAiTools | Target::AnthropicTools)
    }

    /// Whether it takes only a small part of JSON Schema, so that a rewrite may have to reshape the schema.
    pub(crate) fn takes_a_subset(self) -> bool {
        self.is_strict() || self == Target::GeminiOpenApi
    }
}
