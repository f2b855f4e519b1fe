// Random Python classes as people write them, each with a way to make values that nearly fit it.
import { SAMPLES } from "../gates/values.js";

const PADDED = [...SAMPLES.text, " ab ", "  a", 12];
const MONEY = [...SAMPLES.decimal, "123.45", 1234, "0.001", "12.30", 0];
const DATETIMES = SAMPLES["date-time"];

// An annotation, its samples, a default, and the arguments that `Field` may have for it.
const SCALARS = [
  [
    "str",
    PADDED,
    '"ab"',
    ["min_length=2", "max_length=3", 'pattern=r"^[ab]+$"', "coerce_numbers_to_str=True"],
  ],
  [
    "int",
    SAMPLES.integer,
    "2",
    ["ge=1", "lt=MOST", "multiple_of=3", "gt=-1, le=2 * 3", "strict=True", "strict=False"],
  ],
  ["float", SAMPLES.number, "1.5", ["gt=0", "le=4.35", "allow_inf_nan=False", "strict=True"]],
  ["bool", SAMPLES.boolean, "False", ["strict=True"]],
  [
    "Decimal",
    MONEY,
    'Decimal("1.50")',
    ["max_digits=4", "decimal_places=1", "max_digits=4, decimal_places=2", "ge=0"],
  ],
  ["date", SAMPLES.date, "date(2025, 3, 1)", ["strict=True"]],
  ["dt.datetime", DATETIMES, "None", ["strict=True"]],
  ["AwareDatetime", DATETIMES],
  ["NaiveDatetime", DATETIMES],
  ["time", SAMPLES.time],
  ["timedelta", SAMPLES.duration],
  ["UUID", SAMPLES.uuid],
  ["IPv4Address", SAMPLES.ipv4],
  ["HttpUrl", SAMPLES.uri],
  ["AnyHttpUrl", SAMPLES.uri],
  ["SecretStr", SAMPLES.text, "None", ["min_length=2"]],
  ["Any", SAMPLES.text, "[1, 2]"],
  ["JsonValue", SAMPLES.number],
  ["PositiveInt", SAMPLES.integer, "1", ["le=6", "gt=2"]],
  ["StrictInt", SAMPLES.integer],
  ["conint(ge=1, le=MOST)", SAMPLES.integer],
  ["constr(strip_whitespace=True, min_length=2)", PADDED],
  ["Annotated[str, StringConstraints(max_length=2, to_lower=True)]", SAMPLES.text],
  ["Annotated[float, Interval(ge=0, lt=2)]", SAMPLES.number],
  ['Annotated[int, Field(ge=2, description="Two or more")]', SAMPLES.integer, "3", ["ge=0", "le=6"]],
  ['Literal["a"]', ["a"], '"a"'],
  ['Literal["a", "ab", None]', ["a", "ab", null], "None"],
  ["Literal[1, 2]", [1, 2], "1"],
];
const KEYS = [
  ["str", SAMPLES.text],
  ["int", ["1", "-2", "x"]],
  ['Literal["a", "b"]', ["a", "b"]],
  ['constr(pattern="^a")', SAMPLES.text],
  ["date", ["2025-03-01"]],
];
// Its bases, its members, and the values of those.
const ENUMS = [
  ["str, Enum", 'LOW = "low"; HIGH = "high"', ["low", "high"]],
  ["StrEnum", "LOW = auto(); VERY_HIGH = auto()", ["low", "very_high"]],
  ["IntEnum", "LOW = 1; HIGH = 2", [1, 2, "1"]],
  ["Enum", "LOW = auto(); HIGH = auto()", [1, 2, "1"]],
  ["Enum", 'LOW = 1; HIGH = "high"', [1, "high"]],
];
const CONFIG = [
  'extra="forbid"',
  'extra="allow"',
  "strict=True",
  "populate_by_name=True",
  "alias_generator=to_camel",
  "str_strip_whitespace=True",
  "str_max_length=2",
  "frozen=True",
  'json_schema_extra={"examples": [{}]}',
];
const REMARKS = [
  'description=f"Up to {MOST}"',
  'title="A title"',
  "examples=[1]",
  'json_schema_extra={"unit": "mm"}',
];
const NAMES = ["name", "qty", "due_on", "line_2b", "tags"];

/** Gives the `source`, the name of its root `model`, and `sample`. */
export function pythonClasses({ pick, chance, times, below }) {
  const blocks = ["MOST = 7", 'T = TypeVar("T")'];
  const define = (write) => {
    const name = `Type${blocks.length}`;
    blocks.push(write(name));
    return name;
  };
  const some = (choices, share) => choices.filter(() => chance(share));
  const indented = (lines) => lines.map((line) => `\n    ${line}`).join("");
  const docstring = () => (chance(0.3) ? ['"""What it is.\n\n      More of it.\n    """'] : []);
  const lengths = ["min_length=1", "max_length=1"];

  function scalar() {
    const [code, samples, fallback, constraints] = pick(SCALARS);
    return { code, fallback, constraints, sample: () => pick(samples) };
  }

  function enumeration() {
    const [bases, members, values] = pick(ENUMS);
    const code = define((name) => `class ${name}(${bases}):${indented([...docstring(), members])}`);
    return { code, fallback: `${code}.LOW`, sample: () => pick(values) };
  }

  function fieldOf(name, depth, kind, mayHaveDefault) {
    const type = any(depth);
    // A dataclass refuses a list or a dict as a default.
    const usable = kind === "dataclass" && /^[[{]/.test(type.fallback) ? undefined : type.fallback;
    const fallback = mayHaveDefault ? (usable ?? "None") : undefined;
    const alias = chance(0.2) ? `${name}Key` : undefined;
    const settings = [
      ...(type.constraints && chance(0.6) ? [pick(type.constraints)] : []),
      ...some(REMARKS, 0.1),
      ...(alias
        ? [pick([`alias="${alias}"`, `validation_alias=AliasChoices("${alias}", "old_${name}")`])]
        : []),
    ];
    const isAssigned = kind === "model" && settings.length > 0 && chance(0.7);
    const annotation =
      isAssigned || !settings.length ? type.code : `Annotated[${type.code}, Field(${settings})]`;
    const value = isAssigned ? `Field(${fallback ?? "..."}, ${settings})` : fallback;
    const line =
      kind === "typedDict"
        ? `${name}: ${fallback ? `NotRequired[${annotation}]` : annotation}`
        : `${name}: ${annotation}${value ? ` = ${value}` : ""}`;
    return { name, alias, line, isOptional: fallback !== undefined, sample: type.sample };
  }

  function classOf(depth, { kind = pick(["model", "model", "dataclass", "typedDict"]), tag } = {}) {
    const names = NAMES.slice(below(3)).slice(0, 1 + below(3));
    const required = below(names.length + 1);
    const fields = names.map((name, index) => fieldOf(name, depth - 1, kind, index >= required));
    const config = kind === "model" ? some(CONFIG, 0.15) : [];
    if (config.includes(CONFIG[0]) && config.includes(CONFIG[1])) config.shift();
    const lines = [...fields.map(({ line }) => line), ...(tag ? [`kind: Literal["${tag}"] = "${tag}"`] : [])];
    if (config.length) lines.unshift(`model_config = ConfigDict(${config})`);
    const write = (base, body) => (name) =>
      `${kind === "dataclass" ? "@dataclass\n" : ""}class ${name}(${base}):${indented([...docstring(), ...body])}`;
    let base = { model: "BaseModel", dataclass: "", typedDict: "TypedDict" }[kind];
    if (lines.length > 1 && chance(0.3))
      base = define(write(base, lines.splice(0, 1 + below(lines.length - 1))));
    const keyOf = ({ name, alias }) => {
      const camel = name.replace(/_(\d?[a-z])/g, (_, start) => start.toUpperCase());
      return chance(0.15) ? name : (alias ?? (config.includes(CONFIG[4]) ? camel : name));
    };
    const sample = () => {
      const present = fields.filter(({ isOptional }) => !isOptional || chance(0.7));
      return {
        ...(tag && { kind: tag }),
        ...Object.fromEntries(present.map((one) => [keyOf(one), one.sample()])),
      };
    };
    return { code: define(write(base, lines)), sample };
  }

  const around = (write, sample, more) => (depth) => {
    const inner = any(depth - 1);
    return { code: write(inner.code), sample: () => sample(inner.sample), ...more?.(inner) };
  };
  const list = (item) => times(0, 2, item);
  const orNull = (value) => (chance(0.3) ? null : value());
  const same = (value) => value();
  const COMPOSED = [
    classOf,
    enumeration,
    around(
      (item) => `list[${item}]`,
      list,
      () => ({ fallback: "[]", constraints: lengths }),
    ),
    around((item) => `tuple[${item}, ...]`, list),
    around((item) => `Sequence[${item}]`, list),
    around(
      (first) => `Tuple[${first}, int]`,
      (first) => [first(), 1],
    ),
    around(
      (inner) => `Optional[${inner}]`,
      orNull,
      ({ constraints }) => ({ constraints }),
    ),
    around((inner) => `Union[${inner}, float, str]`, same),
    around((inner) => define((name) => `${name} = ${inner}`), same),
    around((inner) => define((name) => `${name} = TypeAliasType("${name}", list[${inner}])`), list),
    around((inner) => define((name) => `class ${name}(RootModel):\n    root: ${inner}`), same),
    around(
      (inner) => define((name) => `class ${name}(NamedTuple):\n    first: ${inner}\n    second: int = 1`),
      (first) => [first()],
    ),
    around(
      (inner) => {
        const generic = define((name) => `class ${name}(BaseModel, Generic[T]):\n    rows: list[T]`);
        return define(
          (name) => `class ${name}(${generic}[${inner}]):\n    after: Optional["${name}"] = None`,
        );
      },
      (row) => ({ rows: list(row), ...(chance(0.3) && { after: { rows: [row()] } }) }),
    ),
    (depth) => {
      const [[key, keys], values] = [pick(KEYS), any(depth - 1)];
      const sample = () => Object.fromEntries(list(() => [pick(keys), values.sample()]));
      return { code: `dict[${key}, ${values.code}]`, fallback: "{}", constraints: lengths, sample };
    },
    (depth) => {
      const options = ["cat", "dog"].map((tag) => classOf(depth, { kind: "model", tag }));
      const code = `Annotated[${options.map((option) => option.code).join(" | ")}, Field(discriminator="kind")]`;
      return { code, sample: () => pick(options).sample() };
    },
    () => ({ code: "frozenset[str]", constraints: lengths, sample: () => list(() => pick(SAMPLES.text)) }),
  ];
  const any = (depth) => (depth <= 0 || chance(0.5) ? scalar() : pick(COMPOSED)(depth));

  const { code, sample } = classOf(3);
  return { source: blocks.join("\n\n"), model: code, sample };
}
