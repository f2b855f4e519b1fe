//! Turns ruff's statements into classes, their members, and the names that each namespace binds.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::Ranged;

use super::{Lowering, factories};
use crate::read::source::pydantic::syntax::{
    Binding, Class, Form, Member, MemberForm, Method, NamespaceId, Node, Program, TypeParameter,
};
use crate::text::json::Range;

impl Lowering<'_> {
    /// Binds the names that these statements define. Gives the statements as the members that they would be in a class.
    pub(super) fn statements(
        &self,
        program: &mut Program,
        body: &[Stmt],
        namespace: NamespaceId,
    ) -> Vec<Member> {
        let mut members = Vec::new();
        for (index, statement) in body.iter().enumerate() {
            let mut add = |name: &str, range, form| {
                members.push(Member { name: name.into(), range: self.place(range), form })
            };
            match statement {
                Stmt::ClassDef(class) => {
                    let lowered = self.class(program, class, namespace);
                    add(
                        &class.name,
                        class.name.range,
                        MemberForm::Class(add_class(program, &class.name, lowered, namespace)),
                    );
                }
                Stmt::FunctionDef(function) => {
                    self.function(program, function, namespace);
                    let method = Method {
                        decorators: self.decorators(&function.decorator_list),
                        parameters: function
                            .parameters
                            .iter()
                            .map(|parameter| parameter.name().to_string())
                            .collect(),
                        has_return_type: function.returns.is_some(),
                    };
                    add(&function.name, function.name.range, MemberForm::Method(method));
                }
                Stmt::AnnAssign(assignment) if let ast::Expr::Name(name) = &*assignment.target => {
                    let annotation = self.expr(&assignment.annotation);
                    let value = assignment.value.as_deref().map(|value| self.expr(value));
                    // In a class, only a constant is a name that others use.
                    let is_constant =
                        matches!(annotation.as_subscript().0.last_name(), "ClassVar" | "Final" | "TypeAlias");
                    if let Some(value) = &value
                        && (is_constant || program.namespaces[namespace].parent.is_none())
                    {
                        assign(program, &name.id, self.place(name.range), value.clone(), namespace);
                    }
                    let docstring = docstring(&body[index + 1..]);
                    add(&name.id, statement.range(), MemberForm::Annotated { annotation, value, docstring });
                }
                Stmt::Assign(assignment) => {
                    let value = self.expr(&assignment.value);
                    for target in &assignment.targets {
                        if let ast::Expr::Name(name) = target {
                            assign(program, &name.id, self.place(name.range), value.clone(), namespace);
                            add(&name.id, statement.range(), MemberForm::Assigned(value.clone()));
                        } else {
                            forget(program, target, namespace);
                            add("", statement.range(), MemberForm::Other);
                        }
                    }
                }
                Stmt::TypeAlias(alias) if let ast::Expr::Name(name) = &*alias.name => {
                    let class = Class {
                        namespace: program.add_namespace(Some(namespace)),
                        type_parameters: self.type_parameters(alias.type_params.as_deref()),
                        ..factories::alias(&name.id, self.place(name.range), self.expr(&alias.value))
                    };
                    add_class(program, &name.id, class, namespace);
                }
                Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(program, statement, namespace),
                // Only a type checker reads the first block, but its imports say where names come from.
                Stmt::If(choice) if self.expr(&choice.test).last_name() == "TYPE_CHECKING" => {
                    for clause in &choice.elif_else_clauses {
                        members.extend(self.statements(program, &clause.body, namespace));
                    }
                    choice.body.iter().for_each(|statement| self.import(program, statement, namespace));
                }
                Stmt::Expr(alone) if !alone.value.is_call_expr() => {}
                Stmt::Pass(_) => {}
                _ => {
                    self.other_statement(program, statement, namespace);
                    add("", statement.range(), MemberForm::Other);
                }
            }
        }
        members
    }

    /// Looks for definitions in its blocks, and forgets the constants that it changes.
    fn other_statement(&self, program: &mut Program, statement: &Stmt, namespace: NamespaceId) {
        let mut blocks: Vec<&[Stmt]> = Vec::new();
        match statement {
            Stmt::If(choice) => {
                blocks.push(&choice.body);
                blocks.extend(choice.elif_else_clauses.iter().map(|clause| &clause.body[..]));
            }
            Stmt::Try(attempt) => {
                blocks.extend([&attempt.body[..], &attempt.orelse, &attempt.finalbody]);
                blocks.extend(
                    attempt
                        .handlers
                        .iter()
                        .map(|ast::ExceptHandler::ExceptHandler(handler)| &handler.body[..]),
                );
            }
            Stmt::With(with) => blocks.push(&with.body),
            Stmt::While(repeat) => blocks.push(&repeat.body),
            Stmt::For(repeat) => {
                forget(program, &repeat.target, namespace);
                blocks.push(&repeat.body);
            }
            Stmt::AugAssign(change) => forget(program, &change.target, namespace),

            _ => {}
        }
        for block in blocks {
            self.statements(program, block, namespace);
        }
    }

    fn import(&self, program: &mut Program, statement: &Stmt, namespace: NamespaceId) {
        let own = &mut program.namespaces[namespace];
        let (from, names) = match statement {
            Stmt::Import(import) => (None, &import.names),
            Stmt::ImportFrom(import) => {
                let dot = if import.level > 0 { "." } else { "" };
                (
                    Some([dot, import.module.as_ref().map_or("", |module| module.as_str())].concat()),
                    &import.names,
                )
            }
            _ => return,
        };
        for alias in names {
            let (written, range) = (alias.name.as_str(), self.place(alias.range));
            // `import a.b` binds `a`.
            let first = written.split('.').next().unwrap_or(written);
            let (module, name) = match &from {
                Some(module) if written == "*" => {
                    own.star_imports.push((module.clone(), range));
                    continue;
                }
                Some(module) => (module.clone(), Some(written.into())),
                None => (if alias.asname.is_some() { written } else { first }.into(), None),
            };
            let bound = alias.asname.as_ref().map_or(first, |name| name.as_str());
            own.names.entry(bound.into()).or_insert(Binding::Import { module, name, range });
        }
    }

    fn decorators(&self, decorators: &[ast::Decorator]) -> Vec<Node> {
        decorators.iter().map(|decorator| self.expr(&decorator.expression)).collect()
    }

    fn class(&self, program: &mut Program, class: &ast::StmtClassDef, outer: NamespaceId) -> Class {
        let namespace = program.add_namespace(Some(outer));
        let members = self.statements(program, &class.body, namespace);
        for Member { name, form, .. } in &members {
            if matches!(form, MemberForm::Annotated { value: Some(value), .. } if matches!(value.form, Form::None))
            {
                program.namespaces[namespace].names.entry(name.clone()).or_insert(Binding::Field);
            }
        }
        Class {
            name: class.name.to_string(),
            range: self.place(class.name.range),
            namespace,
            decorators: self.decorators(&class.decorator_list),
            arguments: class
                .arguments
                .as_deref()
                .map(|arguments| self.arguments(arguments))
                .unwrap_or_default(),
            type_parameters: self.type_parameters(class.type_params.as_deref()),
            docstring: docstring(&class.body),
            members,
            is_alias: false,
        }
    }

    fn type_parameters(&self, written: Option<&ast::TypeParams>) -> Vec<TypeParameter> {
        let lower = |parameter: &ast::TypeParam| {
            let bound = if let ast::TypeParam::TypeVar(variable) = parameter {
                variable.bound.as_deref()
            } else {
                None
            };
            let fallback = parameter.default().or(bound).map(|fallback| self.expr(fallback));
            TypeParameter { name: parameter.name().to_string(), fallback }
        };
        written.iter().flat_map(|all| &all.type_params).map(lower).collect()
    }

    /// A function matters only for the classes that it defines.
    fn function(&self, program: &mut Program, function: &ast::StmtFunctionDef, outer: NamespaceId) {
        if program.namespaces[outer].parent.is_none() {
            bind(program, &function.name, Binding::Computed, outer);
        }
        let namespace = program.add_namespace(Some(outer));
        for parameter in function.parameters.iter() {
            bind(program, parameter.name(), Binding::Computed, namespace);
        }
        self.statements(program, &function.body, namespace);
    }
}

fn docstring(body: &[Stmt]) -> Option<String> {
    Some(body.first()?.as_expr_stmt()?.value.as_string_literal_expr()?.value.to_str().replace("\r\n", "\n"))
}

/// Which of two values a name has would depend on the order in which the code runs, so it has neither.
fn bind(program: &mut Program, name: &str, binding: Binding, namespace: NamespaceId) {
    let entry = program.namespaces[namespace].names.entry(name.into());
    entry.and_modify(|earlier| *earlier = Binding::Computed).or_insert(binding);
}

fn add_class(program: &mut Program, name: &str, class: Class, namespace: NamespaceId) -> usize {
    program.classes.push(Rc::new(class));
    let id = program.classes.len() - 1;
    bind(program, name, Binding::Class(id), namespace);
    id
}

fn assign(program: &mut Program, name: &str, range: Range, value: Node, namespace: NamespaceId) {
    match factories::class_made_by(&value, range) {
        Some(class) => {
            let class = Class { namespace: program.add_namespace(Some(namespace)), ..class };
            add_class(program, name, class, namespace);
        }
        None => bind(program, name, Binding::Value(value), namespace),
    }
}

/// The code gives this name another value as it runs.
fn forget(program: &mut Program, target: &ast::Expr, namespace: NamespaceId) {
    match target {
        ast::Expr::Name(name) => {
            if let Some(binding @ Binding::Value(_)) =
                program.namespaces[namespace].names.get_mut(name.id.as_str())
            {
                *binding = Binding::Computed;
            }
        }

        ast::Expr::Tuple(several) => {
            several.elts.iter().for_each(|target| forget(program, target, namespace))
        }
        _ => {}
    }
}
