// The globals of JavaScript for Automation.

/** Its members come from an application's dictionary. The tests check them against models. */
type Specifier = any;

declare function Application(id: string): Specifier;
declare const ObjC: { import(framework: string): void; unwrap(text: Specifier): string | undefined };
declare const $: Specifier;
