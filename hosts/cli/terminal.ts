// The two output streams. The core escapes all that it prints. A complaint about a flag or a file may come before
// the core is loaded, so it is escaped here in the same way, and no control character gets out.
import { styleText } from "node:util";
import type { Terminal } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { EXIT } from "./exit-code.ts";

/** Controls, line separators, what reorders text, and lone surrogates, which UTF-8 cannot carry. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const WIDTH_OF_A_PIPE = 100;

/** The escapes are JSON's, so a JSON string keeps its value. */
function visible(text: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNSAFE, (unit) => SHORT_ESCAPES[unit] ?? escaped(unit));
}

class Output {
  readonly #stream: NodeJS.WriteStream;
  readonly #hasColour: boolean;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#hasColour = stream.isTTY === true && stream.hasColors();
    stream.on("error", (error: NodeJS.ErrnoException) => {
      // A reader such as `head` has seen enough. The exit code is still the check's.
      if (error.code === "EPIPE") return;
      if (this !== stderr) complain(`Cannot write the output (${error.message}).`);
      process.exit(EXIT.trouble);
    });
  }

  get terminal(): Terminal {
    return { colour: this.#hasColour, width: this.#stream.columns || WIDTH_OF_A_PIPE };
  }

  /** Text that needs no escaping: our own, or what the core has escaped. */
  printed(text: string): void {
    if (text) this.#stream.write(text);
  }

  line(text = ""): void {
    this.#stream.write(`${visible(text)}\n`);
  }

  /** A line that the next one replaces, on a terminal only. Elsewhere its numbers are not even laid out, which is slow. */
  status(text: () => string): void {
    if (!this.#stream.isTTY) return;
    this.#stream.cursorTo(0);
    this.#stream.write(visible(text()).slice(0, this.terminal.width - 1));
    this.#stream.clearLine(1);
  }
}

export const stdout = new Output(process.stdout);
export const stderr = new Output(process.stderr);

export function complain(error: unknown): void {
  const lead = stderr.terminal.colour ? styleText("red", "misfit: ", { validateStream: false }) : "misfit: ";
  stderr.printed(`${lead}${visible(messageOf(error))}\n`);
}
