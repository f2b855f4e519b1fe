//! The one pass over a file that makes its outline.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::outline::{Binding, Outline, Site, Source, TypeDeclaration};
use crate::limits;
use crate::order::Order;

/// Keys under which SDKs take the schema for a model's answer or a tool's arguments.
#[rustfmt::skip]
pub const HANDING_KEYS: [&str; 11] = [
    "argsSchema", "element", "inputSchema", "input_schema", "outputSchema", "outputType", "parameters",
    "responseFormat", "responseSchema", "response_format", "schema",
];

/// Functions that take such a schema as an argument, or such a type between angle brackets.
#[rustfmt::skip]
const HANDING_CALLS: [&str; 12] = [
    "betaZodOutputFormat", "createJsonTranslator", "createTypeScriptJsonValidator", "fromZodSchema", "toJSONSchema",
    "tool", "withStructuredOutput", "zodOutputFormat", "zodResponseFormat", "zodSchema", "zodTextFormat",
    "zodToJsonSchema",
];

/// Methods that change an array in place.
const MUTATORS: [&str; 9] =
    ["copyWithin", "fill", "pop", "push", "reverse", "shift", "sort", "splice", "unshift"];

impl<'a> Outline<'a> {
    /// Nothing if its expressions nest too deeply to be walked.
    pub fn of(program: &'a Program<'a>) -> Option<Self> {
        let mut walker = Walker::default();
        walker.outline.scopes.push((Span::new(0, u32::MAX), 0));
        walker.visit_statements(&program.body);
        let Walker { mut outline, reassigned, mut mutated, is_too_deep, .. } = walker;
        while let Some((name, at)) = mutated.pop() {
            // After `const others = names`, a change to `others` is one to `names`.
            if let Some(Source::Constant { value, .. }) = outline.forget(name, at) {
                mutated.extend(root_name(value));
            }
        }
        for (name, at) in reassigned {
            outline.forget(name, at);
        }
        outline.mentions.order_by_key(|(_, span)| span.start);
        outline.type_mentions.order_by_key(|(_, span)| span.start);
        outline.sites.order_by_key(|site| site.expression.span().start);
        (!is_too_deep).then_some(outline)
    }

    /// The value of the binding that a name means at this offset is not known after all. Gives what it was.
    fn forget(&mut self, name: &str, at: u32) -> Option<Source<'a>> {
        let binding = self.find(name, at)?;
        Some(std::mem::replace(&mut self.bindings[binding].source, Source::Changed))
    }
}

#[derive(Default)]
struct Walker<'a> {
    outline: Outline<'a>,
    scope: usize,
    /// The name for a schema that has none of its own.
    name: &'a str,
    /// The names that are assigned to, with their offsets.
    reassigned: Vec<(&'a str, u32)>,
    /// The names whose object or array is changed in place, with their offsets.
    mutated: Vec<(&'a str, u32)>,
    depth: usize,
    is_too_deep: bool,
}

impl<'a> Walker<'a> {
    /// A name that is declared again, as in a paste of two versions, means the last.
    fn bind(&mut self, name: &'a str, span: Span, source: Source<'a>) {
        self.outline.by_scope.insert((self.scope as u32, name), self.outline.bindings.len());
        self.outline.bindings.push(Binding { span, source });
    }

    fn add_site(&mut self, expression: &Expression<'a>, is_handed_over: bool) -> &mut Site<'a> {
        let (expression, name) = (self.alloc(expression), self.name);
        let site = Site { expression, name, constant: None, is_handed_over, may_be_shape: is_handed_over };
        self.outline.sites.push_mut(site)
    }

    fn within_scope(&mut self, span: Span, visit: &mut dyn FnMut(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, self.outline.scopes.len());
        self.outline.scopes.push((span, outer));
        visit(self);
        self.scope = outer;
    }

    fn under_name(&mut self, name: Option<&'a str>, visit: &mut dyn FnMut(&mut Self)) {
        let outer = self.name;
        self.name = name.unwrap_or(outer);
        visit(self);
        self.name = outer;
    }

    /// The parser reads a chain such as `a.b().c()` in a loop, so its length has had no limit so far.
    fn deeper(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        self.is_too_deep |= self.depth == 2 * limits::NESTING;
        if !self.is_too_deep {
            self.depth += 1;
            visit(self);
            self.depth -= 1;
        }
    }

    fn hand_over_type(&mut self, handed: &TSType<'a>) {
        if let TSType::TSTypeReference(reference) = handed
            && let TSTypeName::IdentifierReference(name) = &reference.type_name
        {
            self.outline.handed_types.push(name.name.as_str());
        }
    }
}

/// The name that `limits.qty[0]` starts with, and its offset.
fn root_name<'a>(mut expression: &Expression<'a>) -> Option<(&'a str, u32)> {
    while let Some(member) = expression.get_member_expr() {
        expression = member.object();
    }
    expression.get_identifier_reference().map(|name| (name.name.as_str(), name.span.start))
}

fn key_name<'a>(key: &PropertyKey<'a>) -> Option<&'a str> {
    match key {
        PropertyKey::StaticIdentifier(name) => Some(name.name.as_str()),
        _ => string(key.as_expression()?),
    }
}

fn string<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    if let Expression::StringLiteral(text) = expression { Some(text.value.as_str()) } else { None }
}

fn is_json_parse(expression: &Expression) -> bool {
    matches!(expression, Expression::CallExpression(call) if call.callee.is_specific_member_access("JSON", "parse"))
}

impl<'a> Visit<'a> for Walker<'a> {
    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.deeper(&mut |walker| walk::walk_expression(walker, it));
    }

    fn visit_ts_type(&mut self, it: &TSType<'a>) {
        self.deeper(&mut |walker| walk::walk_ts_type(walker, it));
    }

    fn visit_ts_type_name(&mut self, it: &TSTypeName<'a>) {
        match it {
            TSTypeName::IdentifierReference(name) => {
                self.outline.type_mentions.push((name.name.as_str(), name.span))
            }
            TSTypeName::QualifiedName(name) => {
                self.outline.type_mentions.push((name.right.name.as_str(), name.right.span));
                self.deeper(&mut |walker| walker.visit_ts_type_name(&name.left));
            }
            TSTypeName::ThisExpression(_) => {}
        }
    }

    fn visit_jsx_member_expression(&mut self, _: &JSXMemberExpression<'a>) {}

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.outline.mentions.push((it.name.as_str(), it.span));
    }

    fn visit_binding_pattern(&mut self, it: &BindingPattern<'a>) {
        match it {
            BindingPattern::BindingIdentifier(name) => {
                self.bind(name.name.as_str(), name.span, Source::Unknown)
            }
            _ => walk::walk_binding_pattern(self, it),
        }
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.visit_binding_pattern(&it.id);
        let it = self.alloc(it);
        let Some(value) = &it.init else { return };
        let mut name = None;
        match &it.id {
            BindingPattern::BindingIdentifier(id) => {
                name = Some(id.name.as_str());
                self.bind(id.name.as_str(), id.span, Source::Constant { value, key: None });
                let site = self.add_site(value, false);
                *site = Site { name: id.name.as_str(), constant: Some(id.span), may_be_shape: true, ..*site };
            }
            BindingPattern::ObjectPattern(pattern) => {
                for property in &pattern.properties {
                    if let BindingPattern::BindingIdentifier(id) = &property.value
                        && let key @ Some(_) = key_name(&property.key)
                    {
                        self.bind(id.name.as_str(), id.span, Source::Constant { value, key });
                    }
                }
            }
            _ => {}
        }
        if let Some(annotation) = it.type_annotation.as_ref().filter(|_| is_json_parse(value)) {
            self.hand_over_type(&annotation.type_annotation);
        }
        self.under_name(name, &mut |walker| walker.visit_expression(value));
    }

    fn visit_declaration(&mut self, it: &Declaration<'a>) {
        let mut name = None;
        match self.alloc(it) {
            Declaration::FunctionDeclaration(function) if let Some(id) = &function.id => {
                name = Some(id.name.as_str());
                self.bind(id.name.as_str(), id.span, Source::Function(function));
            }
            Declaration::ClassDeclaration(class) if let Some(id) = &class.id => {
                name = Some(id.name.as_str());
                self.bind(id.name.as_str(), id.span, Source::Unknown);
            }
            Declaration::TSEnumDeclaration(declared) => {
                self.bind(declared.id.name.as_str(), declared.id.span, Source::Enum(declared));
                self.outline.types.push(TypeDeclaration::Enum(declared));
            }
            Declaration::TSTypeAliasDeclaration(alias) => {
                self.outline.types.push(TypeDeclaration::Alias(alias))
            }
            _ => {}
        }
        self.under_name(name, &mut |walker| walk::walk_declaration(walker, it));
    }

    fn visit_ts_namespace_declaration(&mut self, it: &TSNamespaceDeclaration<'a>) {
        let earlier = self.outline.types.len();
        self.deeper(&mut |walker| walk::walk_ts_namespace_declaration(walker, it));
        for declaration in &self.outline.types[earlier..] {
            self.outline.namespaces.entry(declaration.span().start).or_insert(it.id.name.as_str());
        }
    }

    fn visit_ts_interface_declaration(&mut self, it: &TSInterfaceDeclaration<'a>) {
        let interface = self.alloc(it);
        self.outline.types.push(TypeDeclaration::Interface(interface));
        walk::walk_ts_interface_declaration(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, _: oxc_syntax::scope::ScopeFlags) {
        self.within_scope(it.span, &mut |walker| {
            walker.visit_formal_parameters(&it.params);
            it.body.iter().for_each(|body| walker.visit_function_body(body));
        });
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        if let Some(result) = it.body.as_expression() {
            self.add_site(result, false);
        }
        self.within_scope(it.span, &mut |walker| walk::walk_arrow_function_expression(walker, it));
    }

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        self.within_scope(it.span, &mut |walker| walker.visit_statements(&it.body));
    }

    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        for specifier in it.specifiers.iter().flatten() {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => Some(named.imported.name().as_str()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            let local = specifier.local();
            self.bind(
                local.name.as_str(),
                local.span,
                Source::Import { path: it.source.value.as_str(), name },
            );
        }
    }

    fn visit_export_from_declaration(&mut self, it: &ExportFromDeclaration<'a>) {
        for specifier in &it.specifiers {
            let (path, name) = (it.source.value.as_str(), Some(specifier.local.name().as_str()));
            let exported = specifier.exported.name().as_str();
            if self.outline.find_at_top(exported).is_none() {
                self.bind(exported, specifier.span, Source::Import { path, name });
            }
        }
    }

    fn visit_export_specifier(&mut self, it: &ExportSpecifier<'a>) {
        self.outline.renamed_exports.insert(it.exported.name().as_str(), it.local.name().as_str());
    }

    fn visit_export_all_declaration(&mut self, it: &ExportAllDeclaration<'a>) {
        self.outline.exported_modules.extend(it.exported.is_none().then_some(it.source.value.as_str()));
    }

    fn visit_export_default_declaration(&mut self, it: &ExportDefaultDeclaration<'a>) {
        if let Some(value) = self.alloc(it).declaration.as_expression() {
            self.bind("default", it.span, Source::Constant { value, key: None });
            self.add_site(value, false);
        }
        walk::walk_export_default_declaration(self, it);
    }

    fn visit_expression_statement(&mut self, it: &ExpressionStatement<'a>) {
        self.add_site(&it.expression, false).may_be_shape = true;
        if let Expression::ArrayExpression(pieces) = &it.expression {
            for piece in pieces.elements.iter().filter_map(ArrayExpressionElement::as_expression) {
                self.add_site(piece, false).may_be_shape = true;
            }
        }
        self.visit_expression(&it.expression);
    }

    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        if let Some(value) = &it.argument {
            self.add_site(value, false);
            self.visit_expression(value);
        }
    }

    fn visit_property_definition(&mut self, it: &PropertyDefinition<'a>) {
        if let Some(value) = &it.value {
            self.add_site(value, key_name(&it.key).is_some_and(|key| HANDING_KEYS.contains(&key)));
            self.visit_expression(value);
        }
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        self.under_name(it.left.get_identifier_name(), &mut |walker| {
            walker.add_site(&it.right, false);
            walk::walk_assignment_expression(walker, it);
        });
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        match it {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                self.reassigned.push((name.name.as_str(), name.span.start));
            }
            _ if let Some(member) = it.as_member_expression() => {
                self.mutated.extend(root_name(member.object()))
            }
            _ => {}
        }
    }

    fn visit_assignment_target_property_identifier(&mut self, it: &AssignmentTargetPropertyIdentifier<'a>) {
        self.reassigned.push((it.binding.name.as_str(), it.binding.span.start));
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        if it.operator == UnaryOperator::Delete {
            self.mutated.extend(root_name(&it.argument));
        }
        self.visit_expression(&it.argument);
    }

    fn visit_object_expression(&mut self, it: &ObjectExpression<'a>) {
        let properties = || it.properties.iter().filter_map(ObjectPropertyKind::as_property);
        let value_of = |key| Some(&properties().find(|property| key_name(&property.key) == Some(key))?.value);
        let tool_name = value_of("name").or_else(|| value_of("id")).and_then(string);
        // A tool's result comes from its code, and only its arguments from the model.
        let is_tool = value_of("inputSchema").is_some() || value_of("parameters").is_some();
        for member in &it.properties {
            let Some(property) = member.as_property() else {
                self.visit_object_property_kind(member);
                continue;
            };
            let key = key_name(&property.key);
            let is_handed_over =
                key.is_some_and(|key| HANDING_KEYS.contains(&key) && !(is_tool && key == "outputSchema"));
            self.under_name(if is_handed_over { tool_name } else { key }, &mut |walker| {
                walker.add_site(&property.value, is_handed_over);
                walker.visit_object_property(property);
            });
        }
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let callee = it.callee_name().unwrap_or_default();
        let receiver = it.callee.get_member_expr().map(MemberExpression::object);
        let arguments = || it.arguments.iter().filter_map(Argument::as_expression);
        let is_assign = ["assign", "defineProperty", "defineProperties"]
            .iter()
            .any(|method| it.callee.is_specific_member_access("Object", method));
        if let Some(changed) =
            if is_assign { arguments().next() } else { receiver.filter(|_| MUTATORS.contains(&callee)) }
        {
            self.mutated.extend(root_name(changed));
        }
        if let Some(schema) = receiver.filter(|_| matches!(callee, "parse" | "safeParse" | "parseAsync")) {
            self.add_site(schema, false);
        }
        self.visit_expression(&it.callee);
        let hands_over = HANDING_CALLS.contains(&callee);
        if let Some(given) = it.type_arguments.as_ref().filter(|_| hands_over) {
            given.params.iter().for_each(|handed| self.hand_over_type(handed));
        }
        let tool_name =
            arguments().next().and_then(string).filter(|_| matches!(callee, "tool" | "registerTool"));
        self.under_name(tool_name, &mut |walker| {
            for argument in arguments() {
                walker.add_site(argument, hands_over);
            }
            walker.visit_arguments(&it.arguments);
        });
    }

    fn visit_ts_as_expression(&mut self, it: &TSAsExpression<'a>) {
        if is_json_parse(&it.expression) {
            self.hand_over_type(&it.type_annotation);
        }
        self.visit_expression(&it.expression);
    }
}
