//! The names that a file declares and mentions, and where it may define a schema. `walk` finds them.

use hashbrown::HashMap;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

#[derive(Default)]
pub struct Outline<'a> {
    pub bindings: Vec<Binding<'a>>,
    /// The index of each binding, by the index of its scope and its name.
    pub(super) by_scope: HashMap<(u32, &'a str), usize>,
    /// Each function and block, in the order of their starts, with the index of the one around it.
    pub(super) scopes: Vec<(Span, usize)>,
    /// Each use of a name as a value, in the order of the text.
    pub mentions: Vec<(&'a str, Span)>,
    /// An outer one comes before those within it.
    pub sites: Vec<Site<'a>>,
    pub types: Vec<TypeDeclaration<'a>>,
    /// The name of the namespace around a type's declaration, by where that starts.
    pub namespaces: HashMap<u32, &'a str>,
    /// Each use of a name as a type, in the order of the text.
    pub type_mentions: Vec<(&'a str, Span)>,
    /// The names of types that the code hands to a model, or casts parsed JSON to.
    pub handed_types: Vec<&'a str>,
    /// From `export { local as exported }`: the local name by the exported one.
    pub renamed_exports: HashMap<&'a str, &'a str>,
    /// The paths of `export * from`.
    pub exported_modules: Vec<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub span: Span,
    pub source: Source<'a>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// With a `key` for `const { key } = value`.
    Constant {
        value: &'a Expression<'a>,
        key: Option<&'a str>,
    },
    Function(&'a Function<'a>),
    Enum(&'a TSEnumDeclaration<'a>),
    /// Without a name, the whole module.
    Import {
        path: &'a str,
        name: Option<&'a str>,
    },
    /// A parameter or a class.
    Unknown,
    /// A variable that the code assigns to, or changes in place.
    Changed,
}

/// An expression that may be a schema.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub expression: &'a Expression<'a>,
    /// The name of its constant, its tool or its key.
    pub name: &'a str,
    /// Where the constant's name stands, if this is the whole value of one.
    pub constant: Option<Span>,
    /// The code gives it to a model, as in `schema: z.object(…)`.
    pub is_handed_over: bool,
    /// An object of schemas is meant as the shape of a `z.object` here.
    pub may_be_shape: bool,
}

#[derive(Clone, Copy)]
pub enum TypeDeclaration<'a> {
    Alias(&'a TSTypeAliasDeclaration<'a>),
    Interface(&'a TSInterfaceDeclaration<'a>),
    Enum(&'a TSEnumDeclaration<'a>),
}

impl<'a> TypeDeclaration<'a> {
    pub fn id(self) -> &'a BindingIdentifier<'a> {
        match self {
            TypeDeclaration::Alias(alias) => &alias.id,
            TypeDeclaration::Interface(interface) => &interface.id,
            TypeDeclaration::Enum(enumeration) => &enumeration.id,
        }
    }

    pub fn span(self) -> Span {
        match self {
            TypeDeclaration::Alias(alias) => alias.span,
            TypeDeclaration::Interface(interface) => interface.span,
            TypeDeclaration::Enum(enumeration) => enumeration.span,
        }
    }

    pub fn parameters(self) -> &'a [TSTypeParameter<'a>] {
        let declared = match self {
            TypeDeclaration::Alias(alias) => alias.type_parameters.as_deref(),
            TypeDeclaration::Interface(interface) => interface.type_parameters.as_deref(),
            TypeDeclaration::Enum(_) => None,
        };
        declared.map_or(&[], |declared| &declared.params)
    }
}

impl<'a> Outline<'a> {
    /// The binding that a name means at this offset.
    pub fn find(&self, name: &str, at: u32) -> Option<usize> {
        let mut index = self.scopes.partition_point(|(span, _)| span.start <= at) - 1;
        loop {
            let (span, outer) = self.scopes[index];
            let found = self.by_scope.get(&(index as u32, name)).filter(|_| at < span.end);
            if found.is_some() || index == 0 {
                return found.copied();
            }
            index = outer;
        }
    }

    pub fn find_at_top(&self, name: &str) -> Option<usize> {
        self.by_scope.get(&(0, name)).copied()
    }
}

impl Binding<'_> {
    /// The code that gives it its value.
    pub fn body(self) -> Option<Span> {
        match self.source {
            Source::Constant { value, .. } => Some(value.span()),
            Source::Function(function) => Some(function.span),
            _ => None,
        }
    }
}
