// Address arithmetic. Constant offsets move to the top, where an addressing mode can take them.
import { G } from '../../ir/generic-opcodes.js';
import * as E from '../../pattern/expression.js';
import { type Guard, combine, combineGroup } from '../../contracts/combine-rules.js';
import { add, computed, op, ptrAdd, where } from '../../pattern/terms.js';
import { address, inner, r, scalarC, scalarD, x, y } from './slots.js';

const isIntegral: Guard = ({ fn, resultType }) => !fn.machine.dataLayout.nonIntegral.includes(resultType.addressSpace);

export const pointers = combineGroup('pointer_combines', () => {
  const isVariable: Guard = (site) => !site.defOf(site.reg(y), G.CONSTANT);
  const sameWidth = E.bits(x).eq(E.bits(r));
  return [
    combine(
      'pointer_round_trip',
      {
        match: op(G.INTTOPTR, [op(G.PTRTOINT, [where(address, { like: r })], { as: inner })], { as: r }),
        when: [E.bits(inner).ge(E.bits(r))],
        build: address,
      },
      {
        match: op(G.PTRTOINT, [op(G.INTTOPTR, [where(x, { like: r })], { as: inner })], { as: r }),
        when: [E.bits(inner).ge(E.bits(r))],
        build: x,
      },
    ),
    combine('add_to_ptr_add', {
      match: add(op(G.PTRTOINT, [address]), x),
      when: [
        E.bits(address).eq(E.bits(x)),
        (site) => site.fn.machine.dataLayout.indexType(site.type(address).addressSpace) === site.type(x).element,
      ],
      build: op(G.PTRTOINT, [ptrAdd(address, x)]),
    }),
    combine('offset_from_null', {
      match: ptrAdd(0, x, { as: r }),
      when: [sameWidth, isIntegral],
      build: op(G.INTTOPTR, [x]),
    }),
    combine('merge_offsets', {
      match: ptrAdd(ptrAdd(address, scalarC), where(scalarD, { like: scalarC })),
      build: ptrAdd(address, computed(E.signed(scalarC).plus(E.signed(scalarD)), { like: scalarD })),
    }),
    combine(
      'hoist_offset',
      {
        match: ptrAdd(ptrAdd(address, scalarC, { oneUse: true }), y),
        when: [isVariable],
        build: ptrAdd(ptrAdd(address, y), scalarC),
      },
      { match: ptrAdd(address, add(y, scalarC)), when: [isVariable], build: ptrAdd(ptrAdd(address, y), scalarC) },
    ),
  ];
});
