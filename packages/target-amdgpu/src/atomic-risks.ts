// Where an atomic instruction of the hardware would not do what the IR asks. The translator marks such an update, unless
// its metadata rules the risk out, and the legalizer works around the mark. Unmarked, it stands for the instruction.
import { G, type MemOperand, type Opcode } from '@gisel/core';
import { AddressSpace, isSegment } from './address-spaces.js';

export enum AtomicRisk {
  /** The memory may be across PCIe, which has only integer addition, exchange, and compare-and-exchange. */
  Remote = 'amdgpu-may-be-remote',
  /** A flat address may be on the stack, where the hardware drops an update of 64 bits. */
  Private = 'amdgpu-may-be-private',
  /** A sum of floats may be denormal, which gfx90a would flush. */
  Denormal = 'amdgpu-may-be-denormal',
}

type Metadata = (name: string) => bigint[] | undefined;

const OVER_PCIE: readonly Opcode[] = [G.ATOMICRMW_ADD, G.ATOMICRMW_XCHG, G.ATOMIC_CMPXCHG_WITH_SUCCESS];
const ON_FLOATS: readonly Opcode[] = [G.ATOMICRMW_FADD, G.ATOMICRMW_FMIN, G.ATOMICRMW_FMAX];

/** The scope is no help: fine-grained memory is never cached, so every update goes out to it. */
function mayBeRemote(opcode: Opcode, { addressSpace }: MemOperand, metadata: Metadata): boolean {
  if (isSegment(addressSpace) || OVER_PCIE.includes(opcode)) return false;
  if (metadata('amdgpu.no.fine.grained.memory')) return false;
  // Only the cache computes with floats, so they fail on the device's own fine-grained memory too.
  return ON_FLOATS.includes(opcode) || !metadata('amdgpu.no.remote.memory');
}

function mayBePrivate({ addressSpace, bits }: MemOperand, metadata: Metadata): boolean {
  if (addressSpace !== AddressSpace.Flat || bits !== 64) return false;
  // Each pair is a range of the spaces that are ruled out, and may wrap around.
  const bounds = (metadata('noalias.addrspace') ?? []).map(Number);
  const holdsStack = (low: number, high: number): boolean => (AddressSpace.Private - low) >>> 0 < (high - low) >>> 0;
  return !bounds.some((low, i) => i % 2 === 0 && holdsStack(low, bounds[i + 1]));
}

export function atomicRisks(opcode: Opcode, access: MemOperand, metadata: Metadata): AtomicRisk[] {
  const risks: AtomicRisk[] = [];
  if (mayBeRemote(opcode, access, metadata)) risks.push(AtomicRisk.Remote);
  if (mayBePrivate(access, metadata)) risks.push(AtomicRisk.Private);
  const addsFloats = opcode === G.ATOMICRMW_FADD && access.bits === 32 && !isSegment(access.addressSpace);
  if (addsFloats && risks.length === 0 && !metadata('amdgpu.ignore.denormal.mode')) risks.push(AtomicRisk.Denormal);
  return risks;
}

export const hasRisk = (access: MemOperand, risk: AtomicRisk): boolean => access.targetFlags?.includes(risk) === true;

export const withoutRisk = (access: MemOperand, risk: `${AtomicRisk}`): MemOperand =>
  access.with({ targetFlags: access.targetFlags?.filter((flag) => flag !== risk) });
