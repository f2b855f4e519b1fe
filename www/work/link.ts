// A link's fragment is a version, such as "v1.", and then the work, packed.
//
// Version 2 adds the options `use` and `target`. A page that knows only version 1 would drop them and show another
// result, so it has to refuse such a link. Work without them is still written as version 1, which every page opens.
import { pack, TooLarge, unpack } from "./packing.ts";
import { type Work, workFrom } from "./work.ts";

const VERSIONS = ["1", "2"];
/** It ends with the base64url, since a link in a sentence often takes a "." or ")" along. zlib's checksum shows damage. */
const FRAGMENT = /^#v(\d+)\.([\w-]*)/;
/** A version, or zlib's first bytes near the start: enough to tell a damaged link from someone else's fragment. */
const LOOKS_LIKE_LINK = /^#(?:v\d|.{0,12}e[JN][\w-]{16})/i;
/** Half of what Firefox allows in an address. */
const MOST_CHARACTERS = 500_000;
const MOST_BYTES = 16 * 1024 * 1024;

const LIMITS = "A link holds at most 16 MiB of text, compressed to 500,000 characters.";
const DAMAGED = "This link is damaged. It may have been cut short or changed when it was sent.";

export function isLink(fragment: string): boolean {
  return LOOKS_LIKE_LINK.test(fragment);
}

/** Rejects with a message for the user. */
export async function fragmentOf(work: Work): Promise<string> {
  try {
    const packed = await pack(work, MOST_BYTES);
    if (packed.length > MOST_CHARACTERS) throw new TooLarge();
    const { use, target } = work.options;
    return `#v${use || target ? 2 : 1}.${packed}`;
  } catch (error) {
    throw error instanceof TooLarge ? new Error(`These texts are too large for a link. ${LIMITS}`) : error;
  }
}

/** Rejects with a message for the user. */
export async function workOf(fragment: string): Promise<Work> {
  const [, version, packed = ""] = FRAGMENT.exec(withoutEscapes(fragment)) ?? [];
  if (version === undefined) throw new Error(DAMAGED);
  if (!VERSIONS.includes(version)) {
    throw new Error(
      `This link is of format version ${version}, and this page reads versions ${VERSIONS.join(" and ")}.`,
    );
  }
  let work: Work | undefined;
  try {
    if (packed.length > MOST_CHARACTERS) throw new TooLarge();
    work = workFrom(await unpack(packed, MOST_BYTES));
  } catch (error) {
    if (error instanceof TooLarge) throw new Error(`This link is too large to open. ${LIMITS}`);
  }
  if (!work) throw new Error(DAMAGED);
  return work;
}

/** Some mail and chat programs percent-encode a link's ".", "-" and "_". */
function withoutEscapes(fragment: string): string {
  return fragment.replace(/%(?:2D|2E|5F)/gi, (escaped) => decodeURIComponent(escaped));
}
