//! The table of keywords, and a schema object's members sorted by it.

use super::{Draft, ValueShape};
use crate::text::json::{Member, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vocabulary {
    Core,
    Applicator,
    Unevaluated,
    Validation,
    /// The keywords that cannot fail a value, such as `title`.
    Annotation,
}

struct KeywordRow {
    name: &'static str,
    first: Draft,
    last: Draft,
    vocabulary: Vocabulary,
    shape: ValueShape,
}

macro_rules! keywords {
    ($($keyword:ident $name:literal $first:ident $last:ident $vocabulary:ident $shape:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Keyword { $($keyword),* }

        const ROWS: &[KeywordRow] = &[$(KeywordRow {
            name: match str::from_utf8($name) { Ok(name) => name, Err(_) => panic!("names are ASCII") },
            first: Draft::$first,
            last: Draft::$last,
            vocabulary: Vocabulary::$vocabulary,
            shape: ValueShape::$shape,
        }),*];

        impl Keyword {
            pub const ALL: &[Keyword] = &[$(Keyword::$keyword),*];

            pub fn named(name: &[u8]) -> Option<Keyword> {
                match name { $($name => Some(Keyword::$keyword),)* _ => None }
            }
        }
    };
}

// Name, first and last draft, vocabulary, shape of the value.
// `nullable`, and `dependencies` after draft 7, are in no specification: Misfit applies them anyway.
keywords! {
    Schema b"$schema" V4 V2020 Core Text,
    Id b"$id" V6 V2020 Core Identifier,
    LegacyId b"id" V4 V4 Core Text,
    Ref b"$ref" V4 V2020 Core Text,
    Anchor b"$anchor" V2019 V2020 Core Anchor,
    DynamicRef b"$dynamicRef" V2020 V2020 Core Text,
    DynamicAnchor b"$dynamicAnchor" V2020 V2020 Core Anchor,
    RecursiveRef b"$recursiveRef" V2019 V2019 Core Text,
    RecursiveAnchor b"$recursiveAnchor" V2019 V2019 Core Boolean,
    Vocabularies b"$vocabulary" V2019 V2020 Core BooleanMap,
    Comment b"$comment" V7 V2020 Annotation Text,
    Defs b"$defs" V2019 V2020 Core SchemaMap,
    Definitions b"definitions" V4 V2020 Core SchemaMap,
    AllOf b"allOf" V4 V2020 Applicator SchemaList,
    AnyOf b"anyOf" V4 V2020 Applicator SchemaList,
    OneOf b"oneOf" V4 V2020 Applicator SchemaList,
    Not b"not" V4 V2020 Applicator Schema,
    If b"if" V7 V2020 Applicator Schema,
    Then b"then" V7 V2020 Applicator Schema,
    Else b"else" V7 V2020 Applicator Schema,
    DependentSchemas b"dependentSchemas" V2019 V2020 Applicator SchemaMap,
    Dependencies b"dependencies" V4 V2020 Applicator SchemaOrNamesMap,
    PrefixItems b"prefixItems" V2020 V2020 Applicator SchemaList,
    Items b"items" V4 V2020 Applicator Items,
    AdditionalItems b"additionalItems" V4 V2019 Applicator Schema,
    Contains b"contains" V6 V2020 Applicator Schema,
    Properties b"properties" V4 V2020 Applicator SchemaMap,
    PatternProperties b"patternProperties" V4 V2020 Applicator SchemaMap,
    AdditionalProperties b"additionalProperties" V4 V2020 Applicator Schema,
    PropertyNames b"propertyNames" V6 V2020 Applicator Schema,
    UnevaluatedItems b"unevaluatedItems" V2019 V2020 Unevaluated Schema,
    UnevaluatedProperties b"unevaluatedProperties" V2019 V2020 Unevaluated Schema,
    Type b"type" V4 V2020 Validation Types,
    Nullable b"nullable" V4 V2020 Validation Anything,
    Const b"const" V6 V2020 Validation Anything,
    Enum b"enum" V4 V2020 Validation List,
    MultipleOf b"multipleOf" V4 V2020 Validation PositiveNumber,
    Maximum b"maximum" V4 V2020 Validation Number,
    Minimum b"minimum" V4 V2020 Validation Number,
    ExclusiveMaximum b"exclusiveMaximum" V4 V2020 Validation ExclusiveBound,
    ExclusiveMinimum b"exclusiveMinimum" V4 V2020 Validation ExclusiveBound,
    MaxLength b"maxLength" V4 V2020 Validation Count,
    MinLength b"minLength" V4 V2020 Validation Count,
    Pattern b"pattern" V4 V2020 Validation Text,
    MaxItems b"maxItems" V4 V2020 Validation Count,
    MinItems b"minItems" V4 V2020 Validation Count,
    UniqueItems b"uniqueItems" V4 V2020 Validation Boolean,
    MaxContains b"maxContains" V2019 V2020 Validation Count,
    MinContains b"minContains" V2019 V2020 Validation Count,
    MaxProperties b"maxProperties" V4 V2020 Validation Count,
    MinProperties b"minProperties" V4 V2020 Validation Count,
    Required b"required" V4 V2020 Validation Names,
    DependentRequired b"dependentRequired" V2019 V2020 Validation NamesMap,
    Title b"title" V4 V2020 Annotation Text,
    Description b"description" V4 V2020 Annotation Text,
    Default b"default" V4 V2020 Annotation Anything,
    Deprecated b"deprecated" V2019 V2020 Annotation Boolean,
    ReadOnly b"readOnly" V7 V2020 Annotation Boolean,
    WriteOnly b"writeOnly" V7 V2020 Annotation Boolean,
    Examples b"examples" V6 V2020 Annotation List,
    Format b"format" V4 V2020 Annotation Text,
    ContentEncoding b"contentEncoding" V7 V2020 Annotation Text,
    ContentMediaType b"contentMediaType" V7 V2020 Annotation Text,
    ContentSchema b"contentSchema" V2019 V2020 Annotation Schema,
}

impl Keyword {
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn shape(self) -> ValueShape {
        ROWS[self as usize].shape
    }

    pub(super) fn vocabulary(self) -> Vocabulary {
        ROWS[self as usize].vocabulary
    }

    pub fn is_annotation(self) -> bool {
        self.vocabulary() == Vocabulary::Annotation
    }

    /// Whether it can make a value fail.
    pub fn constrains(self) -> bool {
        matches!(self, Keyword::Ref | Keyword::DynamicRef | Keyword::RecursiveRef)
            || !matches!(self.vocabulary(), Vocabulary::Core | Vocabulary::Annotation)
    }
}

/// One bit for each row of the table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct KeywordSet(u64);

const _: () = assert!(ROWS.len() <= u64::BITS as usize);

impl KeywordSet {
    pub const fn of(mut keywords: &[Keyword]) -> KeywordSet {
        let mut bits = 0;
        while let [first, rest @ ..] = keywords {
            bits |= 1 << *first as u32;
            keywords = rest;
        }
        KeywordSet(bits)
    }

    pub(super) const fn of_draft(draft: Draft) -> KeywordSet {
        let (mut bits, mut row) = (0, 0);
        while row < ROWS.len() {
            if ROWS[row].first as u8 <= draft as u8 && draft as u8 <= ROWS[row].last as u8 {
                bits |= 1 << row;
            }
            row += 1;
        }
        KeywordSet(bits)
    }

    pub fn has(self, keyword: Keyword) -> bool {
        self.0 >> keyword as u32 & 1 != 0
    }

    /// Whether the two share a keyword.
    pub fn meets(self, other: KeywordSet) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, keyword: Keyword) -> KeywordSet {
        KeywordSet(self.0 & !(1 << keyword as u32))
    }

    pub const fn union(self, other: KeywordSet) -> KeywordSet {
        KeywordSet(self.0 | other.0)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Keyword> {
        std::iter::from_fn(move || {
            let keyword = *Keyword::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(keyword)
        })
    }
}

impl FromIterator<Keyword> for KeywordSet {
    fn from_iter<I: IntoIterator<Item = Keyword>>(keywords: I) -> Self {
        keywords.into_iter().fold(KeywordSet(0), |set, keyword| set.union(KeywordSet::of(&[keyword])))
    }
}

/// The keywords of one schema object, with lookup in constant time.
pub struct Keywords<'a> {
    pub schema: Value<'a>,
    pub present: KeywordSet,
    /// By keyword, the `Value::index` of its value.
    values: [u32; ROWS.len()],
}

impl<'a> Keywords<'a> {
    /// Reads the members, and passes each one that is no keyword to `other`.
    #[inline]
    pub fn read(schema: Value<'a>, mut other: impl FnMut(Member<'a>)) -> Self {
        let mut keywords = Keywords { schema, present: KeywordSet(0), values: [0; _] };
        for member in schema.members() {
            match Keyword::named(member.name()) {
                Some(keyword) => {
                    keywords.present.0 |= 1 << keyword as u32;
                    keywords.values[keyword as usize] = member.value.index();
                }
                None => other(member),
            }
        }
        keywords
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.present.has(keyword)
    }

    #[inline]
    pub fn get(&self, keyword: Keyword) -> Option<Value<'a>> {
        self.has(keyword).then(|| self.value(keyword))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Keyword, Value<'a>)> {
        self.present.iter().map(|keyword| (keyword, self.value(keyword)))
    }

    pub fn remove(&mut self, keyword: Keyword) {
        self.present = self.present.without(keyword);
    }

    fn value(&self, keyword: Keyword) -> Value<'a> {
        self.schema.document().value(self.values[keyword as usize])
    }
}
