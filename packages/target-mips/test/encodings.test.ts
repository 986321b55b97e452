// Every row is printed and encoded with sampled operands, and llvm-mc must make the same bytes of the text.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Builder, GlobalFunction, MachineFunction, Module, SourceFile, createPipeline } from '@gisel/core';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const PROCESSORS = [
  { triple: 'mipsel-linux-gnu', cpu: 'mips32', features: '' },
  { triple: 'mips-linux-gnu', cpu: 'mips32r2', features: '' },
  { triple: 'mipsel-linux-gnu', cpu: 'mips32r5', features: '+msa,+fp64' },
  { triple: 'mips-linux-gnu', cpu: 'mips32r6', features: '' },
];
const SAMPLES = 12;

const { instructions } = mips;
const printable = instructions.opcodes.filter((opcode) => instructions.row(opcode)?.syntax !== undefined);
const availableOn = (subtarget) => printable.filter((opcode) => instructions.row(opcode).requires?.(subtarget) ?? true);

/** The first samples take the ends of each range, which also reaches every alias; the rest are spread between. */
function sampleOperands(opcode, sample, blocks) {
  const specs = instructions.row(opcode).operands;
  const pick = (count, i) =>
    sample < 2 ? sample * (count - 1) : sample < 5 && i === sample - 2 ? 0 : (sample * 7919 + i * 104729) % count;
  const operands = specs.map(({ regClass, range, relocation }, i) => {
    if (relocation || !(regClass || range)) return blocks[sample % 2];
    if (regClass) return regClass.members[pick(regClass.members.length, i)];
    const { min, max, step = 1 } = range;
    return min + step * pick((max - min) / step + 1, i);
  });
  const at = (name) => opcode.operandIndex(name);
  specs.forEach(({ tiedTo }, i) => tiedTo && (operands[i] = operands[at(tiedTo)]));
  if (at('position') >= 0) operands[at('size')] = Math.min(operands[at('size')], 32 - operands[at('position')]);
  // The halves of a long branch repeat the distance between two blocks, which here are one.
  if (at('from') >= 0) operands[at('imm')] = 0;
  return operands;
}

/** Operands that the architecture forbids. */
function isForbidden(opcode, [first, second]) {
  if (opcode.name === 'JALR') return first === second;
  if (/^B(EQ|NE)C$/.test(opcode.name))
    return first === second || [first, second].includes(mips.registers.named('zero'));
  return /^B(EQ|NE)ZC$/.test(opcode.name) && first === mips.registers.named('zero');
}

function moduleOf(pipeline) {
  const module = new Module(pipeline.machineFor(), new SourceFile('rows', ''));
  const symbol = Object.assign(new GlobalFunction('rows'), { hasBody: true });
  module.globals.set(symbol.name, symbol);
  const fn = new MachineFunction(module, symbol);
  module.functions.push(fn);
  const b = new Builder(fn);
  const blocks = [fn.entry, fn.createBlock()];
  for (const opcode of availableOn(fn.subtarget)) {
    for (let sample = 0; sample < SAMPLES; sample++) {
      const operands = sampleOperands(opcode, sample, blocks);
      if (!isForbidden(opcode, operands)) b.insert(opcode, operands);
    }
  }
  fn.properties.finished = true;
  return module;
}

test('every instruction that can be printed is on one of the processors below', () => {
  const subtargets = PROCESSORS.map((options) => createPipeline({ target: mips, ...options }).machineFor().subtarget);
  const covered = new Set(subtargets.flatMap(availableOn));
  expect(printable.filter((opcode) => !covered.has(opcode)).map(({ name }) => name)).toEqual([]);
  expect(instructions.opcodes.filter((opcode) => instructions.row(opcode)?.encoding)).toEqual(printable);
});

describeWith(['llvm-mc-22', 'llvm-objcopy-22'], 'encodings', () => {
  const folder = scratchFolder();
  const wordsOf = (object) => {
    mustRun(['llvm-objcopy-22', '-O', 'binary', '--only-section=.text', object, `${object}.bin`]);
    return readFileSync(`${object}.bin`).toString('hex').match(/.{8}/g);
  };

  test.each(PROCESSORS)('equal those of llvm-mc on $cpu, $triple', (options) => {
    const pipeline = createPipeline({ target: mips, ...options });
    const module = moduleOf(pipeline);
    const [ours, theirs] = ['ours.o', 'theirs.o'].map((name) => join(folder, name));
    writeFileSync(ours, pipeline.emitObject(module));
    const flags = [`-triple=${options.triple}`, `-mcpu=${options.cpu}`, `-mattr=${options.features}`];
    mustRun(['llvm-mc-22', ...flags, '-filetype=obj', '-o', theirs], { input: pipeline.emitAssembly(module) });

    const names = module.functions[0].entry.instructions().map((mi) => mi.opcode.name);
    const labelled = (object) => wordsOf(object).map((word, i) => `${names[i]} ${word}`);
    expect(names.length).toBeGreaterThan(1000);
    expect(labelled(ours)).toEqual(labelled(theirs));
  });
});
