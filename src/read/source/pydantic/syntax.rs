//! The part of Python's syntax that a schema can depend on. All its ranges are in the pasted code.

use std::rc::Rc;

use hashbrown::HashMap;

use crate::read::source::Unread;
use crate::text::json::Range;

pub type ClassId = usize;
pub type NamespaceId = usize;
pub type Node = Rc<Expr>;

pub struct Expr {
    pub form: Form,
    pub range: Range,
}

pub enum Form {
    Name(String),
    Attribute(Node, String),
    Subscript(Node, Vec<Node>),
    Call(Node, Vec<Argument>),
    Text(String),
    /// The parts of an f-string.
    Formatted(Vec<Node>),
    /// Spelt as in JSON.
    Number(String),
    Boolean(bool),
    None,
    Ellipsis,
    List(Vec<Node>),
    Tuple(Vec<Node>),
    Set(Vec<Node>),
    /// An entry without a key is `**other`.
    Dict(Vec<(Option<Node>, Node)>),
    Starred(Node),
    /// `A | B | C`.
    Union(Vec<Node>),
    /// With its operator, such as `+`.
    Arithmetic(Node, &'static str, Node),
    Lambda,
    Other,
}

#[derive(Clone)]
pub struct Argument {
    /// Empty for a positional one, and `**` for a dict that is unpacked.
    pub name: String,
    pub value: Node,
    /// With its name, as in `ge=1`.
    pub range: Range,
}

#[derive(Default)]
pub struct Class {
    pub name: String,
    /// Of its name.
    pub range: Range,
    /// Of its body. The parent is where its bases are looked up.
    pub namespace: NamespaceId,
    pub decorators: Vec<Node>,
    /// The bases, and keywords such as `total=False`.
    pub arguments: Vec<Argument>,
    /// Those written as in `class Page[T]`.
    pub type_parameters: Vec<TypeParameter>,
    pub docstring: Option<String>,
    pub members: Vec<Member>,
    /// It is `type Name = …`, and its one member is `root`.
    pub is_alias: bool,
}

pub struct TypeParameter {
    pub name: String,
    /// Its default or its bound, which it stands for until it is given a type.
    pub fallback: Option<Node>,
}

/// A statement in a class's body.
pub struct Member {
    pub name: String,
    pub range: Range,
    pub form: MemberForm,
}

pub enum MemberForm {
    /// `name: annotation = value`, and the string that follows it.
    Annotated {
        annotation: Node,
        value: Option<Node>,
        docstring: Option<String>,
    },
    Assigned(Node),
    Method(Method),
    Class(ClassId),
    /// A statement such as a loop, which could define anything.
    Other,
}

pub struct Method {
    pub decorators: Vec<Node>,
    pub parameters: Vec<String>,
    pub has_return_type: bool,
}

/// What a name was given.
#[derive(Clone)]
pub enum Binding {
    Class(ClassId),
    Value(Node),
    /// `from module import name`, or without a name, `import module`. A relative module starts with a dot.
    Import {
        module: String,
        name: Option<String>,
        range: Range,
    },
    /// A function, a parameter, or a name that is given a value more than once.
    Computed,
    /// A field that is given `None`. In its class it hides a type of that name, as in `date: Optional[date] = None`.
    Field,
}

/// The names of a module, a class or a function.
#[derive(Default)]
pub struct Namespace {
    pub parent: Option<NamespaceId>,
    pub names: HashMap<String, Binding>,
    /// The modules of `from module import *`.
    pub star_imports: Vec<(String, Range)>,
}

/// The pasted code, and then each supplied file that it has led to.
#[derive(Default)]
pub struct Program {
    pub namespaces: Vec<Namespace>,
    pub classes: Vec<Rc<Class>>,
    /// The types that the pasted code gives to a model.
    pub handed_over: Vec<Node>,
    /// What the pasted code does to a class from outside it, by the class's name. The empty name is for any class.
    pub overrides: HashMap<String, Unread>,
}

impl Program {
    pub fn add_namespace(&mut self, parent: Option<NamespaceId>) -> NamespaceId {
        self.namespaces.push(Namespace { parent, ..Namespace::default() });
        self.namespaces.len() - 1
    }
}

impl Expr {
    /// A few words that find it in the code: `limits.MOST`, or `longest(…)`.
    pub fn label(&self) -> String {
        match &self.form {
            Form::Name(name) => name.clone(),
            Form::Attribute(owner, name) if matches!(owner.form, Form::Name(_)) => {
                format!("{}.{name}", owner.label())
            }
            Form::Attribute(_, name) => format!(".{name}"),
            Form::Subscript(head, _) => format!("{}[…]", head.label()),
            Form::Call(callee, _) => format!("{}(…)", callee.label()),
            Form::Starred(inner) => inner.label(),
            Form::Lambda => "lambda".into(),
            _ => "…".into(),
        }
    }

    /// The last part of a dotted name.
    pub fn last_name(&self) -> &str {
        match &self.form {
            Form::Name(name) | Form::Attribute(_, name) => name,
            _ => "",
        }
    }

    /// What is called and its arguments. Anything but a call is taken as one without arguments, as a decorator is.
    pub fn as_call(&self) -> (&Expr, &[Argument]) {
        if let Form::Call(callee, arguments) = &self.form { (callee, arguments) } else { (self, &[]) }
    }

    /// The head and the items of `Head[A, B]`. Anything else is taken as a head without items.
    pub fn as_subscript(&self) -> (&Expr, &[Node]) {
        if let Form::Subscript(head, items) = &self.form { (head, items) } else { (self, &[]) }
    }
}

pub fn positional(arguments: &[Argument]) -> impl Iterator<Item = &Node> {
    arguments.iter().filter(|argument| argument.name.is_empty()).map(|argument| &argument.value)
}

pub fn keyword<'a>(arguments: &'a [Argument], name: &str) -> Option<&'a Node> {
    arguments.iter().find(|argument| argument.name == name).map(|argument| &argument.value)
}
