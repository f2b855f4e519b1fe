// Files that are opened or dropped, and which box each is for.
import type { Side } from "../../worker/library/types.ts";
import { numeral } from "../../worker/wording/words.ts";
import { openDialog } from "../ui/dialog.ts";
import { byId, h } from "../ui/dom.ts";
import { acceptDrops, pickFile, readFile } from "../ui/files.ts";
import { notify } from "../ui/notice.ts";
import { type Portion, SIDES } from "./work.ts";
import type { Workspace } from "./workspace.ts";

const BATCH_NAME = /\.(jsonl|ndjson|csv|tsv)$/i;
const SCHEMA_NAME = /schema|openapi|swagger|\.(ya?ml|py|[cm]?[jt]sx?)$/i;

type Files = Partial<Record<Side, File>>;

/** Where files go. */
export interface Destinations {
  workspace: Workspace;
  batch: { openFiles(...files: File[]): void };
}

/** Call it at once. A file that comes while the page is starting waits, where the browser would open it in the page's place. */
export function connectFiles(started: Promise<Destinations>): void {
  const openBatch = async (...files: File[]) => (await started).batch.openFiles(...files);

  async function open({ schema, answer }: Files): Promise<void> {
    const batch = answer && BATCH_NAME.test(answer.name) ? answer : undefined;
    await putIntoBoxes((await started).workspace, batch ? { schema } : { schema, answer });
    if (batch) openBatch(batch);
  }

  /** `side` is the box that they were dropped on, if any. */
  function take(files: File[], side?: Side): void {
    const [first, second] = files;
    if (files.length > 2) {
      notify(`None of the ${numeral(files.length)} files was opened. Drop one, or a schema and an answer.`);
    } else if (first && second && files.every(({ name }) => BATCH_NAME.test(name))) {
      openBatch(first, second);
    } else if (first && second) {
      takePair(first, second, open, () => openBatch(first, second));
    } else if (first && (side || BATCH_NAME.test(first.name))) {
      open({ [side ?? "answer"]: first });
    } else if (first) {
      const asSide = (side: Side) => ({ label: `The ${side}`, run: () => open({ [side]: first }) });
      openDialog("Open a file", [h("p", {}, `What is ${first.name}?`)], ...SIDES.map(asSide));
    }
  }

  for (const side of SIDES) {
    acceptDrops(byId(`${side}-pane`), (files) => take(files, side));
    byId(`${side}-open`).onclick = () => pickFile((file) => take([file], side));
  }
  // A drop that misses both panes would make the browser leave the page.
  acceptDrops(document.body, take);
  byId("batch-open").onclick = () => pickFile(openBatch);
}

/** Their names may tell which is the schema. Otherwise the user does. */
function takePair(one: File, other: File, open: (files: Files) => void, compare: () => void): void {
  const ways = [
    { schema: one, answer: other },
    { schema: other, answer: one },
  ];
  const [likely, rival] = ways.filter(
    ({ schema, answer }) => SCHEMA_NAME.test(schema.name) || BATCH_NAME.test(answer.name),
  );
  if (likely && !rival) {
    open(likely);
    return;
  }
  const question = h("p", {}, "Which is the schema? The other is opened as the answer.");
  openDialog(
    "Open two files",
    [question],
    ...ways.map((way) => ({ label: way.schema.name, run: () => open(way) })),
    { label: "Neither: compare two runs", run: compare },
  );
}

/** Opens both files as one undo step, or neither if one cannot be read. */
async function putIntoBoxes(workspace: Workspace, files: Files): Promise<void> {
  const incoming: Portion = {};
  const names: string[] = [];
  const warnings: string[] = [];
  for (const side of SIDES) {
    const file = files[side];
    if (!file) continue;
    const { text, problem } = await readFile(file);
    if (text === undefined) return notify(problem);
    incoming[side] = text;
    names.push(file.name);
    if (problem) warnings.push(problem);
  }
  if (names.length > 0) workspace.replace(incoming, { by: names.join(" and ") });
  if (warnings.length > 0) notify(warnings.join(" "));
}
