// For a convention under which each lane of a vector is an argument of its own.
import {
  type CallLowering,
  type CallValue,
  type Signature,
  type ValuePart,
  overrideCalls,
} from '../contracts/call-lowering.js';
import type { Builder } from '../ir/builder.js';
import { NO_REG, type Reg } from '../ir/register.js';

type Vectors = (readonly [whole: Reg, lanes: Reg[]])[];

/** `calls` sees the lanes of each vector that `isSplit` picks as the fields of a struct. They must be whole bytes. */
export function splitVectorArguments(calls: CallLowering, isSplit: (part: ValuePart) => boolean): CallLowering {
  const picks = (part: ValuePart): boolean => part.type.isVector && isSplit(part);
  const hasAny = (value: CallValue | undefined): boolean => value !== undefined && value.parts.some(picks);
  const isPlain = ({ args, result }: Signature): boolean => !hasAny(result) && !args.some(hasAny);

  function flatten(b: Builder, value: CallValue, vectors: Vectors): CallValue {
    if (!hasAny(value)) return value;
    const parts = value.parts.flatMap((part) => {
      if (!picks(part)) return part;
      const type = part.type.element;
      const lanes = Array.from({ length: part.type.lanes }, () => (part.reg === NO_REG ? NO_REG : b.regOf(type)));
      if (part.reg !== NO_REG) vectors.push([part.reg, lanes]);
      return lanes.map((reg, i) => ({
        ...part,
        reg,
        type,
        offset: part.offset + i * type.bytes,
        firstOf: i === 0 ? part.type : undefined,
      }));
    });
    return { ...value, parts };
  }

  function outgoing(b: Builder, value: CallValue): CallValue {
    const vectors: Vectors = [];
    const flat = flatten(b, value, vectors);
    for (const [whole, lanes] of vectors) b.unmerge(lanes, whole);
    return flat;
  }

  return overrideCalls(calls, {
    lowerEntry(b, signature) {
      if (isPlain(signature)) {
        calls.lowerEntry(b, signature);
        return;
      }
      const vectors: Vectors = [];
      const args = signature.args.map((arg) => flatten(b, arg, vectors));
      calls.lowerEntry(b, { ...signature, args, result: signature.result && flatten(b, signature.result, []) });
      for (const [whole, lanes] of vectors) b.merge(whole, lanes);
    },
    lowerReturn: (b, result) => calls.lowerReturn(b, result && outgoing(b, result)),
    lowerCall(b, call) {
      if (isPlain(call)) return calls.lowerCall(b, call);
      const vectors: Vectors = [];
      const args = call.args.map((arg) => outgoing(b, arg));
      if (calls.lowerCall(b, { ...call, args, result: call.result && flatten(b, call.result, vectors) })) return true;
      for (const [whole, lanes] of vectors) b.merge(whole, lanes);
      return false;
    },
  });
}
