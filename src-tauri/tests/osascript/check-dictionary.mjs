// Fails if a model in terminals.mjs has a term that the application's real dictionary lacks.
// Usage: node check-dictionary.mjs BUNDLE_ID VERSION SDEF_FILE...

/** @import { Term } from "./specifiers.mjs" */
import fs from "node:fs";

import { DICTIONARIES } from "./terminals.mjs";

const CLASS = /(<class(?:-extension)?\s[^>]*[^/]>).*?<\/class(?:-extension)?>/gs;

const [id, version, ...files] = process.argv.slice(2);
const sdef = files.map((file) => fs.readFileSync(file, "utf8")).join("");

/** @type {(words: string) => string} */
const camelCase = (words) => words.replace(/ (\w)/g, (_, letter) => letter.toUpperCase());

/** @type {(tag: string, name: string) => string} */
const attribute = (tag, name) => camelCase(tag.match(`\\s${name}="([^"]*)"`)?.[1] ?? "");

/** @type {(xml: string, kind: string, key: string, value: string) => string[]} */
function tags(xml, kind, key, value) {
  const all = xml.match(new RegExp(`<${kind}\\s[^>]*>`, "g")) ?? [];
  return all.filter((tag) => attribute(tag, key) === value);
}

/**
 * The XML of a class, of its extensions and of what it inherits.
 * @type {(name: string) => string}
 */
function definition(name) {
  const own = [...sdef.matchAll(CLASS)].filter(([, tag]) =>
    [attribute(tag, "name"), attribute(tag, "extends")].includes(name),
  );
  const inherited = own.map(([, tag]) => attribute(tag, "inherits"));
  const parents = inherited.filter((parent) => parent && parent !== name);
  return [...own.map(([xml]) => xml), ...parents.map(definition)].join("");
}

/** @type {(type: string, name: string, term: Term) => boolean} */
function exists(type, name, term) {
  if (term.run) return tags(sdef, "command", "name", name).length > 0;
  if (term.elements) return tags(definition(type), "element", "type", term.elements).length > 0;
  const properties = tags(definition(type), "property", "name", name);
  return properties.some((tag) => !term.set || attribute(tag, "access") !== "r");
}

for (const [type, terms] of Object.entries(DICTIONARIES[id]({ version }))) {
  for (const [name, term] of Object.entries(terms)) {
    if (exists(type, name, term)) continue;
    console.error(`${id} ${version} has no ${name} of ${type}`);
    process.exitCode = 1;
  }
}
