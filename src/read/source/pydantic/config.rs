//! A class's configuration: `model_config`, `class Config`, and keywords as in `class Order(BaseModel, strict=True)`.

use std::rc::Rc;

use super::metadata::named_entries;
use super::model::Model;
use super::names::Meaning;
use super::syntax::{Argument, Class, Expr, Form, Member, MemberForm, NamespaceId};
use super::types::Setting;
use super::vocabulary::{self, ALIAS_GENERATORS, CONFIG, HARMLESS_CONFIG};
use super::{Reader, not_known};
use crate::read::source::{Reach, Unread};
use crate::text::tree::Json;

impl Reader<'_> {
    /// With a `class Config`.
    pub fn configure_by_class(&mut self, model: &mut Model, config: &Class) {
        let bases = config.arguments.iter();
        model.unread.extend(bases.map(|base| not_known(&base.value.label(), Reach::MayConvert, &base.range)));
        for Member { name, range, form } in &config.members {
            let value = match form {
                MemberForm::Assigned(value) | MemberForm::Annotated { value: Some(value), .. } => {
                    value.clone()
                }
                _ => Rc::new(Expr { form: Form::Name(name.clone()), range: range.clone() }),
            };
            let entry = Argument { name: name.clone(), value, range: range.clone() };
            self.configure(model, &entry, config.namespace);
        }
    }

    /// With a `ConfigDict(…)`, a dict, or the name of one.
    pub fn configure_all(&mut self, model: &mut Model, config: &Expr, namespace: NamespaceId) {
        if let Err(circle) = self.enter(config) {
            return model.add_unknown(circle);
        }
        model.has_config = true;
        match (named_entries(config), self.meaning(config, namespace)) {
            (Some(entries), _) => entries.iter().for_each(|entry| self.configure(model, entry, namespace)),
            (None, Meaning::Value(shared, namespace)) => self.configure_all(model, &shared, namespace),
            (None, meaning) => model.add_unknown(self.why_unread(config, &meaning)),
        }
        self.leave();
    }

    pub fn configure(&mut self, model: &mut Model, entry: &Argument, namespace: NamespaceId) {
        // These two say what a `TypedDict` does with other keys, and leave the rest to the model around it.
        let extra = match (&*entry.name, &entry.value.form) {
            ("extra_items", _) if entry.value.last_name() == "Any" => Some("allow"),
            ("closed", Form::Boolean(true)) => Some("forbid"),
            _ => None,
        };
        if let Some(extra) = extra {
            let value = Json { place: Some(entry.range.clone()), ..Json::string(extra) };
            return model.config.push(Setting { name: "extra", value, is_late: false });
        }
        model.has_config = true;
        let Some(&(name, reach)) = vocabulary::find(CONFIG, &entry.name) else {
            match &*entry.name {
                "" | "**" => self.configure_all(model, &entry.value, namespace),
                name if vocabulary::is_among(HARMLESS_CONFIG, name) => {}
                name => model.add_unknown(not_known(name, Reach::MayConvert, &entry.range)),
            }
            return;
        };
        let value =
            match vocabulary::find(ALIAS_GENERATORS, self.meaning(&entry.value, namespace).library_name()) {
                Some((generator, _)) => Ok(Json::string(generator)),
                None => self.value(&entry.value, namespace),
            };
        match value {
            Ok(value) => model.config.push(Setting {
                name,
                value: Json { place: Some(entry.range.clone()), ..value },
                is_late: false,
            }),
            Err(unread) => model.unread.push(Unread { reach, ..unread }),
        }
    }
}
