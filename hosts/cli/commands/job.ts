import type { Checker, ProviderOptions, RewriteTarget } from "../../../worker/library/types.ts";
import type { Format } from "../arguments.ts";
import type { Source } from "../source.ts";

/** What every command that takes a schema is given. */
export interface Job {
  checker: Checker;
  schema: Source;
  /** The files after the schema. */
  files: string[];
  options: ProviderOptions;
  targets: RewriteTarget[];
  format: Format;
  /** For a batch: the percentage that must pass, and the file for the records that do not. */
  minPass?: number;
  failures?: string;
}
