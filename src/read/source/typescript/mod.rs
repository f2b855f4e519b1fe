//! Reads TypeScript's own types.
//!
//! No library stands behind a type, so its JSON Schema says what JSON for such a type looks like: other keys may be there, and
//! a `Date` is the `date-time` that `JSON.stringify` makes of it. JSDoc tags such as `@minimum` add their keywords.

mod docs;
mod generics;
mod objects;
mod print;
mod references;
mod shape;
mod types;

use hashbrown::HashMap;
use oxc_allocator::Allocator;
use oxc_ast::ast::TSType;

use self::types::Reader;
use super::javascript::{Evaluator, MAIN, TypeDeclaration, range};
use super::{Definition, Input, Offer, past_limit};
use crate::schema::Unreadable;

pub fn read(input: &Input) -> Result<Offer, Unreadable> {
    let allocator = Allocator::default();
    let mut evaluator = Evaluator::new(&allocator, input)?;
    let (definitions, declarations) = definitions(&evaluator);
    input.offer(definitions, &mut |index| {
        Reader::schemas(&mut evaluator, declarations[index]).map_err(past_limit)
    })
}

fn definitions<'a>(evaluator: &Evaluator<'a>) -> (Vec<Definition>, Vec<TypeDeclaration<'a>>) {
    let main = evaluator.modules.get(MAIN);
    let (mut definitions, mut declarations, mut indexes) = (Vec::new(), Vec::new(), HashMap::new());
    let is_shadowed = |declared: &TypeDeclaration| {
        main.shadowed.contains(declared.id().name.as_str())
            && main.outline.namespaces.contains_key(&declared.span().start)
    };
    let read = || main.outline.types.iter().filter(|declared| !is_shadowed(declared));
    for &declaration in read() {
        let id = declaration.id();
        indexes.entry(id.name.as_str()).or_insert_with(|| {
            definitions.push(Definition {
                name: id.name.as_str().into(),
                range: range(main.place(id.span)),
                uses: Vec::new(),
                is_handed_over: false,
                is_minor: is_minor(declaration),
            });
            declarations.push(declaration);
            definitions.len() - 1
        });
    }
    let mentions = &main.outline.type_mentions;
    for declaration in read() {
        let span = declaration.span();
        let within = &mentions[mentions.partition_point(|(_, at)| at.start < span.start)..];
        let used =
            within.iter().take_while(|(_, at)| at.start < span.end).filter_map(|(name, _)| indexes.get(name));
        definitions[indexes[declaration.id().name.as_str()]].uses.extend(used);
    }
    for &index in main.outline.handed_types.iter().filter_map(|name| indexes.get(name)) {
        definitions[index].is_handed_over = true;
    }
    (definitions, declarations)
}

/// An enum, a name for a scalar or a function, or a generic type that needs its arguments.
fn is_minor(declaration: TypeDeclaration) -> bool {
    let is_plain = |written: &TSType| {
        written.is_keyword()
            || matches!(
                written,
                TSType::TSLiteralType(_) | TSType::TSFunctionType(_) | TSType::TSTemplateLiteralType(_)
            )
    };
    match declaration {
        _ if declaration.parameters().iter().any(|parameter| parameter.default.is_none()) => true,
        TypeDeclaration::Enum(_) => true,
        TypeDeclaration::Interface(_) => false,
        TypeDeclaration::Alias(alias) => match &alias.type_annotation {
            TSType::TSUnionType(union) => union.types.iter().all(is_plain),
            other => is_plain(other),
        },
    }
}
