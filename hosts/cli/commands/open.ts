import { access } from "node:fs/promises";
import open from "open";

export async function openPage(say: (line: string) => void): Promise<void> {
  const page = new URL("misfit.html", import.meta.url);
  await access(page);
  // Printed first, for a machine that has no browser to open it in.
  say(`The page is ${page}`);
  await open(page.href).catch((error) => {
    throw new Error(`No browser could be started (${error.message}). Open the page by hand.`);
  });
}
