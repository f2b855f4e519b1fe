//! The names that Misfit knows from Python and Pydantic. To teach it another, add a row.

use super::model::ClassKind;
use super::strings;
use crate::read::source::Reach::{self, MayConvert, MayRefuse, Nothing};

/// The row for a name.
pub fn find<T>(table: &'static [(&'static str, T)], name: &str) -> Option<&'static (&'static str, T)> {
    table.iter().find(|(own, _)| *own == name)
}

/// Whether the tables below hold the names of this module. `dt`, `t` and `te` are what people call three of them.
pub fn is_library(module: &str) -> bool {
    const MODULES: &str = "dt t te abc annotated_types builtins collections collections.abc contextlib dataclasses datetime \
        decimal enum functools inspect ipaddress operator pathlib re textwrap typing typing_extensions uuid pydantic \
        pydantic.alias_generators pydantic.aliases pydantic.config pydantic.dataclasses pydantic.fields \
        pydantic.functional_serializers pydantic.functional_validators pydantic.json_schema pydantic.main \
        pydantic.networks pydantic.root_model pydantic.types";
    is_among(MODULES, module)
}

/// Whether a name is in a list of words.
pub fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

// ---- Types

/// A type without parameters.
#[derive(Clone, Copy)]
pub enum Plain {
    Any,
    /// With its `type` in JSON Schema.
    Json(&'static str),
    Decimal,
    /// A string with this `format`.
    Format(&'static str),
    /// A `date-time` that must have a zone, or must have none.
    Zoned(bool),
    Secret,
    /// With its schemes, if they are limited, and its greatest length.
    Url(&'static [&'static str], Option<i64>),
    /// A string with this `format`, whose check depends on the clock or the disk, or is not modelled.
    Unchecked(&'static str),
}

const URL_LENGTH: Option<i64> = Some(2083);

#[rustfmt::skip]
pub static PLAIN_TYPES: &[(&str, Plain)] = &[
    ("Any", Plain::Any), ("object", Plain::Any),
    ("str", Plain::Json("string")), ("int", Plain::Json("integer")), ("float", Plain::Json("number")),
    ("bool", Plain::Json("boolean")), ("NoneType", Plain::Json("null")),
    ("Decimal", Plain::Decimal),
    ("bytes", Plain::Format("binary")), ("Path", Plain::Format("path")), ("PurePath", Plain::Format("path")),
    ("PosixPath", Plain::Format("path")), ("PurePosixPath", Plain::Format("path")),
    ("date", Plain::Format("date")), ("datetime", Plain::Format("date-time")),
    ("time", Plain::Format("time")), ("timedelta", Plain::Format("duration")),
    ("AwareDatetime", Plain::Zoned(true)), ("NaiveDatetime", Plain::Zoned(false)),
    ("UUID", Plain::Format("uuid")), ("UUID1", Plain::Format("uuid1")), ("UUID3", Plain::Format("uuid3")),
    ("UUID4", Plain::Format("uuid4")), ("UUID5", Plain::Format("uuid5")), ("UUID6", Plain::Format("uuid6")),
    ("UUID7", Plain::Format("uuid7")), ("UUID8", Plain::Format("uuid8")),
    ("EmailStr", Plain::Format("email")),
    ("IPv4Address", Plain::Format("ipv4")), ("IPv6Address", Plain::Format("ipv6")),
    ("IPvAnyAddress", Plain::Format("ipvanyaddress")),
    ("SecretStr", Plain::Secret),
    ("AnyUrl", Plain::Url(&[], None)), ("FileUrl", Plain::Url(&["file"], None)), ("FtpUrl", Plain::Url(&["ftp"], None)),
    ("AnyHttpUrl", Plain::Url(&["http", "https"], None)), ("HttpUrl", Plain::Url(&["http", "https"], URL_LENGTH)),
    ("AnyWebsocketUrl", Plain::Url(&["ws", "wss"], None)), ("WebsocketUrl", Plain::Url(&["ws", "wss"], URL_LENGTH)),
    ("PastDate", Plain::Unchecked("date")), ("FutureDate", Plain::Unchecked("date")),
    ("PastDatetime", Plain::Unchecked("date-time")), ("FutureDatetime", Plain::Unchecked("date-time")),
    ("FilePath", Plain::Unchecked("file-path")), ("DirectoryPath", Plain::Unchecked("directory-path")),
    ("NameEmail", Plain::Unchecked("name-email")), ("Pattern", Plain::Unchecked("regex")),
    ("IPv4Network", Plain::Unchecked("ipv4network")), ("IPv6Network", Plain::Unchecked("ipv6network")),
    ("Base64Str", Plain::Unchecked("base64")), ("Base64Bytes", Plain::Unchecked("base64")),
];

/// Types that are short for others.
#[rustfmt::skip]
pub static SHORTHANDS: &[(&str, &str)] = &[
    ("PositiveInt", "Annotated[int, Gt(0)]"),     ("PositiveFloat", "Annotated[float, Gt(0)]"),
    ("NegativeInt", "Annotated[int, Lt(0)]"),     ("NegativeFloat", "Annotated[float, Lt(0)]"),
    ("NonNegativeInt", "Annotated[int, Ge(0)]"),  ("NonNegativeFloat", "Annotated[float, Ge(0)]"),
    ("NonPositiveInt", "Annotated[int, Le(0)]"),  ("NonPositiveFloat", "Annotated[float, Le(0)]"),
    ("StrictInt", "Annotated[int, Strict()]"),    ("StrictFloat", "Annotated[float, Strict()]"),
    ("StrictStr", "Annotated[str, Strict()]"),    ("StrictBool", "Annotated[bool, Strict()]"),
    ("StrictBytes", "Annotated[bytes, Strict()]"),
    ("FiniteFloat", "Annotated[float, AllowInfNan(False)]"), ("Text", "str"),
    ("JsonSchemaValue", "dict[str, Any]"),
];

/// Pydantic's own classes that have a name under `$defs`.
pub static LIBRARY_CLASSES: &[(&str, &str)] =
    &[("JsonValue", "type JsonValue = Any"), ("RootModel", "class RootModel[T](_RootModel): root: T")];

/// What a type with parameters makes of them.
#[derive(Clone, Copy)]
pub enum Generic {
    List,
    /// With the code of Pydantic's error for a value that is no array.
    Set(&'static str),
    /// Its items are checked only as the user's code goes through them.
    Lazy,
    Tuple,
    Dict,
    Union,
    Optional,
    Literal,
    Annotated,
    /// The type within, with this setting on.
    Marked(&'static str),
}

#[rustfmt::skip]
pub static GENERIC_TYPES: &[(&str, Generic)] = &[
    ("list", Generic::List), ("List", Generic::List), ("Sequence", Generic::List), ("MutableSequence", Generic::List),
    ("deque", Generic::List), ("Deque", Generic::List), ("Iterable", Generic::Lazy),
    ("set", Generic::Set("set_type")), ("Set", Generic::Set("set_type")), ("MutableSet", Generic::Set("set_type")),
    ("frozenset", Generic::Set("frozen_set_type")), ("FrozenSet", Generic::Set("frozen_set_type")),
    ("AbstractSet", Generic::Set("frozen_set_type")),
    ("tuple", Generic::Tuple), ("Tuple", Generic::Tuple),
    ("dict", Generic::Dict), ("Dict", Generic::Dict), ("Mapping", Generic::Dict), ("MutableMapping", Generic::Dict),
    ("OrderedDict", Generic::Dict), ("defaultdict", Generic::Dict), ("DefaultDict", Generic::Dict),
    ("Union", Generic::Union), ("Optional", Generic::Optional),
    ("Literal", Generic::Literal), ("Annotated", Generic::Annotated),
    ("Required", Generic::Marked("Required")), ("NotRequired", Generic::Marked("NotRequired")),
    ("ReadOnly", Generic::Marked("ReadOnly")), ("Final", Generic::Marked("Final")),
    ("InitVar", Generic::Marked("InitVar")), ("SerializeAsAny", Generic::Marked("SerializeAsAny")),
    ("SkipJsonSchema", Generic::Marked("SkipJsonSchema")), ("SkipValidation", Generic::Marked("SkipValidation")),
];

/// Functions that give a type with constraints. The type of a container's items is their first argument.
#[rustfmt::skip]
pub static CONSTRAINED_TYPES: &[(&str, &str)] = &[
    ("conint", "int"), ("confloat", "float"), ("condecimal", "Decimal"), ("constr", "str"), ("conbytes", "bytes"),
    ("condate", "date"), ("conlist", "list"), ("conset", "set"), ("confrozenset", "frozenset"),
];

// ---- `Field(…)` and `Annotated[…]`

/// What a class in `Annotated[…]` does.
#[derive(Clone, Copy)]
pub enum Metadata {
    /// It takes the keywords of `SETTINGS`. Its positional arguments are these.
    Settings(&'static [&'static str]),
    /// It turns this setting on, unless it is given `False`.
    Switch(&'static str),
    Validator(Reach),
    /// It has no say in what is printed or accepted.
    Harmless,
}

#[rustfmt::skip]
pub static METADATA: &[(&str, Metadata)] = &[
    ("Field", Metadata::Settings(&["default"])), ("field", Metadata::Settings(&[])),
    ("StringConstraints", Metadata::Settings(&[])), ("Interval", Metadata::Settings(&[])),
    ("Gt", Metadata::Settings(&["gt"])), ("Ge", Metadata::Settings(&["ge"])),
    ("Lt", Metadata::Settings(&["lt"])), ("Le", Metadata::Settings(&["le"])),
    ("MultipleOf", Metadata::Settings(&["multiple_of"])), ("Len", Metadata::Settings(&["min_length", "max_length"])),
    ("MinLen", Metadata::Settings(&["min_length"])), ("MaxLen", Metadata::Settings(&["max_length"])),
    ("Discriminator", Metadata::Settings(&["discriminator"])), ("Examples", Metadata::Settings(&["examples"])),
    ("WithJsonSchema", Metadata::Settings(&["json_schema"])),
    ("Strict", Metadata::Switch("strict")), ("AllowInfNan", Metadata::Switch("allow_inf_nan")),
    ("SkipJsonSchema", Metadata::Switch("SkipJsonSchema")), ("SkipValidation", Metadata::Switch("SkipValidation")),
    ("AfterValidator", Metadata::Validator(MayRefuse)), ("Predicate", Metadata::Validator(MayRefuse)),
    ("BeforeValidator", Metadata::Validator(MayConvert)), ("WrapValidator", Metadata::Validator(MayConvert)),
    ("PlainValidator", Metadata::Validator(MayConvert)),
    // LangGraph's states have `operator.add` here.
    ("add", Metadata::Harmless),
    ("Doc", Metadata::Harmless), ("Tag", Metadata::Harmless), ("FailFast", Metadata::Harmless),
    ("PlainSerializer", Metadata::Harmless), ("WrapSerializer", Metadata::Harmless), ("SerializeAsAny", Metadata::Harmless),
];

/// The keywords of `Field` and its kin, each with what it could do if its value is not known.
#[rustfmt::skip]
pub static SETTINGS: &[(&str, Reach)] = &[
    ("gt", MayRefuse), ("ge", MayRefuse), ("lt", MayRefuse), ("le", MayRefuse), ("multiple_of", MayRefuse),
    ("min_length", MayRefuse), ("max_length", MayRefuse), ("pattern", MayRefuse),
    ("max_digits", MayRefuse), ("decimal_places", MayRefuse), ("allow_inf_nan", MayRefuse), ("discriminator", MayRefuse),
    ("strict", MayConvert), ("strip_whitespace", MayConvert), ("coerce_numbers_to_str", MayConvert),
    ("to_lower", MayRefuse), ("to_upper", MayRefuse),
    ("alias", MayConvert), ("validation_alias", MayConvert), ("init", MayConvert), ("validate_default", MayRefuse),
    ("default", Nothing), ("title", Nothing), ("description", Nothing), ("examples", Nothing), ("deprecated", Nothing),
    ("json_schema_extra", Nothing), ("json_schema", Nothing), ("serialization_alias", Nothing), ("exclude", Nothing),
];

/// Pydantic 1's spellings, which Pydantic 2 still takes.
pub static OLDER_SETTINGS: &[(&str, &str)] = &[("min_items", "min_length"), ("max_items", "max_length")];

pub const HARMLESS_SETTINGS: &str = "repr frozen kw_only init_var compare hash exclude_if fail_fast union_mode \
    allow_mutation custom_error_type custom_error_message custom_error_context";

/// Any other keyword of `Field` is only printed, as `example=` is. These do more, or are errors in Pydantic 2.
pub const UNREAD_SETTINGS: &str = "regex const unique_items alias_priority field_title_generator ascii_only";

// ---- Classes

/// A base without a kind adds nothing that Pydantic sees.
#[rustfmt::skip]
pub static BASES: &[(&str, Option<ClassKind>)] = &[
    ("BaseModel", Some(ClassKind::Model)), ("_RootModel", Some(ClassKind::RootModel)),
    ("TypedDict", Some(ClassKind::TypedDict)), ("NamedTuple", Some(ClassKind::NamedTuple)),
    ("Enum", Some(ClassKind::Enum)), ("StrEnum", Some(ClassKind::Enum)), ("IntEnum", Some(ClassKind::Enum)),
    ("Generic", None), ("ABC", None), ("object", None), ("Protocol", None), ("Exception", None),
    ("str", None), ("int", None), ("float", None),
];

pub const HARMLESS_DECORATORS: &str = "property cached_property classmethod staticmethod abstractmethod override overload \
    final unique total_ordering deprecated cache lru_cache contextmanager asynccontextmanager no_type_check \
    model_serializer";

/// Methods that Pydantic calls by name, or that stand in for its own.
#[rustfmt::skip]
pub static HOOKS: &[(&str, Reach)] = &[
    ("model_post_init", MayRefuse), ("__post_init__", MayRefuse), ("__init__", MayConvert), ("__new__", MayConvert),
    ("model_validate", MayConvert), ("model_validate_json", MayConvert), ("_missing_", MayConvert),
    ("_generate_next_value_", MayConvert), ("__get_pydantic_core_schema__", MayConvert),
    ("__init_subclass__", MayConvert), ("__pydantic_init_subclass__", MayConvert),
    ("__get_pydantic_json_schema__", Nothing), ("model_json_schema", Nothing),
];

/// The keys of `model_config`, each with what it could do if its value is not known.
#[rustfmt::skip]
pub static CONFIG: &[(&str, Reach)] = &[
    ("extra", MayRefuse), ("strict", MayConvert), ("allow_inf_nan", MayRefuse), ("validate_default", MayRefuse),
    ("populate_by_name", MayConvert), ("validate_by_name", MayConvert), ("validate_by_alias", MayConvert),
    ("alias_generator", MayConvert), ("coerce_numbers_to_str", MayConvert), ("str_strip_whitespace", MayConvert),
    ("str_min_length", MayRefuse), ("str_max_length", MayRefuse), ("regex_engine", MayRefuse),
    ("str_to_lower", MayRefuse), ("str_to_upper", MayRefuse), ("arbitrary_types_allowed", Nothing),
    ("title", Nothing), ("json_schema_extra", Nothing), ("use_attribute_docstrings", Nothing),
];

pub const HARMLESS_CONFIG: &str = "frozen validate_assignment allow_mutation from_attributes use_enum_values \
    protected_namespaces json_encoders defer_build hide_input_in_errors ignored_types revalidate_instances cache_strings \
    underscore_attrs_are_private serialize_by_alias validate_return validation_error_cause \
    json_schema_serialization_defaults_required ser_json_inf_nan url_preserve_empty_path orm_mode schema_extra";

/// The keys of `model_config` that are a default for a setting of every field.
#[rustfmt::skip]
pub static CONFIG_DEFAULTS: &[(&str, &str)] = &[
    ("strict", "strict"), ("allow_inf_nan", "allow_inf_nan"), ("coerce_numbers_to_str", "coerce_numbers_to_str"),
    ("str_strip_whitespace", "strip_whitespace"), ("str_min_length", "min_length"), ("str_max_length", "max_length"),
    ("str_to_lower", "to_lower"), ("str_to_upper", "to_upper"), ("regex_engine", "regex_engine"),
];

type TextFunction = fn(&str) -> String;

pub static ALIAS_GENERATORS: &[(&str, TextFunction)] =
    &[("to_camel", strings::to_camel), ("to_pascal", strings::to_pascal), ("to_snake", strings::to_snake)];

// ---- Values

/// Functions and methods from a string to a string. A `Decimal`, a path or a pattern is printed as its text.
#[rustfmt::skip]
pub static TEXT_FUNCTIONS: &[(&str, TextFunction)] = &[
    ("strip", |text| text.trim().into()), ("lstrip", |text| text.trim_start().into()), ("rstrip", |text| text.trim_end().into()),
    ("lower", str::to_lowercase), ("upper", str::to_uppercase),
    ("dedent", strings::dedent), ("cleandoc", strings::clean_docstring),
    ("str", str::to_owned), ("Decimal", str::to_owned), ("Path", str::to_owned), ("UUID", str::to_owned),
    ("compile", str::to_owned), ("SecretStr", |text| if text.is_empty() { "" } else { "**********" }.into()),
];
