// Decides whether unoptimised functions are compiled in one walk, and gives that walk the stages that make its stencils.
import { fastAllocator } from '../allocate/fast-allocator.js';
import type { PipelineOptions, Plugin } from '../contracts/options.js';
import type { ExtensionPoint, Pass } from '../contracts/pass.js';
import { Service } from '../contracts/services.js';
import type { MachineFunction } from '../ir/function.js';
import type { Machine } from '../ir/machine.js';
import type { Module } from '../ir/module.js';
import { Stencils } from '../stencil/book.js';
import { type WalkableBody, walkFunction } from '../stencil/walk.js';
import { PASS_LIST, runPass } from './pass-list.js';

const LATE_POINTS: readonly string[] = ['afterAllocate', 'beforeEmit', 'onRequest'] satisfies ExtensionPoint[];

const waitsForAllocation = (plugin: Plugin): boolean =>
  !plugin.combines &&
  !plugin.services &&
  Object.keys(plugin.passes ?? {}).every((point) => LATE_POINTS.includes(point));

/** Whether each function can be compiled by itself, at a level of its own. */
export const mayMixLevels = ({ target, matchLLVM }: PipelineOptions): boolean =>
  !matchLLVM && target.frame !== undefined && !target.registerUsage?.lanes && !target.emissionData;

/** No whole function passes through the stages then, so nothing may be there to watch or change that. */
export const mayWalk = ({ plugins = [], combines, listener }: PipelineOptions): boolean =>
  !listener && !combines && plugins.every(waitsForAllocation);

/** For one module, on a machine that does not optimise. */
export class OneWalk {
  /** Those that remain after it. */
  readonly latePasses: readonly Pass[];
  readonly isPossible: boolean;
  private readonly stencils: Stencils;

  constructor(module: Module, machine: Machine) {
    const list = machine.services.get(PASS_LIST);
    const early = list.within({ stopBefore: 'regallocfast' });
    this.latePasses = list.within({ startAfter: 'regallocfast' });
    this.isPossible = machine.services.get(Service.RegisterAllocator) === fastAllocator;
    this.stencils = new Stencils(module, machine, (trial) => {
      for (const pass of early) runPass(pass, trial);
    });
  }

  /** Throws `Unstampable` if the function needs the staged pipeline. */
  run(body: WalkableBody): MachineFunction {
    return walkFunction(this.stencils, body.symbol, body.prepareWalk());
  }
}
