// Presents a model of a scripting dictionary as JXA does.
//
// As on a Mac, a specifier is lazy and costs nothing; calling it sends one Apple Event. Any name
// that the dictionary lacks throws, so a script cannot lean on what the application does not have.

/**
 * A property, the elements of a class, or a command.
 * @typedef {object} Term
 * @property {(object: any) => any} [get]
 * @property {(object: any, value: any) => void} [set]
 * @property {string} [type] The class of a property that is an object.
 * @property {string} [elements] The class of the elements.
 * @property {(object: any, parameters: any) => unknown} [run]
 */
/** @typedef {Record<string, Record<string, Term>>} Dictionary The terms of each class. */
/** @typedef {{type: string, object: () => any}} Owner */
/** @typedef {{onEvent(name: string): void, save(): void}} Listener */

/** @type {(errorNumber: number, message: string) => Error} */
export const failure = (errorNumber, message) => Object.assign(new Error(message), { errorNumber });

/** @type {<T>(object: T | undefined | null) => T} */
function existing(object) {
  if (!object) throw failure(-1728, "Can't get object.");
  return object;
}

/**
 * @param {string} type
 * @param {() => unknown} call
 * @param {(name: string) => unknown} member
 * @param {(name: string, value: unknown) => unknown} assign
 * @returns {any}
 */
function strict(type, call, member, assign = () => false) {
  return new Proxy(() => {}, {
    apply: () => call(),
    get(_, name) {
      const found = member(String(name));
      if (found === undefined) throw failure(-1700, `${type} has no ${String(name)}`);
      return found;
    },
    set(_, name, value) {
      if (assign(String(name), value)) return true;
      throw failure(-10006, `Can't set ${String(name)} of ${type}`);
    },
  });
}

/** @type {<T>(object: Record<string, T>, name: string) => T | undefined} */
const own = (object, name) => (Object.hasOwn(object, name) ? object[name] : undefined);

/**
 * @param {Dictionary} dictionary
 * @param {Listener} listener
 * @param {(type: string, properties: any, owner: Owner) => void} [make]
 */
export function specifiers(dictionary, { onEvent, save }, make) {
  /** @type {WeakMap<object, () => any>} */
  const resolvers = new WeakMap();

  /** @type {<T>(event: string, reply: () => T) => T} */
  const send = (event, reply) => {
    onEvent(event);
    return reply();
  };

  /** @type {<T>(event: string, change: () => T) => T} */
  const write = (event, change) => {
    const result = send(event, change);
    save();
    return result;
  };

  /** @type {(specifier: any) => any} */
  const objectOf = (specifier) => resolvers.get(specifier)?.() ?? specifier;

  /** @type {(type: string, resolve: () => any, extras?: Record<string, unknown>) => any} */
  function one(type, resolve, extras = {}) {
    const object = () => existing(resolve());
    const evaluate = () => {
      const found = send(`get ${type}`, object);
      return one(type, () => found);
    };
    /** @param {string} name */
    const member = (name) => {
      const term = own(dictionary[type], name);
      if (!term) return own(extras, name);
      const { get, run } = term;
      if (run) {
        return (/** @type {unknown} */ given) =>
          write(`${name} ${type}`, () => run(object(), objectOf(given)));
      }
      const value = () => get?.(object());
      if (term.elements) return many(term.elements, value, { type, object });
      return term.type ? one(term.type, value) : () => send(`get ${name} of ${type}`, value);
    };
    /** @type {(name: string, value: unknown) => boolean} */
    const assign = (name, value) => {
      const set = own(dictionary[type], name)?.set;
      if (set) write(`set ${name} of ${type}`, () => set(object(), value));
      return Boolean(set);
    };
    const specifier = strict(type, evaluate, member, assign);
    resolvers.set(specifier, object);
    return specifier;
  }

  /** @type {(type: string, resolve: () => any[], owner: Owner) => any} */
  function many(type, resolve, owner) {
    /** @type {(test: Record<string, unknown>) => any} */
    const whose = (test) => {
      const [[key, wanted]] = Object.entries(test);
      const fits = (/** @type {any} */ each) => dictionary[type][key].get?.(each) === wanted;
      return many(type, () => resolve().filter(fits), owner);
    };
    /** @type {Record<string, (given: any) => unknown>} */
    const methods = {
      whose,
      byName: (name) => whose({ name })[0],
      byId: (id) => whose({ id })[0],
      push: (made) => write(`make ${type}`, () => existing(make)(type, made, owner)),
    };
    const evaluate = () => send(`get every ${type}`, resolve).map((each) => one(type, () => each));
    return strict(`every ${type}`, evaluate, (name) => {
      if (name === "length") return send(`count every ${type}`, resolve).length;
      if (/^\d+$/.test(name)) return one(type, () => resolve()[Number(name)]);
      const term = own(dictionary[type], name);
      if (!term) return own(methods, name);
      const { get } = term;
      if (!get || term.type) return undefined;
      if (term.elements) return manyOfEach(term.elements, () => resolve().map(get));
      return () => send(`get ${name} of every ${type}`, () => resolve().map(get));
    });
  }

  /**
   * The elements of every element: a property of those is a list of lists.
   * @type {(type: string, resolve: () => any[][]) => any}
   */
  function manyOfEach(type, resolve) {
    const refuse = () => existing(null);
    return strict(`every ${type}`, refuse, (name) => {
      const term = own(dictionary[type], name);
      const get = term?.get;
      if (!get || term.elements || term.type) return undefined;
      const lists = () => resolve().map((list) => list.map(get));
      return () => send(`get ${name} of every ${type} of each`, lists);
    });
  }

  return { one, write, objectOf };
}
