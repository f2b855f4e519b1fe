// The error of a call that was cut short.

/** The pattern to blame if the worker is killed. As `Suspect` in worker/src/watch.rs. */
export interface Suspect {
  source: string;
  /** Which place of the schema it is, if several have the same pattern. */
  copy: number;
  isRunning: boolean;
}

const SHOWN_CHARACTERS = 100;

export class Stopped extends Error {
  override name = "Stopped";
  readonly by: "deadline" | "caller" | "crash";
  /** The pattern that the message names. */
  readonly pattern: Suspect | undefined;

  constructor(by: Stopped["by"], message: string, suspect?: Suspect) {
    super(suspect ? `${message} ${blame(suspect)}` : message);
    this.by = by;
    this.pattern = suspect;
  }
}

function blame({ source, isRunning }: Suspect): string {
  const shown = JSON.stringify(
    source.length > SHOWN_CHARACTERS ? `${source.slice(0, SHOWN_CHARACTERS)}…` : source,
  );
  const cause = isRunning ? `The pattern ${shown} was running.` : `The likely cause is the pattern ${shown}.`;
  return `${cause} A pattern that backtracks can hang Ajv too.`;
}
