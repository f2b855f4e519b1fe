// Calls on the caller's own thread: the fastest, but nothing can stop a pattern that backtracks.
import wasm from "embedded:wasm";
import type { Compiled } from "../../../target/wasm-pack/misfit.js";
import { fromBase64 } from "../base64.ts";
import { optionsJson, snapshot } from "../input.ts";
import { checkQuestion, rewriteQuestion, withoutReason } from "../providers.ts";
import type {
  NoRewrite,
  Options,
  ProviderOptions,
  ProviderReport,
  Repair,
  Report,
  Rewrite,
  RewriteTarget,
  Schema,
  Text,
  Verdict,
} from "../types.ts";
import { Instance } from "./instance.ts";

export const module = new WebAssembly.Module(fromBase64(wasm));

/** Absent before the first call, and after a crash. */
let current: Instance | undefined;

/** A call that runs out of stack or memory leaves its instance half-way through a change, so that one is dropped. */
function withInstance<T>(call: (instance: Instance) => T): T {
  const instance = current ?? new Instance(module);
  // Put back only afterwards, since a full stack may not even let a handler run.
  current = undefined;
  try {
    const result = call(instance);
    current = instance;
    return result;
  } catch (error) {
    // A caller's mistake is refused before anything changes, so the instance is still sound.
    if (error instanceof TypeError) current = instance;
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    const message = `The call crashed (${error.message}), most likely for lack of memory. Later calls start afresh.`;
    throw new WebAssembly.RuntimeError(message);
  }
}

class CompiledSchema implements Schema {
  /** Kept to compile it again after a crash. Absent once it is freed. */
  #source: { text: Text; options: string | undefined } | undefined;

  constructor(schema: Text, options?: Options) {
    this.#source = { text: snapshot(schema), options: optionsJson(options) };
    withInstance((instance) => this.#compiledIn(instance));
  }

  #compiledIn(instance: Instance): Compiled {
    let compiled = instance.schemas.get(this);
    if (compiled) return compiled;
    if (!this.#source) throw new TypeError("This schema has been freed.");
    const { text, options } = this.#source;
    compiled = new instance.bindings.Compiled(
      instance.inbox,
      instance.write(text),
      typeof text === "string",
      options,
    );
    instance.schemas.set(this, compiled);
    return compiled;
  }

  check(answer: Text): Report {
    return JSON.parse(
      withInstance((instance) =>
        this.#compiledIn(instance).check(instance.inbox, instance.write(answer), typeof answer === "string"),
      ),
    );
  }

  verdict(answer: Text): Verdict {
    return readVerdict(
      withInstance((instance) =>
        this.#compiledIn(instance).verdict(
          instance.inbox,
          instance.write(answer),
          typeof answer === "string",
        ),
      ),
    );
  }

  repair(answer: Text): Repair | null {
    return JSON.parse(
      withInstance((instance) =>
        this.#compiledIn(instance).repair(instance.inbox, instance.write(answer), typeof answer === "string"),
      ),
    );
  }

  askProviders(question: string): string {
    return withInstance((instance) => this.#compiledIn(instance).askProviders(question));
  }

  free(): void {
    this.#source = undefined;
    withInstance(({ schemas }) => {
      schemas.get(this)?.free();
      schemas.delete(this);
    });
  }
}

/** As `Compiled::verdict` in worker/src/direct.rs writes it. */
function readVerdict(text: string | undefined): Verdict {
  if (text === undefined) return { outcome: "accepted" };
  if (text.startsWith("{")) return JSON.parse(text);
  const keywordEnd = text.indexOf("\n");
  const messageEnd = text.indexOf("\n", keywordEnd + 1);
  return {
    outcome: "refused",
    code: "behavior_output_invalid",
    instancePath: text.slice(messageEnd + 1),
    keyword: text.slice(0, keywordEnd),
    message: text.slice(keywordEnd + 1, messageEnd),
  };
}

/** Compiles a schema for many answers. A bad schema shows in each report. */
export function compile(schema: Text, options?: Options): Schema {
  return new CompiledSchema(schema, options);
}

/** Every violation, and the verdict. */
export function check(schema: Text, answer: Text, options?: Options): Report {
  const json = optionsJson(options);
  const report = withInstance((instance) => {
    const schemaEnd = instance.write(schema);
    const answerEnd = instance.write(answer, schemaEnd);
    const { bindings, inbox } = instance;
    return bindings.check(
      inbox,
      schemaEnd,
      typeof schema === "string",
      answerEnd,
      typeof answer === "string",
      json,
    );
  });
  return JSON.parse(report);
}

/** Mends the slips that have a single reading. `null` for an answer that is cut off, refused or doubled. */
export function repair(schema: Text, answer: Text, options?: Options): Repair | null {
  const compiled = new CompiledSchema(schema, options);
  const repaired = compiled.repair(answer);
  compiled.free();
  return repaired;
}

function askProviders<Answer>(schema: Text, options: ProviderOptions | undefined, question: string): Answer {
  const compiled = new CompiledSchema(schema, options);
  try {
    return JSON.parse(compiled.askProviders(question));
  } finally {
    compiled.free();
  }
}

/** What each provider would refuse, restrict or ignore in a schema, or in a whole request. */
export function checkProviders(schema: Text, options?: ProviderOptions): ProviderReport {
  return askProviders(schema, options, checkQuestion(options));
}

/** The schema, changed as little as the target needs, or why that cannot be done. */
export function attemptRewrite(
  schema: Text,
  target: RewriteTarget,
  options?: ProviderOptions,
): Rewrite | NoRewrite {
  return askProviders(schema, options, rewriteQuestion(target, options));
}

/** The same, with `null` where there is no rewrite. */
export function rewriteFor(schema: Text, target: RewriteTarget, options?: ProviderOptions): Rewrite | null {
  return withoutReason(attemptRewrite(schema, target, options));
}

/** A short message that tells the model what to correct. Empty if the model is not at fault. */
export function retryPrompt(report: Report): string {
  const json = JSON.stringify(report);
  return withInstance(({ bindings }) => bindings.retryPrompt(json));
}
