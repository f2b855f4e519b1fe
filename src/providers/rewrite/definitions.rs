//! The root's definitions, and references to them by JSON Pointer. The root's own pointer is empty.

use hashbrown::{HashMap, HashSet};

use crate::providers::inventory::DEFINITIONS;
use crate::providers::loops;
use crate::read::schemas::names::FreeNames;
use crate::schema::pointer;
use crate::text::json::{Kind, pointer_name, pointer_segment};
use crate::text::tree::Json;

/// What belongs to a document, and not to the schema at its root.
pub const HEADERS: [&str; 5] = ["$schema", "$id", "id", "$defs", "definitions"];

/// Where the schema's `$ref` points.
pub fn pointer_of(schema: &Json) -> Option<String> {
    pointer::of_reference(schema.text_of("$ref")?).map(String::from)
}

pub fn point_at(schema: &mut Json, pointer: &str) {
    schema.set("$ref", reference(pointer));
}

pub fn reference_to<'a>(pointer: &str) -> Json<'a> {
    Json::object().with("$ref", reference(pointer))
}

fn reference<'a>(pointer: &str) -> Json<'a> {
    Json::string(&format!("#{}", pointer.replace('%', "%25").replace('#', "%23")))
}

pub fn definition_pointer(container: &str, name: &str) -> String {
    format!("/{container}/{}", pointer_segment(name))
}

/// The name of the definition that has this pointer.
pub fn name_at(pointer: &str) -> String {
    pointer_name(pointer.rsplit('/').next().unwrap_or_default()).to_string()
}

/// Gives new definitions names of their own, and adds them to the root.
pub struct NewDefinitions<'a> {
    container: &'static str,
    names: FreeNames,
    added: Vec<(String, Json<'a>)>,
}

impl<'a> NewDefinitions<'a> {
    pub fn of(root: &Json) -> Self {
        let container = if root.has("definitions") && !root.has("$defs") { "definitions" } else { "$defs" };
        let names =
            FreeNames::new(root.list(container).iter().map(|definition| &*definition.name), usize::MAX);
        NewDefinitions { container, names, added: Vec::new() }
    }

    /// The pointer of a new definition, with a free name like this one.
    pub fn reserve(&mut self, wanted: &str) -> String {
        let plain = wanted.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let name = self.names.claim(if plain.is_empty() { "schema" } else { &plain });
        definition_pointer(self.container, &name)
    }

    pub fn fill(&mut self, pointer: &str, schema: Json<'a>) {
        self.added.push((name_at(pointer), schema));
    }

    /// Gives the new definition's pointer.
    pub fn add(&mut self, wanted: &str, schema: Json<'a>) -> String {
        let pointer = self.reserve(wanted);
        self.fill(&pointer, schema);
        pointer
    }

    /// Leaves a reference in the subschema's place.
    pub fn move_out(&mut self, schema: &mut Json<'a>) -> String {
        let pointer = self.reserve(&schema.name);
        self.fill(&pointer, schema.replace(reference_to(&pointer)));
        pointer
    }

    pub fn append_to(self, root: &mut Json<'a>) {
        if self.added.is_empty() {
            return;
        }
        let container = root.get_or_add(self.container, Json::object());
        if !container.is(Kind::Object) {
            container.replace(Json::object());
        }
        for (name, schema) in self.added {
            container.push(&name, schema);
        }
    }
}

pub fn without_headers<'a>(root: &Json<'a>) -> Json<'a> {
    let mut body = root.clone();
    body.take_where(&|member| HEADERS.contains(&&*member.name));
    body
}

/// The root's definitions, each with its pointer.
pub fn definitions_of<'j, 'a>(root: &'j Json<'a>) -> impl Iterator<Item = (String, &'j Json<'a>)> {
    DEFINITIONS.into_iter().flat_map(|container| {
        root.list(container).iter().map(move |schema| (definition_pointer(container, &schema.name), schema))
    })
}

pub fn definitions_by_pointer<'a>(root: &Json<'a>) -> HashMap<String, Json<'a>> {
    let copies = definitions_of(root).map(|(pointer, schema)| (pointer, schema.clone()));
    copies.chain([(String::new(), without_headers(root))]).collect()
}

/// Puts each schema in the place of the definition that has its pointer.
pub fn replace_definitions<'a>(root: &mut Json<'a>, mut by_pointer: HashMap<String, Json<'a>>) {
    for name in DEFINITIONS {
        let Some(container) = root.get_mut(name) else { continue };
        for definition in &mut container.children {
            if let Some(new) = by_pointer.remove(&definition_pointer(name, &definition.name)) {
                definition.replace(new);
            }
        }
    }
}

/// Updates the references after a move. `moves` has each new pointer under the old one.
pub fn repoint(root: &mut Json, moves: &HashMap<String, String>) {
    root.each_schema(&mut |schema| {
        if let Some(new) = pointer_of(schema).and_then(|old| moves.get(&old)) {
            point_at(schema, new);
        }
    });
}

/// Where the references within a schema point.
pub fn pointers_in(schema: &mut Json) -> Vec<String> {
    let mut pointers = Vec::new();
    schema.each_schema(&mut |inner| pointers.extend(pointer_of(inner)));
    pointers
}

/// The pointers of the definitions that neither the root nor one of `kept` leads to.
pub fn unused_definitions(root: &mut Json, kept: &[String]) -> Vec<String> {
    let mut unreached: HashMap<String, Vec<String>> = HashMap::new();
    let mut pending = kept.to_vec();
    pending.extend(pointer_of(root));
    for member in &mut root.children {
        let keyword = member.name.clone();
        for subschema in member.subschemas() {
            if DEFINITIONS.contains(&&*keyword) {
                unreached.insert(definition_pointer(&keyword, &subschema.name), pointers_in(subschema));
            } else {
                pending.extend(pointers_in(subschema));
            }
        }
    }
    loops::reached(pending, &mut unreached);
    unreached.into_keys().collect()
}

/// Removes the definitions that inlining has left unused. Those that the author left so stay.
pub fn remove_orphans(root: &mut Json, unused_by_author: &[String]) {
    let orphans: HashSet<String> = unused_definitions(root, unused_by_author).into_iter().collect();
    remove_definitions(root, &|container, schema| {
        orphans.contains(&definition_pointer(container, &schema.name))
    });
}

/// Removes the definitions that pass a test, and a container that this leaves empty.
pub fn remove_definitions(schema: &mut Json, is_unwanted: &dyn Fn(&str, &Json) -> bool) {
    for name in DEFINITIONS {
        let Some(container) = schema.get_mut(name) else { continue };
        let removed = container.take_where(&|definition| is_unwanted(name, definition));
        if container.children.is_empty() && !removed.is_empty() {
            schema.remove(name);
        }
    }
}
