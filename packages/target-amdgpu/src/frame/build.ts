// Builds the frame of a function whose registers are allocated. Afterwards no operand names a frame object or a
// placeholder, spills are real instructions, and callee-saved registers are preserved.
import { Builder, type Instr, type MachineFunction, NO_REG, type Reg, isPhysical } from '@gisel/core';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { BASE_POINTER, FRAME_POINTER, R, RETURN_ADDRESS, STACK_POINTER, TTMPS } from '../registers.js';
import { budgetOf } from './budget.js';
import { CallableFrame } from './callable.js';
import { palTableRegister, setUpScratch } from './entry.js';
import { layOutFrame } from './layout.js';
import { resolveObjects } from './objects.js';
import { SpareRegisters } from './spare-registers.js';
import { Spills } from './spills.js';
import { Stack, word } from './stack.js';
import { runInWholeQuads } from './whole-quads.js';
import { runInWholeWaves } from './whole-waves.js';
import { wordsOf } from './words.js';

enum Use {
  Named = 1,
  Written = 2,
  Returned = 4,
}

const isSpill = ({ opcode }: Instr): boolean => opcode === Op.SI_SPILL_SAVE || opcode === Op.SI_SPILL_RESTORE;

/** One walk over the function, which also erases what encloses calls: outgoing arguments lie beyond the frame. */
class Survey {
  /** `Use`s by word, for SGPRs, VGPRs and AGPRs.
   */
  readonly uses = new Uint8Array(TTMPS.base);
  readonly objectUsers: Instr[] = [];
  readonly placeholderUsers: Instr[] = [];
  readonly exits: Instr[] = [];
  hasWholeWaveCode = false;

  constructor(fn: MachineFunction) {
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode === Op.ADJCALLSTACKUP || mi.opcode === Op.ADJCALLSTACKDOWN) mi.erase();
        else this.note(mi);
      }
    }
  }

  mark(reg: Reg, use: number): void {
    const words = wordsOf(reg);
    for (let i = 0; i < words.length; i++) if (words[i] < TTMPS.base) this.uses[words[i]] |= use;
  }

  private note(mi: Instr): void {
    const { isReturn, isCall } = mi.opcode;
    const reading = isReturn && !isCall ? Use.Returned : Use.Named;
    if (isReturn) this.exits.push(mi);
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (reg === R.private_rsrc_reg || reg === R.sp_reg) this.placeholderUsers.push(mi);
      else if (reg === R.whole_wave) this.hasWholeWaveCode = true;
      else if (isPhysical(reg)) this.mark(reg, mi.isDef(i) ? Use.Written : reading);
      else if (mi.objectIf(i, 'frame-object') && this.objectUsers.at(-1) !== mi) this.objectUsers.push(mi);
      else if (isCall && !isReturn) this.noteClobbers(mi, i);
    }
  }

  /** A callee under another convention may clobber what this function must preserve. */
  private noteClobbers(call: Instr, i: number): void {
    const mask = call.objectIf(i, 'register-mask');
    if (!mask) return;
    for (const reg of budgetOf(call.fn).calleeSaved) if (!mask.preservesUnit(reg)) this.mark(reg, Use.Written);
  }
}

export function buildFrame(fn: MachineFunction): void {
  const info = infoOf(fn);
  const survey = new Survey(fn);
  const { uses, objectUsers } = survey;
  const { calleeSaved } = budgetOf(fn);
  for (const reg of keptRegisters(fn)) survey.mark(reg, Use.Named);
  const stack = new Stack(new Builder(fn), new SpareRegisters(fn, uses));
  const spills = new Spills(stack);
  spills.wholeWave.push(...info.wholeWaveRegisters);
  const clobbered = calleeSaved.filter((reg) => uses[reg] & Use.Written && !(uses[reg] & Use.Returned));
  spills.placeAll(objectUsers.filter(isSpill));

  const callable = info.isEntry ? undefined : new CallableFrame(stack, spills, clobbered);
  layOutFrame(fn);
  const { stackSize, hasCalls, hasVariableSizedObjects } = fn.frame;
  const hasScratch = stackSize > 0 || hasCalls || hasVariableSizedObjects;
  const lasting = [spills.wholeWave, ...spills.accumulators.values()].flat();

  if (hasScratch || survey.placeholderUsers.length > 0) lasting.push(...chooseRegisters(stack, survey));

  if (fn.symbol.callingConvention === 'amdgpu_ps') runInWholeQuads(stack);
  // Backwards, so that what is built for one instruction ends the search for a reader of SCC from the one before.
  for (const mi of objectUsers.reverse()) resolve(stack, spills, mi);
  if (survey.hasWholeWaveCode) runInWholeWaves(stack);
  for (let block = fn.firstBlock; block; block = block.next) for (const reg of lasting) block.addLiveIn(reg);
  if (callable) {
    callable.writePrologue();
    for (const exit of survey.exits) callable.writeEpilogue(exit);
  } else if (hasScratch) {
    const b = stack.b.at(fn.entry, fn.entry.first);
    setUpScratch(stack);
    if (hasCalls || hasVariableSizedObjects) b.insert(Op.S_MOV_B32, [STACK_POINTER, word(stackSize * stack.scale)]);
  }
}

/** Those that hold a value even if no instruction names them. */
function keptRegisters(fn: MachineFunction): Reg[] {
  const { isEntry, inputs, scratchResource } = infoOf(fn);
  if (!isEntry) return [budgetOf(fn).resource, RETURN_ADDRESS, STACK_POINTER, FRAME_POINTER, BASE_POINTER];
  const kept = [STACK_POINTER, palTableRegister(fn, gpuOf(fn.subtarget)), scratchResource];
  for (const { reg } of inputs.values()) kept.push(reg);
  return kept;
}

/** Settles the placeholders for the stack's registers. Returns its descriptor, if it has one. */
function chooseRegisters({ b, spare }: Stack, survey: Survey): Reg[] {
  const { fn } = b;
  const info = infoOf(fn);
  let { resource } = budgetOf(fn);
  const isOpen =
    info.isEntry && info.scratchResource === R.private_rsrc_reg && !info.inputs.has('privateSegmentBuffer');
  if (resource !== NO_REG && isOpen && !fn.frame.hasCalls) resource = spare.takeLasting();
  survey.mark(resource, Use.Named);
  if (resource !== NO_REG) info.scratchResource = resource;
  info.stackPointer = STACK_POINTER;
  for (const mi of survey.placeholderUsers) {
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.reg(i) === R.sp_reg) mi.setReg(i, STACK_POINTER);
      else if (mi.reg(i) === R.private_rsrc_reg) mi.setReg(i, info.scratchResource);
    }
  }
  return resource === NO_REG ? [] : [resource];
}

function resolve(stack: Stack, spills: Spills, mi: Instr): void {
  if (isSpill(mi)) {
    stack.b.before(mi);
    spills.transfer(mi.opcode === Op.SI_SPILL_SAVE ? 'STORE' : 'LOAD', mi.reg(0), mi.object(1, 'frame-object'));
  }
  if (isSpill(mi) || mi.opcode.isMeta) mi.erase();
  else resolveObjects(stack, mi);
}
