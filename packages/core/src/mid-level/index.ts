// The mid-level optimiser, which -O3 runs over the whole module before the back end sees any function. It works on
// generic machine IR whose calls are still abstract, so every front end gets it and the interpreter can check it.
import { abstractLowering } from '../calls/abstract.js';
import type { MachineFunction } from '../ir/function.js';
import type { FunctionBody, Module } from '../ir/module.js';
import { isAbstract } from './calls/sites.js';
import { lowerCalls } from './calls/lower.js';
import { FunctionOptimiser, type PassRunner } from './passes.js';
import { Program } from './program.js';

/** What the optimiser needs of the driver. */
export interface Host {
  readonly runPass: PassRunner;
  /** Translates with these calls, watched and verified like a pass. */
  translate(body: FunctionBody, calls: MachineFunction['calls']): MachineFunction;
}

/** The code of a function with one of these must stay as it is written. */
const HANDS_OFF = ['optnone', 'naked', 'strictfp'];

/** Returns the bodies that remain. While it runs, `module.functions` holds those that it works on. */
export function optimiseModule(module: Module, bodies: readonly FunctionBody[], host: Host): FunctionBody[] {
  const program = new Program(module);
  const optimiserOf = (fn: MachineFunction): FunctionOptimiser => new FunctionOptimiser(fn, program, host.runPass);
  const given = module.functions.length;
  const calls = abstractLowering(module.machine);
  let isFaulty = false;
  for (const body of bodies) {
    const mayChange = body.takesCalls === true && !HANDS_OFF.some((name) => body.symbol.attributes.has(name));
    const fn = unlessFaulty(() => (mayChange ? host.translate(body, calls) : body.translate()));
    if (fn && mayChange && isAbstract(fn)) {
      module.functions.push(fn);
      optimiserOf(fn).prepare();
      program.addFunction(fn);
    } else if (fn) program.addOpaqueFunction(fn);
    else isFaulty ||= body.symbol.hasBody;
  }
  if (isFaulty) program.keepEverything();
  program.removeDeadGlobals();
  program.findUnwrittenVariables();

  const optimise = (fn: MachineFunction): void => {
    if (program.isDead(fn.symbol)) return;
    optimiserOf(fn).optimise();
    program.noteOptimised(fn);
  };
  // A function with one caller will most likely be optimised as a part of that, and so waits for it.
  const waiting: MachineFunction[] = [];
  for (const fn of program.bottomUp()) {
    if (program.hasOneReference(fn.symbol) && program.summaryOf(fn.symbol)?.isCandidate) waiting.push(fn);
    else optimise(fn);
  }
  waiting.reverse().forEach(optimise);
  program.removeDeadGlobals();
  for (const fn of program.functions.values()) {
    optimiserOf(fn).finish();
    program.update(fn);
  }
  program.removeDeadGlobals();
  module.functions.length = given;

  const { preview } = module;
  const translations = new Map(
    [...program.functions].filter(([{ hasBody }]) => hasBody).map(([symbol, fn]) => [symbol, () => lowerCalls(fn)]),
  );
  // eslint-disable-next-line no-restricted-syntax -- it lives as long as the module anyway
  module.preview = (symbol) => translations.get(symbol)?.() ?? preview(symbol);
  return bodies.flatMap((body): FunctionBody[] => {
    const { symbol } = body;
    const translate = translations.get(symbol);
    if (!symbol.hasBody || module.globals.get(symbol.name) !== symbol) return [];
    return [translate ? { symbol, translate, firstPass: 'lower-calls' } : body];
  });
}

/** The back end meets the fault again, and reports it in its turn. */
function unlessFaulty(translate: () => MachineFunction): MachineFunction | undefined {
  try {
    return translate();
  } catch {
    return undefined;
  }
}
