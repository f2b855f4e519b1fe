//! Remedies for references. Once their targets are defined, each `$ref` is `#` or names a root definition.

use hashbrown::{HashMap, HashSet};

use super::definitions::{
    self, NewDefinitions, definition_pointer, definitions_of, point_at, pointer_of, pointers_in, repoint,
    without_headers,
};
use super::{Mended, Obstacle, Rewriter};
use crate::phrases::quoted;
use crate::providers::ChangeEffect::Keeps;
use crate::providers::inventory::DEFINITIONS;
use crate::schema::{Compiled, pointer};
use crate::text::json::{Kind, Paths, Value, ValueId};
use crate::text::tree::Json;

pub fn has_dynamic_reference(root: &mut Json) -> bool {
    let mut is_found = false;
    root.each_schema(&mut |schema| is_found |= schema.has_any(&["$dynamicRef", "$recursiveRef"]));
    is_found
}

/// The state of [`hoist_targets`].
struct Hoist<'a> {
    /// The targets that are still to be moved.
    pending: HashSet<ValueId>,
    pointers: HashMap<ValueId, String>,
    new: NewDefinitions<'a>,
}

impl<'a> Hoist<'a> {
    fn move_targets_within(&mut self, schema: &mut Json<'a>) {
        schema.each_subschema(&mut |subschema| {
            self.move_targets_within(subschema);
            if let Some(source) = subschema.source
                && self.pending.remove(&source.id())
            {
                self.pointers.insert(source.id(), self.new.move_out(subschema));
            }
        });
        // What is left of a definition that has moved is a reference that nothing uses.
        definitions::remove_definitions(schema, &|_, definition| definition.source.is_none());
    }
}

/// Moves or copies the targets into the root's definitions, and gives the pointer of each.
fn hoist_targets<'a>(
    root: &mut Json<'a>,
    original: Value<'a>,
    targets: Vec<Value<'a>>,
) -> HashMap<ValueId, String> {
    let defined = definitions_of(root).filter_map(|(pointer, schema)| Some((schema.source?.id(), pointer)));
    let pointers: HashMap<ValueId, String> = defined.chain([(original.id(), String::new())]).collect();
    let pending = targets.iter().map(|target| target.id()).filter(|id| !pointers.contains_key(id)).collect();
    let mut hoist = Hoist { pending, pointers, new: NewDefinitions::of(root) };
    hoist.move_targets_within(root);
    // Those that are left are in other documents, or where no subschema belongs, so they are copied.
    let mut paths = Paths::default();
    for target in targets {
        if hoist.pending.remove(&target.id()) {
            let mut copy = Json::read(target);
            hoist.move_targets_within(&mut copy);
            let key = paths.find(target.document().root(), target).keys().last();
            let pointer = hoist.new.add(&key.map(Value::to_text).unwrap_or_default(), without_headers(&copy));
            hoist.pointers.insert(target.id(), pointer);
        }
    }
    hoist.new.append_to(root);
    hoist.pointers
}

impl<'a> Rewriter<'a> {
    /// Makes the target of every reference a definition of the root. The compiled schema can resolve what a
    /// provider cannot: anchors, addresses and other documents.
    pub(super) fn define_targets(&mut self, root: &mut Json<'a>, compiled: &Compiled<'a>) {
        let links: Vec<(Value, Value)> = compiled.references().collect();
        let pointers = hoist_targets(root, self.original, links.iter().map(|&(_, target)| target).collect());
        let targets: HashMap<ValueId, ValueId> =
            links.iter().map(|(written, target)| (written.id(), target.id())).collect();
        root.each_schema(&mut |schema| {
            let written = schema.get("$ref").and_then(|reference| reference.source);
            let Some(pointer) = written.and_then(|written| pointers.get(targets.get(&written.id())?)) else {
                return;
            };
            if pointer_of(schema).as_ref() != Some(pointer) {
                let old = quoted(schema.text_of("$ref").unwrap_or_default().as_bytes());
                self.record_in(schema, Keeps, format!("What {old} pointed at is now at \"#{pointer}\"."));
                point_at(schema, pointer);
            }
        });
    }

    /// An address within a schema changes what the references below it mean.
    pub(super) fn remove_inner_addresses(&mut self, root: &mut Json<'a>) {
        root.each_subschema(&mut |subschema| {
            if pointers_in(subschema).is_empty() {
                return;
            }
            subschema.each_schema(&mut |schema| {
                let is_address = |member: &Json| {
                    ["$id", "id"].contains(&&*member.name)
                        && member.is(Kind::String)
                        && !member.text.starts_with('#')
                };
                if !schema.take_where(&is_address).is_empty() {
                    self.record_in(
                        schema,
                        Keeps,
                        "Removed this subschema's address, so that references start at the root.",
                    );
                }
            });
        });
    }

    pub(super) fn join_definitions(&mut self, root: &mut Json<'a>) {
        let Some(container) = root.remove("definitions") else { return };
        let mut new = NewDefinitions::of(root);
        let mut moves = HashMap::new();
        for definition in container.children {
            let name = definition.name.to_string();
            moves.insert(definition_pointer("definitions", &name), new.add(&name, definition));
        }
        new.append_to(root);
        repoint(root, &moves);
        self.record(Keeps, r#"Moved "definitions" into "$defs"."#);
    }

    pub(super) fn isolate_reference(&mut self, schema: &mut Json<'a>, is_recursive: bool) -> Mended {
        if schema.children.iter().any(|member| member.constrains() && member.name != "$ref") {
            return self.join_parts(schema, is_recursive);
        }
        let Some(reference) = schema.get_mut("$ref") else { return Ok(()) };
        let alone = Json::object().with("$ref", reference.clone());
        reference.replace(Json::array(vec![alone]));
        schema.rename("$ref", "anyOf");
        self.record(Keeps, r#"Put "$ref" in an "anyOf" of one branch, so that it stands alone."#);
        Ok(())
    }

    pub(super) fn copy_of_referent(&mut self, reference: &Json) -> Mended<Json<'a>> {
        let Some(definition) =
            pointer::of_reference(&reference.text).and_then(|pointer| self.definitions.get(&*pointer))
        else {
            let reference = quoted(reference.text.as_bytes());
            return Err(Obstacle::Because(format!(
                "Add the schema that {reference} names: nothing here defines it."
            )));
        };
        self.room = self.room.checked_sub(definition.weight()).ok_or(Obstacle::TooLarge)?;
        Ok(definition.clone())
    }

    /// Recursion is unrolled first, in rounds of its own.
    pub(super) fn inline_all(&mut self, root: &mut Json<'a>) -> Mended {
        let before = self.changes.len();
        self.unroll(root)?;
        if self.changes.len() > before { Ok(()) } else { self.inline_within(root) }
    }

    fn inline_within(&mut self, schema: &mut Json<'a>) -> Mended {
        for container in schema.take_where(&|member| DEFINITIONS.contains(&&*member.name)) {
            self.record_in(
                schema,
                Keeps,
                format!("Removed \"{}\": each reference is written out.", container.name),
            );
        }
        if let Some(reference) = schema.text_of("$ref") {
            self.record_in(schema, Keeps, format!("Wrote out {}.", quoted(reference.as_bytes())));
            self.expand(schema)?;
        }
        let mut outcome = Ok(());
        schema.each_subschema(&mut |subschema| {
            if outcome.is_ok() {
                outcome = self.nested(&mut |rewriter| rewriter.inline_within(subschema));
            }
        });
        outcome
    }
}
