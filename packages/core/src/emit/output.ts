import type { ObjectBuilder } from '../mc/object-builder.js';
import type { AssemblyPrinter } from '../mc/printer/assembly-printer.js';

/** What the walk over a module writes to. */
export type Output = AssemblyPrinter | ObjectBuilder;

/** For what only assembly has: comments, and directives that restate what a symbol knows. */
export const asListing = (out: Output): AssemblyPrinter | undefined => (out.kind === 'assembly' ? out : undefined);
