//! One pass over a schema: settles its draft, checks each keyword's value, and notes its identifiers.

mod links;
mod loops;
mod resources;
mod rules;

use hashbrown::HashMap;

use super::draft::Dialect;
use super::{
    Compiled, Draft, Issue, IssueKind, Keyword, KeywordSet, Keywords, Library, Node, NodeId, Patterns,
    ResourceId, Rule, Types,
};
use crate::text::json::{Kind, Value};

/// The bytes of a typical subschema, to guess how many nodes to allocate.
const BYTES_PER_SUBSCHEMA: usize = 64;

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// For a schema without `$schema`.
    pub draft: Option<Draft>,
    pub checks_formats: bool,
    pub library: &'a Library,
}

/// Compiles a schema. One that declares no draft, and is legal only in an older one, is read as that.
pub fn compile<'a>(root: Value<'a>, settings: Settings<'a>, patterns: &Patterns<'a>) -> Compiled<'a> {
    let attempt = |dialect| Compiler::new(settings, patterns).run(root, dialect);
    let compiled = attempt(Dialect::of(settings.draft.unwrap_or(Draft::V2020)));
    if settings.draft.is_some() || root.get("$schema").is_some() {
        return compiled;
    }
    let suggests_older_draft = |issue: &&Issue| {
        use IssueKind::*;
        issue.is_fatal && matches!(issue.kind, IllegalValue(..) | BrokenReference | MissingDocument(_))
    };
    let Some(cause) = compiled.issues.iter().find(suggests_older_draft) else { return compiled };
    for draft in [Draft::V2019, Draft::V7, Draft::V4] {
        let mut older = attempt(Dialect::guessed(draft));
        if older.is_usable() {
            older
                .issues
                .insert(0, Issue { kind: IssueKind::OlderDraft(draft), at: cause.at, is_fatal: false });
            return older;
        }
    }
    compiled
}

/// A reference whose target is looked up once every node exists.
#[derive(Clone, Copy)]
struct Link<'a> {
    reference: Value<'a>,
    from: NodeId,
}

struct Compiler<'a, 'p> {
    settings: Settings<'a>,
    patterns: &'p Patterns<'a>,
    compiled: Compiled<'a>,
    /// By normalised address.
    addresses: HashMap<String, ResourceId>,
    links: Vec<Link<'a>>,
    /// Issues that are fatal if their node is reached, by their place in `compiled.issues`.
    fatal_if_reached: Vec<(NodeId, usize)>,
    /// Issues in a meta-schema are not reported, since the user did not write it.
    is_in_meta_schema: bool,
    /// Under `$defs` in a draft that lacks it, where no meta-schema looks.
    is_beyond_the_draft: bool,
}

impl<'a, 'p> Compiler<'a, 'p> {
    fn new(settings: Settings<'a>, patterns: &'p Patterns<'a>) -> Self {
        Compiler {
            settings,
            patterns,
            compiled: Compiled::default(),
            addresses: HashMap::new(),
            links: Vec::new(),
            fatal_if_reached: Vec::new(),
            is_in_meta_schema: false,
            is_beyond_the_draft: false,
        }
    }

    fn run(mut self, root: Value<'a>, dialect: Dialect) -> Compiled<'a> {
        self.compiled.nodes.reserve(root.range().len() / BYTES_PER_SUBSCHEMA);
        self.document("", root, dialect);
        self.resolve_links();
        if !self.fatal_if_reached.is_empty() {
            let reached = self.compiled.reachable();
            for (node, issue) in self.fatal_if_reached {
                self.compiled.issues[issue].is_fatal = reached.contains(&node);
            }
        }
        loops::report(&mut self.compiled);
        self.compiled
    }

    fn note(&mut self, kind: IssueKind<'a>, at: Value<'a>) {
        if !self.is_in_meta_schema {
            self.compiled.issues.push(Issue { kind, at, is_fatal: false });
        }
    }

    fn refuse(&mut self, kind: IssueKind<'a>, at: Value<'a>) {
        self.compiled.issues.push(Issue { kind, at, is_fatal: true });
    }

    /// An illegal value spoils the schema even where no answer reaches it, as long as the meta-schema would see it.
    fn refuse_value(&mut self, node: NodeId, kind: IssueKind<'a>, at: Value<'a>) {
        if self.is_beyond_the_draft { self.refuse_if_reached(node, kind, at) } else { self.refuse(kind, at) }
    }

    fn refuse_if_reached(&mut self, node: NodeId, kind: IssueKind<'a>, at: Value<'a>) {
        self.fatal_if_reached.push((node, self.compiled.issues.len()));
        self.refuse(kind, at);
    }

    fn subschema(&mut self, source: Value<'a>, mut resource: ResourceId) -> NodeId {
        let id = NodeId(self.compiled.nodes.len() as u32);
        let mut keywords = Keywords::read(source, |other| self.note(IssueKind::UnknownKeyword, other.key));
        if keywords.present.meets(const { KeywordSet::of(&[Keyword::Id, Keyword::LegacyId]) }) {
            resource = self.identify(&keywords, id, resource);
        }
        let dialect = self.resource(resource).dialect;
        self.compiled.nodes.push(Node {
            source,
            resource,
            types: Types::ANY,
            integers_are_written_whole: dialect.draft == Draft::V4,
            rules: Vec::new(),
            has_unevaluated: false,
        });
        match source.kind() {
            Kind::Object => {
                self.keep_legal(&mut keywords, id, dialect);
                self.add_anchors(&keywords, id, resource);
                self.add_rules(&keywords, id);
            }
            Kind::Boolean if source.boolean() == Some(true) => {}
            Kind::Boolean => self.compiled.nodes[id.0 as usize].rules.push(Rule::Never),
            _ => self.refuse_value(id, IssueKind::NotASchema, source),
        }
        id
    }

    /// Drops each keyword that is not in force here, or whose value is illegal.
    fn keep_legal(&mut self, keywords: &mut Keywords<'a>, node: NodeId, dialect: Dialect) {
        let draft = dialect.draft;
        let only_ref_counts = draft <= Draft::V7 && keywords.has(Keyword::Ref);
        for keyword in keywords.present.iter() {
            let Some(value) = keywords.get(keyword) else { continue };
            // Generators write `$defs` under every draft, and references reach it either way.
            if !dialect.keywords.has(keyword) && keyword != Keyword::Defs {
                self.note(IssueKind::NotInDraft(keyword, draft), value);
            } else if !keyword.shape().admits(value, draft) {
                self.refuse_value(node, IssueKind::IllegalValue(keyword, draft), value);
            } else if only_ref_counts && keyword.constrains() && keyword != Keyword::Ref {
                self.note(IssueKind::BesideRef(draft), value);
            } else {
                continue;
            }
            keywords.remove(keyword);
        }
    }
}
