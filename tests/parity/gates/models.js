// Random types, each as a Zod schema or as Python source, with a way to make values that nearly fit it.
import { z } from "zod";
import { SAMPLES } from "./values.js";

// Zod, Python, and the samples. A library that lacks the type has null.
const SCALARS = [
  [z.string(), "str", SAMPLES.text],
  [z.string().min(2).max(3), "Annotated[str, Field(min_length=2, max_length=3)]", SAMPLES.text],
  [z.string().regex(/^[ab][a-z]*$/), 'Annotated[str, Field(pattern="^[ab][a-z]*$")]', SAMPLES.text],
  [z.string().regex(/a/).regex(/b/), null, SAMPLES.text],
  [z.int(), "int", SAMPLES.integer],
  [z.int().min(1).max(6), "Annotated[int, Field(ge=1, le=6)]", SAMPLES.integer],
  [z.int().multipleOf(3), "Annotated[int, Field(multiple_of=3)]", SAMPLES.integer],
  [z.number(), "float", SAMPLES.number],
  [z.number().gt(0).lt(2), "Annotated[float, Field(gt=0, lt=2)]", SAMPLES.number],
  [z.number().multipleOf(0.01), "Annotated[float, Field(multiple_of=0.01)]", SAMPLES.number],
  [z.boolean(), "bool", SAMPLES.boolean],
  [z.any(), "Any", SAMPLES.text],
  [z.literal("a"), 'Literal["a"]', ["a"]],
  [z.literal([1, 2]), "Literal[1, 2]", [1, 2]],
  [z.enum(["a", "ab"]), 'Literal["a", "ab"]', ["a", "ab"]],
  [null, "Letter", ["a", "b"]],
  [null, "Level", [1, 2]],
  [null, "Decimal", SAMPLES.decimal],
  [z.iso.date(), "date", SAMPLES.date],
  [z.iso.datetime(), "datetime", SAMPLES["date-time"]],
  [z.iso.datetime({ offset: true }), null, SAMPLES["date-time"]],
  [null, "time", SAMPLES.time],
  [z.iso.duration(), "timedelta", SAMPLES.duration],
  [z.email(), "EmailStr", SAMPLES.email],
  [z.url(), "AnyUrl", SAMPLES.uri],
  [null, "HttpUrl", SAMPLES.uri],
  [z.uuid(), "UUID", SAMPLES.uuid],
  [null, "UUID4", SAMPLES.uuid],
  [z.ipv4(), "IPv4Address", SAMPLES.ipv4],
  [z.ipv6(), "IPv6Address", SAMPLES.ipv6],
];
const NAMES = ["name", "qty", "due date", "a/b", "tags"];

/** `library` is "zod" or "python". A type has that field, and `sample`. */
export function models({ pick, chance, times }, library) {
  const isZod = library === "zod";
  const classes = [];
  const scalars = SCALARS.map(([zod, python, samples]) => ({ zod, python, sample: () => pick(samples) }));
  const scalar = () => pick(scalars.filter((type) => type[library]));
  const make = (zod, python, sample) => ({ [library]: isZod ? zod() : python(), sample });

  const object = (depth, tag) => {
    const fields = NAMES.filter(() => chance(0.5)).map((name) => {
      return { name, type: any(depth - 1), need: pick(["required", "required", "optional", "default"]) };
    });
    const extra = pick(["ignore", "ignore", "forbid", "allow"]);
    const zodField = ({ name, type, need }) => [
      name,
      { required: type.zod, optional: type.zod.optional(), default: type.zod.default(type.sample()) }[need],
    ];
    const zod = () =>
      (extra === "allow" ? z.looseObject : z.object)({
        ...(tag && { kind: z.literal(tag) }),
        ...Object.fromEntries(fields.map(zodField)),
      });
    const python = () => {
      const name = `Model${classes.length}`;
      const each = fields.map(
        ({ name, type, need }) => `"${name}": (${type.python}, ${need === "required" ? "..." : "None"})`,
      );
      if (tag) each.unshift(`"kind": (Literal["${tag}"], "${tag}")`);
      classes.push(`${name} = create_model("${name}", __config__={"extra": "${extra}"}, **{${each}})`);
      return name;
    };
    const given = () => fields.filter(({ need }) => need === "required" || chance(0.5));
    const sample = () => Object.fromEntries(given().map(({ name, type }) => [name, type.sample()]));
    return make(zod, python, () => ({ ...(tag && { kind: tag }), ...sample() }));
  };

  const ofOne = (zod, python, sample) => (depth) => {
    const inner = any(depth - 1);
    return make(
      () => zod(inner.zod),
      () => python.replace("T", () => inner.python),
      () => sample(inner.sample),
    );
  };
  const ofTwo = (part, zod, python, sample) => (depth) => {
    const [a, b] = [part(depth, "cat"), part(depth, "dog")];
    return make(
      () => zod([a.zod, b.zod]),
      () => python(`${a.python}, ${b.python}`),
      () => sample(a, b),
    );
  };
  const list = (sample) => times(0, 3, sample);
  const either = (a, b) => pick([a, b]).sample();
  const deeper = (depth) => any(depth - 1);
  const compounds = [
    (depth) => object(depth),
    ofOne((item) => z.array(item), "list[T]", list),
    ofOne(
      (item) => z.array(item).min(1).max(2),
      "Annotated[list[T], Field(min_length=1, max_length=2)]",
      list,
    ),
    ofOne(
      (inner) => inner.nullable(),
      "Optional[T]",
      (sample) => (chance(0.3) ? null : sample()),
    ),
    ofOne(
      (item) => z.record(z.string(), item),
      "dict[str, T]",
      (sample) => ({ a: sample(), 1: sample() }),
    ),
    ofOne(
      (item) => z.partialRecord(z.enum(["a", "b"]), item),
      'dict[Literal["a", "b"], T]',
      (sample) => ({ a: sample() }),
    ),
    ofOne(
      (item) => z.record(z.string().regex(/^a/), item),
      'dict[Annotated[str, Field(pattern="^a")], T]',
      (sample) => ({ ab: sample() }),
    ),
    ofTwo(
      deeper,
      (both) => z.tuple(both),
      (both) => `tuple[${both}]`,
      (a, b) => [a.sample(), b.sample()],
    ),
    ofTwo(
      deeper,
      (both) => z.union(both),
      (both) => `Union[${both}]`,
      either,
    ),
    ofTwo(
      object,
      (both) => z.discriminatedUnion("kind", both),
      (both) => `Annotated[Union[${both}], Field(discriminator="kind")]`,
      either,
    ),
    isZod
      ? ofOne(
          (item) => z.record(z.enum(["a", "b"]), item),
          "",
          (sample) => ({ a: sample(), b: sample() }),
        )
      : () => ({
          python: "Annotated[set[str], Field(min_length=2)]",
          sample: () => list(() => pick(SAMPLES.text)),
        }),
  ];
  const any = (depth) => (depth <= 0 || chance(0.5) ? scalar() : pick(compounds)(depth));

  return { root: object(3), classes };
}
