import { access } from "node:fs/promises";
import open from "open";
import { EXIT } from "../exit-code.ts";
import { stdout } from "../terminal.ts";

export async function openPage(): Promise<number> {
  const page = new URL("misfit.html", import.meta.url);
  await access(page);
  // Printed first, for a machine that has no browser to open it in.
  stdout.line(`The page is ${page}`);
  await open(page.href).catch((error) => {
    throw new Error(`No browser could be started (${error.message}). Open the page by hand.`);
  });
  return EXIT.passed;
}
