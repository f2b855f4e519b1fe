//! The schemas of a paste, as a provider would get them.

use super::hits::Hit;
use super::setting::CallSetting;
use crate::read::schemas::target::Use;
use crate::read::schemas::{Choice, PastedSchema, Role};
use crate::text::excerpt::Origin;
use crate::text::json::{Range, Value};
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
    /// The name of its tool or format, where that stands.
    pub name: Option<(Value<'a>, &'a Origin)>,
}

/// What the tool or format around a schema says of itself.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    /// Absent for the schema of a tool's result, so that a name is judged once.
    pub name: Option<&'a str>,
    pub has_namesake: bool,
    pub lacks_input_schema: bool,
    pub has_misshapen_output: bool,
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
        Sent { index, choice, tree: Json::read(schema), origin, setting, name: pasted.declared_name(index) }
    }

    /// The listed tools that have no schema. Their names are judged like those of the other tools.
    pub fn tools_without_schemas(pasted: &'a PastedSchema) -> Vec<Sent<'a>> {
        let tools = || pasted.choices.iter().enumerate().filter(|(_, choice)| choice.role == Role::Tool);
        let setting = tools().find_map(|(_, choice)| choice.delivery()).map(CallSetting::as_delivered);
        let bare = tools().filter(|(_, choice)| choice.is_stand_in);
        bare.map(|(index, _)| Sent { setting, ..Sent::new(pasted, index) }).collect()
    }

    pub fn declaration(&self) -> Declaration<'a> {
        let placement = self.choice.placement.as_ref();
        Declaration {
            name: self.name.filter(|_| self.choice.role != Role::Output).and_then(|(name, _)| name.as_str()),
            has_namesake: placement.is_some_and(|placement| placement.has_namesake),
            lacks_input_schema: placement.is_some_and(|placement| placement.lacks_input_schema),
            has_misshapen_output: placement.is_some_and(|placement| placement.has_misshapen_output),
        }
    }

    /// What to underline for a hit in this schema, in the pasted text.
    pub fn range_of(&self, hit: &Hit) -> Range {
        let name = self.range_of_name().filter(|_| hit.rule.is_about_declarations());
        name.unwrap_or_else(|| self.origin.locate(hit.range()))
    }

    pub fn range_of_name(&self) -> Option<Range> {
        self.name.map(|(name, origin)| origin.locate(name.range()))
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
