import type { Output } from '../mc/object-format.js';
import type { AssemblyPrinter } from '../mc/printer/assembly-printer.js';

export type { Output };

/** For what only assembly has: comments, and directives that restate what a symbol knows. */
export const asListing = (out: Output): AssemblyPrinter | undefined => (out.kind === 'assembly' ? out : undefined);
