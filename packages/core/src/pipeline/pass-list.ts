// The one list of passes that every function goes through.
import { allocationPass } from '../allocate/allocator.js';
import { expandPseudos } from '../allocate/expand-pseudos.js';
import { fastAllocator } from '../allocate/fast-allocator.js';
import { eliminatePhis } from '../allocate/phi-elimination.js';
import { preparePhis } from '../allocate/prepare-phis.js';
import { lowerTwoAddress } from '../allocate/two-address.js';
import { assignBanks } from '../banks/bank-selector.js';
import { withGenericRules } from '../combine/generic-rules.js';
import { inject, injectable } from '../contracts/injection.js';
import type { Legalizer } from '../contracts/legalizer.js';
import type { CodegenOptions, PipelineOptions } from '../contracts/options.js';
import type { ExtensionPoint, Pass, PassRange } from '../contracts/pass.js';
import {
  type BankSelector,
  PIPELINE_OPTIONS,
  type RegisterAllocator,
  type Selector,
  Service,
  token,
} from '../contracts/services.js';
import { GiselError } from '../diagnostics.js';
import { describeFrames } from '../frame/describe-frames.js';
import { buildFrame } from '../frame/frame-pass.js';
import { isolateFrames } from '../frame/isolate-frames.js';
import type { MachineFunction } from '../ir/function.js';
import { foldBranches } from '../layout/fold-branches.js';
import { placeBlocks } from '../layout/place-blocks.js';
import { dissolveLongValues, legalize } from '../legalize/table-legalizer.js';
import { reducePressure } from '../schedule/reduce-pressure.js';
import { finalizeSelection, selectInstructions } from '../select/selector.js';
import { isRecord, wrongArgument } from '../support/arguments.js';
import {
  genericCse,
  localizer,
  onSelectedCode,
  phiWidening,
  strengthReduction,
  vectorSplitting,
} from './optimising-passes.js';

/** Reading the input, which comes first in every list. */
export const TRANSLATE = 'irtranslator';

interface Stages {
  readonly legalizer: Legalizer;
  readonly banks: BankSelector;
  readonly selector: Selector;
  readonly allocation: Pass;
}

const standard = (
  optimises: boolean,
  matchLLVM: boolean,
  { legalizer, banks, selector, allocation }: Stages,
): (Pass | ExtensionPoint)[] => [
  ...(optimises ? [phiWidening(legalizer)] : []),
  'beforeLegalize',
  ...(optimises ? [strengthReduction, vectorSplitting(legalizer)] : []),
  legalize(legalizer),
  ...(matchLLVM ? [dissolveLongValues(legalizer)] : []),
  'afterLegalize',
  ...(optimises ? [genericCse] : []),
  'beforeBanks',
  assignBanks(banks),
  'afterBanks',
  ...(optimises ? [localizer] : []),
  selectInstructions(selector),
  finalizeSelection,
  'afterSelect',
  ...(optimises ? onSelectedCode : []),
  'beforeAllocate',
  ...(optimises ? [isolateFrames, reducePressure] : []),
  'schedule',
  ...(optimises ? [preparePhis] : []),
  eliminatePhis,
  'afterPhis',
  lowerTwoAddress,
  allocation,
  'afterAllocate',
  buildFrame,
  expandPseudos,
  ...(optimises ? [foldBranches, placeBlocks] : []),
  'beforeEmit',
  describeFrames,
];

export function runPass(pass: Pass, fn: MachineFunction): void {
  const { properties } = fn;
  // These stages make registers and phis, even in a function that had none.
  if (pass.provides) properties.noPhis = properties.noVRegs = false;
  if (fn.firstBlock) pass.run(fn);
  if (pass.provides) properties[pass.provides] = true;
}

export const PASS_LIST = token<PassList>('pass-list');

@injectable()
export class PassList {
  readonly passes: readonly Pass[];
  /** Those of the list, and then those that run only when they are named. */
  private readonly known: readonly Pass[];
  private readonly former: ReadonlyMap<string, string>;

  constructor(
    @inject(PIPELINE_OPTIONS) { target, plugins = [] }: PipelineOptions,
    @inject(Service.Options) options: CodegenOptions,
    @inject(Service.Legalizer) legalizer: Legalizer,
    @inject(Service.BankSelector) banks: BankSelector,
    @inject(Service.Selector) selector: Selector,
    @inject(Service.RegisterAllocator) allocator: RegisterAllocator,
  ) {
    const { optLevel, matchLLVM } = options;
    const extensions = [target.passes?.(options) ?? {}, ...plugins.map((plugin) => plugin.passes ?? {})];
    const optimises = optLevel > 0;
    const at = (point: ExtensionPoint): Pass[] => extensions.flatMap((extension) => extension[point] ?? []);
    const listed = (point: ExtensionPoint): Pass[] =>
      optimises ? withGenericRules(point, at(point), matchLLVM) : at(point);
    // Named above -O0, `regallocfast` is still the fast allocator.
    const fast = allocationPass('regallocfast', optimises ? fastAllocator : allocator);
    const allocation = optimises ? allocationPass('regalloc', allocator) : fast;
    this.passes = standard(optimises, matchLLVM, { legalizer, banks, selector, allocation }).flatMap((entry) =>
      typeof entry === 'string' ? listed(entry) : entry,
    );
    this.known = [...new Set([...this.passes, fast, ...at('onRequest')])];
    const isGone = (name: string): boolean => this.passes.every((pass) => pass.name !== name);
    this.former = new Map(Object.entries(target.formerPasses ?? {}).filter(([name]) => isGone(name)));
  }

  named(names: readonly string[]): Pass[] {
    const { known } = this;
    return names.filter((name) => name !== TRANSLATE && name !== 'none').map((name) => known[indexIn(known, name)]);
  }

  within(range: PassRange): Pass[] {
    const { startBefore, startAfter, stopBefore, stopAfter } = checkRange(range);
    const boundary = (before: string | undefined, after: string | undefined): number | undefined => {
      const name = before ?? after;
      if (name === undefined) return undefined;
      if (before !== undefined && after !== undefined) {
        throw new GiselError(`one end of a range cannot be both before '${before}' and after '${after}'`);
      }
      const previous = this.former.get(name);
      if (previous !== undefined) return indexIn(this.passes, previous) + 1;
      return name === TRANSLATE ? 0 : indexIn(this.passes, name) + (name === after ? 1 : 0);
    };
    const start = boundary(startBefore, startAfter) ?? 0;
    const stop = boundary(stopBefore, stopAfter) ?? this.passes.length;
    if (stop < start) throw new GiselError('the passes are asked to stop before they start');
    return this.passes.slice(start, stop);
  }
}

function checkRange(range: PassRange): PassRange {
  if (isRecord(range)) return range;
  throw wrongArgument('the passes', "a range such as { stopAfter: 'legalizer' }", range);
}

function indexIn(passes: readonly Pass[], name: string): number {
  const index = passes.findIndex((pass) => pass.name === name);
  if (index >= 0) return index;
  const notes = [`the passes are ${[TRANSLATE, ...passes.map((pass) => pass.name)].join(', ')}`];
  throw new GiselError([{ severity: 'error', message: `unknown pass '${name}'`, notes }]);
}
