// The parts of the target that differ on Windows.
import type { MachineFunction } from '@gisel/core';
import * as coff from '@gisel/core/coff';
import {
  type AssemblyDialect,
  type SupportTable,
  type SystemParts,
  type TranslationRules,
  obeyedIf,
  refused,
} from '@gisel/core/target';
import { assembly } from '../emit/assembly.js';
import { Flag } from '../operand-flags.js';
import { XMM } from '../registers.js';
import { support } from '../support.js';
import { windowsFrame } from './frame.js';
import type { Environment } from './system.js';

const [ADDR64, ADDR32, ADDR32NB, REL32, SECTION, SECREL] = [1, 2, 3, 4, 10, 11];
const DISTANCE = { plain: REL32 };
const WORD = { plain: ADDR32, imgrel: ADDR32NB, [Flag.sectionOffset]: SECREL };

const RELOCATIONS = {
  branch: DISTANCE,
  rip: DISTANCE,
  ripLoad: DISTANCE,
  relative4: DISTANCE,
  signed32: WORD,
  data2: { secidx: SECTION },
  data4: WORD,
  data8: { plain: ADDR64 },
};

const dialect: AssemblyDialect = {
  ...assembly,
  symbolForms: { [Flag.sectionOffset]: '@SECREL32', imgrel: '@IMGREL' },
  dataDirectives: { secidx: { name: '.secidx', size: 2 } },
};

/** Only floats cross a call in XMM registers. */
function usesFloats(fn: MachineFunction): boolean {
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.raisesFloatExceptions || (mi.opcode.isCall && XMM.slice(0, 4).some((reg) => mi.reads(reg))))
        return true;
    }
  }
  return false;
}

const unlessOff = (flag: string): ReturnType<typeof obeyedIf> => obeyedIf(['0'], `compile without ${flag}`);

const windowsSupport: SupportTable = {
  ...support,
  functionAttributes: {
    ...support.functionAttributes,
    'no-stack-arg-probe': 'obeyed',
    // Any way to probe has the same effect.
    'probe-stack': obeyedIf(['inline-asm', '__chkstk', '___chkstk_ms'], "probes are made inline: use 'inline-asm'"),
    'guard_nocf nonlazybind': 'hint',
    'loader-replaceable': refused('compile without /funcoverride'),
    'marked_for_windows_hot_patching allow_direct_access_in_hot_patch_function':
      refused('compile without hot patching'),
  },
  callAttributes: { ...support.callAttributes, 'guard_nocf nonlazybind': 'hint' },
  conventions: { 'x86_64_sysvcc win64cc': 'obeyed', coldcc: refused('use ccc or fastcc') },
  clauses: { 'dllexport dllimport': 'obeyed' },
  moduleFlags: {
    ...support.moduleFlags,
    'stack-protector-guard': obeyedIf(['global', ''], 'compile with -mstack-protector-guard=global'),
    CodeView: 'obeyed',
    'CodeViewGHash RtLibUseGOT': 'hint',
    'eh-asynch': unlessOff('/EHa'),
    'ms-hotpatch': unlessOff('/hotpatch'),
    'ms-kernel': unlessOff('/kernel'),
    'import-call-optimization': unlessOff('/d2ImportCallOptimization'),
    'winx64-eh-unwindv2': unlessOff('-fwinx64-eh-unwindv2'),
  },
  namedMetadata: { 'llvm.linker.options': 'obeyed' },
};

const MICROSOFT_PROTECTOR = { guard: '__security_cookie', check: '__security_check_cookie' };

export function windowsParts(environment: Environment, translation: TranslationRules): SystemParts {
  const toolchain = environment === 'msvc' ? 'msvc' : 'gnu';
  return {
    translation: { ...translation, stackProtector: toolchain === 'msvc' ? MICROSOFT_PROTECTOR : undefined },
    support: windowsSupport,
    frame: windowsFrame,
    objectFormat: coff.coffFormat({
      machine: 0x8664,
      toolchain,
      relocations: RELOCATIONS,
      pointerModifier: Flag.got,
      usesFloats,
    }),
    assembly: dialect,
    emitterHooks: undefined,
  };
}
