// A strict model of the Notes scripting dictionary.
import { failure, specifiers } from "./specifiers.mjs";

export const DICTIONARY = {
  application: {
    name: { get: () => "Notes" },
    defaultAccount: { type: "account", get: (app) => app.accounts[0] },
    accounts: { elements: "account", get: (app) => app.accounts },
    folders: { elements: "folder", get: (app) => app.accounts.flatMap(foldersBelow) },
    notes: { elements: "note", get: (app) => app.accounts.flatMap(notesOfAccount) },
  },
  account: {
    name: { get: (account) => account.name },
    defaultFolder: { type: "folder", get: (account) => account.folders[0] },
    folders: { elements: "folder", get: foldersBelow },
    notes: { elements: "note", get: notesOfAccount },
  },
  folder: {
    id: { get: (folder) => folder.id },
    name: { get: (folder) => folder.name },
    folders: { elements: "folder", get: (folder) => folder.folders ?? [] },
    notes: { elements: "note", get: (folder) => folder.notes },
  },
  note: {
    id: { get: (note) => note.id },
    name: { get: (note) => note.name ?? nameOf(note.body) },
    body: { get: (note) => (note.locked ? "" : note.body), set: setBody },
    plaintext: { get: (note) => (note.locked ? null : textOf(note.body)) },
    modificationDate: { get: (note) => new Date(note.modified ?? "2024-01-01T12:00:00Z") },
    passwordProtected: { get: (note) => Boolean(note.locked) },
    attachments: { elements: "attachment", get: (note) => note.attachments ?? [] },
  },
  attachment: {
    id: { get: (attachment) => attachment.id },
  },
};

// An account has all of its folders as elements, however deep. A folder has only its children.
function foldersBelow(parent) {
  return (parent.folders ?? []).flatMap((folder) => [folder, ...foldersBelow(folder)]);
}

// As Notes does, this drops the attachments without a word.
function setBody(note, body) {
  Object.assign(note, { body, attachments: [], modified: new Date().toISOString() });
}

// Recently Deleted is a folder like any other, so its notes are among these.
function notesOfAccount(account) {
  return foldersBelow(account).flatMap((folder) => folder.notes);
}

function textOf(html) {
  const entities = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": "\u00a0" };
  return html
    .replace(/<br><\/div>|<\/div>|<\/h1>|<br>/g, "\n")
    .replace(/<[^>]*>/g, "")
    .replace(/&\w+;/g, (entity) => entities[entity] ?? entity);
}

function nameOf(html) {
  const line = [...textOf(html).split("\n")[0].trim()];
  return line.length > 80 ? `${line.slice(0, 80).join("")}…` : line.join("");
}

export function notesApplication(library, listener) {
  const newId = () => `x-coredata://MODEL/ICNote/p${(library.lastId = (library.lastId ?? 0) + 1)}`;
  const { one, write, objectOf } = specifiers(DICTIONARY, listener, make);

  function make(type, { name, body }, owner) {
    if (type === "note" && owner.type === "folder") {
      // Notes shows a name that was set as a first line of its own.
      const note = { id: newId() };
      setBody(note, (name ? `<div>${name}</div>` : "") + body);
      owner.object().notes.unshift(note);
    } else if (type === "folder" && owner.type !== "application") {
      (owner.object().folders ??= []).push({ id: newId(), name, notes: [] });
    } else {
      throw failure(-10000, "Can't make that.");
    }
  }

  function move(specifier, { to }) {
    write("move note", () => {
      const [note, target] = [specifier, to].map(objectOf);
      for (const folder of DICTIONARY.application.folders.get(library)) {
        folder.notes = folder.notes.filter((each) => each !== note);
      }
      target.notes.unshift(note);
    });
  }

  const maker = (type, writable) => (properties) => {
    const unknown = Object.keys(properties).find((key) => !writable.includes(key));
    if (unknown) throw failure(-1700, `${type} has no writable ${unknown}`);
    return { ...properties };
  };

  const { folders, notes } = DICTIONARY.application;
  for (const each of [...notes.get(library), ...folders.get(library)]) each.id ??= newId();
  return one("application", () => library, {
    Note: maker("note", ["name", "body"]),
    Folder: maker("folder", ["name"]),
    move,
    running: () => library.error !== -600,
  });
}
