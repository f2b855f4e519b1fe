//! Gives a value of the original schema, such as a default, the shape that the rewritten schema asks for.

use super::{Guide, Mark, OldNames, Side, WRAPPER, schema_of_child, wrapper_of};
use crate::limits;
use crate::text::json::Kind;
use crate::text::tree::Json;

pub struct Reshaper<'s, 'a> {
    guide: Guide<'s, 'a>,
    /// Bytes that may still be added for absent properties. Nothing once they are spent.
    pub room: Option<usize>,
    /// Within a default that stands in for an absent property, no other does: a recursive one would never end.
    is_in_default: bool,
}

impl<'s, 'a> Reshaper<'s, 'a> {
    pub fn new(root: &'s Json<'a>, old_names: &'s OldNames, room: usize) -> Self {
        Reshaper {
            guide: Guide::new(root, old_names, Side::Original, limits::step_budget(root.weight())),
            room: Some(room),
            is_in_default: false,
        }
    }

    pub fn reshape(&mut self, schema: &'s Json<'a>, value: &mut Json<'a>) {
        let parts = self.guide.parts(schema, value);
        self.room = self.guide.steps.and(self.room);
        let marked = |mark: Mark| parts.iter().find(|part| mark.is_on_type_of(part));
        if let Some(wrapper) = parts.iter().find_map(|part| wrapper_of(part)) {
            self.reshape(wrapper, value);
            let inner = value.replace(Json::object());
            value.push(WRAPPER, inner);
        } else if let Some(string) = marked(Mark::JsonText) {
            if !(value.is(Kind::Null) && string.has_type(Kind::Null)) {
                value.replace(Json::string(&value.to_json()));
            }
        } else if let Some(list) = marked(Mark::Pairs).filter(|_| value.is(Kind::Object)) {
            self.split_into_pairs(list, value);
        } else {
            parts.iter().for_each(|part| self.reshape_children(part, value));
        }
    }

    fn split_into_pairs(&mut self, list: &'s Json<'a>, object: &mut Json<'a>) {
        let inner = self.guide.schema_of_values(list);
        let mut pairs = Vec::new();
        for mut member in std::mem::take(&mut object.children) {
            if let Some(inner) = inner {
                self.reshape(inner, &mut member);
            }
            pairs.push(Json::object().with("key", Json::string(&member.name)).with("value", member));
        }
        object.replace(Json::array(pairs));
    }

    fn reshape_children(&mut self, schema: &'s Json<'a>, value: &mut Json<'a>) {
        let properties = self.guide.properties(schema);
        for index in 0..value.children.len() {
            let Some(inner) = schema_of_child(schema, &properties, value, index) else { continue };
            let child = &mut value.children[index];
            self.reshape(inner, child);
            if Mark::Renamed.is_on(inner) {
                child.name = inner.name.clone();
            }
        }
        if !value.is(Kind::Object) {
            return;
        }
        let present = value.positions();
        for property in schema.list("properties") {
            if Mark::WasOptional.is_on(property)
                && !present.contains_key(&*property.name)
                && let Some(stand_in) = self.stand_in_for(property)
            {
                self.room = self.room.and_then(|room| room.checked_sub(stand_in.weight()));
                value.push(&property.name, stand_in);
            }
        }
    }

    /// What a model would write for a property that it may no longer leave out.
    fn stand_in_for(&mut self, property: &'s Json<'a>) -> Option<Json<'a>> {
        self.room?;
        let Some(default) = property.get("default").filter(|default| !default.is(Kind::Null)) else {
            let allows_null = self.guide.distance(property, &Json::null()) == 0;
            return allows_null.then(Json::null);
        };
        let mut default = default.clone();
        if default.is_container() && self.is_in_default {
            return None;
        }
        let was_in_default = std::mem::replace(&mut self.is_in_default, true);
        self.reshape(property, &mut default);
        self.is_in_default = was_in_default;
        Some(default)
    }
}
