//! Once values have been re-encoded, a union's branches must still differ, and defaults and examples need the new shape.

use hashbrown::HashSet;

use super::definitions::pointer_of;
use super::shape::{Mark, Reshaper, WRAPPER};
use super::{Mended, Obstacle, Rewriter};
use crate::providers::ChangeEffect::{Keeps, ReEncodes};
use crate::read::schemas::Holding;
use crate::text::json::{self, Kind};
use crate::text::tree::Json;

/// The keywords that show the model a value.
pub const SAMPLES: [&str; 3] = ["default", "examples", "example"];

/// Which meanings a string, or an array, can have under a schema.
#[derive(Clone, Copy, Default)]
struct Meanings {
    /// It may stand for another value: a string for its JSON, or an array of pairs for a map.
    is_encoded: bool,
    /// It may be an ordinary string or array.
    is_itself: bool,
}

impl<'a> Rewriter<'a> {
    pub(super) fn mark(&mut self, member: &mut Json, mark: Mark) {
        mark.put_on(member);
        self.has_new_shape = true;
    }

    /// Makes the object one that only holds a value of this schema.
    pub(super) fn hold_in(&mut self, object: &mut Json<'a>, mut value: Json<'a>) {
        self.mark(&mut value, Mark::Wrapper);
        object.set("properties", Json::object().with(WRAPPER, value));
        object.set("required", Json::array(vec![Json::string(WRAPPER)]));
        if self.target().is_strict() {
            object.set("additionalProperties", Json::boolean(false));
        }
    }

    /// In `str | dict`, the dictionary becomes a string too, and `"{}"` could then be either. So the branch that was
    /// re-encoded goes into an object. The same holds for a map's pairs beside a list.
    pub(super) fn tell_branches_apart(&mut self, root: &mut Json<'a>) {
        root.each_schema(&mut |schema| {
            let Some(union) = schema.get_mut("anyOf") else { return };
            for (mark, kind, other) in [(Mark::JsonText, Kind::String, "string"), (Mark::Pairs, Kind::Array, "list")] {
                let meanings: Vec<_> = union.items().iter().map(|branch| self.meanings(branch, mark, kind)).collect();
                if !meanings.iter().any(|branch| branch.is_itself) {
                    continue;
                }
                // A branch with both meanings is a union itself, and has its own turn.
                let branches = union.children.iter_mut().zip(meanings);
                for (branch, _) in branches.filter(|(_, own)| own.is_encoded && !own.is_itself) {
                    let message = format!("Put this in an object's \"{WRAPPER}\", to tell it from the {other} that may stand in its place.");
                    self.record_in(branch, ReEncodes, message);
                    let value = branch.replace(Json::of_type("object"));
                    self.hold_in(branch, value);
                }
            }
        });
    }

    fn meanings(&self, schema: &Json<'a>, mark: Mark, kind: Kind) -> Meanings {
        let (mut meanings, mut pending, mut followed) = (Meanings::default(), vec![schema], HashSet::new());
        while let Some(part) = pending.pop() {
            if let Some(pointer) = pointer_of(part).filter(|pointer| followed.insert(pointer.clone())) {
                pending.extend(self.definitions.get(&pointer));
            }
            pending.extend(part.list("anyOf").iter().chain(part.list("allOf")));
            // A listed word such as "auto" cannot be taken for JSON.
            let could_be_encoded =
                |value: &Json| value.is(kind) && (kind != Kind::String || json::read(&value.text).is_json());
            match part.literals() {
                _ if mark.is_on_type_of(part) => meanings.is_encoded |= part.has_type(kind),
                Some(values) => meanings.is_itself |= values.iter().any(could_be_encoded),
                None => meanings.is_itself |= part.has_type(kind),
            }
        }
        meanings
    }

    /// A default or an example in the old shape would mislead the model.
    pub(super) fn reshape_samples(&mut self, root: &mut Json<'a>) -> Mended {
        let (before, old_names) = (root.clone(), self.old_names.clone());
        let mut reshaper = Reshaper::new(&before, &old_names, self.room);
        self.reshape_samples_within(root, &before, &mut reshaper);
        self.room = reshaper.room.ok_or(Obstacle::TooLarge)?;
        Ok(())
    }

    /// `twin` is the same subschema in the copy that the reshaper reads.
    fn reshape_samples_within<'s>(
        &mut self,
        schema: &mut Json<'a>,
        twin: &'s Json<'a>,
        reshaper: &mut Reshaper<'s, 'a>,
    ) {
        for (member, before) in schema.children.iter_mut().zip(twin.members()) {
            if SAMPLES.contains(&&*member.name) && !Mark::Reshaped.is_on(member) {
                Mark::Reshaped.put_on(member);
                if member.name == "examples" {
                    member.children.iter_mut().for_each(|example| reshaper.reshape(twin, example));
                } else {
                    reshaper.reshape(twin, member);
                }
                if !member.equals(before) {
                    self.record_in(
                        twin,
                        Keeps,
                        format!("Wrote \"{}\" in the answer's new shape.", member.name),
                    );
                }
            }
            let twins = if before.holding() == Holding::One {
                std::slice::from_ref(before)
            } else {
                &before.children
            };
            for (inner, twin) in member.subschemas().iter_mut().zip(twins) {
                self.reshape_samples_within(inner, twin, reshaper);
            }
        }
    }
}
