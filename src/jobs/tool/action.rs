//! The things that the tool can be asked to do.

use serde::{Deserialize, Serialize};

/// What a call asks for. In JSON it is the name in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
#[non_exhaustive]
pub enum Action {
    /// Whether the data fits, with each error.
    Validate,
    /// The paths that fail, each with its keywords.
    Paths,
    /// The schema's constraints in plain words.
    Explain,
    /// The data with the schema's defaults filled in, and then validated.
    Normalize,
    /// Any other name. The result says `bad-call`, so that the model that sent it can try again.
    Unknown(String),
}

impl Action {
    pub(super) const KNOWN: [Action; 4] =
        [Action::Validate, Action::Paths, Action::Explain, Action::Normalize];

    /// As a call spells it.
    pub fn name(&self) -> &str {
        match self {
            Action::Validate => "validate",
            Action::Paths => "paths",
            Action::Explain => "explain",
            Action::Normalize => "normalize",
            Action::Unknown(name) => name,
        }
    }
}

impl From<&str> for Action {
    fn from(name: &str) -> Action {
        let known = Action::KNOWN.into_iter().find(|action| action.name() == name);
        known.unwrap_or_else(|| Action::Unknown(name.into()))
    }
}

impl From<String> for Action {
    fn from(name: String) -> Action {
        name.as_str().into()
    }
}

impl From<Action> for String {
    fn from(action: Action) -> String {
        action.name().into()
    }
}
