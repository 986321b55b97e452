// One row of an unwinder's table: how to find the canonical frame address (CFA), and the caller's registers.
import type { CfiDirective } from './operand.js';
import { NO_REG, type Reg } from './register.js';

/** The CFA is `register + offset`. */
export interface FrameAddress {
  readonly register: Reg;
  readonly offset: number;
}

export interface UnwindState extends FrameAddress {
  /** The registers that are in the frame, with their offsets from the CFA. */
  readonly saved: ReadonlyMap<Reg, number>;
  /** The return address carries a signature. */
  readonly isSigned: boolean;
}

export function cfi(directive: string, register: Reg | undefined, offset: number | undefined): CfiDirective {
  return { kind: 'cfi', directive, register, offset };
}

/** The shortest directive that changes one to the other, if they differ. */
export function redefinition(from: FrameAddress, { register, offset }: FrameAddress): CfiDirective | undefined {
  if (register === from.register) return offset === from.offset ? undefined : cfi('def_cfa_offset', undefined, offset);
  return offset === from.offset ? cfi('def_cfa_register', register, undefined) : cfi('def_cfa', register, offset);
}

export function directivesBetween(from: UnwindState, to: UnwindState): CfiDirective[] {
  const moved = redefinition(from, to);
  const directives = moved ? [moved] : [];
  if (from.isSigned !== to.isSigned) directives.push(cfi('negate_ra_state', undefined, undefined));
  if (from.saved === to.saved) return directives;
  for (const reg of from.saved.keys()) if (!to.saved.has(reg)) directives.push(cfi('restore', reg, undefined));
  for (const [reg, offset] of to.saved) if (from.saved.get(reg) !== offset) directives.push(cfi('offset', reg, offset));
  return directives;
}

/** Undefined for a directive that a state cannot express. */
export function stateAfter(state: UnwindState, step: CfiDirective): UnwindState | undefined {
  const { register = NO_REG, offset = 0 } = step;
  const { saved, isSigned } = state;
  switch (step.directive) {
    case 'def_cfa':
      return { register, offset, saved, isSigned };
    case 'def_cfa_register':
      return { register, offset: state.offset, saved, isSigned };
    case 'def_cfa_offset':
      return { register: state.register, offset, saved, isSigned };
    case 'offset':
      return withSaved(state, new Map(saved).set(register, offset));
    case 'restore':
      return withSaved(state, new Map([...saved].filter(([reg]) => reg !== register)));
    case 'negate_ra_state':
      return { register: state.register, offset: state.offset, saved, isSigned: !isSigned };
    default:
      return undefined;
  }
}

/** Likewise for the effect of an instruction, which may be relative to the stack pointer. See `addFrameEffect`. */
export function stateAfterEffect(state: UnwindState, effect: CfiDirective, stackPointer: Reg): UnwindState | undefined {
  const { directive, register = NO_REG, offset = 0 } = effect;
  if (directive !== 'adjust_cfa_offset' && directive !== 'rel_offset') return stateAfter(state, effect);
  if (state.register !== stackPointer || state.saved.has(register)) return state;
  if (directive === 'rel_offset') return stateAfter(state, cfi('offset', register, offset - state.offset));
  const depth = state.offset + offset;
  return withSaved({ ...state, offset: depth }, new Map([...state.saved].filter(([, at]) => at >= -depth)));
}

const withSaved = ({ register, offset, isSigned }: UnwindState, saved: UnwindState['saved']): UnwindState => ({
  register,
  offset,
  saved,
  isSigned,
});
