// The text of cache policies.
import { Gen } from '../gpu.js';
import { CachePolicy, SCOPE_SHIFT } from '../instructions/memory.js';
import { type Notation, keywords, labelled } from './notations.js';
import { type Piece, Syntax } from './syntax.js';

const SCOPES = keywords(['SCOPE_CU', 'SCOPE_SE', 'SCOPE_DEV', 'SCOPE_SYS']);

const HINTS = {
  LOAD: ['RT', 'NT', 'HT', 'LU', 'NT_RT', 'RT_NT', 'NT_HT'],
  STORE: ['RT', 'NT', 'HT', 'WB', 'NT_RT', 'RT_NT', 'NT_HT', 'NT_WB'],
  ATOMIC: ['RT', 'RETURN', 'NT', 'NT_RETURN', 'CASCADE_RT', undefined, 'CASCADE_NT'],
};
/** At the scope of the system, this hint of a load or a store has another meaning. */
const BYPASS = 3;

/** GFX12's temporal hint, whose names depend on the kind of access, and then its scope. */
function hintAndScope(s: Syntax): Syntax {
  const { mayLoad, mayStore } = s.opcode;
  const kind = !mayStore ? 'LOAD' : mayLoad ? 'ATOMIC' : 'STORE';
  const i = s.opcode.operandIndex('policy');
  const names = HINTS[kind].map((name) => (name ? `TH_${kind}_${name}` : ''));
  const bypass = `TH_${kind}_BYPASS`;
  const hint = labelled('th', keywords([...names, ...(kind === 'ATOMIC' ? [] : [bypass])]));
  const scope = labelled('scope', SCOPES, 0);
  const adding =
    (notation: Notation, bits: (value: number) => number): Piece['parse'] =>
    (r) => {
      const value = notation.parse(r);
      if (value !== undefined) r.addBits(i, bits(value));
      return value !== undefined;
    };
  s.append({
    print(inst) {
      const value = inst.imm(i) & CachePolicy.TemporalHint;
      if (value === 0) return '';
      if (!names[value]) throw inst.error(`${value} is no temporal hint of ${s.mnemonic}`);
      return hint.print(kind !== 'ATOMIC' && inst.imm(i) === (BYPASS | CachePolicy.Scope) ? names.length : value);
    },
    parse: adding(hint, (value) => (value === names.length ? BYPASS : value)),
  });
  return s.append({
    print: (inst) => scope.print((inst.imm(i) & CachePolicy.Scope) >> SCOPE_SHIFT),
    parse: adding(scope, (value) => value << SCOPE_SHIFT),
  });
}

export function cachePolicy(s: Syntax): Syntax {
  const { gen, cdna } = s.gpu;
  const { Glc, Slc, Dlc, Sc1 } = CachePolicy;
  const isScalar = s.form.encoding === 'smem';
  if (!s.has('policy')) return s;
  if (gen >= Gen.GFX12) return hintAndScope(s);
  if (cdna >= 3 && !isScalar) return s.flag('policy', 'sc0', Glc).flag('policy', 'nt', Slc).flag('policy', 'sc1', Sc1);
  s.flag('policy', 'glc', Glc);
  if (!isScalar) s.flag('policy', 'slc', Slc);
  return gen >= Gen.GFX10 ? s.flag('policy', 'dlc', Dlc) : s;
}
