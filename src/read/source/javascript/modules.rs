//! The pasted code, and the supplied files that it imports.

use hashbrown::{HashMap, HashSet};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_span::Span;

use super::Place;
use super::outline::{Outline, Source, TypeDeclaration};
use super::parse::{TOO_DEEP, parse};

use crate::read::source::{Files, Input, Unparsed};
use crate::schema::Unreadable;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ModuleId(usize);

/// The pasted code.
pub const MAIN: ModuleId = ModuleId(0);

pub struct Module<'a> {
    pub program: &'a Program<'a>,
    pub outline: Outline<'a>,
    /// An interface may be declared in several parts.
    pub types: HashMap<&'a str, Vec<TypeDeclaration<'a>>>,
    /// Names that namespaces declare more than once. Only the declaration outside them is read.
    pub shadowed: HashSet<&'a str>,
    /// The length of what `parse` put before the code.
    shift: u32,
    /// For a supplied file, the import in the pasted code that first led to it.
    import: Option<Place>,
}

pub struct Modules<'a> {
    allocator: &'a Allocator,
    files: Files<'a>,
    loaded: Vec<Module<'a>>,
    /// By the file's name. Nothing for one that does not parse.
    by_name: HashMap<&'a str, Option<ModuleId>>,
}

/// How many files are searched for a name through `export * from`.
const MOST_EXPORTERS: usize = 100;

impl<'a> Module<'a> {
    fn read(allocator: &'a Allocator, code: &str, import: Option<Place>) -> Result<Self, Unparsed> {
        let parsed = parse(allocator, code)?;
        let outline = Outline::of(parsed.program).ok_or(TOO_DEEP)?;
        let mut types: HashMap<_, Vec<_>> = HashMap::new();
        for &declaration in &outline.types {
            types.entry(declaration.id().name.as_str()).or_default().push(declaration);
        }
        let namespace = |declaration: &TypeDeclaration| outline.namespaces.get(&declaration.span().start);
        let mut shadowed = HashSet::new();
        types.retain(|&name, parts| {
            if parts.iter().any(|part| namespace(part) != namespace(&parts[0])) {
                shadowed.insert(name);
                parts.retain(|part| namespace(part).is_none());
            }
            !parts.is_empty()
        });
        Ok(Module { program: parsed.program, outline, types, shadowed, shift: parsed.shift, import })
    }

    pub fn place(&self, span: Span) -> Place {
        let own = Place::new(span.start.saturating_sub(self.shift), span.end.saturating_sub(self.shift));
        self.import.unwrap_or(own)
    }

    pub fn code(&self, span: Span) -> &'a str {
        span.source_text(self.program.source_text)
    }

    pub fn has_type_in(&self, namespace: &str, name: &str) -> bool {
        let declared =
            self.types.get(name).and_then(|parts| self.outline.namespaces.get(&parts[0].span().start));
        declared == Some(&namespace)
    }

    /// The path and the name that a name at the top of the file is imported from.
    pub fn import_of(&self, name: &str) -> Option<(&'a str, Option<&'a str>)> {
        match self.outline.bindings[self.outline.find_at_top(name)?].source {
            Source::Import { path, name } => Some((path, name)),
            _ => None,
        }
    }
}

impl<'a> Modules<'a> {
    pub fn read(allocator: &'a Allocator, input: &Input<'a>) -> Result<Self, Unreadable> {
        let main =
            Module::read(allocator, input.code, None).map_err(|unparsed| input.unreadable(unparsed))?;
        Ok(Modules { allocator, files: input.files, loaded: vec![main], by_name: HashMap::new() })
    }

    pub fn get(&self, id: ModuleId) -> &Module<'a> {
        &self.loaded[id.0]
    }

    /// The supplied file for an import's path, if there is one and it parses.
    pub fn load(&mut self, path: &str, import: Place) -> Option<ModuleId> {
        let (name, code) = self.files.find(path.trim_start_matches(['@', '~', '#']))?;
        *self.by_name.entry(name).or_insert_with(|| {
            self.loaded.push(Module::read(self.allocator, code, Some(import)).ok()?);
            Some(ModuleId(self.loaded.len() - 1))
        })
    }

    /// The file that declares or imports what this one exports under a name, and its name there.
    pub fn exporter(&mut self, id: ModuleId, name: &'a str) -> Option<(ModuleId, &'a str)> {
        let mut pending = vec![id];
        for _ in 0..MOST_EXPORTERS {
            let id = pending.pop()?;
            let module = self.get(id);
            let local = module.outline.renamed_exports.get(name).copied().unwrap_or(name);
            if module.outline.find_at_top(local).is_some() || module.types.contains_key(local) {
                return Some((id, local));
            }
            let import = module.import?;
            for path in module.outline.exported_modules.clone() {
                pending.extend(self.load(path, import));
            }
        }
        None
    }
}
