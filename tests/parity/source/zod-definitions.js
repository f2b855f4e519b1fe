// Random Zod source code, each piece with a way to make values that mostly fit it.
import { SAMPLES } from "../gates/values.js";

const WORDS = ["ab", "abc", " ab ", "AB", "a", "", "b1", "a/b", "é😀", "id_7", "7", "line\nab"];
const KEYS = ["a", "b", "c", "kind", "2", "two words"];

const STRING_CHECKS =
  `.min(2) .max(3) .length(2) .nonempty() .trim() .toLowerCase() .toUpperCase() .lowercase()
  .regex(/^[a-c]+$/) .regex(/^[a-c]+$/i) .regex(/^ab$/m) .regex(/^.{1,2}$/) .regex(/^.{1,2}$/u) .regex(/^[\\w-.]+$/)
  .startsWith("a") .endsWith("/b") .includes(".") .min(1,"say_more") .max(2,{abort:true}) .min(LIMIT)
  .check(z.maxLength(4))`.split(/\s+/);
const NUMBER_CHECKS =
  `.int() .min(1) .max(6) .gt(0) .lt(7) .positive() .nonnegative() .negative() .multipleOf(0.05)
  .step(2) .finite() .max(LIMIT*2,{message:"too_many"}) .gte(-1)`.split(/\s+/);

const LEAVES = [
  ...Object.entries({
    "z.email() z.string().email() z.email().max(15)": SAMPLES.email,
    "z.url() z.httpUrl() z.string().url() z.url({protocol:/^ftp$/})": SAMPLES.uri,
    "z.uuid() z.guid() z.uuidv4() z.string().uuid()": SAMPLES.uuid,
    "z.iso.date() z.string().date()": SAMPLES.date,
    "z.iso.datetime() z.iso.datetime({local:true}) z.string().datetime({offset:true,precision:3})":
      SAMPLES["date-time"],
    "z.iso.time() z.iso.time({precision:0})": SAMPLES.time,
    "z.iso.duration()": SAMPLES.duration,
    "z.ipv4() z.ipv6() z.cidrv4() z.cidrv6()": [...SAMPLES.ipv4, ...SAMPLES.ipv6, "10.0.0.0/8", "::1/64"],
    "z.base64() z.base64url() z.hex() z.hostname() z.cuid2() z.emoji() z.e164()": [
      ...SAMPLES.byte,
      "😀",
      "+4412345678",
    ],
    "z.cuid() z.ulid() z.nanoid() z.xid() z.ksuid() z.mac()": [
      "cabcdefg",
      "01ARZ3NDEKTSV4RRFFQ69G5FAV",
      "a".repeat(21),
    ],
    "z.int() z.int32() z.uint32() z.float32() z.float64()": [...SAMPLES.int32, -1, 1e300],
    "z.coerce.number() z.coerce.string().min(2) z.coerce.boolean()": [
      "2",
      " 0x1f",
      "",
      null,
      [3],
      {},
      true,
      "1e",
      4,
    ],
    'z.boolean() z.null() z.literal(true) z.literal(null) z.never() z.boolean("yes_or_no")': [
      true,
      false,
      null,
    ],
    'z.enum(["ab","7"]) z.enum(NAMES) z.enum(NAMES).exclude(["a"]) z.literal(["a",1]) z.literal("ab")': [
      "a",
      "ab",
      "7",
      1,
    ],
    "z.nativeEnum({Low:0,High:1}) z.literal(1)": [0, 1, 2],
    'z.templateLiteral(["id_",z.int()]) z.templateLiteral([z.enum(NAMES),z.string().max(1).optional()])':
      WORDS,
    "z.any() z.unknown() z.json()": [1, "a", [null], { a: {} }],
    "z.string().trim().pipe(z.string().min(3)) z.string().pipe(z.coerce.number().max(6))": WORDS,
  }).flatMap(([codes, values]) => codes.split(" ").map((code) => ({ code, values }))),
];

export function definitions({ pick, chance, times }) {
  const lines = ['const LIMIT = 3, NAMES = ["a", "ab"];'];
  const named = (type) => {
    const name = `Part${lines.length}`;
    lines.push(`const ${name} = ${type.code};`);
    return { ...type, code: name };
  };
  const checked = (start, checks, values) => ({
    code: start + times(0, 3, () => pick(checks)).join(""),
    sample: () => pick(values),
  });
  const leaf = ({ code, values }) => ({ code, sample: () => pick(values) });
  const list = (types) => `[${types.map((type) => type.code).join(", ")}]`;

  function shape(depth, keys = KEYS) {
    const fields = Object.entries(Object.fromEntries(times(1, 3, () => [pick(keys), any(depth - 1)])));
    return {
      keys: fields.map(([key]) => key),
      code: fields.map(([key, type]) => `${JSON.stringify(key)}: ${type.code}`).join(", "),
      sample: () =>
        Object.fromEntries(fields.filter(() => chance(0.9)).map(([key, type]) => [key, type.sample()])),
    };
  }

  function object(depth, keys) {
    const [own, more] = [shape(depth, keys), chance(0.3) && shape(depth, keys)];
    let code = `z.${pick(["object", "object", "strictObject", "looseObject"])}({ ${own.code} })`;
    if (more) {
      const base = named({ code }).code;
      const ways = [`${base}.extend({ ${more.code} })`, `${base}.merge(z.object({ ${more.code} }))`];
      code = pick([...ways, `z.object({ ...${base}.shape, ${more.code} })`]);
    }
    const mask = `{ ${JSON.stringify(pick(own.keys))}: true }`;
    const methods = `.strict() .passthrough() .strip() .partial() .required() .catchall(z.number())`.split(
      " ",
    );
    if (chance(0.4))
      code += pick([
        ...methods,
        ...["pick", "omit", "partial", "required"].map((name) => `.${name}(${mask})`),
      ]);
    return { code, sample: () => ({ ...own.sample(), ...(more ? more.sample() : {}) }) };
  }

  const containers = [
    object,
    object,
    (depth) => {
      const item = any(depth - 1);
      const code = pick([`z.array(${item.code})`, `${item.code}.array()`]);
      return {
        code: code + pick(["", "", ".min(1)", ".max(2)", ".length(2)"]),
        sample: () => times(0, 3, item.sample),
      };
    },
    (depth) => {
      const items = times(1, 3, () => any(depth - 1));
      const code = `z.tuple(${list(items)}${pick(["", "", ", z.number()"])})`;
      return { code, sample: () => items.map((item) => item.sample()) };
    },
    (depth) => {
      const value = any(depth - 1);
      const keys = pick(["z.string(), ", "", "z.enum(NAMES), ", "z.string().regex(/^a/), ", "z.number(), "]);
      const kind = keys ? pick(["record", "record", "partialRecord", "looseRecord"]) : "record";
      const sample = () => Object.fromEntries(times(0, 3, () => [pick(["a", "ab", "7"]), value.sample()]));
      return { code: `z.${kind}(${keys}${value.code})`, sample };
    },
    (depth) => {
      const options = times(1, 3, () => any(depth - 1));
      return {
        code: `z.${pick(["union", "union", "xor"])}(${list(options)})`,
        sample: () => pick(options).sample(),
      };
    },
    (depth) => {
      const options = times(1, 3, (index) => {
        const fields = shape(depth, ["a", "b"]);
        const tag = `z.literal("k${index}")${pick(["", "", '.default("k0")', ".optional()"])}`;
        return {
          code: `z.object({ kind: ${tag}, ${fields.code} })`,
          sample: () => ({ kind: `k${index}`, ...fields.sample() }),
        };
      });
      return { code: `z.discriminatedUnion("kind", ${list(options)})`, sample: () => pick(options).sample() };
    },
    (depth) => {
      const [left, right] = [object(depth, ["a", "b"]), object(depth, ["c", "kind"])];
      return {
        code: `${left.code}.and(${right.code})`,
        sample: () => ({ ...left.sample(), ...right.sample() }),
      };
    },
    (depth) => {
      const fields = shape(depth);
      const name = `Part${lines.length}`;
      const code = pick([
        `z.lazy(() => z.object({ ${fields.code}, next: ${name}.optional() }))`,
        `z.object({ ${fields.code}, get next() { return z.nullish(${name}); } })`,
      ]);
      const sample = () => ({ ...fields.sample(), ...(chance(0.4) ? { next: sample() } : {}) });
      return named({ code, sample });
    },
  ];

  function any(depth) {
    const scalars = [
      () => checked("z.string()", STRING_CHECKS, WORDS),
      () => checked("z.number()", NUMBER_CHECKS, [...SAMPLES.integer, 0.35, 1e21]),
      () => leaf(pick(LEAVES)),
    ];
    let type = depth > 0 && chance(0.5) ? pick(containers)(depth) : pick(scalars)();
    while (chance(0.45)) {
      const value = JSON.stringify(type.sample());
      const wrappers = `.optional() .nullable() .nullish() .readonly() .nonoptional() .describe("About") .brand()`;
      const others = [
        `.default(${value})`,
        `.catch(${value})`,
        `.meta({ title: "T", examples: [1] })`,
        `.or(z.null())`,
      ];
      const isShared = chance(0.15);
      const suffix = isShared
        ? `.meta({ id: "Id${lines.length}" })`
        : pick([...wrappers.split(" "), ...others]);
      type = { ...type, code: type.code + suffix };
      if (isShared || chance(0.1)) type = named(type);
    }
    return type;
  }

  const root = chance(0.8) ? object(2) : any(2);
  return { code: [...lines, `const Root = ${root.code};`].join("\n"), sample: root.sample };
}
