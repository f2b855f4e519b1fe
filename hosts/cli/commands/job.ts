import type { NamedText } from "../../../worker/library/types.ts";
import type { Settings } from "../arguments.ts";
import type { CommandChecker } from "../core.ts";
import type { Source } from "../source.ts";

/** What every command that takes a schema is given. */
export interface Job extends Settings {
  checker: CommandChecker;
  schema: Source;
  /** The files that the schema's references may lead to, by address. */
  documents: Record<string, NamedText>;
  /** The files after the schema. */
  files: string[];
  /** `--tool` as it was given. In `options`, the name in `models.py:Invoice` has taken its place. */
  toolFlag?: string;
}
