// Prints the kind of each Mermaid file named, and fails on any that Mermaid's own parser refuses.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");
for (const path of process.argv.slice(1)) {
  console.log((await mermaid.parse(readFileSync(path, "utf8"))).diagramType);
}
