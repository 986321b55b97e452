// Arithmetic on pointers, and casts between them and integers.
import { G, LLT } from '@gisel/core';
import type { Query, RuleBook, RuleChain } from '@gisel/core/target';
import { AddressSpace, Pointer } from '../address-spaces.js';

/** A descriptor, with or without an offset, is no number to add to. */
const isBufferPointer = ({ addressSpace }: LLT): boolean =>
  addressSpace >= AddressSpace.BufferFatPointer && addressSpace <= AddressSpace.BufferStridedPointer;

export function pointerRules({ on }: RuleBook): void {
  sizedLikePointer(on(G.PTR_ADD).unsupported({ value: isBufferPointer }), 'offset', 'value');
  sizedLikePointer(on(G.PTRMASK).lower({ value: isBufferPointer }), 'mask', 'value');
  sizedLikePointer(on(G.INTTOPTR), 'source', 'result');
  sizedLikePointer(on(G.PTRTOINT), 'result', 'source');
  on(G.FRAME_INDEX).legal({ value: Pointer.private });
  on(G.BLOCK_ADDR).legal({ value: Pointer.flat });
}

function sizedLikePointer<Role extends string>(chain: RuleChain<Role>, integer: Role, pointer: Role): void {
  const sized = (query: Query<Role>): LLT => LLT.scalar(query[pointer].bits);
  chain
    .scalarize(pointer)
    .legal((query) => query[integer] === sized(query))
    .widen(integer, sized, (query) => query[integer].bits < query[pointer].bits)
    .narrow(integer, sized);
}
