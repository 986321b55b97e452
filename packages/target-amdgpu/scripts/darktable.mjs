// The OpenCL kernels of darktable, from Debian, as IR. The package is unpacked once and not installed.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTool } from './functions/reference.mjs';

const CACHE = join(import.meta.dirname, '../node_modules/.cache');
const DEVICE_LIBRARIES = '/usr/lib/x86_64-linux-gnu/amdgcn/bitcode';

/** Gives the name of the archive, and the folder of its kernels. */
function unpack() {
  const folder = join(CACHE, 'darktable');
  const archiveIn = (path) => readdirSync(path).find((name) => name.endsWith('.deb'));
  if (!existsSync(folder)) {
    const cwd = `${folder}.${process.pid}`;
    mkdirSync(cwd, { recursive: true });
    execFileSync('apt-get', ['download', 'darktable'], { cwd, stdio: 'pipe' });
    execFileSync('dpkg', ['-x', archiveIn(cwd), '.'], { cwd, stdio: 'pipe' });
    renameSync(cwd, folder);
  }
  return { archive: archiveIn(folder), sources: join(folder, 'usr/share/darktable/kernels') };
}

/** Debian's device libraries are older than some processors, so the one that names `cpu` is made here. */
function deviceLibraries(cpu) {
  if (!existsSync(DEVICE_LIBRARIES))
    throw new Error('rocm-device-libs is missing: on Debian, run scripts/install-tools');
  const [, major, minor, step] = /^gfx(\d+)(\d)(\w)$/.exec(cpu) ?? [];
  if (!major) throw new Error(`name the processor by its number, as in gfx900, and not as ${cpu}`);
  const version = major * 1000 + minor * 100 + parseInt(step, 16);
  const library = `target triple = "amdgcn-amd-amdhsa"
@__oclc_ISA_version = linkonce_odr protected addrspace(4) constant i32 ${version}`;
  const folder = join(CACHE, 'device-libraries');
  cpSync(DEVICE_LIBRARIES, folder, { recursive: true });
  writeFileSync(join(folder, `oclc_isa_version_${cpu.slice(3)}.bc`), runTool('llvm-as-22', [], library));
  return folder;
}

/** Gives the package's name and version, and each source file with a function that makes its IR. */
export function darktable(cpu) {
  const libraries = deviceLibraries(cpu);
  const { archive, sources } = unpack();
  const flags = [
    ...'-x cl -cl-std=CL1.2 -cl-fast-relaxed-math -DAMD=1 -O2 -w -S -emit-llvm -mcode-object-version=5'.split(' '),
    ...['--target=amdgcn-amd-amdhsa', `-mcpu=${cpu}`, `-I${sources}`, `--rocm-device-lib-path=${libraries}`],
    // These libraries still ask for it, but clang no longer links it.
    ...['-Xclang', '-mlink-builtin-bitcode', '-Xclang', join(libraries, 'oclc_daz_opt_off.bc')],
  ];
  const inputs = readdirSync(sources)
    .filter((file) => file.endsWith('.cl'))
    .map((file) => ({
      file,
      read: () => String(runTool('clang-22', [...flags, '-'], readFileSync(join(sources, file)))),
    }));
  return { title: archive.split('_', 2).join(' '), inputs };
}
