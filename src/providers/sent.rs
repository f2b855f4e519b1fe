//! The schemas of a paste, as a provider would get them.

use super::hits::Hit;
use super::setting::CallSetting;
use crate::read::schemas::target::{Target, Use};
use crate::read::schemas::{Choice, PastedSchema, Placement, Role};
use crate::text::excerpt::Origin;
use crate::text::json::{Kind, Range, Value};
use crate::text::tree::Json;

pub struct Sent<'a> {
    pub pasted: &'a PastedSchema,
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
    pub placement: &'a Placement,
    /// The schema is written as a string that holds JSON.
    pub is_string: bool,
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

    /// All that a model is given: those schemas, and the tools that have none.
    pub fn whole(pasted: &'a PastedSchema) -> Vec<Sent<'a>> {
        let mut whole = Sent::all(pasted, None);
        whole.extend(Sent::tools_without_schemas(pasted));
        whole
    }

    pub fn new(pasted: &'a PastedSchema, index: usize) -> Self {
        let (choice, (schema, origin)) = (&pasted.choices[index], pasted.sent(index));
        let setting = choice.delivery().map(CallSetting::as_delivered);
        let name = pasted.declared_name(index);
        Sent { pasted, index, choice, tree: Json::read(schema), origin, setting, name }
    }

    /// The listed tools that have no schema. Their names are judged like those of the other tools.
    fn tools_without_schemas(pasted: &'a PastedSchema) -> Vec<Sent<'a>> {
        let tools = || pasted.choices.iter().enumerate().filter(|(_, choice)| choice.role == Role::Tool);
        let setting = tools().find_map(|(_, choice)| choice.delivery()).map(CallSetting::as_delivered);
        let bare = tools().filter(|(_, choice)| choice.is_stand_in);
        bare.map(|(index, _)| Sent { setting, ..Sent::new(pasted, index) }).collect()
    }

    /// Nothing for a bare schema.
    pub fn declaration(&self) -> Option<Declaration<'a>> {
        Some(Declaration {
            name: self.name.filter(|_| self.choice.role != Role::Output).and_then(|(name, _)| name.as_str()),
            placement: self.choice.placement.as_ref()?,
            is_string: self.pasted.written(self.index).0.is(Kind::String),
        })
    }

    /// Its label, if the paste has other schemas to tell it from.
    pub fn label(&self) -> Option<String> {
        (self.choice.is_stand_in || self.pasted.labels().nth(1).is_some()).then(|| self.choice.label.clone())
    }

    /// What to underline for a hit in this schema, in the pasted text.
    pub fn range_of(&self, hit: &Hit) -> Range {
        let name = self.range_of_name().filter(|_| hit.rule.is_about_declarations());
        name.unwrap_or_else(|| self.origin.locate(hit.range()))
    }

    pub fn range_of_name(&self) -> Option<Range> {
        self.name.map(|(name, origin)| origin.locate(name.range()))
    }

    /// As if it were sent to this target. If its request goes there already, the request's model and endpoint count.
    pub fn setting_for(&self, target: Target, usage_of_bare: Use) -> CallSetting<'a> {
        let own = self.setting.filter(|own| own.target == target && !own.is_approximate);
        own.unwrap_or(CallSetting::bare(target, self.usage(usage_of_bare)))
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
