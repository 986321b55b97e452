// What a code object says of the processor and the runtime that it is for.
import { type GlobalFunction, type Module, NO_POSITION, type Subtarget } from '@gisel/core';
import { cpus, PROCESSORS } from '../processors.js';

/** Modes that a processor may run in, which code can be made for one way, the other, or either. */
const MODES = [
  { name: 'sramecc', shift: 10 },
  { name: 'xnack', shift: 8 },
];

enum Setting {
  Unsupported,
  Either,
  Off,
  On,
}

const processorOf = ({ cpu }: Subtarget): (typeof PROCESSORS)[number] | undefined =>
  PROCESSORS.find(([names]) => names.split(' ').includes(cpu));

/** Such as 9, 0 and 12 for gfx90c. A family has the numbers of its first processor. */
export function isaVersion(subtarget: Subtarget): number[] {
  const name = processorOf(subtarget)?.[0].split(' ')[0] ?? 'gfx600';
  const [, major, minor = '0', stepping = '0'] =
    /^gfx(\d+)(?:-(\d))?-generic$/.exec(name) ?? /^gfx(\d+)(\d)(\w)$/.exec(name) ?? [];
  return [Number(major), Number(minor), parseInt(stepping, 16)];
}

/** Without -mcpu, the functions' own processor counts. */
export function namedSubtarget(subtargets: readonly Subtarget[]): Subtarget {
  const { subtarget } = subtargets[0].machine;
  return [subtarget, ...subtargets].find(processorOf) ?? subtarget;
}

/** Code that works either way can go with any other. */
function settingOf(subtargets: readonly Subtarget[], mode: string): Setting {
  const named = namedSubtarget(subtargets);
  if (!cpus[named.cpu].includes(mode)) return Setting.Unsupported;
  const asked = [named, ...subtargets].find(({ requested }) => requested.has(mode));
  return !asked ? Setting.Either : asked.has(mode) ? Setting.On : Setting.Off;
}

export const definedFunctions = ({ globals }: Module): GlobalFunction[] =>
  [...globals.values()].filter((symbol): symbol is GlobalFunction => symbol.kind === 'function' && symbol.hasBody);

export function subtargetsOf(module: Module): Subtarget[] {
  const { machine, source } = module;
  return [
    ...new Set([machine.subtarget, ...definedFunctions(module).map((each) => machine.subtargetOf(each, source))]),
  ];
}

/** A code object has one processor and one setting of each mode. */
export function checkTargetId(module: Module): void {
  const { machine, source } = module;
  const subtargets = subtargetsOf(module);
  const named = namedSubtarget(subtargets);
  if (named.cpu.endsWith('-generic') && machine.triple.system === 'amdhsa' && codeObjectVersion(module) < 6)
    throw source.error(NO_POSITION, `${named.cpu} needs version 6 of code objects`);
  const settings = MODES.map(({ name }) => settingOf(subtargets, name));
  for (const symbol of definedFunctions(module)) {
    const subtarget = machine.subtargetOf(symbol);
    const clash = (own: string, other: string): Error =>
      source.error(symbol.position, `'${symbol.name}' is for ${own}, but its code object is for ${other}`);
    if (subtarget.cpu !== named.cpu && processorOf(subtarget) !== processorOf(named))
      throw clash(processorOf(subtarget) ? subtarget.cpu : 'no named processor', named.cpu);
    MODES.forEach(({ name }, k) => {
      const isOn = subtarget.requested.get(name);
      if (settings[k] === (isOn ? Setting.Off : Setting.On) && isOn !== undefined)
        throw clash(name + (isOn ? '+' : '-'), name + (isOn ? '-' : '+'));
    });
  }
}

/** Such as `amdgcn-amd-amdhsa--gfx906:xnack-`. There is none for a processor that is not named. */
export function targetId(subtargets: readonly Subtarget[]): string | undefined {
  const subtarget = namedSubtarget(subtargets);
  const name = processorOf(subtarget)?.[0].split(' ')[0];
  const { architecture, vendor, system, systemVersion, environment } = subtarget.machine.triple;
  const modes = MODES.map((mode) => {
    const setting = settingOf(subtargets, mode.name);
    return setting < Setting.Off ? '' : `:${mode.name}${setting === Setting.On ? '+' : '-'}`;
  });
  return name && `${architecture}-${vendor}-${system}${systemVersion}-${environment}-${name}${modes.join('')}`;
}

export function headerFlags(subtargets: readonly Subtarget[]): number {
  const subtarget = namedSubtarget(subtargets);
  const isHsa = subtarget.machine.triple.system === 'amdhsa';
  let flags = (processorOf(subtarget)?.[1] ?? 0) | (subtarget.cpu.endsWith('-generic') ? 1 << 24 : 0);
  for (const { name, shift } of MODES) {
    const setting = settingOf(subtargets, name);
    // Other runtimes keep the older form, with one bit for each mode.
    if (isHsa) flags |= setting << shift;
    else if (setting === Setting.Either || setting === Setting.On) flags |= name === 'xnack' ? 0x100 : 0x200;
  }
  return flags;
}

export function codeObjectVersion(module: Module): number {
  const asked = module.machine.options.settings['amdhsa-code-object-version'] ?? 6;
  const flag = module.flags.get('amdhsa_code_object_version') ?? 100 * Number(asked);
  if (flag === 400 || flag === 500 || flag === 600) return flag / 100;
  throw module.source.error(NO_POSITION, `amdhsa_code_object_version is ${flag}; it must be 400, 500 or 600`);
}

export function osAbi(module: Module): readonly [abi: number, version: number] {
  const { system } = module.machine.triple;
  if (system === 'amdhsa') return [64, codeObjectVersion(module) - 2];
  return [system === 'amdpal' ? 65 : system === 'mesa3d' ? 66 : 0, 0];
}
