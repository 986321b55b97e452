/** Goes over a function's records once, and has core stamp a stencil for each. It is how unoptimised code is compiled. */
import { type Block as MachineBlock, GiselError, type GlobalFunction } from '@gisel/core';
import {
  type OpenBook,
  type Operation,
  Unstampable,
  ValueKind,
  type Walk,
  WalkValue,
  requireFunctionSupport,
  selectorFor,
  walkSwitch,
} from '@gisel/core/target';
import { constantIn, expand } from '../model/expand.js';
import { type IRFunction, findMetadata } from '../model/module.js';
import { type Records, Tag, numberIn, operandField, tagOf } from '../model/records.js';
import type { Block, ConstantOf } from '../model/values.js';
import { handlerOf, typeInfoOf } from '../translate/exceptions.js';
import { variableShape } from '../translate/memory.js';
import type { ModuleContext } from '../translate/module-context.js';
import { mayNeedGuard, needsGuard } from '../translate/stack-protector.js';
import { Action, type Plan, Planner } from './plans.js';
import { type Exact, constantKey } from './recipes.js';

const planners = (): Map<OpenBook, Planner> => new Map();

export function prepareWalk(context: ModuleContext, owner: IRFunction, symbol: GlobalFunction): (walk: Walk) => void {
  const { attributes, valueType, blockAddresses } = owner;
  requireFunctionSupport(context.module, symbol);
  if (valueType.variadic || blockAddresses.size > 0 || attributes.has('naked') || attributes.has('strictfp'))
    throw new Unstampable();
  const records = context.ir.records(owner);
  if (mayNeedGuard(attributes) && needsGuard(attributes, expand(context.ir, records))) throw new Unstampable();
  return (walk) => {
    const planner = context.get(planners).get(walk.book) ?? new Planner(context, walk.book, owner);
    context.get(planners).set(walk.book, planner);
    try {
      new Walker(context, owner, records, walk, planner).run();
    } catch (error) {
      // The translator meets the same fault, and can say where.
      throw error instanceof GiselError ? new Unstampable() : error;
    }
  };
}

class Walker {
  /** By instruction. A phi has its place in the frame here until its block starts. */
  private readonly values: WalkValue[];
  /** These four are by the index of the block. */
  private readonly blocks: MachineBlock[];
  private readonly isWalked: boolean[];
  private readonly isPad: boolean[];
  /** Pairs of a phi and the field that it takes from that block. */
  private readonly sends: (number[] | undefined)[];
  private readonly phis = new Map<number, WalkValue>();
  private readonly sources: WalkValue[] = [];
  private readonly signature: Operation;
  private readonly hasLocations: boolean;

  constructor(
    private readonly context: ModuleContext,
    private readonly owner: IRFunction,
    private readonly records: Records,
    private readonly walk: Walk,
    private readonly planner: Planner,
  ) {
    this.values = new Array<WalkValue>(records.forms.length);
    this.blocks = new Array<MachineBlock>(records.blocks.length);
    this.isWalked = new Array<boolean>(records.blocks.length).fill(false);
    this.isPad = this.isWalked.slice();
    this.sends = new Array<number[] | undefined>(records.blocks.length);
    this.signature = planner.recipes.signature(owner);
    this.hasLocations = findMetadata(owner.metadata, 'dbg') !== undefined;
  }

  run(): void {
    const { owner, records, walk, values } = this;
    const { fn, b } = walk;
    fn.frame.maxAlign = owner.attributes.number('alignstack') || 1;
    const order = this.createBlocks();
    b.position = owner.position;
    for (let id = 0; id < owner.parameters.length; id++) {
      values[id] = WalkValue.inRegisters(
        this.planner.classesOf(owner.valueType.members[id]),
        records.useCounts[id],
        records.leavesBlock[id] === 1,
      );
    }
    walk.begin(this.signature, values.slice(0, owner.parameters.length));
    for (let i = 0; i < order.length; i++) {
      const block = order[i];
      const { predecessors } = block;
      if (i > 0) {
        const continues =
          predecessors.length === 1 && predecessors[0] === order[i - 1] && b.block === this.blocks[order[i - 1].index];
        walk.enter(this.blocks[block.index], continues);
      }
      this.walkBlock(block);
      this.isWalked[block.index] = true;
    }
  }

  /** Returns the order to walk them in: that of the text, if each block there comes after one that leads to it. */
  private createBlocks(): readonly Block[] {
    const { records, blocks } = this;
    const { fn } = this.walk;
    const inText: Block[] = [];
    let isSearchOrder = true;
    for (let index = 0; index < records.blocks.length; index++) {
      const block = records.blocks[index];
      if (!block.reachable) continue;
      blocks[index] = index === 0 ? fn.entry : fn.createBlock();
      blocks[index].name = String(block.name);
      isSearchOrder &&= index === 0 || hasEarlierPredecessor(block);
      inText.push(block);
      for (let id = block.start; records.forms[id].isPhi; id++) this.notePhi(id);
    }
    return isSearchOrder ? inText : records.order;
  }

  private notePhi(id: number): void {
    const { forms, starts, fields, useCounts } = this.records;
    const { firstTarget: count, pattern } = forms[id];
    this.phis.set(id, this.walk.createPhi(this.planner.classesOf(pattern.type), useCounts[id]));
    for (let at = starts[id]; at < starts[id] + count; at++)
      (this.sends[fields[at + count]] ??= []).push(id, fields[at]);
  }

  private walkBlock(block: Block): void {
    const { records, walk, planner, values, sources } = this;
    const { forms, starts, fields, useCounts } = records;
    const { b } = walk;
    let condition: Plan | undefined;
    if (this.isPad[block.index]) this.land(block);
    for (let id = block.start; id < block.end; id++) {
      const form = forms[id];
      const plan = planner.planFor(form, walk);
      const start = starts[id];
      const leavesBlock = records.leavesBlock[id] === 1;
      b.position = records.positions[id];
      if (this.hasLocations)
        b.debugLocation = plan.locationField < 0 ? undefined : { text: `!${fields[start + plan.locationField]}` };
      if (form.isTerminator) this.sendToPhis(block, id, false);
      switch (plan.action) {
        case Action.Apply:
          if (plan.readers === undefined || !this.feedsNext(plan.readers, id)) values[id] = this.apply(plan, id);
          else if (id + 2 === block.end) condition = plan;
          else this.applyPair(plan, id++);
          break;
        case Action.Combine:
          if (tagOf(fields[start + 1]) === Tag.Constant)
            values[id] = walk.apply(this.specialise(plan, start, 1), sources, useCounts[id], leavesBlock);
          else values[id] = this.apply(plan, id);
          break;
        case Action.Specialise:
          values[id] = walk.apply(
            this.specialise(plan, start, form.firstTarget - 1),
            sources,
            useCounts[id],
            leavesBlock,
          );
          break;
        case Action.Call:
          this.call(plan, id);
          break;
        case Action.Invoke:
          this.invoke(plan, id, block);
          break;
        case Action.Address:
          values[id] = this.address(plan, id);
          break;
        case Action.Allocate:
          values[id] = this.allocate(plan, id, block);
          break;
        case Action.Phi:
          values[id] = this.phi(id, block);
          break;
        case Action.Branch:
          this.branch(block, condition);
          break;
        case Action.Switch:
          this.multiway(plan, start, block);
          break;
        case Action.Return:
          this.gather(start, form.firstTarget, 0);
          walk.apply(this.signature, sources, 0, false);
          break;
        case Action.Land:
        case Action.Nothing:
      }
    }
  }

  private valueIn(field: number): WalkValue {
    const tag = tagOf(field);
    if (tag === Tag.Local) return this.values[numberIn(field)];
    return tag === Tag.Integer
      ? WalkValue.integer(numberIn(field))
      : this.planner.valueOf(this.records.constants[numberIn(field)], this.walk);
  }

  /** Makes `count` operands, from field `start` on, the sources from `first` on. */
  private gather(start: number, count: number, first: number): void {
    for (let i = 0; i < count; i++) this.sources[first + i] = this.valueIn(this.records.fields[start + i]);
  }

  /** Its one use is as the first operand of the next instruction, which has one of these opcodes. */
  private feedsNext(opcodes: readonly string[], id: number): boolean {
    const { forms, starts, fields, useCounts } = this.records;
    const next = forms[id + 1];
    if (useCounts[id] !== 1 || next.firstTarget === 0 || fields[starts[id + 1]] !== operandField(Tag.Local, id))
      return false;
    return opcodes.includes(next.pattern.opcode);
  }

  private apply(plan: Plan, id: number): WalkValue {
    const { starts, useCounts, leavesBlock } = this.records;
    this.gather(starts[id], plan.pattern.operands.length, 0);
    return this.walk.apply(
      (plan.operation ??= this.planner.recipes.instruction(plan.pattern, [])),
      this.sources,
      useCounts[id],
      leavesBlock[id] === 1,
    );
  }

  private applyPair({ pattern, operations }: Plan, id: number): void {
    const { planner, walk } = this;
    const { forms, starts, useCounts, leavesBlock } = this.records;
    const reader = forms[id + 1];
    let operation = operations.get(reader);
    if (!operation)
      operations.set(
        reader,
        (operation = planner.recipes.instruction(pattern, [], planner.planFor(reader, walk).pattern)),
      );
    this.gather(starts[id], pattern.operands.length, 0);
    this.gather(starts[id + 1] + 1, reader.firstTarget - 1, pattern.operands.length);
    this.values[id + 1] = walk.apply(operation, this.sources, useCounts[id + 1], leavesBlock[id + 1] === 1);
  }

  /**
   * The constants among the operands from `firstExact` on are part of the operation, and so is a second operand's being
   * the first again, which makes a funnel shift a rotation. It gathers the others as sources.
   */
  private specialise({ pattern, operations }: Plan, start: number, firstExact: number): Operation {
    const { context, records, sources } = this;
    const { operands } = pattern;
    const exact = new Array<Exact>(operands.length);
    let [key, count] = ['', 0];
    for (let i = 0; i < operands.length; i++) {
      const field = records.fields[start + i];
      const isLocal = tagOf(field) === Tag.Local;
      const constant = i < firstExact || isLocal ? undefined : constantIn(context.ir, records, field, operands[i].type);
      const isCallee = pattern.call !== undefined && i === operands.length - 1;
      if (constant && (isCallee || constantKey(constant) !== undefined)) {
        exact[i] = constant;
        key += `${i}:${constant.id} `;
      } else if (i === 1 && isLocal && field === records.fields[start]) {
        exact[i] = 'repeat';
        key += 'repeat ';
        this.walk.ignore(sources[0]);
      } else sources[count++] = this.valueIn(field);
    }
    let operation = operations.get(key);
    if (!operation) operations.set(key, (operation = this.planner.recipes.instruction(pattern, exact)));
    return operation;
  }

  private call(plan: Plan, id: number): void {
    const { records, sources, walk } = this;
    const { fields } = records;
    const start = records.starts[id];
    const count = plan.pattern.operands.length;
    const last = fields[start + count - 1];
    const constant = tagOf(last) === Tag.Constant ? records.constants[numberIn(last)] : undefined;
    const callee = constant?.kind === 'global' && constant.value.kind !== 'variable' ? constant.value : undefined;
    let operation = plan.operations.get(callee ?? '');
    if (operation === undefined) {
      // Each function numbers its own types.
      if (String(callee?.name).startsWith('llvm.eh.typeid.for')) {
        this.values[id] = this.selector(plan, start);
        return;
      }
      operation = this.planner.callOf(plan, callee);
      if (operation !== undefined) plan.operations.set(callee ?? '', operation);
    }
    if (operation === null) {
      for (let at = start; at < start + count; at++)
        if (tagOf(fields[at]) === Tag.Local) walk.ignore(this.valueIn(fields[at]));
      return;
    }
    if (operation) this.gather(start, count, 0);
    this.values[id] = walk.apply(
      operation ?? this.specialise(plan, start, 0),
      sources,
      records.useCounts[id],
      records.leavesBlock[id] === 1,
    );
  }

  private selector({ pattern: { operands, type } }: Plan, start: number): WalkValue {
    const { context, records } = this;
    const isSound = operands.length === 2 && type.name === 'i32' && tagOf(records.fields[start]) === Tag.Constant;
    if (!isSound) throw new Unstampable();
    return WalkValue.integer(
      selectorFor(this.walk.fn, typeInfoOf(context, records.constants[numberIn(records.fields[start])])),
    );
  }

  private invoke(plan: Plan, id: number, block: Block): void {
    const { context, owner, records, walk, blocks } = this;
    const [normal, pad] = block.successors;
    this.call(plan, id);
    walk.unwindTo(blocks[pad.index], handlerOf(context, owner, records.forms[this.landingPadOf(pad)].pattern));
    this.isPad[pad.index] = true;
    this.sendToPhis(block, id, true);
    walk.jump(blocks[normal.index]);
  }

  /** It comes before the phis, which may take any register. */
  private land(block: Block): void {
    const { forms, useCounts, leavesBlock } = this.records;
    const id = this.landingPadOf(block);
    this.values[id] = this.walk.land(this.planner.classesOf(forms[id].type), useCounts[id], leavesBlock[id] === 1);
  }

  private landingPadOf({ start }: Block): number {
    while (this.records.forms[start].isPhi) start++;
    return start;
  }

  private address({ strides, offset }: Plan, id: number): WalkValue {
    const { records, sources, walk } = this;
    const start = records.starts[id];
    let pointer = this.valueIn(records.fields[start]);
    for (let i = 0; i < strides.length; i++) {
      const isOffset = pointer.kind === ValueKind.Offset;
      if (isOffset) offset += pointer.number;
      sources[0] = isOffset ? pointer.base : pointer;
      sources[1] = this.valueIn(records.fields[start + strides[i].operand]);
      pointer = walk.apply(strides[i].operation, sources, 1, false);
    }
    return walk.offset(pointer, offset, records.useCounts[id], records.leavesBlock[id] === 1);
  }

  private allocate({ pattern }: Plan, id: number, block: Block): WalkValue {
    const { fields, starts } = this.records;
    const { frame, machine } = this.walk.fn;
    const field = pattern.operands.length > 0 ? fields[starts[id]] : operandField(Tag.Integer, 1);
    const isInFrame = block.index === 0 && tagOf(field) === Tag.Integer && numberIn(field) >= 0;
    if (!isInFrame || pattern.type.addressSpace !== machine.dataLayout.allocaAddressSpace) throw new Unstampable();
    const { size, align } = variableShape(this.context, pattern, numberIn(field));
    const object = frame.createObject(size, align);
    object.origin = id;
    return WalkValue.frame(object);
  }

  private phi(id: number, { predecessors }: Block): WalkValue {
    const { useCounts, leavesBlock } = this.records;
    const place = this.phis.get(id) as WalkValue;
    const isInLoop = predecessors.some(({ reachable, index }) => reachable && !this.isWalked[index]);
    return isInLoop ? this.walk.receivePhi(place, useCounts[id], leavesBlock[id] === 1) : place;
  }

  /** Sends the result of the terminator, or else all other values. */
  private sendToPhis({ index }: Block, terminator: number, isResult: boolean): void {
    const { records, walk } = this;
    const sends = this.sends[index];
    for (let i = 0; sends && i < sends.length; i += 2) {
      const [phi, field] = [sends[i], sends[i + 1]];
      const kind = tagOf(field) === Tag.Constant ? records.constants[numberIn(field)].kind : undefined;
      if (kind === 'undef' || kind === 'poison' || isResult !== (field === operandField(Tag.Local, terminator)))
        continue;
      const value = this.valueIn(field);
      // A phi has an entry for each edge.
      if (records.useCounts[phi] === 0 || (i > 0 && sends[i - 2] === phi)) walk.ignore(value);
      else
        walk.sendToPhi(
          this.phis.get(phi) as WalkValue,
          value,
          this.planner.recipes.leaves(records.forms[phi].pattern.type),
        );
    }
  }

  private branch({ successors, end, index }: Block, condition: Plan | undefined): void {
    const { walk, blocks, sources } = this;
    const first = blocks[successors[0].index];
    if (successors.length === 1) {
      walk.jump(first);
      return;
    }
    const second = blocks[successors[1].index];
    // A loop is more likely to go round than to end.
    const { next } = walk.b.block;
    const ifTrue = first !== next && (second === next || successors[1].index > index);
    const count = condition ? 2 : 1;
    this.gather(this.records.starts[end - count], count, 0);
    const operation = condition ? this.planner.branchOn(condition, ifTrue, walk) : walk.basics.branchOnBit(ifTrue);
    walk.branch(operation, sources, ifTrue ? first : second, ifTrue ? second : first);
  }

  private multiway({ pattern: { operands } }: Plan, start: number, { successors }: Block): void {
    const [fallback, ...targets] = successors.map(({ index }) => this.blocks[index]);
    const cases = targets.map((target, i) => ({ value: (operands[i + 1] as ConstantOf<'integer'>).value, target }));
    walkSwitch(this.walk, this.valueIn(this.records.fields[start]), this.planner.leafOf(operands[0]), cases, fallback);
  }
}

function hasEarlierPredecessor({ predecessors, index }: Block): boolean {
  for (let i = 0; i < predecessors.length; i++)
    if (predecessors[i].reachable && predecessors[i].index < index) return true;
  return false;
}
