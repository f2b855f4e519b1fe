//! The remedies that rules can name.

/// What mends a rule's hit, in the order of application. References and unions are resolved before
/// objects are closed, since closing the parts of one object each alone leaves nothing that fits them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    /// Make the target of every reference a definition of the root.
    Define,
    /// Write older drafts' forms as 2020-12 has them.
    Legalise,
    /// Move `definitions` into `$defs`.
    JoinDefinitions,
    /// Make the root one plain object.
    ObjectRoot,
    /// Make a property optional, so that a recursion can end.
    Loosen,
    /// Write a recursion out to a fixed depth.
    Unroll,
    /// Write every reference out.
    InlineAll,
    /// Make one schema of an `allOf`.
    Merge,
    /// Leave nothing beside a `$ref`.
    IsolateReference,
    /// Write `anyOf` for `oneOf`.
    AnyOf,
    /// Move what stands beside a union into its branches.
    Distribute,
    /// Merge what stands beside a `$ref` or a union into it. No rule names this: it prepares for the next remedies.
    Untangle,
    /// Add the `type` that the other keywords imply, or make a value of any type a string of JSON.
    AddType,
    /// Write a list of types as `nullable`, or as a union.
    SplitTypes,
    /// Give a tuple one schema for all its items.
    UniformItems,
    AddItems,
    /// Add `"properties": {}`.
    AddProperties,
    /// Add to `properties` what only `required` names.
    Declare,
    /// Forbid further properties, or re-encode an object that needs them.
    Close,
    /// Make a re-encoded branch of a union differ from the others. No rule names this.
    TellApart,
    /// Remove the listed values that other keywords forbid.
    TrimEnum,
    /// Leave only strings in an `enum`.
    StringEnum,
    /// Write a pattern so that Python compiles it.
    PythonPattern,
    /// Remove a keyword, or write what the target has for it.
    Drop,
    /// Rename an argument, a tool or a format.
    Rename,
    /// Require every property, with null for an absent one.
    RequireAll,
    /// Move objects that are nested too deep into definitions.
    Shallow,
    /// Drop the longest `enum`s.
    FewerLiterals,
    /// Drop the largest `maxItems`.
    FewerItems,
    /// Forbid null in some properties.
    FewerUnions,
    /// Require some properties.
    FewerOptional,
    /// Give defaults and examples the answer's new shape. No rule names this.
    ReshapeSamples,
    /// [`Remedy::Drop`] for a default or examples, which waits until they have their last shape.
    DropSample,
}

impl Remedy {
    /// Whether it must see all that describes a value. An object cannot be closed while a `$ref` beside it has more properties.
    pub(super) fn needs_whole_subschemas(self) -> bool {
        (Remedy::AddType..=Remedy::Close).contains(&self) || self == Remedy::RequireAll
    }

    /// Whether, in a target that takes nearly all of JSON Schema, every subschema stays where it is.
    pub(super) fn moves_nothing(self) -> bool {
        matches!(self, Remedy::AddItems | Remedy::AddProperties | Remedy::Declare | Remedy::FewerItems)
    }
}
