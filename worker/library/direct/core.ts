// The core on the caller's own thread: the fastest way in, but nothing can stop a pattern that backtracks.
import type { Compiled } from "../../../target/wasm-pack/misfit.js";
import type { Request, Subject } from "../calls.ts";
import { snapshot } from "../input.ts";
import type { Report, Schema, Text, Verdict } from "../types.ts";
import { Instance } from "./instance.ts";

export class Core {
  static readonly #known = new WeakMap<WebAssembly.Module, Core>();
  readonly #module: WebAssembly.Module;
  /** Absent before the first call, and after a crash. */
  #current: Instance | undefined;

  /** All callers share one, since each instance takes megabytes. */
  static of(module: WebAssembly.Module): Core {
    const core = Core.#known.get(module) ?? new Core(module);
    Core.#known.set(module, core);
    return core;
  }

  private constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  run<Result>({ call, subject, text }: Request<Result>): Result {
    const json = this.withInstance((instance) => {
      const schemaEnd = subject && instance.write(subject.schema);
      return instance.bindings.call(
        instance.inbox,
        call,
        schemaEnd,
        typeof subject?.schema === "string",
        instance.write(text, schemaEnd),
        typeof text === "string",
        subject?.options,
      );
    });
    return JSON.parse(json);
  }

  /** A call that runs out of stack or memory leaves its instance half-way through a change, so that one is dropped. */
  withInstance<T>(call: (instance: Instance) => T): T {
    const instance = this.#current ?? new Instance(this.#module);
    // Put back only afterwards, since a full stack may not even let a handler run.
    this.#current = undefined;
    try {
      const result = call(instance);
      this.#current = instance;
      return result;
    } catch (error) {
      // A caller's mistake is refused before anything changes, so the instance is still sound.
      if (error instanceof TypeError) this.#current = instance;
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      const message = `The call crashed (${error.message}), most likely for lack of memory. Later calls start afresh.`;
      throw new WebAssembly.RuntimeError(message);
    }
  }
}

export class CompiledSchema implements Schema {
  readonly #core: Core;
  /** Kept to compile it again after a crash. Absent once it is freed. */
  #source: Subject | undefined;

  constructor(core: Core, { schema, options }: Subject) {
    this.#core = core;
    this.#source = { schema: snapshot(schema), options };
    core.withInstance((instance) => this.#compiledIn(instance));
  }

  #compiledIn(instance: Instance): Compiled {
    let compiled = instance.schemas.get(this);
    if (compiled) return compiled;
    if (!this.#source) throw new TypeError("This schema has been freed.");
    const { schema, options } = this.#source;
    const { bindings, inbox } = instance;
    compiled = new bindings.Compiled(inbox, instance.write(schema), typeof schema === "string", options);
    instance.schemas.set(this, compiled);
    return compiled;
  }

  check(answer: Text): Report {
    return this.#core.withInstance((instance) => {
      const compiled = this.#compiledIn(instance);
      const checkedNodes = compiled.check(instance.inbox, instance.write(answer), typeof answer === "string");
      if (checkedNodes < 0) return JSON.parse(compiled.report());
      const { usualPasses } = instance;
      if (!usualPasses.has(compiled)) usualPasses.set(compiled, JSON.parse(compiled.report()));
      const report = deepCopy(usualPasses.get(compiled)) as Report;
      report.checkedNodes = checkedNodes;
      return report;
    });
  }

  verdict(answer: Text): Verdict {
    return readVerdict(
      this.#core.withInstance((instance) =>
        this.#compiledIn(instance).verdict(
          instance.inbox,
          instance.write(answer),
          typeof answer === "string",
        ),
      ),
    );
  }

  free(): void {
    this.#source = undefined;
    this.#core.withInstance(({ schemas }) => {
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

/** Of a JSON value. It is several times as fast as parsing or `structuredClone`. */
function deepCopy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(deepCopy);
  const copy: Record<string, unknown> = {};
  for (const name of Object.keys(value)) copy[name] = deepCopy((value as Record<string, unknown>)[name]);
  return copy;
}
