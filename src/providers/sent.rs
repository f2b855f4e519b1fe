//! The schemas of a paste, as a provider would get them.

use super::setting::CallSetting;
use crate::read::schemas::target::Use;
use crate::read::schemas::{Choice, PastedSchema, Role};
use crate::text::excerpt::Origin;
use crate::text::tree::Json;

pub struct Sent<'a> {
    /// Its index among the schemas of the paste.
    pub index: usize,
    pub choice: &'a Choice,
    /// As it is written, even in Gemini's dialect.
    pub tree: Json<'a>,
    pub origin: &'a Origin,
    /// Absent for a bare schema, and in an API whose rules are not known.
    pub setting: Option<CallSetting<'a>>,
}

impl<'a> Sent<'a> {
    /// The picked schema, or else all that a model is given, which leaves out those of tools' results.
    pub fn all(pasted: &'a PastedSchema, picked: Option<&str>) -> Vec<Sent<'a>> {
        let real = || pasted.choices.iter().enumerate().filter(|(_, choice)| !choice.is_stand_in);
        let has_inputs = real().any(|(_, choice)| choice.role != Role::Output);
        let has_several = real().nth(1).is_some();
        let is_wanted = |choice: &Choice| match picked {
            _ if !has_several => true,
            Some(label) => choice.label == label,
            None if pasted.language.is_some() => choice.is_root,
            // A schema of an OpenAPI document is written out only once it is picked.
            None => !choice.is_from_openapi() && (choice.role != Role::Output || !has_inputs),
        };
        real().filter(|(_, choice)| is_wanted(choice)).map(|(index, _)| Sent::new(pasted, index)).collect()
    }

    pub fn new(pasted: &'a PastedSchema, index: usize) -> Self {
        let (choice, (schema, origin)) = (&pasted.choices[index], pasted.sent(index));
        let setting = choice.delivery().map(CallSetting::as_delivered);
        Sent { index, choice, tree: Json::read(schema), origin, setting }
    }

    /// For a bare schema the caller says what it is for.
    pub fn usage(&self, of_bare: Use) -> Use {
        match self.setting {
            Some(setting) => setting.usage,
            None if self.choice.role == Role::Tool => Use::Tool,
            None => of_bare,
        }
    }
}
