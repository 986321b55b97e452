import type { MachineFunction, Subtarget } from '@gisel/core';
import { type AssemblyDialect, usesFramePointer } from '@gisel/core/target';
import { Flag } from '../operand-flags.js';
import { gpr32, registers } from '../registers.js';
import { assemblerHooks, registerAlias } from './assembler.js';
import { assemblerRows } from './assembler-rows.js';
import { fileAbi } from './file-abi.js';
import { WORD_FROM_GP, WORD_IN_MODULE } from './machine-code.js';

/** States every choice, so that the assembler's own defaults do not count. */
function fileHeader(subtargets: readonly Subtarget[]): string[] {
  const { revision, fpu, softFloat, oddSingles, nan2008, msa, abiCalls, pic } = fileAbi(subtargets);
  return [
    `.module\tfp=${fpu.slice(2)}`,
    `.module\t${oddSingles ? '' : 'no'}oddspreg`,
    ...(softFloat ? ['.module\tsoftfloat'] : []),
    `.set\tmips32${revision > 1 ? `r${revision}` : ''}`,
    // Naming the architecture makes LLVM's assembler forget the width of the FPU.
    `.set\tfp=${fpu.slice(2)}`,
    ...(msa ? ['.set\tmsa'] : []),
    `.nan\t${nan2008 ? '2008' : 'legacy'}`,
    ...(abiCalls ? ['.abicalls', `.option\tpic${pic ? 2 : 0}`] : []),
    '.section\t.mdebug.abi32,"",@progbits',
  ];
}

/** Which registers of one file the prologue saves, and the offset of the highest. */
function savedMask({ frame }: MachineFunction, integer: boolean): string {
  const slots = frame.objects.filter(({ calleeSaved }) => calleeSaved && gpr32.contains(calleeSaved) === integer);
  const numbers = slots
    .flatMap(({ calleeSaved }) => registers.units(calleeSaved))
    .map((unit) => registers.info(unit).encoding ?? 0);
  const mask = numbers.reduce((bits, number) => bits | (1 << number), 0) >>> 0;
  const top = slots.length > 0 ? Math.max(...slots.map(({ offset }) => offset)) : 0;
  return `0x${mask.toString(16).padStart(8, '0')},${top}`;
}

function functionDirectives(fn: MachineFunction, name: string): Record<'before' | 'start' | 'end', string[]> {
  // They are optional, and LLVM's assembler misreads an escape in the name that they take.
  const describing = (...directives: string[]): string[] => (name.includes('\\') ? [] : directives);
  const frame = `.frame\t${usesFramePointer(fn) ? '$fp' : '$sp'},${fn.frame.stackSize},$ra`;
  const masks = [`.mask\t${savedMask(fn, true)}`, `.fmask\t${savedMask(fn, false)}`];
  return {
    before: ['.set\tnomicromips', '.set\tnomips16', ...describing(`.ent\t${name}`)],
    start: [...describing(frame, ...masks), '.set\tnoreorder', '.set\tnomacro', '.set\tnoat'],
    end: ['.set\tat', '.set\tmacro', '.set\treorder', ...describing(`.end\t${name}`)],
  };
}

export const assembly: AssemblyDialect = {
  comment: '#',
  privatePrefix: '$',
  hasAbsoluteHandlers: true,
  reservedNames: /^(\d+|zero|at|[gsf]p|ra|hi|lo|(kt?|ta?|[vasfw]|ac|fcc|hwr_\w*)\d*|msa\w*)$/,
  symbolForms: {
    [Flag.high]: '%hi({})',
    [Flag.low]: '%lo({})',
    [Flag.got]: '%got({})',
    [Flag.call]: '%call16({})',
    [Flag.gpRelative]: '%gp_rel({})',
    [Flag.tlsGeneralDynamic]: '%tlsgd({})',
    [Flag.tlsLocalDynamic]: '%tlsldm({})',
    [Flag.dtpHigh]: '%dtprel_hi({})',
    [Flag.dtpLow]: '%dtprel_lo({})',
    [Flag.gotThreadOffset]: '%gottprel({})',
    [Flag.threadHigh]: '%tprel_hi({})',
    [Flag.threadLow]: '%tprel_lo({})',
  },
  fileHeader,
  functionDirectives,
  dataDirectives: { [WORD_FROM_GP]: { name: '.gpword', size: 4 }, [WORD_IN_MODULE]: { name: '.dtprelword', size: 4 } },
  assemblerRows,
  assemblerHooks,
  registerAlias,
};
