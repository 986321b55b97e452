// A kernel's arguments lie in a constant segment, each at its natural alignment, followed by the runtime's hidden ones.
import { type Builder, type Dst, G, LLT, MemOperand, type Reg, type Signature, type ValuePart, s32 } from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import { AddressSpace, INVARIANT_LOAD, Pointer } from '../address-spaces.js';
import { infoOf } from '../function-info.js';

const SEGMENT_ALIGN = 16;

export function enterKernel(b: Builder, { args, result }: Signature): void {
  const { fn } = b;
  if (result) throw fn.error(undefined, 'a kernel cannot return a value');
  const info = infoOf(fn);
  const start = info.hiddenArgumentsOffset;
  const segment = b.intrinsic('llvm.amdgcn.kernarg.segment.ptr', [Pointer.constant], []).reg(0);
  let end = 0;
  for (const arg of args) {
    const { size, align } = arg.byReference ?? arg;
    const offset = start + alignUp(end, align);
    end = offset - start + size;
    const type = arg.parts.length === 1 && !arg.byReference ? arg.parts[0].type : undefined;
    info.kernelArguments.push({ offset, size, align, addressSpace: type?.isPointer ? type.addressSpace : undefined });
    if (arg.unused) continue;
    if (arg.byValue) throw fn.error(undefined, "a kernel's argument cannot be byval: make it byref");
    if (!arg.byReference) for (const part of arg.parts) loadPart(b, part, segment, offset + part.offset);
    else {
      const [{ reg, type }] = arg.parts;
      b.unary(type === Pointer.constant ? G.COPY : G.ADDRSPACE_CAST, reg, b.offsetPointer(segment, offset));
    }
  }
  info.hiddenArgumentsOffset = start + alignUp(end, fn.machine.triple.system === 'amdhsa' ? 8 : 4);
}

/** The scalar unit loads only whole words, so a part that is smaller is cut out of its word. */
function loadPart(b: Builder, { reg, type }: ValuePart, segment: Reg, offset: number): void {
  const shift = 8 * (offset % 4);
  if (type.bits === 32 || shift + type.bits > 32) {
    load(b, reg, segment, offset);
    return;
  }
  const word = load(b, s32, segment, offset - (offset % 4));
  const low = shift === 0 ? word : b.lshr(s32, word, b.constant(s32, shift));
  if (type.isVector) b.bitcast(reg, b.trunc(LLT.scalar(type.bits), low));
  else b.trunc(reg, low);
}

function load(b: Builder, dst: Dst, segment: Reg, offset: number): Reg {
  const access = new MemOperand({
    flags: INVARIANT_LOAD,
    type: b.typeOf(dst),
    base: { kind: 'other', text: 'constant-pool' },
    offset,
    baseAlign: SEGMENT_ALIGN,
    addressSpace: AddressSpace.Constant,
  });
  return b.load(dst, b.offsetPointer(segment, offset), access);
}
