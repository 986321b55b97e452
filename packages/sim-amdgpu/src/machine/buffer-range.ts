// A buffer instruction checks each word against its descriptor. Out of range, a load gives 0 and a store does nothing.
import { field } from '../numbers.js';
import { Gen, isGfx9 } from '../processors.js';

export interface BufferAccess {
  readonly stride: number;
  readonly records: number;
  /** The descriptor's last word. */
  readonly flags: number;
  /** None if the instruction has no index. */
  readonly index: number | undefined;
  /** The lane's and the instruction's. The scalar offset is not checked. */
  readonly offset: number;
}

/** OOB_SELECT, which descriptors have from GFX10 on. */
enum Check {
  IndexAndOffset,
  Index,
  NotEmpty,
  Bytes,
}

const CHECKS = [Check.IndexAndOffset, Check.Index, Check.NotEmpty, Check.Bytes];

/** How many bytes are in range from where the access starts. It may be negative. */
export function bytesInRange(gen: Gen, { stride, records, flags, index, offset }: BufferAccess): number {
  // GFX8 counts records in bytes, whatever the stride.
  if (gen === Gen.GFX8) return records - (index ?? 0) * stride - offset;
  const byRecord = index !== undefined && stride > 0 ? Check.IndexAndOffset : Check.Bytes;
  const check = isGfx9(gen) ? byRecord : CHECKS[field(flags, 29, 28)];
  if (check === Check.Bytes) return records - offset;
  if ((check === Check.NotEmpty ? 0 : (index ?? 0)) >= records) return 0;
  return check === Check.IndexAndOffset ? stride - offset : Infinity;
}
