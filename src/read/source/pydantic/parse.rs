//! Parses Python with ruff, and keeps what `syntax` has a place for. Only `overrides` knows ruff's types too.

use std::rc::Rc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Operator, Stmt};
use ruff_python_parser::{Mode, lexer};
use ruff_text_size::{Ranged, TextRange};

use super::syntax::{
    Argument, Binding, Class, Expr, Form, Member, MemberForm, NamespaceId, Node, Program, TypeParameter,
};
use super::{factories, overrides, vocabulary};
use crate::limits::Limit;
use crate::text::json::Range;

pub enum Fault {
    Syntax(String, Range),
    Limit(Limit),
}

/// Adds a module to the program. Everything in a supplied file is placed at its `site`, the import that leads to it.
pub fn module(program: &mut Program, code: &str, site: Option<Range>) -> Result<NamespaceId, Fault> {
    check_depth(code).map_err(Fault::Limit)?;
    let parsed = ruff_python_parser::parse_module(code)
        .map_err(|error| Fault::Syntax(error.error.to_string(), error.location.into()))?;
    let lowering = Lowering { code, site };
    if lowering.site.is_none() {
        HandedOver { lowering: &lowering, found: &mut program.handed_over }.visit_body(parsed.suite());
        program.overrides = overrides::find(parsed.suite());
    }
    let namespace = program.add_namespace(None);
    lowering.statements(program, parsed.suite(), namespace);
    Ok(namespace)
}

/// The expression in a string, such as a forward reference. All of it is placed at `site`.
pub fn expression(text: &str, site: &Range) -> Option<Node> {
    let code = format!("({text}\n)");
    check_depth(&code).ok()?;
    let parsed = ruff_python_parser::parse_expression(&code).ok()?;
    Some(Lowering { code: &code, site: Some(site.clone()) }.expr(parsed.expr()))
}

/// A syntax tree is built and dropped recursively, and `a.b.c` or `- - a` make one deep without any bracket. So the
/// operators since the last comma are counted in each open bracket, with the levels of indentation.
fn check_depth(code: &str) -> Result<(), Limit> {
    const MOST_DEPTH: usize = 400;
    let mut tokens = lexer::lex(code, Mode::Module);
    let (mut outer_depths, mut depth, mut lambdas) = (Vec::new(), 0, 0);
    loop {
        match tokens.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                depth += 1;
                outer_depths.push(depth);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => depth = outer_depths.pop().unwrap_or(0),
            TokenKind::Dedent => depth = outer_depths.pop().map_or(0, |inner| inner - 1),
            TokenKind::Comma => depth = outer_depths.last().copied().unwrap_or(0),
            TokenKind::Newline => (depth, lambdas) = (outer_depths.last().copied().unwrap_or(0), 0),
            TokenKind::Lambda | TokenKind::Yield => lambdas += 1,
            kind if kind.is_operator() || kind.is_keyword() => depth += 1,
            _ => {}
        }
        if depth + lambdas > MOST_DEPTH {
            return Err(Limit::Nesting(MOST_DEPTH));
        }
    }
}

struct Lowering<'c> {
    code: &'c str,
    site: Option<Range>,
}

impl Lowering<'_> {
    fn place(&self, range: TextRange) -> Range {
        self.site.clone().unwrap_or(range.into())
    }

    fn node(&self, form: Form, range: TextRange) -> Node {
        Rc::new(Expr { form, range: self.place(range) })
    }

    fn each(&self, exprs: &[ast::Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&self, expr: &ast::Expr) -> Node {
        use ast::Expr as Ruff;
        let form = match expr {
            Ruff::Name(name) => Form::Name(name.id.to_string()),
            Ruff::Attribute(dotted) => Form::Attribute(self.expr(&dotted.value), dotted.attr.to_string()),
            Ruff::Subscript(subscript) => {
                let items = match &*subscript.slice {
                    Ruff::Tuple(tuple) if !tuple.elts.is_empty() => self.each(&tuple.elts),
                    item => vec![self.expr(item)],
                };
                Form::Subscript(self.expr(&subscript.value), items)
            }
            Ruff::Call(call) => Form::Call(self.expr(&call.func), self.arguments(&call.arguments)),
            // The table of Unicode's names is left out of the build.
            Ruff::StringLiteral(_) | Ruff::FString(_) if self.code[expr.range()].contains("\\N{") => {
                Form::Other
            }
            Ruff::StringLiteral(string) => Form::Text(string.value.to_str().replace("\r\n", "\n")),
            Ruff::BytesLiteral(bytes) => {
                String::from_utf8(bytes.value.bytes().collect()).map_or(Form::Other, Form::Text)
            }
            Ruff::FString(string) => self.formatted(&string.value),
            Ruff::NumberLiteral(number) => match &number.value {
                ast::Number::Int(whole) if whole.to_string().bytes().all(|byte| byte.is_ascii_digit()) => {
                    Form::Number(whole.to_string())
                }
                ast::Number::Float(float) if float.is_finite() => Form::Number(format!("{float:?}")),
                _ => Form::Other,
            },
            Ruff::BooleanLiteral(boolean) => Form::Boolean(boolean.value),
            Ruff::NoneLiteral(_) => Form::None,
            Ruff::EllipsisLiteral(_) => Form::Ellipsis,
            Ruff::List(list) => Form::Sequence(self.each(&list.elts)),
            Ruff::Tuple(tuple) => Form::Sequence(self.each(&tuple.elts)),
            Ruff::Set(set) => Form::Set(self.each(&set.elts)),
            Ruff::Dict(dict) => {
                let entry = |item: &ast::DictItem| {
                    (item.key.as_ref().map(|key| self.expr(key)), self.expr(&item.value))
                };
                Form::Dict(dict.items.iter().map(entry).collect())
            }
            Ruff::Starred(starred) => Form::Starred(self.expr(&starred.value)),
            Ruff::BinOp(operation) if operation.op == Operator::BitOr => Form::Union(self.options(expr)),
            Ruff::BinOp(operation) => Form::Arithmetic(
                self.expr(&operation.left),
                operation.op.as_str(),
                self.expr(&operation.right),
            ),
            Ruff::UnaryOp(negation) if negation.op == ast::UnaryOp::USub => Form::Arithmetic(
                self.node(Form::Number("0".into()), expr.range()),
                "-",
                self.expr(&negation.operand),
            ),
            Ruff::Lambda(_) => Form::Lambda,
            _ => Form::Other,
        };
        self.node(form, expr.range())
    }

    fn options(&self, mut union: &ast::Expr) -> Vec<Node> {
        let mut options = Vec::new();
        while let ast::Expr::BinOp(operation) = union
            && operation.op == Operator::BitOr
        {
            options.push(self.expr(&operation.right));
            union = &operation.left;
        }
        options.push(self.expr(union));
        options.reverse();
        options
    }

    fn formatted(&self, string: &ast::FStringValue) -> Form {
        let text = |text: &str, range| self.node(Form::Text(text.replace("\r\n", "\n")), range);
        let mut parts = Vec::new();
        for part in string {
            match part {
                ast::FStringPart::Literal(literal) => parts.push(text(&literal.value, literal.range)),
                ast::FStringPart::FString(inner) => {
                    parts.extend(inner.elements.iter().map(|element| match element {
                        ast::InterpolatedStringElement::Literal(literal) => {
                            text(&literal.value, literal.range)
                        }
                        ast::InterpolatedStringElement::Interpolation(hole)
                            if hole.format_spec.is_none()
                                && hole.debug_text.is_none()
                                && hole.conversion.is_none() =>
                        {
                            self.expr(&hole.expression)
                        }
                        other => self.node(Form::Other, other.range()),
                    }))
                }
            }
        }
        Form::Formatted(parts)
    }

    fn arguments(&self, arguments: &ast::Arguments) -> Vec<Argument> {
        let argument = |name: &str, value, range| Argument {
            name: name.into(),
            value: self.expr(value),
            range: self.place(range),
        };
        let by_position = arguments.args.iter().map(|value| argument("", value, value.range()));
        let by_name = arguments.keywords.iter().map(|keyword| {
            argument(keyword.arg.as_ref().map_or("**", |name| name.as_str()), &keyword.value, keyword.range)
        });
        by_position.chain(by_name).collect()
    }

    /// Binds the names that these statements define. Gives the statements as the members that they would be in a class.
    fn statements(&self, program: &mut Program, body: &[Stmt], namespace: NamespaceId) -> Vec<Member> {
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
                    add(
                        &function.name,
                        function.name.range,
                        MemberForm::Method(self.decorators(&function.decorator_list)),
                    );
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
            // `CHOICES.append(…)`.
            Stmt::Expr(alone)
                if let ast::Expr::Call(call) = &*alone.value
                    && call.func.is_attribute_expr() =>
            {
                forget(program, &call.func, namespace);
            }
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

/// The code changes this name, or a part of its value, as it runs.
fn forget(program: &mut Program, target: &ast::Expr, namespace: NamespaceId) {
    match target {
        ast::Expr::Name(name) => {
            if let Some(binding @ Binding::Value(_)) =
                program.namespaces[namespace].names.get_mut(name.id.as_str())
            {
                *binding = Binding::Computed;
            }
        }
        ast::Expr::Attribute(part) => forget(program, &part.value, namespace),
        ast::Expr::Subscript(part) => forget(program, &part.value, namespace),
        ast::Expr::Tuple(several) => {
            several.elts.iter().for_each(|target| forget(program, target, namespace))
        }
        _ => {}
    }
}

/// Finds the types that the code gives to a model.
struct HandedOver<'h> {
    lowering: &'h Lowering<'h>,
    found: &'h mut Vec<Node>,
}

impl<'a> Visitor<'a> for HandedOver<'_> {
    fn visit_expr(&mut self, expr: &'a ast::Expr) {
        let mut add = |handed| self.found.push(self.lowering.expr(handed));
        let takes_type = |name: &str| vocabulary::HANDING_KEYWORDS.contains(&name);
        match expr {
            ast::Expr::Call(call) => {
                let keywords = call.arguments.keywords.iter();
                keywords
                    .filter(|one| one.arg.as_deref().is_some_and(takes_type))
                    .for_each(|one| add(&one.value));
                match &*call.func {
                    ast::Expr::Attribute(method)
                        if vocabulary::HANDING_METHODS.contains(&method.attr.as_str()) =>
                    {
                        add(&method.value);
                    }
                    ast::Expr::Attribute(ast::ExprAttribute { attr: ast::Identifier { id, .. }, .. })
                    | ast::Expr::Name(ast::ExprName { id, .. })
                        if vocabulary::HANDING_FUNCTIONS.contains(&id.as_str()) =>
                    {
                        call.arguments.args.iter().take(1).for_each(add);
                    }
                    _ => {}
                }
            }
            ast::Expr::Dict(dict) => {
                for item in &dict.items {
                    let key = item.key.as_ref().and_then(ast::Expr::as_string_literal_expr);
                    if key.is_some_and(|key| takes_type(key.value.to_str())) {
                        add(&item.value);
                    }
                }
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
