//! Works out the value of an expression from the text alone. Whatever would have to be run is `Value::Unknown`.
//!
//! This file has the state and the limits. The rules are in `expressions`, `names`, `functions` and `builtins`.

use hashbrown::HashMap;
use oxc_allocator::Allocator;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};

use super::modules::Modules;
use super::value::Why;
use super::{Entry, Members, ModuleId, Place, Scope, Unknown, Value};
use crate::limits::{self, Limit};
use crate::order::Order;
use crate::read::source::by_name::last_of_each;
use crate::read::source::{Input, Unread, past_limit, zod};
use crate::schema::Unreadable;

/// Expressions within each other, also across constants and calls. Each method of a chain is one.
const MOST_DEPTH: usize = 3 * limits::SOURCE_NESTING;
/// An expression is a step, and so is each item, field or few bytes that are copied.
const MOST_STEPS: usize = 5 * limits::SOURCE_NODES;
const BYTES_PER_STEP: usize = 16;

pub struct Evaluator<'a> {
    pub allocator: &'a Allocator,
    pub modules: Modules<'a>,
    pub zod: zod::Builder<'a>,
    /// The value of each binding. Nothing while it is being worked out.
    pub(super) known: HashMap<(ModuleId, usize), Option<Value<'a>>>,
    depth: usize,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(allocator: &'a Allocator, input: &Input<'a>) -> Result<Self, Unreadable> {
        let modules = Modules::read(allocator, input)?;
        Ok(Evaluator {
            allocator,
            modules,
            zod: Default::default(),
            known: HashMap::new(),
            depth: 0,
            steps: 0,
        })
    }

    /// Nothing once the budget is spent. From then on every value is unknown.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps <= MOST_STEPS).then_some(())
    }

    pub fn spend_on_text(&mut self, bytes: usize) -> Option<()> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }

    pub fn check_budget(&mut self) -> Result<(), Unreadable> {
        self.spend(0).ok_or_else(|| past_limit(Limit::SchemaNodes(limits::SOURCE_NODES)))
    }

    pub fn place(&self, span: Span, scope: Scope) -> Place {
        self.modules.get(scope.module).place(span)
    }

    /// This stretch of code, as something that would have to be run.
    pub fn computed(&self, span: Span, scope: Scope) -> &'a Unknown<'a> {
        let module = self.modules.get(scope.module);
        self.allocator.alloc(Unknown {
            code: module.code(span),
            place: module.place(span),
            why: Why::Computed,
        })
    }

    /// This name, as one that the code does not declare.
    pub fn undeclared(&self, span: Span, scope: Scope, imported_from: Option<&'a str>) -> &'a Unknown<'a> {
        let why = imported_from.map_or(Why::Undefined, Why::Imported);
        self.allocator.alloc(Unknown { why, ..*self.computed(span, scope) })
    }

    /// An unread place that is met again, as when `.shape` gives the fields of an object that has one.
    pub fn already_unread(&self, unread: &Unread) -> &'a Unknown<'a> {
        let why = Why::Found(unread.missing_file.as_deref().map(|path| self.allocator.alloc_str(path)));
        let place = Place::new(unread.range.start as u32, unread.range.end as u32);
        self.allocator.alloc(Unknown { code: self.allocator.alloc_str(&unread.finding), place, why })
    }

    pub fn text(&mut self, text: &str) -> Option<Value<'a>> {
        self.spend_on_text(text.len())?;
        Some(Value::Text(self.allocator.alloc_str(text)))
    }

    pub fn list(&mut self, items: &[Value<'a>]) -> Option<Value<'a>> {
        self.spend(items.len())?;
        Some(Value::List(self.allocator.alloc_slice_copy(items)))
    }

    /// A key that comes again keeps its first position and takes its last value. Indexes go first, as in JavaScript.
    pub fn object(&mut self, written: &[Entry<'a>], unknowns: &[&'a Unknown<'a>]) -> Option<Value<'a>> {
        self.spend(written.len() + unknowns.len())?;
        let mut entries = last_of_each(written.to_vec(), |entry| entry.key);
        entries.order_by_key(|entry| Entry::rank(entry.key));
        let (entries, unknowns) =
            (self.allocator.alloc_slice_copy(&entries), self.allocator.alloc_slice_copy(unknowns));
        Some(Value::Object(Members { entries, unknowns }))
    }

    /// Takes a step that may lead to further ones. Nothing past a limit.
    #[inline(always)]
    pub(super) fn deeper(&mut self, step: impl FnOnce(&mut Self) -> Option<Value<'a>>) -> Option<Value<'a>> {
        self.spend(1).filter(|()| self.depth < MOST_DEPTH)?;
        self.depth += 1;
        let value = step(self);
        self.depth -= 1;
        value
    }

    pub fn value(&mut self, expression: &'a Expression<'a>, scope: Scope<'a>) -> Value<'a> {
        let value = self.deeper(|evaluator| evaluator.try_value(expression.get_inner_expression(), scope));
        value.unwrap_or_else(|| Value::Unknown(self.computed(expression.span(), scope)))
    }
}
