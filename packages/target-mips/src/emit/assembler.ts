// The modes and directives of MIPS's assemblers.
import type { Subtarget } from '@gisel/core';
import { type AssemblerHooks, type AssemblyParser, Expr, type Streamer } from '@gisel/core/target';
import type { MipsRow } from '../instructions/formats.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { GP, ZERO, gpr32, registers } from '../registers.js';
import { isPic } from '../subtarget.js';

/** `$a0` is `$4`, and `$29` is `$sp`. */
export function registerAlias(text: string): string | undefined {
  const name = /^\$(\w+)$/.exec(text)?.[1].replace(/^s8$/, 'fp') ?? '';
  const reg = /^\d+$/.test(name) ? gpr32.members.at(Number(name)) : registers.named(name);
  return reg && gpr32.contains(reg) ? registers.info(reg).assembly : undefined;
}

/** They only steer warnings, or ask for what holds anyway. */
const HARMLESS =
  /^(at(\s*=.*)?|noat|macro|nomacro|nomips16|nomicromips|hardfloat|(no)?(oddspreg|volatile|bopt|move)|fp\s*=.*)$/;
/** What lets more instructions be written. Those of older architectures are in every one that we know. */
const EXTENSION = /^(?:arch\s*=\s*)?(?:mips(?:32|64)(r[2356])|(msa)|mips(?:[1-5]|32|64))$/;

export function assemblerHooks(out: Streamer): AssemblerHooks {
  /** Under `reorder`, the assembler fills each delay slot. */
  let reorders = true;
  let initial: Subtarget | undefined;
  const saved: (readonly [boolean, Subtarget])[] = [];

  function set(parser: AssemblyParser): boolean {
    const option = parser.rest();
    const extension = EXTENSION.exec(option);
    initial ??= parser.subtarget;
    if (/^(no)?reorder$/.test(option)) reorders = option === 'reorder';
    else if (option === 'push') saved.push([reorders, parser.subtarget]);
    else if (option === 'pop') {
      const modes = saved.pop();
      if (!modes) throw parser.error("this has no '.set push'");
      [reorders, parser.subtarget] = modes;
    } else if (option === 'mips0') parser.subtarget = initial;
    else if (extension) {
      const feature = extension.at(1) ? `mips32${extension[1]}` : extension.at(2);
      if (feature) parser.subtarget = parser.subtarget.with(`+${feature}`);
    } else if (!HARMLESS.test(option) && !option.includes(',')) throw parser.error(`'.set ${option}' is not supported`);
    return !option.includes(',');
  }

  /** Sets `$gp` from the address of the function, which is in the given register. */
  function loadGlobalPointer(parser: AssemblyParser): undefined {
    const entry = parser.register(gpr32);
    if (entry === undefined) throw parser.error('expected a register');
    if (!isPic(parser.subtarget)) return;
    const distance = new Expr(out.symbolNamed('_gp_disp'));
    out.instruction(parser.instruction(MIPS.LUi, [GP, distance.withModifier(Flag.high)]));
    out.instruction(parser.instruction(MIPS.ADDiu, [GP, GP, distance.withModifier(Flag.low)]));
    out.instruction(parser.instruction(MIPS.ADDu, [GP, GP, entry]));
  }

  /** They describe a function to debuggers that are long gone. */
  const describes = (parser: AssemblyParser): undefined => void parser.rest();

  return {
    directives: {
      '.set': set,
      '.cpload': loadGlobalPointer,
      '.ent': describes,
      '.end': describes,
      '.frame': describes,
      '.mask': describes,
      '.fmask': describes,
    },
    afterInstruction(inst) {
      if (reorders && (inst.row as MipsRow).delaySlot) out.instruction(inst.sibling(MIPS.SLL, [ZERO, ZERO, 0]));
    },
  };
}
