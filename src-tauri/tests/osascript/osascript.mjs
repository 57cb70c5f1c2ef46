// Runs a real JXA script against the models in notes.mjs and terminals.mjs.
//
// The library is $HOME/osascript.json, and changes are saved there. Every key is optional, and
// terminals.mjs has more:
//   accounts  [{name, folders: [{name, folders, notes: [{body, name, modified, locked,
//             attachments}]}]}]; the first account and its first folder are the defaults
//   error     the error number that every Apple Event gives
//   errorAt   the number of the first Apple Event that gives it
//   hang      true: the first Apple Event never returns
//   dialog    the seconds for which a permission dialog holds up the first Apple Event
//   crash     an error number with which osascript itself fails
//   editAt    the number of the Apple Event before which the person's edit reorders the notes
//   typeAt    the name of the Apple Event after which the person adds a line to the first note
// Each run adds a line to $HOME/osascript.log: {pid, script, events}.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import vm from "node:vm";

import { notesApplication } from "./notes.mjs";
import { application } from "./terminals.mjs";

const libraryFile = path.join(os.homedir(), "osascript.json");
const library = fs.existsSync(libraryFile) ? JSON.parse(fs.readFileSync(libraryFile, "utf8")) : {};
library.accounts ??= [{ name: "On My Mac", folders: [{ name: "Notes", notes: [] }] }];

const [dashL, language, dashE, script, dashes = "--", ...argv] = process.argv.slice(2);
if ([dashL, language, dashE, dashes].join(" ") !== "-l JavaScript -e --") {
  fail("usage: osascript -l JavaScript -e SCRIPT [-- ARGUMENT...]");
}

const events = [];

function log() {
  const line = JSON.stringify({ pid: process.pid, script, events });
  fs.appendFileSync(path.join(os.homedir(), "osascript.log"), `${line}\n`);
}

function fail(message) {
  fs.writeSync(2, `${message}\n`);
  process.exit(1);
}

function sleep(seconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seconds * 1000);
}

function onEvent(name) {
  events.push(name);
  if (library.dialog && events.length === 1) sleep(library.dialog);
  if (library.hang) {
    log();
    sleep(60);
    fail("nobody stopped this script");
  }
  if (library.error && events.length >= (library.errorAt ?? 0)) {
    throw Object.assign(new Error("Ein Fehler ist aufgetreten."), { errorNumber: library.error });
  }
  if (events.length === library.editAt) library.accounts[0].folders[0].notes.reverse();
  if (library.typeAt && events.at(-2) === library.typeAt) {
    library.accounts[0].folders[0].notes[0].body += "<div>typed</div>";
    delete library.typeAt;
    save();
  }
}

const save = () => fs.writeFileSync(libraryFile, JSON.stringify(library));
const UTF8 = 4;
const nsString = (text) => ({
  dataUsingEncoding: (encoding) => (encoding === UTF8 ? Buffer.from(text) : undefined),
});
const globals = {
  Application(name) {
    if (name === "Notes") return notesApplication(library, { onEvent, save });
    return application(name, library[name], { onEvent, save });
  },
  ObjC: { import() {}, unwrap: (string) => string.js },
  $: Object.assign(nsString, {
    NSUTF8StringEncoding: UTF8,
    NSFileHandle: {
      fileHandleWithStandardInput: {
        get readDataToEndOfFile() {
          return fs.readFileSync(0);
        },
        get availableData() {
          const data = Buffer.alloc(16 << 10);
          return data.subarray(0, fs.readSync(0, data));
        },
      },
      fileHandleWithStandardOutput: { writeData: (data) => fs.writeSync(1, data) },
    },
    NSString: {
      alloc: {
        initWithDataEncoding: (data, encoding) => ({
          js: encoding === UTF8 ? data.toString("utf8") : undefined,
        }),
      },
    },
  }),
};

if (library.crash) fail(`execution error: Error: Ein Fehler (intern). (${library.crash})`);
try {
  vm.runInNewContext(script, globals);
  process.stdout.write(`${globals.run(argv)}\n`);
  log();
} catch (error) {
  fail(`execution error: Error: ${error.message} (${error.errorNumber ?? -2700})`);
}
