/** Finds what an `llvm.*` function means, in our own table or else in the target's, and checks the call against it. */
import { type Builder, G, MemOperand, type Operand } from '@gisel/core';
import type { IntrinsicInfo } from '@gisel/core/target';
import type { IRType } from '../model/types.js';
import type { Instruction, Value } from '../model/values.js';
import { involvesBfloat, rejectBfloat, translateOnBfloat } from './bfloat.js';
import { type Intrinsic, findIntrinsic } from './intrinsics.js';
import { floatOf, metadataOperand } from './operands.js';
import { pointeeOf } from './pointees.js';
import { NOTHING, type Result, type Translator } from './translator.js';

/** The last of the types that an overloaded name ends in: `.v4i32`, `.p0`, `.sl_f32i32s`. */
const TYPE_SUFFIX = /\.(?:(?:[va]\d+)*(?:[ifp]\d+\w*|bf16|ppcf128|half|float|double)|sl?_\w*)$/;

/** One of our own has its name in our table. */
type Resolved = Intrinsic & { readonly stem?: string };

const resolved = (): Map<string, Resolved> => new Map();

export function translateIntrinsic(t: Translator, call: Instruction, name: string, b: Builder): Result {
  const known = t.context.get(resolved);
  let intrinsic = known.get(name);
  if (intrinsic === undefined) known.set(name, (intrinsic = resolve(t, name)));
  const args = call.operands.slice(0, -1);
  const { signature } = intrinsic;
  if (signature !== undefined) {
    if (!fits(t, signature, call.type, args)) {
      const given = `${call.type.name} (${args.map((arg) => arg.type.name).join(', ')})`;
      throw t.error(`@${name} cannot be called as ${given}${signature.includes('#') ? ', or needs a constant' : ''}`);
    }
    if (/f/i.test(signature) && involvesBfloat(call)) {
      const { stem, build } = intrinsic;
      // A constrained one would have to round as the mode says.
      if (stem === undefined || signature.includes('m')) rejectBfloat(t, call);
      else return translateOnBfloat(t, call, stem, (_, wide) => build(t, wide, wide.operands.slice(0, -1), b));
    }
  }
  return intrinsic.build(t, call, args, b);
}

function resolve(t: Translator, written: string): Resolved {
  for (let name = written; ; name = name.replace(TYPE_SUFFIX, '')) {
    const stem = name.slice('llvm.'.length);
    const own = findIntrinsic(stem);
    if (own !== undefined) return { ...own, stem };
    const info = t.fn.machine.target.intrinsic?.(name);
    if (info !== undefined) return targetIntrinsic(name, info);
    if (!TYPE_SUFFIX.test(name)) throw t.error(`the intrinsic @${written} is not supported`);
  }
}

/** See `IntrinsicInfo.signature`. */
function fits(t: Translator, written: string, result: IRType, args: readonly Value[]): boolean {
  const results = result.kind === 'void' ? [] : result.kind === 'struct' ? result.members : [result];
  const signature = written.startsWith('*') ? 'x'.repeat(results.length || 1) + written.slice(1) : written;
  if (signature.indexOf('=') !== results.length || signature.length !== results.length + 1 + args.length) return false;
  let shared: IRType | undefined;
  const matches = (letter: string, type: IRType): boolean => {
    if (letter >= 'A' && letter <= 'Z' && (shared ??= type) !== type) return false;
    const kinds = KINDS[letter.toLowerCase()];
    if (kinds) return kinds.includes(type.scalar.kind);
    if (type.isAggregate || type.kind === 'other') return false;
    return !(letter in BITS) || t.layouts.registerType(type).bits === BITS[letter];
  };
  return (
    results.every((type, i) => matches(signature[i], type)) &&
    args.every((arg, i) => {
      const letter = signature[results.length + 1 + i];
      return letter === '#' ? arg.kind === 'integer' : matches(letter, arg.type);
    })
  );
}

const KINDS: Partial<Record<string, readonly string[]>> = {
  i: ['integer'],
  f: ['float'],
  p: ['pointer'],
  m: ['other'],
};

const BITS: Partial<Record<string, number>> = { b: 1, h: 16, w: 32, d: 64, q: 128 };

function targetIntrinsic(name: string, info: IntrinsicInfo): Intrinsic {
  const { signature, sideEffects, convergent, immediates = [], memory } = info;
  const plain = sideEffects ? G.INTRINSIC_W_SIDE_EFFECTS : G.INTRINSIC;
  const opcode = !convergent ? plain : sideEffects ? G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS : G.INTRINSIC_CONVERGENT;
  return {
    signature,
    build(t, call, args, b) {
      const results = call.type.kind === 'void' ? [] : t.freshLeaves(call.type);
      const operands = args.flatMap((arg, i) => (immediates.includes(i) ? immediate(t, arg, i) : operandsOf(t, arg)));
      const mi = b.intrinsic(name, results, operands, call.flags, opcode);
      if (memory !== undefined) {
        const pointer = args.at(memory.pointer);
        if (pointer === undefined) throw t.error(`@${name} takes at least ${memory.pointer + 1} arguments`);
        // The place may be given by a descriptor and not by a pointer.
        const base = pointer.type.kind === 'pointer' ? pointeeOf(t, pointer).base : undefined;
        const type = results.length > 0 ? b.typeOf(results[0]) : undefined;
        const baseAlign = type ? t.fn.machine.dataLayout.alignOf(type).abi : 1;
        const { addressSpace } = pointer.type;
        mi.setMemory(new MemOperand({ type, baseAlign, addressSpace, base, ...memory }));
      }
      return results.length > 0 ? results : NOTHING;
    },
  };
}

function immediate(t: Translator, arg: Value, index: number): Operand {
  if (arg.kind === 'integer') return BigInt.asIntN(arg.type.bits, arg.value);
  if (arg.kind === 'float') return floatOf(t, arg);
  throw t.error(`argument ${index + 1} of this intrinsic must be a constant`);
}

function operandsOf(t: Translator, arg: Value): readonly Operand[] {
  return arg.kind === 'metadata' ? [metadataOperand(t, arg)] : t.regs(arg);
}
