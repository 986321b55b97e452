// The platform and the versions that a file is built for.
import { GiselError } from '../../diagnostics.js';
import type { Module } from '../../ir/module.js';
import type { MachODescription } from './description.js';

type Version = readonly [major: number, minor: number, patch: number];

export interface BuildVersion {
  readonly platform: MachODescription['platform'];
  readonly oldest: Version;
  readonly sdk: Version | undefined;
}

function parse(text: string): Version {
  const [major, minor = 0, patch = 0] = text.split('.').map(Number);
  if (major > 0 && major <= 0xffff && minor <= 0xff && patch <= 0xff) return [major, minor, patch];
  throw new GiselError(`Mach-O cannot hold the version '${text}'`);
}

export function buildVersionOf({ flags }: Module, { platform }: MachODescription): BuildVersion {
  const sdk = flags.get('SDK Version');
  return { platform, oldest: parse(platform.version), sdk: sdk === undefined ? undefined : parse(String(sdk)) };
}

export const buildVersionDirective = ({ platform, oldest, sdk }: BuildVersion): string =>
  `.build_version ${platform.name}, ${oldest.join(', ')}${sdk ? ` sdk_version ${sdk.join(', ')}` : ''}`;

export const packed = ([major, minor, patch]: Version = [0, 0, 0]): number => (major << 16) | (minor << 8) | patch;
