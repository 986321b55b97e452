// Image accesses whose address the legalizer has packed into one tuple.
import { type Instr, NO_REG, type Opcode, type Operand, Pseudo, type Reg, RegFlag } from '@gisel/core';
import { type Emitter, type Match, P, rule } from '@gisel/core/target';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { type ImageOperation, TexFail, ShortAddress, imageOperation } from '../image-intrinsics.js';
import { AG } from '../instructions/generic.js';
import { isAvailable, opcodeNamed } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { sub } from '../registers.js';
import { RETURNS } from './access.js';
import { type On, copyPart, gpuFor, join, vectorConstant } from './common.js';

/** An image instruction, with the places of its arguments counted from its first operand. */
function describe(mi: Instr): { image: ImageOperation; at: (argument: number) => number } | undefined {
  const image = imageOperation(mi.intrinsic ?? '');
  return image && { image, at: (argument) => mi.numDefs + 1 + argument };
}

const hasShort = (mi: Instr, part: ShortAddress): boolean => (mi.imm(mi.numOperands - 1) & part) !== 0;

const HALVES: readonly Opcode[] = [AG.INTRIN_IMAGE_LOAD_D16, AG.INTRIN_IMAGE_STORE_D16];

/** Neither an address in scattered registers, nor 16-bit gradients from GFX10 on. */
function isPlain({ fn, root }: Match): boolean {
  const { image, at } = describe(root) ?? {};
  if (!image || !at) return false;
  const isPacked = root.regs(at(image.address) + 1, at(image.resource)).every((reg) => reg === NO_REG);
  const needsOwnOpcode = hasShort(root, ShortAddress.Gradients) && gpuOf(fn.subtarget).gen >= Gen.GFX10;
  return isPacked && !needsOwnOpcode;
}

function formSuffix({ gen, cdna }: Gpu, isAtomic: boolean): string {
  if (gen >= Gen.GFX10) return gen >= Gen.GFX12 ? '_gfx12' : '_gfx10';
  if (cdna >= 2) return '_gfx90a';
  if (!isAtomic) return '';
  return gen >= Gen.GFX8 ? '_vi' : '_si';
}

const access: Emitter = (b, { fn, root }) => {
  const { image, at } = describe(root) as NonNullable<ReturnType<typeof describe>>;
  const { gen } = gpuFor(b);
  const isAtomic = image.access === 'atomic';
  const returns = root.numDefs > 0 && (!isAtomic || fn.regs.useCount(root.reg(0)) > 0);
  const dataWords = Math.ceil(root.type(isAtomic || !returns ? at(0) : 0).bits / 32);
  const row =
    image.operation.replace(/^get/, 'get.').replaceAll('.', '_').toUpperCase() + (isAtomic && !returns ? '_NORTN' : '');
  const form = formSuffix(gpuFor(b), isAtomic);
  const opcode = opcodeNamed(`IMAGE_${row}_V${dataWords}_V${root.type(at(image.address)).bits / 32}${form}`);
  const controls = root.imm(at(image.controls));
  const named: Record<string, Operand | undefined> = {
    vdst: isAtomic ? opcode.operands[0].regClass : root.reg(0),
    data: root.reg(at(0)),
    vaddr: root.reg(at(image.address)),
    resource: root.reg(at(image.resource)),
    sampler: root.reg(at(image.sampler)),
    dmask: isAtomic ? 2 ** dataWords - 1 : root.imm(at(image.dmask)),
    dimension: image.dimension.encoding,
    unnormalised: Number(image.sampler < 0 || root.imm(at(image.sampler + 1)) !== 0),
    policy: root.imm(at(image.controls + 1)) | (isAtomic && returns ? RETURNS : 0),
    [gen >= Gen.GFX10 ? 'a16' : 'r128']: hasShort(root, ShortAddress.Coordinates) ? -1 : 0,
    d16: HALVES.includes(root.opcode) ? -1 : 0,
    tfe: controls & TexFail.Failure,
    lwe: Number((controls & TexFail.LevelOfDetail) !== 0),
    array: image.dimension.isArray ? -1 : 0,
  };
  if (!isAvailable(opcode, gpuFor(b))) throw fn.error(root, `${fn.subtarget.cpu} has no image_${row.toLowerCase()}`);
  for (const { name, regClass } of opcode.operands) {
    if (!regClass || !/^vaddr\d/.test(name)) continue;
    const address = root.reg(at(image.address));
    named[name] =
      fn.regs.type(address).bits === 32
        ? address
        : copyPart(b, regClass, address, sub(Number(name[5]), regClass.bits / 32));
  }
  // A load that fails writes only its report, and one that succeeds only its data.
  const zeros =
    controls === 0
      ? undefined
      : join(b, opcode.operands[0].regClass ?? RC.vreg_64, new Array<Reg>(dataWords).fill(vectorConstant(b, 0))).reg(0);
  const mi = b.insert(
    opcode,
    opcode.operands.map(({ name }) => named[name] ?? 0),
  );
  mi.memory = root.memory;
  if (zeros !== undefined) mi.addReg(zeros, RegFlag.Implicit).tie(0, mi.numOperands - 1);
  if (!isAtomic || !returns) return;
  const resultWords = root.type(0).bits / 32;
  if (resultWords < dataWords)
    b.insert(Pseudo.COPY, [root.reg(0), mi.reg(0)])
      .setSubReg(1, sub(0, resultWords))
      .setRegFlag(1, RegFlag.Kill);
  else b.copy(root.reg(0), mi.reg(0));
};

export function imageRules(on: On): void {
  on([AG.INTRIN_IMAGE_LOAD, AG.INTRIN_IMAGE_LOAD_NORET, AG.INTRIN_IMAGE_STORE, ...HALVES], (_, root) => [
    rule(P.op(root), access, isPlain),
  ]);
}
