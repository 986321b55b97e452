// Instances of every machine opcode, with physical registers, and what llvm-mc makes of their text.
import { McInst } from '../../../core/src/contracts/mc-inst.js';
import { Builder, GlobalFunction, MachineFunction, Module, SourceFile, createPipeline } from '@gisel/core';
import { run } from '../../../../test/support/tools.js';
import { Gen, gpuOf } from '../../src/gpu.js';
import { amdgpu } from '../../src/index.js';
import { allRows, formOf, isAvailable, opcodeNamed } from '../../src/instructions/index.js';
import { IMAGE_NUMBERS } from '../../src/instructions/images.js';
import { allowsLiteral, isVectorAlu, operandsOf } from '../../src/operand-legality.js';
import { AGPRS, R, registers, sgpr, vgpr } from '../../src/registers.js';

export const opcodeNames = allRows().flatMap(([base, row]) => Object.keys(row.format).map((suffix) => base + suffix));

/** Each operation on a 2D image, with the sizes of data and address that it then has. */
const imageNames = Object.keys(IMAGE_NUMBERS).flatMap((operation) => {
  const extras = { C: 1, B: 1, L: 1, CL: 1, O: 1, MIP: 1, D: 4, CD: 4 };
  const address =
    operation === 'GET_RESINFO' ? 1 : operation.split('_').reduce((sum, part) => sum + (extras[part] ?? 0), 2);
  const sizes = `V${operation.startsWith('GATHER4') ? 4 : operation.endsWith('CMPSWAP') ? 2 : 1}_V${address}`;
  const later = ['_gfx90a', '_gfx10', '_gfx12'];
  if (!operation.startsWith('ATOMIC')) return ['', ...later].map((form) => `IMAGE_${operation}_${sizes}${form}`);
  return ['_si', '_vi', ...later].flatMap((form) =>
    ['', '_NORTN'].map((kind) => `IMAGE_${operation}${kind}_${sizes}${form}`),
  );
});

/** VGPRs and fields of 0; an SGPR and fields in use; an inline constant and other fields; a literal; and those two last. */
const VARIANTS = [0, 1, 2, 3, 4, 5];

const INLINE = {
  f16: 0xc400,
  v2f16: 0x3c00,
  f32: 0x3e22f983,
  f64: 0xbfen << 52n,
  i16: -7,
  v2i16: 9,
  i32: 0x40000000,
  i64: -16,
  mask: -1,
};
const LITERAL = {
  f16: 0x4248,
  v2f16: 0x42484248,
  f32: -0x3fb6f025,
  f64: 0x4009n << 48n,
  i16: -300,
  v2i16: 0x12345,
  i32: -17,
  i64: 65,
  mask: 0x55,
};

function field(name: string, opcode, variant: number, gpu): number {
  const { base, suffix, encoding, row } = formOf(opcode)!;
  const either = (first: number, second: number) => [0, first, second, 0][variant];
  if (name.startsWith('mods')) return modifiers(Number(name[4]), opcode, variant, gpu);
  switch (name) {
    case 'imm':
      return base === 'S_WAITCNT' ? [0, 0x70, 0x371, 0xffff][variant] : /SENDMSG/.test(base) ? 3 : either(5, 0x1801);
    case 'offset':
      if (encoding === 'smem') return suffix.endsWith('_ci') ? 1000 : either(16, 252);
      if (encoding === 'flat') return gpu.hasFlatSegments && !gpu.hasFlatOffsetBug ? either(8, 2047) : 0;
      return encoding === 'global' || encoding === 'scratch' ? either(-8, 2047) : either(8, 4095);
    case 'policy': {
      if (base === 'BUFFER_WBL2' && gpu.cdna === 2) return 0;
      if (opcode.hasSideEffects) return gpu.gen >= Gen.GFX12 ? either(8, 24) : either(16, 17);
      if (gpu.gen >= Gen.GFX12 && !base.includes('ATOMIC')) return [0, 1 | 8, 3 | 24, 2 | 16][variant];
      if (gpu.cdna >= 3 && encoding !== 'smem' && variant === 3) return 16 | Number(opcode.numDefs > 0);
      const others = encoding === 'smem' ? 0 : either(2, gpu.gen >= Gen.GFX10 ? 4 : 0);
      if (base.includes('ATOMIC')) return Number(opcode.numDefs > 0) | (others & 2);
      return encoding === 'smem' && gpu.gen < Gen.GFX8 ? 0 : others | either(0, 1);
    }
    case 'clamp':
      if (gpu.gen < Gen.GFX8 && !row.types.startsWith('f')) return 0;
      return base.startsWith('V_CMP') || (base.endsWith('6_opsel') && gpu.gen >= Gen.GFX11) ? 0 : either(1, 0);
    case 'omod':
      return /^f(32|64)/.test(row.types) && !(suffix === '_sdwa' && gpu.gen === Gen.GFX8) ? either(1, 3) : 0;
    case 'dmask':
      return base.includes('CMPSWAP') ? 3 : 1;
    case 'control':
      return [0xe4, 0x111, 0x141, 0x12f][variant];
    case 'enabled':
      return [15, 5, 3, 0][variant];
    case 'compressed':
      return gpu.gen < Gen.GFX11 ? either(0, 1) : 0;
    case 'target':
      return either(12, 8);
    case 'barrier':
      return -1;
    case 'indexKey':
      return either(1, 0);
    case 'dimension':
      return 1;
    case 'literal':
    case 'value':
      return 0x4248;
    case 'gds':
      return base.includes('SWIZZLE') || !gpu.hasGds ? 0 : either(1, 0);
    case 'a16':
    case 'd16':
    case 'tfe':
    case 'r128':
      return 0;
    default:
      return either(1, 2);
  }
}

function modifiers(i: number, opcode, variant: number, gpu): number {
  const { base, encoding, row } = formOf(opcode)!;
  const type = operandsOf(opcode)[opcode.operandIndex(`src${i}`)];
  if (base.includes('WMMA')) return 8 | Number(variant === 1 && i < 2 && base.includes('_IU'));
  const halves =
    variant === 0 || base.startsWith('V_DOT') || type.tiedTo || (base.endsWith('6_opsel') && gpu.gen >= Gen.GFX11)
      ? 0
      : (variant + i) % 2
        ? 4
        : 0;
  if (base.startsWith('V_PERMLANE')) return i < 2 ? halves : 0;
  const signs = type.value?.includes('f') && !type.tiedTo ? [0, 1 + i, 3 - i, 1][variant] : 0;
  if (encoding === 'vop3p') return signs | halves | (variant === 1 && !base.startsWith('V_DOT') ? 0 : 8);
  if (encoding === 'sdwa' && !type.value?.includes('f')) return variant === 1 && base !== 'V_CNDMASK_B32' ? 16 : 0;
  const picks =
    row.opSel && type.value?.includes('16')
      ? halves | (i === 0 && halves && variant === 1 && /^[if]16/.test(row.types) ? 8 : 0)
      : 0;
  return (opcode.numDefs > 1 ? signs & 1 : signs) | picks;
}

function register(operand, i: number, opcode, variant: number, gpu) {
  const { encoding } = formOf(opcode)!;
  if (!operand.regClass)
    return variant === 2 || (encoding === 'sdwa' && gpu.gen === Gen.GFX8) ? gpu.vcc : sgpr(8, gpu.waveSize / 32);
  const words = operand.regClass.bits / 32;
  const isSum = operand.tiedTo || (operand.name === 'src2' && opcode.name.startsWith('V_MFMA'));
  if (isSum && /^V_S?[MW][FM]MA/.test(opcode.name)) i = 0;
  const vector = vgpr(((variant === 1 ? 130 : 1) + 13 * i) & (gpu.alignsVectorTuples ? ~1 : -1), words);
  const scalar = sgpr(words > 8 ? 64 : 16 + 8 * i, words);
  const accumulator = registers.tuple(AGPRS.base + (words > 4 ? 0 : 4 * i), words);
  const special = variant === 3 && operand.name === 'src1' && !isVectorAlu(opcode) ? [R.m0, R.exec] : [];
  const wanted =
    variant === 1 && operand.name === 'src0' && takesScalar(opcode, gpu) && !opcode.name.includes('WMMA')
      ? [scalar, accumulator]
      : [];
  return [...special, ...wanted, vector, scalar, accumulator].find((reg) => operand.regClass.contains(reg));
}

/** The bus is free, and the encoding has room. */
const takesScalar = (opcode, gpu) =>
  !isVectorAlu(opcode) ||
  !(
    opcode.reads.includes(R.vcc) ||
    opcode.reads.includes(R.m0) ||
    formOf(opcode)!.row.types.endsWith('mask') ||
    opcode.operandIndex('literal') >= 0 ||
    (formOf(opcode)!.encoding === 'sdwa' && gpu.gen === Gen.GFX8) ||
    opcode.name.startsWith('V_ACCVGPR_WRITE')
  );

function operands(opcode, choice: number, gpu) {
  const variant = choice > 3 ? choice - 2 : choice;
  const last = operandsOf(opcode).findLast(
    ({ constants, value }) => constants && value !== 'mask' && value !== 'i128',
  )?.name;
  // MIR may give a matrix product a constant sum, though GFX908 cannot take one.
  const place = choice > 3 && !opcode.name.startsWith('V_MFMA') ? last : 'src0';
  if (opcode.name.startsWith('S_WAITCNT_') && opcode.operands.length > 1) return [{ reg: R.sgpr_null }, variant];
  return operandsOf(opcode).map((operand, i) => {
    if (operand.kind === 'imm') return field(operand.name, opcode, variant, gpu);
    const isFree =
      operand.constants &&
      ((operand.name === place && operand.name !== 'soffset') || (operand.name === 'soffset' && gpu.gen < Gen.GFX12)) &&
      takesScalar(opcode, gpu);
    if (opcode.name === 'V_WRITELANE_B32' && operand.name === 'src1') return 5;
    if (isFree && variant === 2 && !(gpu.gen < Gen.GFX8 && operand.value?.includes('f'))) return INLINE[operand.value];
    if (isFree && variant === 3 && allowsLiteral(opcode, i, gpu)) return LITERAL[operand.value];
    return { reg: register(operand, i, opcode, variant, gpu) };
  });
}

const printer = {
  operand: (inst, i: number) => registers.info(inst.reg(i)).assembly ?? registers.info(inst.reg(i)).name,
};

/** Every opcode that the processor has, in each variant. */
export function instancesFor(cpu: string, features = '') {
  const machine = createPipeline({ target: amdgpu, cpu, features }).machineFor();
  const gpu = gpuOf(machine.subtarget);
  const fn = new MachineFunction(new Module(machine, new SourceFile('all', '')), new GlobalFunction('all'));
  const b = new Builder(fn).at(fn.createBlock());
  return [...opcodeNames, ...imageNames]
    .map(opcodeNamed)
    .filter((opcode) => formOf(opcode)!.encoding !== 'pseudo' && isAvailable(opcode, gpu))
    .flatMap((opcode) =>
      VARIANTS.map((variant) => {
        const mi = b.blank(opcode);
        const inst = new McInst(opcode, amdgpu.instructions.row(opcode)!, machine.subtarget, fn.module.source);
        operands(opcode, variant, gpu).forEach((each, i) => {
          if (typeof each === 'object') {
            mi.addReg(each.reg);
            inst.setReg(i, each.reg);
          } else {
            mi.addImm(each);
            inst.setValue(i, each);
          }
        });
        return { mi, inst, variant, gpu, text: amdgpu.assembly!.printInstruction!(inst, printer)! };
      }),
    );
}

const inHex = (words: Iterable<number>) =>
  Array.from(words, (word) => (word >>> 0).toString(16).padStart(8, '0')).join(' ');

export const wordsOf = (bytes: Iterable<number>) => inHex(new Uint32Array(Uint8Array.from(bytes).buffer));

export function encode(inst): string {
  const words: number[] = [];
  amdgpu.machineCode!.encoding!(inst, {
    integer: (_, word) => words.push(word),
    fixup() {
      throw new Error('no instance has a symbol');
    },
  });
  return inHex(words);
}

/** For each line: the error, or the mnemonic and the words. */
export function assemble(lines: string[], cpu: string, features = '') {
  const { stdout, stderr } = run(
    ['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`, `-mattr=${features}`, '-show-encoding'],
    {
      input: lines.join('\n'),
    },
  );
  const errors = new Map(
    [...stderr.matchAll(/^<stdin>:(\d+):\d+: error: (.*)/gm)].map(([, line, error]) => [line - 1, error]),
  );
  const encoded = stdout.matchAll(/^\t(\w+).*; encoding: (\[.*\])/gm);
  return lines.map((_, i) => {
    if (errors.has(i)) return { error: errors.get(i) };
    const [, mnemonic, list] = encoded.next().value!;
    return { mnemonic, words: wordsOf(list.slice(1, -1).split(',').map(Number)) };
  });
}
