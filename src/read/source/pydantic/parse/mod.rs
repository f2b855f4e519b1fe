//! Parses Python with ruff, and keeps what `syntax` has a place for. Only this folder knows ruff's types.

mod changes;
mod expressions;
mod factories;
mod handed_over;
mod overrides;
mod statements;

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use super::syntax::{NamespaceId, Node, Program};
use crate::limits::Limit;
use crate::read::source::Unparsed;
use crate::text::json::Range;

/// Adds a module to the program. Everything in a supplied file is placed at its `site`, the import that leads to it.
pub(super) fn module(
    program: &mut Program,
    code: &str,
    site: Option<Range>,
) -> Result<NamespaceId, Unparsed> {
    check_depth(code).map_err(Unparsed::Limit)?;
    let parsed = ruff_python_parser::parse_module(code)
        .map_err(|error| Unparsed::Syntax(error.error.to_string(), error.location.into()))?;
    let lowering = Lowering { code, site };
    if lowering.site.is_none() {
        program.handed_over = handed_over::find(&lowering, parsed.suite());
        program.overrides = overrides::find(parsed.suite());
    }
    let namespace = program.add_namespace(None);
    lowering.statements(program, parsed.suite(), namespace);
    changes::forget_changed(parsed.suite(), &mut program.namespaces[namespace..]);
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

/// Turns one parsed text into `syntax`.
struct Lowering<'c> {
    code: &'c str,
    /// Where all of it is placed, if it is not the pasted code itself.
    site: Option<Range>,
}
