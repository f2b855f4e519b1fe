// Turns the command line into an invocation, or says what is wrong with it.
import { parseArgs } from "node:util";
import { DRAFTS } from "../../worker/library/input.ts";
import { REWRITE_TARGETS } from "../../worker/library/providers.ts";
import type { BatchFormat, ProviderOptions, RewriteTarget } from "../../worker/library/types.ts";
import { DECIDERS } from "../../worker/wording/gates.ts";
import { listed, messageOf } from "../../worker/wording/words.ts";

const FLAGS = {
  json: { type: "boolean" },
  csv: { type: "boolean" },
  draft: { type: "string" },
  tool: { type: "string" },
  markdown: { type: "boolean" },
  at: { type: "string", multiple: true },
  by: { type: "string" },
  id: { type: "string" },
  baseline: { type: "string" },
  gate: { type: "string" },
  target: { type: "string", multiple: true },
  use: { type: "string" },
  error: { type: "string" },
  formats: { type: "boolean" },
  document: { type: "string", multiple: true },
  "no-unwrap": { type: "boolean" },
  "max-errors": { type: "string" },
  "min-pass": { type: "string" },
  failures: { type: "string" },
  timeout: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

const OPERANDS = {
  check: ["SCHEMA", "ANSWER..."],
  batch: ["SCHEMA", "FILE", "[FILE]"],
  repair: ["SCHEMA", "ANSWER"],
  normalize: ["SCHEMA", "ANSWER"],
  explain: ["SCHEMA"],
  schema: ["SCHEMA"],
  providers: ["SCHEMA..."],
  rewrite: ["SCHEMA"],
  restore: ["SCHEMA", "ANSWER"],
  open: [],
  mcp: [],
};

/** The flags that only some commands take. */
const FLAG_OWNERS: [flags: (keyof typeof FLAGS)[], commands: Command[]][] = [
  [["csv", "markdown", "by", "baseline", "id", "min-pass", "failures"], ["batch"]],
  [["gate"], ["check", "batch", "repair", "normalize", "restore"]],
  [
    ["target", "use", "error"],
    ["providers", "rewrite", "restore"],
  ],
];

type Command = keyof typeof OPERANDS;

/** What the flags ask of a command. */
export interface Settings {
  options: ProviderOptions;
  targets: RewriteTarget[];
  format: BatchFormat;
  /** For a batch: the percentage that must pass, and the file for the records that do not. */
  minPass?: string;
  failures?: string;
  /** For a batch: each `--at`, of which two logs can have one each, and the run that others are compared with. */
  fields: string[];
  baseline?: string;
  /** Every file that is read. */
  inputs: string[];
}

export interface Invocation extends Settings {
  command: Command;
  files: string[];
  documents: [uri: string, file: string][];
  /** The file that holds a provider's error. */
  errorFile?: string;
  timeoutMs?: number;
}

export function parseArguments(args: string[]): Invocation | "help" | "version" {
  const { values, positionals } = parseFlags(args);
  const [name = "", ...files] = positionals;
  if (values.version) return "version";
  if (values.help || name === "help") return "help";
  const command = commandNamed(name, files);
  refuseStrayFlags(command, Object.keys(values));
  const [format = "text", otherFormat] = (["json", "csv", "markdown"] as const).filter(
    (name) => values[name],
  );
  if (otherFormat) throw mistake(`Give --${format} or --${otherFormat}, not both.`);
  if (values.by !== undefined && files.length > 2) throw mistake("--by splits one log, but two were given.");
  const fields = values.at ?? [];
  if (fields.length > (command === "batch" ? files.length - 1 : 1)) {
    throw mistake("Give --at once, or once for each of two logs.");
  }
  const targetNames = new Set(values.target?.flatMap((list) => list.split(",")));
  const targets = Array.from(targetNames, (text) => oneOf("target", REWRITE_TARGETS, text));
  if (command === "rewrite" || command === "restore") {
    if (targets.length === 0) throw mistake(`"${command}" needs a --target: ${REWRITE_TARGETS.join(", ")}.`);
    if (targets.length > 1 && targets.includes("as-sent"))
      throw mistake(`For "${command}", --target as-sent cannot go with another target.`);
  }
  const documents = (values.document ?? []).map(readDocument);
  const inputs = [...files, ...documents.map(([, file]) => file)];
  if ([...inputs, values.error].filter((file) => file === "-").length > 1) {
    throw mistake("Only one file can be standard input (-).");
  }
  const options = {
    draft: ifGiven(values.draft, (text) => oneOf("draft", DRAFTS, text, text.replace(/^(draft-?)?0?/, ""))),
    tool: values.tool,
    use: ifGiven(values.use, (text) => oneOf("use", ["format", "tool"] as const, text)),
    at: fields[0],
    by: values.by,
    id: values.id,
    gate: ifGiven(values.gate, (text) => oneOf("gate", DECIDERS, text, text.toLowerCase())),
    formats: values.formats,
    unwrap: !values["no-unwrap"],
    maxErrors: ifGiven(values["max-errors"], readMaxErrors),
  };
  return {
    command,
    files,
    documents,
    errorFile: values.error,
    options,
    targets,
    format,
    timeoutMs: ifGiven(values.timeout, readTimeoutMs),
    minPass: values["min-pass"],
    failures: values.failures,
    fields,
    baseline: values.baseline,
    inputs,
  };
}

function parseFlags(args: string[]) {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    // Node's first sentence names the flag; the rest is about its own syntax.
    throw mistake(`${(error as Error).message.split(/\.\s/)[0]}.`);
  }
}

function refuseStrayFlags(command: Command, given: string[]): void {
  if (given.length > 0 && OPERANDS[command].length === 0) {
    throw mistake(`"${command}" does not take --${given[0]}.`);
  }
  for (const [flags, owners] of FLAG_OWNERS) {
    const stray = flags.find((flag) => given.includes(flag));
    if (!stray || owners.includes(command)) continue;
    const who = listed(owners.map((owner) => `"${owner}"`));
    throw mistake(`Only ${who} ${owners.length > 1 ? "take" : "takes"} --${stray}.`);
  }
}

function commandNamed(name: string, files: string[]): Command {
  if (!Object.hasOwn(OPERANDS, name)) {
    const commands = Object.keys(OPERANDS).join(", ");
    throw mistake(
      `${name ? `"${name}" is not a command` : "Name a command"}. The commands are: ${commands}.`,
    );
  }
  const operands: string[] = OPERANDS[name as Command];
  const most = operands.at(-1)?.endsWith("...") ? Infinity : operands.length;
  const least = operands.filter((operand) => !operand.startsWith("[")).length;
  if (files.length < least || files.length > most) {
    const fault = files.length > most ? "Too many files were given" : "A file is missing";
    throw mistake(`${fault}. Usage: ${["misfit", name, ...operands].join(" ")}.`);
  }
  return name as Command;
}

/** `spelling` is what the user typed, as `names` would spell it: "7" for "draft-07". */
function oneOf<Name>(flag: string, names: readonly Name[], typed: string, spelling = typed): Name {
  const name = names.find((known) => known === spelling);
  if (!name) throw mistake(`--${flag} must be one of ${names.join(", ")}, but is "${typed}".`);
  return name;
}

function readMaxErrors(text: string): number {
  if (!/^[1-9]\d*$/.test(text))
    throw mistake(`--max-errors must be a whole number from 1, but is "${text}".`);
  return Number(text);
}

function readTimeoutMs(text: string): number {
  if (!(Number(text) > 0)) throw mistake(`--timeout must be a number of seconds above 0, but is "${text}".`);
  return Number(text) * 1000;
}

/** A URI's query may hold "=" too. A file alone, as in n.json, is short for n.json=n.json. */
function readDocument(text: string): [uri: string, file: string] {
  const split = text.lastIndexOf("=");
  return split < 0 ? [text, text] : [text.slice(0, split), text.slice(split + 1)];
}

function ifGiven<T>(text: string | undefined, read: (text: string) => T): T | undefined {
  return text === undefined ? undefined : read(text);
}

/** The core names an option as JavaScript spells it, as in `Bad options, at "minPass": …`. */
export function namingTheFlag(error: unknown): unknown {
  const [, option, fault] = messageOf(error).match(/^Bad options, at "(\w+)": (.*)/s) ?? [];
  const flag = option?.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return flag === undefined ? error : mistake(`--${flag}: ${fault}`);
}

function mistake(message: string): Error {
  return new Error(`${message} See misfit --help.`);
}
