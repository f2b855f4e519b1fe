//! What a name stands for: something in the code, in a supplied file, or in a library.

use super::syntax::{Binding, ClassId, Expr, Form, NamespaceId, Node};
use super::{Reader, parse, unread, vocabulary};
use crate::limits;
use crate::read::source::Unread;
use crate::text::json::Range;

pub enum Meaning {
    Class(ClassId),
    /// A constant or an alias, and where its own names are looked up.
    Value(Node, NamespaceId),
    /// A name from Python, Pydantic or their like, to look up in `vocabulary`. A name that the code neither defines nor
    /// imports is taken for one, since people often copy a class without its imports.
    Library(String),
    /// A module, or something in one that was not supplied. `file` is where `from … import` says that it is.
    Imported {
        path: String,
        file: Option<String>,
    },
    /// Only running the code would tell.
    Computed,
    /// A field of the class that the name is used in.
    Field,
}

impl Meaning {
    /// Empty for anything else.
    pub fn library_name(&self) -> &str {
        if let Meaning::Library(name) = self { name } else { "" }
    }
}

impl Reader<'_> {
    /// For a name or a dotted name. A name that only stands for another is followed.
    pub fn meaning(&mut self, expr: &Expr, namespace: NamespaceId) -> Meaning {
        self.meaning_within(expr, namespace, limits::SOURCE_NESTING)
    }

    /// `hops` bounds the names and imports that are followed, which may go round in a circle.
    fn meaning_within(&mut self, expr: &Expr, namespace: NamespaceId, hops: usize) -> Meaning {
        match &expr.form {
            _ if hops == 0 || !self.spend(1) => Meaning::Computed,
            Form::Name(name) => {
                self.look_up(name, namespace, hops - 1).unwrap_or_else(|| Meaning::Library(name.clone()))
            }
            Form::Attribute(owner, name) => match self.meaning_within(owner, namespace, hops - 1) {
                Meaning::Class(class) => {
                    let body = self.program.classes[class].namespace;
                    self.own_name(name, body, hops - 1).unwrap_or(Meaning::Computed)
                }
                Meaning::Imported { path, file } => self.in_module(&path, name, file, &expr.range, hops - 1),
                // A module that is used without its import. After `from datetime import datetime`, that name is no module.
                Meaning::Library(module)
                    if vocabulary::is_library(&module)
                        && self.look_up(owner.last_name(), namespace, hops - 1).is_none() =>
                {
                    self.in_module(&module, name, None, &expr.range, hops - 1)
                }
                _ => Meaning::Computed,
            },
            _ => Meaning::Computed,
        }
    }

    fn look_up(&mut self, name: &str, namespace: NamespaceId, hops: usize) -> Option<Meaning> {
        let found = self.own_name(name, namespace, hops);
        found.or_else(|| self.look_up(name, self.program.namespaces[namespace].parent?, hops))
    }

    fn own_name(&mut self, name: &str, namespace: NamespaceId, hops: usize) -> Option<Meaning> {
        let hops = hops.checked_sub(1).filter(|_| self.spend(1))?;
        let Some(binding) = self.program.namespaces[namespace].names.get(name).cloned() else {
            let modules = self.program.namespaces[namespace].star_imports.clone();
            return modules.iter().find_map(|(module, site)| {
                let module = self.supplied_module(module, site)?;
                self.own_name(name, module, hops)
            });
        };
        Some(match binding {
            Binding::Class(class) => Meaning::Class(class),
            Binding::Value(value) if value.last_name().is_empty() => Meaning::Value(value, namespace),
            Binding::Value(value) => match self.meaning_within(&value, namespace, hops) {
                // It may be a member of an enum, which only `values` can work out.
                Meaning::Computed | Meaning::Value(..) => Meaning::Value(value, namespace),
                meaning => meaning,
            },
            Binding::Import { module, name: None, .. } => Meaning::Imported { path: module, file: None },
            Binding::Import { module, name: Some(name), range } => {
                let file = Some(file_of(&module)).filter(|_| module != ".");
                self.in_module(&module, &name, file, &range, hops)
            }
            Binding::Computed => Meaning::Computed,
            Binding::Field => Meaning::Field,
        })
    }

    fn in_module(
        &mut self,
        module: &str,
        name: &str,
        file: Option<String>,
        site: &Range,
        hops: usize,
    ) -> Meaning {
        let path = format!("{}.{name}", module.trim_end_matches('.'));
        if path == "pydantic.dataclasses.dataclass" {
            return Meaning::Library("pydantic.dataclass".into());
        }
        if vocabulary::is_library(module) && !vocabulary::is_library(&path) {
            return Meaning::Library(name.into());
        }
        let found = self.supplied_module(module, site).and_then(|module| self.own_name(name, module, hops));
        found.unwrap_or(Meaning::Imported { path, file })
    }

    fn supplied_module(&mut self, module: &str, site: &Range) -> Option<NamespaceId> {
        let (name, code) = self.files.find(&file_of(module)).filter(|_| !vocabulary::is_library(module))?;
        *self
            .modules
            .entry(name)
            .or_insert_with(|| parse::module(&mut self.program, code, Some(site.clone())).ok())
    }

    /// A class of the user's, or one of Pydantic's own that `vocabulary` has the source of.
    pub fn class_of(&mut self, meaning: &Meaning, site: &Range) -> Option<ClassId> {
        if let Meaning::Class(class) = meaning {
            return Some(*class);
        }
        let &(name, code) = vocabulary::find(vocabulary::LIBRARY_CLASSES, meaning.library_name())?;
        let read = || parse::module(&mut self.program, code, Some(site.clone())).ok();
        let module = (*self.modules.entry(name).or_insert_with(read))?;
        if let Binding::Class(class) = self.program.namespaces[module].names.get(name)? {
            Some(*class)
        } else {
            None
        }
    }

    /// Why an expression with this meaning could not be read.
    pub fn why_unread(&self, expr: &Expr, meaning: &Meaning) -> Unread {
        let label = expr.label();
        let finding = match meaning {
            Meaning::Imported { path, file } => {
                let file = file
                    .clone()
                    .unwrap_or_else(|| file_of(path.rsplit_once('.').map_or(path, |(module, _)| module)));
                let finding = match self.files.find(&file).map(|(name, _)| self.modules.get(name)) {
                    _ if path.contains("v1.") && path.contains("pydantic") => {
                        return unread(
                            format!("`{label}` is Pydantic 1's, and Misfit reads Pydantic 2"),
                            &expr.range,
                        );
                    }
                    Some(Some(None)) => format!("`{label}` is in {file}, which cannot be read as Python"),
                    Some(_) => format!("`{label}` was not found in {file}"),
                    None => format!("`{label}` is in {file}, which was not supplied"),
                };
                return Unread { missing_file: Some(file), ..unread(finding, &expr.range) };
            }
            Meaning::Library(name) if name == "BaseModel" => "`BaseModel` does not say which model".into(),
            Meaning::Library(_) => format!("`{label}` is neither defined here nor known to Misfit"),
            Meaning::Field => {
                format!("the field `{label}` hides the type `{label}`, so Python takes that for None")
            }
            _ if label == "…" => "a value was not computed".into(),
            _ => format!("`{label}` was not computed"),
        };
        unread(finding, &expr.range)
    }
}

/// `shop.places` is in `shop/places.py`.
fn file_of(module: &str) -> String {
    format!("{}.py", module.trim_start_matches('.').replace('.', "/"))
}
