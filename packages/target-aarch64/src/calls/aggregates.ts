// How AAPCS64 passes a struct or a union: in float registers if it is made of up to four floats of one type, in general
// ones if it has up to 16 bytes, and otherwise by pointer.
import { s64 } from '@gisel/core';
import { type Aggregate, type AggregatePassing, inTwoWords } from '@gisel/core/target';

const MOST_FLOATS = 4;

function asFloats({ size, fields }: Aggregate): AggregatePassing | undefined {
  const type = fields.at(0)?.type;
  if (!type || !fields.every((field) => field.isFloat && field.type === type)) return undefined;
  // The members of a union lie on each other.
  const pieces = fields.filter(({ offset }, i) => fields.findIndex((field) => field.offset === offset) === i);
  const fits = pieces.length <= MOST_FLOATS && pieces.length * type.bytes === size;
  return fits ? { kind: 'pieces', pieces: pieces.sort((a, b) => a.offset - b.offset), asArray: true } : undefined;
}

export function classify(aggregate: Aggregate): AggregatePassing {
  const passing = asFloats(aggregate) ?? inTwoWords(aggregate, s64);
  return passing.kind === 'pieces' ? { ...passing, asArray: passing.pieces.length > 1 } : passing;
}
