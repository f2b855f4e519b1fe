//! Maps an answer to a rewritten schema back to the shape of the original.

use hashbrown::HashSet;

use super::{Guide, Mark, ONE_KEY, Side, WRAPPER, schema_of_child, wrapper_of};
use crate::phrases::quoted;
use crate::providers::rewrite::one::Rewritten;
use crate::text::json::{self, Kind, Range, Value};
use crate::text::tree::{Json, layout};

/// An answer in the original's shape.
#[derive(Default)]
pub struct Restored {
    pub text: String,
    /// What was done, and where in the answer as it came.
    pub edits: Vec<(String, Range)>,
    /// Why a value could not be mapped back, and the child indexes that lead to it in `text`. It is left as it came.
    pub faults: Vec<(String, Vec<usize>)>,
    /// The steps ran out, so the answer is left as it came. That is the one fault.
    pub is_past_limit: bool,
}

/// Whether the answer has the types, keys and listed values that the rewritten schema asks for.
pub fn has_shape(rewritten: &Rewritten, answer: Value, steps: u64) -> bool {
    let mut guide = guide_for(rewritten, steps);
    guide.distance(&rewritten.tree, &Json::read(answer)) < ONE_KEY && guide.steps.is_some()
}

/// A value that is in the original's shape already stays as it is.
pub fn restore(rewritten: &Rewritten, answer: Value, steps: u64) -> Restored {
    let mut value = Json::read(answer);
    let mut restorer =
        Restorer { guide: guide_for(rewritten, steps), route: Vec::new(), restored: Restored::default() };
    restorer.restore(&rewritten.tree, &mut value);
    let is_past_limit = restorer.guide.steps.is_none();
    let fault = if is_past_limit {
        "Mapping this answer back takes more steps than the limit for input of this size."
    } else if answer.document().repeated_keys().next().is_some() && !restorer.restored.edits.is_empty() {
        // The tree has only the last value of a repeated key, so printing it would lose the others.
        "An object in this answer repeats a key, so mapping it back would lose a value."
    } else {
        return Restored { text: layout::print(&value, answer).into_text(), ..restorer.restored };
    };
    Restored {
        text: answer.source().into(),
        edits: Vec::new(),
        faults: vec![(fault.into(), Vec::new())],
        is_past_limit,
    }
}

fn guide_for<'s, 'a>(rewritten: &'s Rewritten<'a>, steps: u64) -> Guide<'s, 'a> {
    Guide::new(&rewritten.tree, &rewritten.old_names, Side::Rewritten, steps)
}

struct Restorer<'s, 'a> {
    guide: Guide<'s, 'a>,
    /// The child indexes that lead to the current value.
    route: Vec<usize>,
    restored: Restored,
}

impl<'s, 'a> Restorer<'s, 'a> {
    fn restore(&mut self, schema: &'s Json<'a>, value: &mut Json) {
        if !value.is_container() && !value.is(Kind::String) {
            return;
        }
        let parts = self.guide.parts(schema, value);
        let marked = |mark: Mark| parts.iter().find(|part| mark.is_on_type_of(part));
        let outcome = match (value.kind, marked(Mark::Pairs), parts.iter().find_map(|part| wrapper_of(part)))
        {
            (Kind::String, ..) if marked(Mark::JsonText).is_some() => self.parse(value),
            (Kind::Array, Some(list), _) => self.join_pairs(list, value),
            (Kind::Object, _, Some(wrapper)) => self.unwrap(wrapper, value),
            _ => parts.iter().try_for_each(|part| self.restore_children(part, value)),
        };
        if let Err(fault) = outcome {
            self.restored.faults.push((fault, self.route.clone()));
        }
    }

    fn restore_child(&mut self, schema: &'s Json<'a>, child: &mut Json, index: usize) {
        self.route.push(index);
        self.restore(schema, child);
        self.route.pop();
    }

    fn tell(&mut self, message: impl Into<String>, value: &Json) {
        self.restored.edits.push((message.into(), value.place.clone().unwrap_or_default()));
    }

    fn parse(&mut self, string: &mut Json) -> Result<(), String> {
        // A lone surrogate would not survive being written out.
        let is_unicode = string.source.is_none_or(|source| source.as_str().is_some());
        if !is_unicode || !json::read(&string.text).is_json() {
            return Err(format!(
                "This string should hold JSON, but {} is not JSON.",
                quoted(string.text.as_bytes())
            ));
        }
        self.tell("Read the JSON in this string.", string);
        string.replace(Json::verbatim(string.text.trim_ascii()));
        Ok(())
    }

    fn join_pairs(&mut self, schema: &'s Json<'a>, list: &mut Json) -> Result<(), String> {
        let mut keys = HashSet::new();
        for pair in &list.children {
            let key = pair.text_of("key").filter(|_| pair.has("value") && pair.children.len() == 2);
            let key = key.ok_or(r#"This list stands for an object, so each item must have a string "key", a "value" and nothing else."#)?;
            if !keys.insert(key) {
                let key = quoted(key.as_bytes());
                return Err(format!(
                    "The key {key} is in this list of pairs more than once, and an object can keep only one of its values."
                ));
            }
        }
        drop(keys);
        self.tell("Made an object of this list of pairs.", list);
        let (mut object, inner) = (Json::object(), self.guide.schema_of_values(schema));
        for mut pair in std::mem::take(&mut list.children) {
            let (Some(key), Some(mut value)) = (pair.remove("key"), pair.remove("value")) else { continue };
            if let Some(inner) = inner {
                self.restore_child(inner, &mut value, object.children.len());
            }
            // Only the key's source can spell a lone surrogate.
            let spelling = key.source.filter(|source| source.as_str().is_none());
            object.children.push(Json { name: key.text, key: spelling, separator: None, ..value });
        }
        list.replace(object);
        Ok(())
    }

    fn unwrap(&mut self, wrapper: &'s Json<'a>, object: &mut Json) -> Result<(), String> {
        if object.has(WRAPPER) && object.children.len() > 1 {
            return Err(format!(
                "This object only wraps a value, so it may have \"{WRAPPER}\" and nothing else."
            ));
        }
        if let Some(mut inner) = object.remove(WRAPPER) {
            self.tell(format!("Took the value out of \"{WRAPPER}\"."), object);
            self.restore(wrapper, &mut inner);
            object.replace(inner);
        }
        Ok(())
    }

    fn restore_children(&mut self, schema: &'s Json<'a>, value: &mut Json) -> Result<(), String> {
        let properties = self.guide.properties(schema);
        self.guide.spend(properties.len());
        let is_absent = |member: &Json| {
            member.is(Kind::Null)
                && properties.get(&*member.name).is_some_and(|own| Mark::NullIsAbsent.is_on(own))
        };
        let renamed = properties.values().filter(|property| Mark::Renamed.is_on(property));
        for (new, old) in renamed.map(|property| (&property.name, self.guide.old_name(property))) {
            if value.has(new) && value.has(old) {
                return Err(format!(
                    "This object has both \"{new}\" and {}, which are the same argument.",
                    quoted(old.as_bytes())
                ));
            }
        }
        if value.is(Kind::Object) {
            for member in value.take_where(&is_absent) {
                self.tell(
                    format!("Removed {}: null stood for its absence.", quoted(member.name.as_bytes())),
                    &member,
                );
            }
        }
        for index in 0..value.children.len() {
            let Some(inner) = schema_of_child(schema, &properties, value, index) else { continue };
            let child = &mut value.children[index];
            if Mark::Renamed.is_on(inner) {
                let name = self.guide.old_name(inner);
                self.tell(
                    format!("Gave \"{}\" its name {} back.", child.name, quoted(name.as_bytes())),
                    child,
                );
                child.name = name.to_owned().into();
            }
            self.restore_child(inner, child, index);
        }
        Ok(())
    }
}
